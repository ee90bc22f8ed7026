#!/usr/bin/env python3
"""Says which share of the lines of src/shell and src/spawn ran in the preset `sanitize`."""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PARTS = ["src/shell", "src/spawn"]
COUNTED_LINE = re.compile(r"^ *(\d+|#+|=+): *(\d+):", re.MULTILINE)

# Whether each line of a file ran.
Lines = dict[int, bool]


def read_counts(build: Path) -> dict[Path, Lines]:
    """Reads the notes of every unit, so that a unit that never ran is counted too."""
    files: dict[Path, Lines] = defaultdict(lambda: defaultdict(bool))
    for notes in (build / "src").rglob("*.gcno"):
        command = ["llvm-cov", "gcov", "--stdout", str(notes.resolve())]
        listing = subprocess.run(command, cwd=build, capture_output=True, check=True).stdout
        for section in listing.decode(errors="replace").split(":    0:Source:")[1:]:
            lines = files[(build / section.partition("\n")[0]).resolve()]
            for count, number in COUNTED_LINE.findall(section):
                lines[int(number)] |= count.isdigit()
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--least", type=float, default=0, help="fail below this percentage")
    parser.add_argument("--missed", action="store_true", help="list the lines that did not run")
    options = parser.parse_args()

    files = read_counts(options.build)
    status = 0
    for part in PARTS:
        total = ran = 0
        for path in sorted(path for path in files if path.is_relative_to(ROOT / part)):
            missed = sorted(number for number, has_run in files[path].items() if not has_run)
            total += len(files[path])
            ran += len(files[path]) - len(missed)
            if missed and options.missed:
                print(f"{path.relative_to(ROOT)}:", *missed)
        percentage = 100 * ran / max(total, 1)
        print(f"{part}: {ran} of {total} lines ran, {percentage:.1f}%")
        if percentage < options.least:
            print(f"coverage: {part} is below {options.least:g}%", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
