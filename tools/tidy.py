#!/usr/bin/env python3
"""tidy.py FILE...: runs clang-tidy, with Clang's own warnings, on many files at a time.

Most of the time goes to parsing the system's headers, so the files of a directory are included
into one unit, as the build does. If their private names clash there, they are checked apart.
Run it at the top of the tree, after configuring the presets `sanitize` and `release`.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import NamedTemporaryFile

# A file takes its flags from the first build that has it.
BUILDS = ["build/sanitize", "build"]
PLUGIN_SOURCE = Path("tools/tidy_scope.cpp")
PLUGIN = Path("build/tidy_scope.so")
PROGRAM_START = re.compile(rb"\bint (main|LLVMFuzzerTestOneInput)\(")
WANTED_FLAG = re.compile(r"-(D|U|I|W|isystem|std=|nostdlibinc)")
GCC_FLAG = re.compile(r"-Winvalid-pch|-Wno-restrict|-Wno-shadow|-isystem.*/gcc/.*/include$")

Flags = tuple[str, ...]


@dataclass(frozen=True)
class Batch:
    files: tuple[Path, ...]
    flags: Flags

    def run(self, *command: str) -> subprocess.CompletedProcess[str]:
        """Runs `command` with the unit's path for its "{}", followed by the flags."""
        suffix = self.files[0].suffix
        with NamedTemporaryFile("w", prefix="tidy-", suffix=suffix, dir="build") as unit:
            unit.writelines(f'#include "{file}"  // NOLINT\n' for file in self.files)
            unit.flush()
            path = unit.name if len(self.files) > 1 else str(self.files[0])
            words = [path if word == "{}" else word for word in command]
            return subprocess.run(
                [*words, *self.flags], capture_output=True, text=True, errors="replace", check=False
            )


def flags_for_clang(command: str) -> Flags:
    """What `command` says of the language and the warnings, with Clang's own headers for GCC's."""
    command = command.replace("-isystem ", "-isystem").replace("-nostdinc", "-nostdlibinc")
    words = shlex.split(command)
    return tuple(word for word in words if WANTED_FLAG.match(word) and not GCC_FLAG.match(word))


def sources_of(unit: Path) -> list[Path]:
    if unit.parent.name != "Unity":
        return [unit]
    return [Path(name) for name in re.findall(r'#include "(.+)"', unit.read_text("utf-8"))]


def read_flags() -> dict[Path, Flags]:
    flags: dict[Path, Flags] = {}
    for build in BUILDS:
        for entry in json.loads(Path(build, "compile_commands.json").read_text("utf-8")):
            for source in sources_of(Path(entry["file"])):
                flags.setdefault(source.resolve(), flags_for_clang(entry["command"]))
    return flags


def home_of(file: Path) -> Path:
    """The folder whose .clang-tidy rules `file`."""
    return next(folder for folder in file.parents if (folder / ".clang-tidy").exists())


def build_plugin() -> Flags:
    """Returns the flags that its source needs."""
    headers = subprocess.check_output(["llvm-config", "--includedir"], text=True).strip()
    flags = ("-std=c++17", f"-isystem{headers}")
    if not PLUGIN.exists() or PLUGIN.stat().st_mtime < PLUGIN_SOURCE.stat().st_mtime:
        command = ["clang++", "-shared", "-fPIC", *flags, str(PLUGIN_SOURCE), "-o", str(PLUGIN)]
        subprocess.run(command, check=True)
    return flags


def make_batches(files: list[Path], known: dict[Path, Flags]) -> Iterator[Batch]:
    groups: dict[tuple[Flags, Path, str], list[Path]] = defaultdict(list)
    for file in sorted(files):
        unbuilt = ("-Iinclude", "-std=c11" if file.suffix == ".c" else "-std=c++20")
        place = file if PROGRAM_START.search(file.read_bytes()) else file.parent
        groups[known.get(file, unbuilt), place, file.suffix].append(file)
    for (flags, _, _), group in groups.items():
        yield Batch(tuple(group), flags)


def failures_of(*results: subprocess.CompletedProcess[str]) -> str:
    return "".join(result.stdout or result.stderr for result in results if result.returncode != 0)


def tidy(batch: Batch, *options: str) -> subprocess.CompletedProcess[str]:
    settings = f"--config-file={home_of(batch.files[0])}/.clang-tidy"
    return batch.run("clang-tidy", "--quiet", f"--load={PLUGIN}", settings, *options, "{}", "--")


def check(batch: Batch) -> str:
    """Returns the findings."""
    if len(batch.files) == 1:
        return failures_of(tidy(batch))
    lenient = replace(batch, flags=(*batch.flags, "-Wno-error"))
    result = tidy(lenient, "--warnings-as-errors=-clang-diagnostic-shadow")
    if "[clang-diagnostic-error]" in result.stdout:
        return "".join(check(replace(batch, files=(file,))) for file in batch.files)
    # A name in a unit may shadow one that its own file never sees.
    suspects = sorted(set(re.findall(r"^(.+?):\d+:\d+: warning:", result.stdout, re.MULTILINE)))
    shadows_only = (*batch.flags, "-Wno-everything", "-Werror=shadow")
    alone = (Batch((Path(file),), shadows_only) for file in suspects)
    return failures_of(result, *(part.run("clang", "-fsyntax-only", "{}") for part in alone))


def main(paths: list[str]) -> int:
    known = read_flags() | {PLUGIN_SOURCE.resolve(): build_plugin()}
    batches = make_batches([Path(path).resolve() for path in paths], known)
    largest_first = sorted(batches, key=lambda batch: -len(batch.files))
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
    status = 0
    with ThreadPoolExecutor(jobs) as pool:
        for findings in filter(None, pool.map(check, largest_first)):
            print(findings, end="", flush=True)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
