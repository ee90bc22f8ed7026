#!/usr/bin/env python3
"""Count the processes that the shell makes, with strace, and run it under emulators."""

import argparse
import contextlib
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from cases import CASES, TOUR, TOUR_OUTPUT, Case

# strace injects errors only into calls that it traces. A "?" allows one that a machine lacks.
TRACED = "trace=?fork,?vfork,clone,clone3,execve,execveat,openat2,close_range"
EMULATORS = [["valgrind", "-q", "--tool=none"], [f"qemu-{platform.machine()}"]]
SECONDS_LIMIT = 60


def run_script(command: list[str], case: Case, folder: Path) -> list[str]:
    """Returns what is wrong with the output and the status."""
    work = folder / "work"
    work.mkdir()
    with subprocess.Popen(
        [*command, "-c", case.script],
        cwd=work,
        env={"PATH": "/usr/bin:/bin", "LC_ALL": "C", "SH": command[-1]} | case.env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            stdout, stderr = process.communicate(timeout=SECONDS_LIMIT)
        except subprocess.TimeoutExpired:
            return ["ran too long"]
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if stdout == case.stdout and process.returncode == 0:
        return []
    return [f"expected {case.stdout!r}, got {stdout!r}, status {process.returncode}, {stderr!r}"]


def count_processes(trace: str) -> Counter[str]:
    counts = Counter(execs=-1)  # The shell's own exec is not counted.
    for call, arguments in re.findall(r"^(\w+)\((.*)\) += \d+", trace, re.MULTILINE):
        if call.startswith("execve"):
            counts["execs"] += 1
        elif call == "vfork" or "CLONE_VM" in arguments:
            counts["spawns"] += 1
        elif call in ("fork", "clone", "clone3"):
            counts["forks"] += 1
    return counts


def check_counts(shell: str, case: Case, folder: Path) -> list[str]:
    # A file for each process keeps every call on one line.
    strace = ["strace", "-ff", "-qq", "-o", str(folder / "trace"), "-e", TRACED, *case.strace]
    faults = run_script([*strace, shell], case, folder)
    counts = count_processes("".join(path.read_text() for path in folder.glob("trace.*")))
    expected = {"forks": case.forks, "spawns": case.spawns, "execs": case.execs}
    return faults + [
        f"expected {number} {kind}, got {counts[kind]}"
        for kind, number in expected.items()
        if number not in (None, counts[kind])
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shell", type=Path)
    parser.add_argument("filter", nargs="?", default="", help="a part of the cases' names")
    options = parser.parse_args()
    shell = str(options.shell.absolute())
    if not shutil.which("strace"):
        sys.exit("strace is not installed")

    runs: list[tuple[Case, list[str]]] = [(case, []) for case in CASES]
    for emulator in EMULATORS:
        if shutil.which(emulator[0]):
            runs.append((Case(f"emulated/{emulator[0]}", TOUR, TOUR_OUTPUT), emulator))
        else:
            print(f"skipped: {emulator[0]} is not installed")
    runs = [run for run in runs if options.filter in run[0].name]
    if not runs:
        sys.exit("no case matches")

    failures = 0
    for case, emulator in runs:
        with tempfile.TemporaryDirectory(prefix="spry-processes-") as folder:
            if emulator:
                faults = run_script([*emulator, shell], case, Path(folder))
            else:
                faults = check_counts(shell, case, Path(folder))
        if faults:
            failures += 1
            print(f"FAIL {case.name}", f"$ {case.script.strip()}", *faults, sep="\n  ")
    print(f"{len(runs) - failures} passed, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
