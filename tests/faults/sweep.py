#!/usr/bin/env python3
"""Fail each system call of some small scripts in turn, with each error that it can give.

A run must either do all that the undisturbed one does, or give a message and a status. It must not
crash, hang, or leave a child or a descriptor behind.
"""

import argparse
import contextlib
import errno
import os
import signal
import stat
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from scripts import LANGUAGE, PRINTERS, UNREPORTED, UTILITIES

SKIPPED = 77
SECONDS_LIMIT = 10
FOREVER = 1 << 30
# A call that gives one of these is rightly made again, for as long as it does.
PASSING_ERRORS = {"EINTR", "EAGAIN"}
SANITIZER_STATUS = 99
# Making each run's files on a disk would take most of the time.
SCRATCH = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


@dataclass(frozen=True)
class Script:
    name: str
    text: str
    disabled: str = ""
    on_stdin: bool = False
    calls: Callable[[str], bool] = lambda call: call != "close"  # No shell checks its own closing.


@dataclass(frozen=True)
class Fault:
    call: str = "none"
    first: int = 0
    last: int = 0
    error: str = "EIO"

    def __str__(self) -> str:
        onwards = " and all later ones" if self.last == FOREVER else ""
        return f"{self.error} from {self.call} number {self.first}{onwards}"


@dataclass
class Outcome:
    stdout: bytes = b""
    stderr: bytes = b""
    files: dict[str, object] = field(default_factory=dict)
    facts: dict[str, int] = field(default_factory=dict)  # the saboteur's, by name
    calls: Counter[tuple[str, ...]] = field(default_factory=Counter)  # a name, then its errors


def make_files(folder: Path) -> None:
    (folder / "d").mkdir(parents=True)
    for name, text in {"a": "pear\napple\nplum\n", "b": "x\nx\nup\n", "d/c": "c\n"}.items():
        (folder / name).write_text(text)
    (folder / "l").symlink_to("a")


def describe_file(path: Path) -> object:
    mode = path.lstat().st_mode
    if stat.S_ISLNK(mode):
        return os.readlink(path)
    return mode, path.read_bytes() if stat.S_ISREG(mode) else None


def read_log(log: Path, outcome: Outcome) -> None:
    for kind, *words in map(str.split, log.read_text().splitlines()):
        if kind == "call":
            outcome.calls[tuple(words)] += 1
        else:
            outcome.facts[kind] = int(words[0])


def run(options: argparse.Namespace, script: Script, fault: Fault) -> Outcome | None:
    """Returns None if it hangs."""
    with tempfile.TemporaryDirectory(prefix="spry-sweep-", dir=SCRATCH) as name:
        log, source, work = (Path(name, leaf) for leaf in ("log", "script", "work"))
        make_files(work)
        source.write_text(f"set -e -o pipefail\n{script.text}\n")
        sabotage = [fault.call, str(fault.first), str(fault.last), str(getattr(errno, fault.error))]
        sanitizer = f"detect_leaks=0:exitcode={SANITIZER_STATUS}"
        with source.open() as stdin, subprocess.Popen(
            [options.saboteur, log, *sabotage, options.shell, "-s" if script.on_stdin else source],
            cwd=work,
            env={"PATH": "/usr/bin:/bin", "SPRY_DISABLE": script.disabled, "PWD": str(work)}
            | {"ASAN_OPTIONS": sanitizer, "UBSAN_OPTIONS": sanitizer, "SPRY_TEST_UNCOUNTED": "1"},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                outcome = Outcome(*process.communicate(timeout=SECONDS_LIMIT))
            except subprocess.TimeoutExpired:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                return None
        if process.returncode == SKIPPED:
            print("skipped: ptrace is not allowed here")
            sys.exit(SKIPPED)
        read_log(log, outcome)
        outcome.files = {str(p.relative_to(work)): describe_file(p) for p in work.rglob("*")}
        return outcome


def judge(outcome: Outcome | None, normal: Outcome) -> str | None:
    if outcome is None:
        return "hangs"
    status = outcome.facts["status"]
    shown = f"status {status}, output {outcome.stdout[:200]!r}, message {outcome.stderr[:600]!r}"
    if status < 0 or status == SANITIZER_STATUS or "crashed" in outcome.facts:
        return f"crashes: {shown}"
    # A shell without memory ends at once, and its children pass to init.
    if outcome.facts["orphans"] > 0 and b"out of memory" not in outcome.stderr:
        return f"leaves a child behind: {shown}"
    # A shell that execs has no count, and one that fails to has its script open at most.
    if outcome.facts.get("descriptors", 0) > normal.facts.get("descriptors", 4):
        return f"leaves a descriptor open: {shown}"
    if status != 0:
        return None if outcome.stderr else f"fails without a message: {shown}"
    if (outcome.stdout, outcome.files) != (normal.stdout, normal.files):
        return f"reports success for a different result: {shown}"
    return None


def faults_for(normal: Outcome, spared: Counter[tuple[str, ...]]) -> Iterator[Fault]:
    for key, count in normal.calls.items():
        call, *errors = key
        lasting = [error for error in errors if error not in PASSING_ERRORS]
        for number in range(spared[key] + 1, count + 1):
            yield from (Fault(call, number, number, error) for error in errors)
            yield from (Fault(call, number, FOREVER, error) for error in lasting[:1])


def scripts() -> Iterator[Script]:
    yield Script("standard input", "read v\none\necho $v; pr -t a\necho end", on_stdin=True)
    for name, text in LANGUAGE.items():
        yield Script(name, text)
        if any(sign in text for sign in ("(", "|", "pr ")):
            yield Script(f"{name}, without shortcuts", text, "all")
    for name, text in UTILITIES.items():
        yield Script(name, text, calls=lambda call: True)
    printing = "".join(f"{command} >out{number}\n" for number, command in enumerate(PRINTERS))
    yield Script("closing output", printing, calls=lambda call: call == "close")


def run_normally(options: argparse.Namespace, script: Script) -> Outcome:
    normal = run(options, script, Fault())
    if normal is None or normal.facts["status"] != 0 or normal.stderr or normal.facts["orphans"]:
        sys.exit(f"{script.name} fails undisturbed: {normal}")
    return normal


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("saboteur", type=lambda path: Path(path).absolute())
    parser.add_argument("shell", type=lambda path: Path(path).absolute())
    parser.add_argument("filter", nargs="?", default="", help="a part of the scripts' names")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="try each Nth fault")
    parser.add_argument("--sanitized", action="store_true", help="spare the sanitizer's own calls")
    options = parser.parse_args()
    os.umask(0o022)

    # The calls of the shell's start are the same for every script, so only one suffers them.
    start = run_normally(options, Script("start", ":")).calls
    runs = failures = 0
    for script in (script for script in scripts() if options.filter in script.name):
        normal = run_normally(options, script)
        spared = Counter() if script.on_stdin and not options.sanitized else start
        faults = [
            fault
            for fault in faults_for(normal, spared)
            if script.calls(fault.call)
            and (script.name, fault.error) not in UNREPORTED
            and not (options.sanitized and fault.call == "mmap")
        ]
        for fault in faults[:: options.every]:
            runs += 1
            if verdict := judge(run(options, script, fault), normal):
                failures += 1
                print(f"FAIL {script.name}: {fault}: {verdict}", flush=True)
    print(f"{runs - failures} passed, {failures} failed")
    return 1 if failures or not runs else 0


if __name__ == "__main__":
    sys.exit(main())
