"""What bash scripts do with a terminal."""

from terminal import END, INTERRUPT, Terminal, TerminalTest, await_state

LEFT, RIGHT, HOME, DELETE = "\x1b[D", "\x1bOC", "\x1b[H", "\x1b[3~"


class Scripts(TerminalTest):
    def script(self, text: str) -> Terminal:
        return self.launch(("bash", "-c", text))

    def test_the_size_is_known_after_a_foreground_command(self) -> None:
        shell = self.script(
            'echo "<$COLUMNS>"; stty rows 20 cols 60; echo "<$LINES $COLUMNS>"\n'
            'unset COLUMNS; (:); echo "<$COLUMNS>"\n'
            'unset COLUMNS; cat /dev/null; echo "<$COLUMNS>"\n'
            'shopt -u checkwinsize; COLUMNS=7; (:); echo "<$COLUMNS>"'
        )
        self.assertEqual(shell.expect("<7>"), "<>\n<20 60>\n<60>\n<60>\n")

    def test_read_edits_its_initial_text(self) -> None:
        for keys, result in (
            ("\r", "0 one two"),
            ("\x7f\x7fé\x7fen\r", "0 one ten"),
            (f"{LEFT * 3}+{HOME}{DELETE}{RIGHT}-\x05!\r", "0 n-e +two!"),
            ("\x17\x02\x0b\x1b[15~\r", "0 one"),
            ("\x15" + END, "1 "),
        ):
            with self.subTest(keys=keys):
                shell = self.script('read -e -i "one two" -p "say: " v; echo "<$? $v>"')
                shell.expect("say: one two")
                shell.type(keys)
                shell.expect(f"<{result}>")

    def test_an_edited_read_ends_at_its_count_or_time(self) -> None:
        shell = self.script('read -en2 -p "say: " v; echo "<$v>"; read -et 0.01; echo "<$?>"')
        shell.expect("say: ")
        shell.type("ab")
        shell.expect("ab\n<ab>")
        shell.expect("<142>")

    def test_an_edited_read_outlives_a_trap(self) -> None:
        shell = self.script('trap "echo caught" INT; read -ei one v; echo "<$v>"')
        shell.expect("one")
        await_state(shell.pid, "S")
        shell.type(INTERRUPT)
        shell.expect("caught")
        shell.type("\r")
        shell.expect("<one>")
