#!/usr/bin/env python3
"""check_includes.py FILE...: checks that includes go one way. Run it at the top of the tree."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

FOUNDATION = ["base", "sys", "spawn"]
SHELL_PARTS = (
    "pattern arith syntax profile state io expand builtins utilities exec interactive".split()
)

# A folder may include itself and whatever stands before it in one of these.
CHAINS = [
    ["spry", *FOUNDATION, "api", "preload", "with", "bench"],
    [*FOUNDATION, *(f"shell/{part}" for part in SHELL_PARTS), "shell", "calibrate"],
    ["runtime"],
]
FOLDERS = {folder for chain in CHAINS for folder in chain}
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)[">]')


def folder_of(header: str) -> str | None:
    """The folder that holds `header`, a path from src/ or include/."""
    parts = header.split("/")[:-1]
    folder = "/".join(parts[:2] if parts[:1] == ["shell"] else parts[:1])
    return folder if folder in FOLDERS and ".." not in parts else None


def may_use(user: str, used: str) -> bool:
    return any(user in chain and used in chain[: chain.index(user) + 1] for chain in CHAINS)


def problems_in(path: str, text: str) -> Iterator[str]:
    user = folder_of(path.partition("/")[2])
    if user is None:
        yield f"{path}: its folder has no place in tools/check_includes.py"
        return
    for number, line in enumerate(text.splitlines(), start=1):
        include = INCLUDE.match(line)
        if include is None:
            continue
        bracket, header = include.groups()
        used = folder_of(header)
        if bracket == "<" and used in (None, "sys") and not header.endswith(".hpp"):
            continue  # The system's, which has a sys/ too.
        if used is None:
            if bracket == '"':
                yield f'{path}:{number}: "{header}" must be named by its path from src/'
        elif not may_use(user, used):
            yield f"{path}:{number}: {user}/ may not include {header}"


def main(paths: list[str]) -> int:
    problems = [
        problem for path in paths for problem in problems_in(path, Path(path).read_text("utf-8"))
    ]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
