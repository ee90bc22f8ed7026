"""Line editing and completion."""

import os

from terminal import INTERRUPT, MORE, PROMPT, Terminal, TerminalTest

UP, DOWN, LEFT, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[D", "\x1b"


def control(letter: str) -> str:
    return chr(ord(letter) & 0x1F)


class EditorTest(TerminalTest):
    def setUp(self) -> None:
        if not self.has_editor:
            self.skipTest("this shell has no editor")
        super().setUp()
        self.add_program("show", 'IFS="|"; printf "<<%s>>\\n" "$*"')

    def result(self, shell: Terminal, keys: str) -> str:
        """Types a line that calls `show`, however the editor draws it. Returns the arguments."""
        shell.type(keys + "\n")
        shell.expect("<<")
        shown = shell.expect(">>\n")
        shell.prompt()
        return shown

    def start_editor(self, *options: str, **settings: str) -> Terminal:
        return self.start(["spry", *options], **settings)


class Emacs(EditorTest):
    def test_keys(self) -> None:
        shell = self.start_editor()
        for keys, shown in (
            (f"how b{control('a')}s{control('e')}c", "bc"),
            (f"show ac{LEFT}b", "abc"),
            (f"show a b{control('w')}c", "a|c"),
            (f"wrong{control('u')}show a", "a"),
            (f"show ab{LEFT}{control('k')} {control('y')}", "a|b"),
            (f"show ab{LEFT}\x1b[3~", "a"),
            ("show b c\x1b[1;5D\x1b[15~a\x1bOFd", "b|acd"),
            ("show aé日\x7f", "aé"),
        ):
            self.assertEqual(self.result(shell, keys), shown)

    def test_a_letter_and_its_marks_are_one_character(self) -> None:
        shell = self.start_editor()
        for keys, shown in (
            ("show ae\u0301\u0323\x7f", "a"),
            (f"show e\u0301か\u3099{LEFT}{LEFT}x", "xe\u0301か\u3099"),
            (f"{UP}\x7f", "xe\u0301"),
            ("show \U00100000\U00017000", "\U00100000\U00017000"),
            (UP, "\U00100000\U00017000"),
        ):
            self.assertEqual(self.result(shell, keys), shown)
        self.result(shell, "show e\u0301 z")
        shell.type(UP)
        self.assertIn("show e\u0301", shell.expect("z"))

    def test_the_last_word_of_earlier_commands(self) -> None:
        history = ": one 'a b'\n# nothing\n: \"$(echo c ')')\"d & # note\n"
        for presses, shown in ((1, "c )d|x"), (2, "a b|x"), (3, "a b|x")):
            (self.home / ".spry_history").write_text(history)
            keys = "show " + f"{ESCAPE}." * presses + " x"
            self.assertEqual(self.result(self.start_editor(), keys), shown)

    def test_recall_and_search(self) -> None:
        (self.home / ".spry_history").write_text("show old\nshow newer\n")
        shell = self.start_editor()
        self.assertEqual(self.result(shell, f"{UP}{UP}{DOWN} again"), "newer|again")
        self.assertEqual(self.result(shell, f"{control('r')}old"), "old")
        shell.type(f"{control('r')}new")
        shell.expect("newer")
        shell.type(INTERRUPT)
        shell.expect("^C\n")
        self.assertEqual(self.result(shell, "show after"), "after")

    def test_a_command_of_several_lines_is_recalled_whole(self) -> None:
        shell = self.start_editor()
        shell.enter("show 'a")
        shell.expect(MORE)
        self.assertEqual(self.result(shell, "b'"), "a\nb")
        self.assertEqual(self.result(shell, f"{UP} c"), "a\nb|c")

    def test_invalid_bytes_pass_through(self) -> None:
        shell = self.start_editor()
        self.assertEqual(self.result(shell, "show a\udcffb\udce9 c"), "a\udcffb\udce9|c")
        self.assertEqual(self.result(shell, UP), "a\udcffb\udce9|c")

    def test_a_long_line_survives_a_new_window(self) -> None:
        shell = self.start_editor()
        shell.type("show " + "a" * 5000 + "z")
        shell.expect("z")
        shell.resize(40)
        self.assertEqual(self.result(shell, "y"), "a" * 5000 + "zy")

    def test_an_interrupt_erases_the_rows_below_the_cursor(self) -> None:
        shell = self.start_editor()
        shell.type("a" * 400 + control("a") + "z")
        shell.expect("z")
        self.assertTrue(shell.press(INTERRUPT).endswith("\x1b[J^C\n"))

    def test_a_prompt_with_colours_and_lines(self) -> None:
        shell = self.start_editor()
        shell.run(f"PS1=$'top\\n\\e[1mbold\\e[0m {PROMPT}'")
        self.assertEqual(shell.run(""), "top\n\x1b[1mbold\x1b[0m ")

    def test_editrc_binds_keys(self) -> None:
        (self.home / ".editrc").write_text('bind -s ^T "show bound"\n')
        self.assertEqual(self.result(self.start_editor(), control("t")), "bound")

    def test_it_can_be_turned_off(self) -> None:
        shell = self.start_editor()
        shell.run("set +o emacs")
        self.assertEqual(self.result(shell, f"show a{control('b')}"), f"a{control('b')}")

    def test_an_unknown_terminal(self) -> None:
        shell = self.launch(TERM="unheard-of")
        self.assertEqual(shell.prompt().count("unheard-of"), 1)
        self.assertEqual(self.result(shell, f"show ac{control('b')}b"), "abc")


class Vi(EditorTest):
    def test_keys(self) -> None:
        shell = self.start_editor("-o", "vi")
        for keys, shown in (
            (f"show a b{ESCAPE}0wcwc", "c|b"),
            (f"show abc{ESCAPE}hxAd", "acd"),
            (f"{ESCAPE}kk$rx", "c|x"),
            (f"{ESCAPE}/acd\n", "acd"),
            (f"show axc{LEFT}{LEFT}\x1b[3~b", "abc"),
        ):
            self.assertEqual(self.result(shell, keys), shown)

    def test_set_changes_the_mode(self) -> None:
        shell = self.start_editor()
        shell.run("set -o vi")
        self.assertEqual(self.result(shell, f"show ab{ESCAPE}x"), "a")
        shell.run("set -o emacs")
        self.assertEqual(self.result(shell, f"show b{control('b')}a"), "ab")

    def test_completion_commands(self) -> None:
        for name in ("file one", "file two"):
            (self.home / name).touch()
        shell = self.start_editor("-o", "vi")
        self.assertEqual(self.result(shell, f"show gat{ESCAPE}h\\x"), "gate|x")
        self.assertEqual(self.result(shell, f"show fi{ESCAPE}*x"), "file one|file two|x")
        shell.type(f"show fi{ESCAPE}=")
        shell.expect("file one  file two\n")

    def test_an_alias_is_a_macro(self) -> None:
        shell = self.start_editor("-o", "vi")
        shell.run("alias _m='A more'")
        self.assertEqual(self.result(shell, f"show a{ESCAPE}@m"), "a|more")

    def test_the_line_goes_to_an_editor(self) -> None:
        self.add_program("change", 'sed -i s/old/new/ "$1"')
        shell = self.start_editor("-o", "vi")
        shell.run("VISUAL=change")
        shell.type(f"show old{ESCAPE}v")
        shell.expect("<<new>>")


class Paste(EditorTest):
    def test_the_command_is_the_text_and_waits_for_enter(self) -> None:
        words = "\tg\t\n\n\x1b[A \x01\x7f e\u0301 日\udcff \\\n" + "long " * 300
        for mode in ("emacs", "vi"):
            shell = self.start_editor("-o", mode)
            shell.paste(f">ran-{mode}\nshow '{words}' \t# tidy up\n")
            shell.expect("up")
            self.assertFalse((self.home / f"ran-{mode}").exists())
            self.assertEqual(self.result(shell, ""), words)
            self.assertTrue((self.home / f"ran-{mode}").exists())

    def test_it_goes_in_at_the_cursor_or_into_a_search(self) -> None:
        shell = self.start_editor()
        shell.type(f"show 'ad'{LEFT}{LEFT}")
        shell.paste("b\tc")
        self.assertEqual(self.result(shell, ""), "ab\tcd")
        self.result(shell, "show other")
        shell.type(control("r"))
        shell.paste("'ab")
        self.assertEqual(self.result(shell, ""), "ab\tcd")

    def test_programs_get_no_brackets(self) -> None:
        shell = self.start_editor()
        self.assertTrue(shell.brackets_pastes)
        shell.hold()
        self.assertFalse(shell.brackets_pastes)

    def test_an_interrupt_drops_one_that_never_ends(self) -> None:
        shell = self.start_editor()
        shell.type("z\x1b[200~lost")
        shell.expect("z")
        shell.press(INTERRUPT)
        self.assertEqual(self.result(shell, "show after"), "after")

    def test_an_interrupt_is_seen_while_one_is_being_read(self) -> None:
        shell = self.start_editor()
        for _ in range(40):
            shell.type("z\x1b[200~" + "lost" * 200)
            shell.expect("z")
            shell.press(INTERRUPT)
        self.assertEqual(self.result(shell, "show after"), "after")


class Completion(EditorTest):
    def test_commands(self) -> None:
        self.add_program("my_program", 'show "$@"')
        shell = self.start_editor()
        shell.run("my_function() { show function; }; alias my_alias='show alias'")
        for keys, shown in (
            ("my_f\t", "function"),
            ("true && my_a\t", "alias"),
            ("show $(umas\t-S | cut -c1)", "u"),
            ("v=1 my_p\ta", "a"),
        ):
            self.assertEqual(self.result(shell, keys), shown)

    def test_files_and_variables(self) -> None:
        (self.home / "folder").mkdir()
        (self.home / "folder" / "inner").touch()
        shell = self.start_editor(LONG_NAME="value")
        for keys, shown in (
            ("show fo\t\tx", "folder/inner|x"),
            ("show ~/ga\t", f"{self.home}/gate"),
            ("show --file=ga\t", "--file=gate"),
            ("show $LONG_\t", "value"),
            ("show missing\t", "missing"),
        ):
            self.assertEqual(self.result(shell, keys), shown)

    def test_any_name_stays_a_name(self) -> None:
        name = "a b'\"$(>ran)`>ran`;*\\\n\t\x1b[1mé\udcff"
        os.close(os.open(self.home / name, os.O_CREAT))
        shell = self.start_editor()
        for quote in ("", "'", '"'):
            self.assertEqual(self.result(shell, f"show {quote}a\tx"), f"{name}|x")
        self.assertFalse((self.home / "ran").exists())

    def test_choices_are_listed(self) -> None:
        for name in ("same-one", "same-two\x1b"):
            (self.home / name).touch()
        shell = self.start_editor()
        shell.type("show sa\t\t")
        shell.expect("\nsame-one   same-two?\n")
        self.assertEqual(self.result(shell, "o\t"), "same-one")
