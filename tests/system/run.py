#!/usr/bin/env python3
"""Runs a whole Debian system with dash as /bin/sh, then with another shell, and compares them."""

import argparse
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import archive
from differences import compare_stages
from system import SH, StageFailed, System

# The systems' mounts, processes and ports end with the run, and touch nobody else's.
UNSHARE = ["unshare", "--mount", "--net", "--uts", "--ipc", "--pid", "--kill-child", "--mount-proc"]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shell", type=Path, help="spry; or dash, to see what differs by itself")
    parser.add_argument("suites", nargs="*", help=f"of {' and '.join(SH)}; the default is both")
    parser.add_argument("--mirror", help="Debian's archive; the default is the one that apt uses")
    parser.add_argument("--folder", type=Path, default="build/system", help="downloads and logs")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    options.suites = options.suites or list(SH)
    options.folder = options.folder.resolve()
    if unknown := set(options.suites) - set(SH):
        parser.error(f"unknown suite {unknown.pop()}")
    if not options.shell.is_file():
        parser.error(f"{options.shell}: no such program")
    return options


def has_privilege():
    trial = [*UNSHARE, "sh", "-c", "mount -t tmpfs none /mnt && mknod /mnt/null c 1 3"]
    return os.geteuid() == 0 and subprocess.run(trial, capture_output=True).returncode == 0


def live(suite, programs, folder, side):
    """Runs every stage in a system that is held in memory, and always has the same path."""
    memory = folder / "memory"
    memory.mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "none", memory], check=True)
    try:
        system = System(suite, memory / "root", Path("/mnt"), programs)
        return list(system.stages(folder / "logs" / suite / side))
    finally:
        subprocess.run(["umount", "--recursive", memory], check=True)


def print_times(suite, name, expected, got):
    print(f"{suite:10}{'dash':>9}{name:>9}{'dash CPU':>11}{name + ' CPU':>11}")
    rows = [
        (one.name, one.seconds, other.seconds, one.cpu_seconds, other.cpu_seconds)
        for one, other in zip(expected, got)
    ]
    rows.append(("all", *map(sum, list(zip(*rows))[1:])))
    for row in rows:
        print("{:10}{:7.1f} s{:7.1f} s{:9.1f} s{:9.1f} s".format(*row), flush=True)


def compare_on(suite, shell, folder):
    """Returns the number of differences."""
    subprocess.run(["mount", "--bind", folder / suite, "/mnt"], check=True)
    host = shell.with_name("spry-host")
    expected = live(suite, [Path(shutil.which("dash"))], folder, "expected")
    got = live(suite, [shell, host] if host.exists() else [shell], folder, "got")
    seen = set()
    for one, other in zip(expected, got):
        for difference in compare_stages(one, other):
            if difference not in seen:
                seen.add(difference)
                print(f"DIFFERS {suite}, {one.name}: {difference}")
    print_times(suite, shell.name, expected, got)
    print(f"{suite}: {got[1].output.splitlines()[-1]}; {len(seen)} differences", flush=True)
    return len(seen)


def main():
    options = parse_arguments()
    if not options.isolated:
        if not has_privilege():
            print("skipped: a whole system needs root, with the right to mount and make devices")
            return 0
        for suite in options.suites:
            archive.fetch(options.folder / suite, options.mirror, suite)
        os.execvp("unshare", [*UNSHARE, sys.executable, "-B", *sys.argv, "--isolated"])

    if os.getpid() != 1:
        sys.exit("--isolated is for this program's own use")
    socket.sethostname("system")
    os.umask(0o022)
    sys.stdout.reconfigure(errors="backslashreplace")
    try:
        counts = [compare_on(suite, options.shell, options.folder) for suite in options.suites]
    except StageFailed as error:
        sys.exit(f"FAILED: {error}")
    return 1 if any(counts) else 0


if __name__ == "__main__":
    sys.exit(main())
