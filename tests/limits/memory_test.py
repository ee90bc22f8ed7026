#!/usr/bin/env python3
"""Check that loops which keep nothing take no more memory for more turns."""

import subprocess
import sys

TURNS = 10_000
SLACK_KIB = 300  # A name takes over 100 bytes.

POSIX = {
    "variables through eval": 'eval "z$i=1; unset z$i"',
    "exported variables": 'export "z$i=1"; unset "z$i"',
    "locals": 'f() { local "z$i=1"; }; f',
    "names only looked up": 'eval ": \\${z$i-} \\$((y$i + 1))"; unset "x$i"',
    "names in arithmetic text": "name=z$i; : $(($name + 1))",
    "loop variables": 'eval "for z$i in a; do :; done; unset z$i"',
    "functions": 'eval "f$i() { :; }; f$i; unset -f f$i"',
    "commands not found": '"none$i" 2>/dev/null',
    "names in subshells": '(eval "z$i=1; f$i() { :; }")',
    "names in short inner loops": 'for k in a b; do eval "z$i$k=1; unset z$i$k"; done',
}
BASH = {
    "namerefs": 'declare -n r="z$i"; r=1; unset r; unset -n r',
    "temporary assignments": 'eval "z$i=1 true"',
    "a queue": "old[i + 3]=x; unset 'old[i]'",
    "keys": "table[$i]=x; unset 'table[$i]'",
    "one element": "old[1]=$i; table[k]=$i",
    "a huge subscript": "old[i << 40]=x; unset 'old[i << 40]'",
}
PEAK = 'while read -r key size _; do [ "$key" != VmHWM: ] || echo "$size"; done </proc/$$/status'


def peak_kib(shell: list[str], prelude: str, body: str, turns: int, in_subshell: bool) -> int:
    loop = f"i=0; while [ $i -lt {turns} ]; do {body}; i=$((i + 1)); done"
    script = f"{prelude} {f'({loop})' if in_subshell else loop}; {PEAK}"
    result = subprocess.run(
        [*shell, "-c", script], env={"PATH": "/none"}, capture_output=True, text=True, timeout=120
    )
    if result.returncode != 0 or result.stderr:
        sys.exit(f"{script}\nstatus {result.returncode}: {result.stderr}")
    return int(result.stdout)


def main() -> int:
    failures = 0
    for shell, prelude, bodies in (
        ([sys.argv[1]], "", POSIX),
        ([sys.argv[1], "--bash"], "old=(a b); declare -A table=([a]=b);", BASH),
    ):
        for name, body in bodies.items():
            for in_subshell in (False, True):
                few = peak_kib(shell, prelude, body, 1000, in_subshell)
                many = peak_kib(shell, prelude, body, TURNS, in_subshell)
                if many > few + SLACK_KIB:
                    failures += 1
                    place = " in a subshell" if in_subshell else ""
                    print(f"{name}{place}: {few} KiB grew to {many} KiB")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
