"""The history, its file, and fc."""

import signal

from terminal import MORE, Terminal, TerminalTest


class File(TerminalTest):
    def saved(self) -> str:
        return (self.home / ".spry_history").read_text()

    def test_it_outlasts_a_killed_shell(self) -> None:
        shell = self.start()
        shell.enter("echo 'a")
        shell.expect(MORE)
        shell.run("b'")
        shell.enter("kill -9 $$")
        self.assertEqual(shell.exit_status(), -signal.SIGKILL)
        self.assertEqual(self.saved(), "echo 'a\n\tb'\nkill -9 $$\n")
        self.assertEqual((self.home / ".spry_history").stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.start().run("fc -s 1 2>/dev/null"), "a\nb\n")

    def test_shells_that_share_it_lose_nothing(self) -> None:
        shells = [self.start(), self.start()]
        for batch in range(10):
            for name, shell in enumerate(shells):
                shell.type("".join(f": {name} {batch * 20 + line}\n" for line in range(20)))
            for shell in shells * 20:
                shell.prompt()
        lines = self.saved().splitlines()
        for name in range(2):
            own = [line for line in lines if line.startswith(f": {name} ")]
            self.assertEqual(own, [f": {name} {line}" for line in range(200)])

    def test_histsize_limits_what_is_read_and_not_what_is_kept(self) -> None:
        (self.home / ".spry_history").write_text("one\ntwo\nthree\nfour")
        self.assertEqual(self.start(HISTSIZE="3").run("fc -ln"), "\tthree\n\tfour\n")
        self.assertEqual(self.saved(), "one\ntwo\nthree\nfour\nfc -ln\n")

    def test_line_ends_of_other_systems(self) -> None:
        clean = "one\ntwo\n\tmore"
        for text in (
            clean.replace("\n", "\r"),
            clean.replace("\n", "\r") + "\r",
            "\ufeff" + clean.replace("\n", "\r\n") + "\r\n",
        ):
            (self.home / ".spry_history").write_bytes(text.encode())
            self.start().run(": new")
            shell = self.start()
            shell.run("fc -l >listed")
            self.assertEqual((self.home / "listed").read_bytes(), b"1\tone\n2\ttwo\n\tmore\n3\t: new\n")

    def test_a_return_inside_a_command_stays(self) -> None:
        (self.home / ".spry_history").write_bytes(b"a\rb\nc\r\n")
        self.start().run("fc -ln >listed")
        self.assertEqual((self.home / "listed").read_bytes(), b"\ta\rb\n\tc\r\n")

    def test_utf16_is_named(self) -> None:
        (self.home / ".spry_history").write_text("one\n", encoding="utf-16")
        self.assertIn("saved as UTF-16", self.launch().prompt())

    def test_env_can_name_another_or_none(self) -> None:
        (self.home / "other").write_text("\nold\n  \n")
        for setting, listing in (("HISTFILE=$HOME/other", "1\told\n"), ("unset HISTFILE", "")):
            (self.home / "rc").write_text(setting)
            self.assertEqual(self.start(ENV="./rc").run("fc -l"), listing)
        self.assertFalse((self.home / ".spry_history").exists())

    def test_a_fault_is_reported_once(self) -> None:
        shell = self.start(HISTFILE="/missing/file")
        self.assertIn("cannot write the history file /missing/file: No such", shell.run(":"))
        self.assertEqual(shell.run("fc -l"), "1\t:\n")

    def test_nolog_leaves_out_functions(self) -> None:
        shell = self.start(["spry", "-o", "nolog"])
        shell.run("f() { :; }")
        shell.run("f")
        self.assertEqual(self.saved(), "f\n")


class Fc(TerminalTest):
    def start_with_history(self) -> Terminal:
        (self.home / ".spry_history").write_text("echo a\nv=b\necho c\n")
        self.add_program("change", 'sed -i s/c$/d/ "$1"')
        return self.start(TMPDIR=str(self.home))

    def test_listing(self) -> None:
        for operands, numbers in (
            ("", "123"),
            ("-r", "321"),
            ("-2", "23"),
            ("3 2", "32"),
            ("v", "23"),
            ("1 v", "12"),
            ("-99 99", "123"),
        ):
            listing = self.start_with_history().run(f"fc -l {operands}")
            self.assertEqual("".join(line[0] for line in listing.splitlines()), numbers, operands)

    def test_history_lists_but_only_at_a_prompt(self) -> None:
        shell = self.start_with_history()
        self.assertEqual(shell.run("history"), "1\techo a\n2\tv=b\n3\techo c\n4\thistory\n")
        self.assertEqual(shell.run("history 1; history 0"), "5\thistory 1; history 0\n")
        self.assertIn("usage: history [COUNT]", shell.run("history -c"))
        self.assertEqual(shell.run("$SH -c 'command -v history || echo none'"), "none\n")

    def test_repeating_takes_the_place_of_fc(self) -> None:
        shell = self.start_with_history()
        self.assertEqual(shell.run("fc -s"), "echo c\nc\n")
        self.assertEqual(shell.run("fc -s ' a= z' 1"), "echo z\nz\n")
        self.assertEqual(shell.run("fc -l -1"), "5\techo z\n")

    def test_editing_runs_the_result_in_this_shell(self) -> None:
        shell = self.start_with_history()
        self.assertEqual(shell.run("FCEDIT=change fc 2 3"), "v=b\necho d\nd\n")
        self.assertEqual(shell.run("echo $v *"), "b gate\n")

    def test_a_failing_editor_runs_nothing(self) -> None:
        self.assertEqual(self.start_with_history().run("fc -e false; echo $? *"), "1 gate\n")

    def test_an_unknown_command(self) -> None:
        self.assertRegex(self.start_with_history().run("fc -s z; echo $?"), "z: no such .*\n1\n")
