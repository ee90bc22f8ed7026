"""A shell on a pseudo-terminal. Every wait is for an event; the time limit only ends a failure."""

import contextlib
import fcntl
import os
import pty
import re
import resource
import select
import signal
import tempfile
import termios
import time
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path

TIME_LIMIT = 20
PROMPT = "ready> "
MORE = "more> "
PASTE_MODE = re.compile(rb"\x1b\[\?2004([hl])")
INTERRUPT, END, SUSPEND, QUIT = "\x03", "\x04", "\x1a", "\x1c"

PROGRAMS = {
    # Says when it runs, and then copies its input.
    "hold": "echo holding; exec cat",
    # Ends with the given status when the FIFO `gate` is opened.
    "gated": 'read -r line <"$HOME/gate"; exit "${1:-0}"',
}


def process_fields(pid: int) -> list[str]:
    """State, parent, group, session and so on; empty if there is no such process."""
    try:
        return Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()
    except OSError:
        return []


def living_processes() -> dict[int, list[str]]:
    found = {int(name): process_fields(int(name)) for name in os.listdir("/proc") if name.isdigit()}
    return {pid: fields for pid, fields in found.items() if fields and fields[0] != "Z"}


def await_condition(condition: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + TIME_LIMIT
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.002)


def await_state(pid: int, states: str) -> None:
    """X stands for a process that is gone."""
    await_condition(lambda: (process_fields(pid) or "X")[0] in states, f"state {states}")


class Terminal:
    def __init__(self, program: Path, argv: Sequence[str], env: dict[str, str]) -> None:
        self.unread = b""
        self.brackets_pastes = False
        self.status: int | None = None
        self.pid, self.master = pty.fork()
        if self.pid == 0:
            try:
                for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
                    signal.signal(number, signal.SIG_DFL)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                fcntl.ioctl(0, termios.TIOCSWINSZ, self.window(300))
                os.chdir(env["HOME"])
                os.execve(program, list(argv), env)
            finally:
                os._exit(127)

    @staticmethod
    def window(columns: int) -> bytes:
        return b"".join(size.to_bytes(2, "little") for size in (50, columns, 0, 0))

    def resize(self, columns: int) -> None:
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, self.window(columns))

    def type(self, keys: str) -> None:
        data = keys.encode(errors="surrogateescape")
        while data:
            data = data[os.write(self.master, data) :]

    def paste(self, text: str) -> None:
        """As xterm does it."""
        text = text.replace("\n", "\r")
        self.type(f"\x1b[200~{text}\x1b[201~" if self.brackets_pastes else text)

    def read_more(self, wanted: str) -> bool:
        """False once nobody has the terminal open."""
        ready = select.select([self.master], [], [], TIME_LIMIT)[0]
        assert ready, f"waited in vain for {wanted!r} after {self.unread!r}"
        try:
            block = os.read(self.master, 65536)
        except OSError:
            return False
        self.unread += block.replace(b"\r", b"")
        for mode in PASTE_MODE.findall(self.unread):
            self.brackets_pastes = mode == b"h"
        self.unread = PASTE_MODE.sub(b"", self.unread)
        return bool(block)

    def expect(self, text: str) -> str:
        """Reads through `text`, and returns what came before it."""
        wanted = text.encode(errors="surrogateescape")
        while wanted not in self.unread:
            assert self.read_more(text), f"closed before {text!r}, after {self.unread!r}"
        before, _, self.unread = self.unread.partition(wanted)
        return before.decode(errors="surrogateescape")

    def prompt(self) -> str:
        return self.expect(PROMPT)

    def enter(self, keys: str) -> None:
        """Types a line, and passes over its echo."""
        self.type(keys + "\n")
        self.expect("\n")

    def run(self, keys: str) -> str:
        """What the line prints before the next prompt."""
        self.enter(keys)
        return self.prompt()

    def press(self, key: str) -> str:
        self.type(key)
        return self.prompt()

    def hold(self, line: str = "hold") -> None:
        self.enter(line)
        self.expect("holding\n")

    def start_job(self, command: str) -> int:
        """Returns the pid that the shell reports."""
        found = re.match(r"\[\d+\] (\d+)\n", self.run(f"{command} &"))
        assert found, "the job was not announced"
        return int(found[1])

    def foreground(self) -> int:
        return os.tcgetpgrp(self.master)

    def has_mode(self, flag: int) -> bool:
        return bool(termios.tcgetattr(self.master)[3] & flag)

    def exit_status(self) -> int:
        """Negative for a signal."""
        await_state(self.pid, "Z")
        self.status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return self.status

    def hang_up(self) -> None:
        os.close(self.master)
        self.master = -1

    def end_session(self) -> bool:
        """Kills what is left of the session that this terminal started. True if nothing was."""
        left = [pid for pid, fields in living_processes().items() if int(fields[3]) == self.pid]
        for pid in left:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        return not left

    def close(self) -> None:
        await_condition(self.end_session, "the session to end")
        if self.status is None:
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
        if self.master >= 0:
            self.hang_up()


class TerminalTest(unittest.TestCase):
    shell: Path
    has_editor: bool
    terminal_type = "xterm"

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="spry-terminal-")
        self.addCleanup(folder.cleanup)
        self.top = Path(folder.name).resolve()
        self.addCleanup(self.check_sanitizers)
        self.home = self.top / "home"
        self.home.mkdir()
        os.mkfifo(self.home / "gate")
        (self.top / "bin").mkdir()
        for name, text in PROGRAMS.items():
            self.add_program(name, text)

    def check_sanitizers(self) -> None:
        self.assertEqual([report.read_text() for report in self.top.glob("report*")], [])

    def add_program(self, name: str, text: str) -> None:
        program = self.top / "bin" / name
        program.write_text(f"#!/bin/sh\n{text}\n")
        program.chmod(0o755)

    def open_gate(self) -> None:
        def opens() -> bool:
            with contextlib.suppress(OSError):
                os.close(os.open(self.home / "gate", os.O_WRONLY | os.O_NONBLOCK))
                return True
            return False

        await_condition(opens, "a reader of the gate")

    def launch(self, argv: Sequence[str] = ("spry",), **settings: str) -> Terminal:
        env = {name: value for name, value in os.environ.items() if name.startswith("SPRY_")}
        env |= {
            "HOME": str(self.home),
            "PATH": f"{self.top}/bin:/usr/bin:/bin",
            "SH": str(self.shell),
            "TERM": self.terminal_type,
            "PS1": PROMPT,
            "PS2": MORE,
            "ASAN_OPTIONS": f"log_path={self.top}/report:detect_leaks=0",
            "UBSAN_OPTIONS": f"log_path={self.top}/report",
        }
        terminal = Terminal(self.shell, argv, env | settings)
        self.addCleanup(terminal.close)
        return terminal

    def start(self, argv: Sequence[str] = ("spry",), **settings: str) -> Terminal:
        """A shell at its first prompt."""
        terminal = self.launch(argv, **settings)
        self.assertEqual(terminal.prompt(), "")
        return terminal
