#!/usr/bin/env python3
"""Show that no in-process utility loses to the real program, whether it finishes or declines.

Each figure is the cost of a command divided by its cost under SPRY_DISABLE=utilities: processor
time, the best of several runs. The status is 1 if any is above 1.10.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

WORST_ALLOWED = 1.10
# Each is just within a limit of docs/utilities.md, but the last.
KIBIBYTES = [1, 7, 15, 31, 63, 127, 255, 383, 511, 1023, 2048]
# What could run in the 0.5 ms that the kernel takes to start a program, unseen by valgrind.
INSTRUCTIONS_TO_START = 2_500_000

PROSE = b"alpha:beta gamma:%d:the quick brown fox/jumps.over\n"
TEXTS: dict[str, Callable[[int], bytes]] = {
    "prose": lambda size: b"".join(PROSE % (n * 7919 % 10007) for n in range(size // 50))[:size],
    "short": lambda size: b"a\nb\n" * (size // 4),
    "line": lambda size: b"ab: " * (size // 4),
    "binary": lambda size: PROSE * (size // len(PROSE)) + b"\0\n",
}
COMMANDS = [
    "awk 1 short",
    "awk -F : '{ n[$3] += NF } END { for (k in n) print k, n[k] }' prose",
    "awk '/[a-z]*[a-z]*[0-9][a-z]/' prose",
    "awk '{ $2 = NR; printf \"%s %.2f\\n\", $0, NR / 3 }' prose",
    "awk '{ for (i = 1; i <= length; i++) n += substr($0, i, 1) == 1 }' prose",
    "awk '{ for (i = 0; i < 5; i++) n += i * NR % 7 }' short",
    "awk '{ gsub(/[a-z]/, \"&&\") } 1' line",
    "awk '{ print $NF }' binary",
    "awk '{ print $NF }' line",
    "gawk '{ n[NR] = $1 } END { print length(n) }' short",
    "cat prose",
    "cat prose prose",
    "cmp prose binary",
    "cp prose copy",
    "cut -c 1,3,5,7,9,11,13,15,17,19,21,23,25,27,29,31 prose",
    "cut -c 2- line",
    "cut -d : -f 1,3 prose",
    "cut -f 2 short",
    "grep -c a short",
    "grep -e fix -e 'b.*z' -e '[0-9]x' prose",
    "grep -iw 'FOX' prose",
    "grep -E '(a|b|:| )*[xy]' line",
    "grep fox binary",
    "grep -n fox prose",
    "head -n 1 prose",
    "sed 1q binary",
    "sed 1q prose",
    "sed 'p;p;p' short",
    "sed -n '/[a-z]*[a-z]*[0-9][a-z]/p' prose",
    "sed -E 's/(a|al)(lp|p)*/\\2/' prose",
    "sed ':a;N;$!ba;s/\\n/ /g' prose",
    "sed s/./x/g line",
    "sed s/fox/dog/ binary",
    "sed s/fox/dog/ prose",
    "sort prose",
    "sort short",
    "sort -f prose",
    "sort -t : -k 3n prose",
    "sort -k 4 prose",
    "tail -n 99999 short",
    "tee copy <prose",
    "tr -cs a-z '\\n' <prose",
    "tr -d x <prose",
    "tr a-z A-Z <prose",
    "uniq -c short",
    "uniq -f1 short",
    "nl short",
    "wc -w binary",
    "wc prose",
    "xargs true <short",
]


def seconds(shell: str, command: str, disabled: str) -> float:
    script = f"for i in 1 2 3 4 5 6 7 8; do {command} >out 2>&1; done; :"
    environment = os.environ | {"SPRY_DISABLE": disabled}
    _, _, usage = os.wait4(os.posix_spawn(shell, [shell, "-c", script], environment), 0)
    return float(usage.ru_utime + usage.ru_stime)


def by_time(shell: str, command: str) -> float:
    runs = [(seconds(shell, command, ""), seconds(shell, command, "utilities")) for _ in range(9)]
    return min(ours for ours, _ in runs) / min(real for _, real in runs)


def instructions(script: str) -> int:
    count = f"valgrind --tool=callgrind --callgrind-out-file=/dev/null --log-file=log {script}"
    subprocess.run(f"{count} >out 2>&1", shell=True, check=False)
    return max(map(int, re.findall(r"Collected : (\d+)", Path("log").read_text())))


def by_instructions(shell: str, command: str) -> float:
    # valgrind sets LD_PRELOAD, which turns the utilities off and calls for the spry-host beside.
    alone = shutil.copy(shell, "alone")
    costs = []
    for text in ":", f"{command} >out 2>&1; :":
        Path("script").write_text(f"unset LD_PRELOAD; {text}")
        costs.append(instructions(f"./{alone} --profile profile script"))
    profile = Path("profile").read_text()
    if "LD_PRELOAD, set-id" in profile:
        sys.exit("the utilities were off")
    has_declined = "\nspawn\t" in profile
    return (costs[1] - costs[0]) / (instructions(command) + INSTRUCTIONS_TO_START) + has_declined


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="UTILITY")
    parser.add_argument("--shell", type=Path, default=Path(__file__).parent / "../build/bin/spry")
    parser.add_argument("--sizes", type=int, nargs="+", default=KIBIBYTES, metavar="KIB")
    parser.add_argument("--count", action="store_true", help="count instructions, by valgrind")
    options = parser.parse_args()
    shell = str(options.shell.resolve())
    measure = by_instructions if options.count else by_time
    os.environ["LC_ALL"] = "C"
    worst = 0.0
    print("".join(f"{size:>5}K" for size in options.sizes))
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        for size in options.sizes:
            Path(folder, str(size)).mkdir()
            for name, make in TEXTS.items():
                Path(folder, str(size), name).write_bytes(make(size * 1024))
        for command in COMMANDS:
            if options.names and command.split()[0] not in options.names:
                continue
            for size in options.sizes:
                os.chdir(Path(folder, str(size)))
                ratio = measure(shell, command)
                worst = max(worst, ratio)
                print(f"{ratio:6.2f}", end="")
            print(f"  {command}", flush=True)
    print(f"worst: {worst:.2f}")
    return 0 if worst <= WORST_ALLOWED else 1


if __name__ == "__main__":
    sys.exit(main())
