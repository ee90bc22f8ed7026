#!/usr/bin/env python3
"""Rewrites src/shell/start-order.ld from what a built static shell runs as it starts.

usage: tools/order_start.py build/bin/spry      (needs valgrind)

The kernel maps a program's code 64 KiB at a time, one page fault each, and those faults are most
of what a short shell costs beyond an empty program. The list puts that code side by side.
A name that has gone stale is ignored by the linker, and costs only a fault.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPT = """\
set -e
trap 'rm -f "new.$$"' EXIT
mkdir -p "$(dirname folder/file)"
cat <script >"new.$$" && chmod 644 "new.$$" && mv -f "new.$$" folder/file
"""

LOOP = r"""
leaf() { printf '%s\n' \
  "${1##*/}"; }
count=0 total=0
while [ $count -lt 1000 ]; do
  name=$(leaf "folder/$count")
  (name=other; set -- "$name") || exit 1
  total=$((total + ${#name})) count=$((count + 1))
done
echo $total >file
"""

STEP = 'if [[ -d $PWD && ${HOME-} != x ]]; then a=(b "$PWD"); echo "${a[@]}" >file; fi\n'

# From what every shell runs to what most of make's recipes do, with a CI job's step among them.
ARGUMENTS = [
    ["-c", "exit 0"],
    ["-c", "nice true 'an argument'"],
    ["--bash", "--noprofile", "--norc", "-eo", "pipefail", "step"],
    ["-c", 'name=value; test -d . && echo "$name" >file; nice true <file 2>&1 || exit 1'],
    ["-c", 'for x in `echo a b`; do if [ -f "$x" ]; then :; fi; case $x in a*) ;; esac; done'],
    ["script"],
    ["loop"],
    ["-c", "echo a b | sed 's/a/c/' >file; grep -q c file; cmp -s file script || cp file copy"],
]

HEADER = """\
/* Written by tools/order_start.py, which says why. */
SECTIONS {
  .rodata.start : { *(.rodata .rodata.*) }
  .text.start : {
    *crt1.o(.text .text.*)
    *libc.a:*(.text)
"""
FOOTER = """\
  }
} INSERT BEFORE .text;
"""


def functions_run(shell: Path, arguments: list[str]) -> set[str]:
    # Debian's `valgrind` is a shell script, which would always pass on a valid PWD.
    valgrind = shutil.which("valgrind.bin") or "valgrind"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script").write_text(SCRIPT)
        Path(folder, "loop").write_text(LOOP)
        Path(folder, "step").write_text(STEP)
        if arguments[0] == "--bash":
            Path(folder, "bash").symlink_to(shell)
            shell, arguments = Path(folder, "bash"), arguments[1:]
        for pwd in (folder, "/"):
            subprocess.run(
                [valgrind, "--log-file=log", "--tool=callgrind", "--demangle=no", "--compress-strings=no",
                 "--show-below-main=yes", "--dump-before=*exec_in_place*", shell, *arguments],
                cwd=folder, env={"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "PWD": pwd}, check=True)
        text = "".join(path.read_text() for path in Path(folder).glob("callgrind.out.*"))
    return set(re.findall(r"^c?fn=([A-Za-z_]\w*)", text, re.MULTILINE))


def names_by_function(shell: Path) -> list[set[str]]:
    """A function may have several names, of which only one names its section."""
    by_address: dict[str, set[str]] = {}
    for line in subprocess.check_output(["nm", "--defined-only", shell], text=True).splitlines():
        address, _, name = line.split()
        by_address.setdefault(address, set()).add(name.partition(".")[0])
    return list(by_address.values())


def sections_of(name: str, has_cold_part: bool) -> str:
    """A function that is thought cold as a whole has a section named like another's cold part."""
    prefixes = [".text"] if has_cold_part else [".text", ".text.unlikely"]
    return " ".join(f"{prefix}.{name} {prefix}.{name}.*" for prefix in prefixes)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    shell = Path(sys.argv[1]).resolve()
    functions = names_by_function(shell)
    names = ["_Exit"]  # The last function never returns, so valgrind does not list it.
    for arguments in ARGUMENTS:
        seen = functions_run(shell, arguments)
        if "main" not in seen:
            sys.exit(f"order_start.py: valgrind saw nothing of {shell} {' '.join(arguments)}")
        names += sorted({name for each in functions if each & seen for name in each} - set(names))
    symbols = subprocess.check_output(["nm", "--defined-only", shell], text=True)
    split = set(re.findall(r" (\w+)\S*\.cold\b", symbols))
    lines = [f"    *({sections_of(name, name in split)})\n" for name in names if name != "main"]
    script = Path(__file__).resolve().parent.parent / "src/shell/start-order.ld"
    script.write_text(HEADER + "    *(.text.startup.main)\n" + "".join(lines) + FOOTER)


if __name__ == "__main__":
    main()
