#!/usr/bin/env python3
"""Times spry beside other shells, and redraws the charts in docs.

usage: bench/shells.py [RACE | WORKLOAD]...

There are two races: `sh`, on the scripts in bench/shell, and `bash`, on those in bench/bash.
A script's `# setup:` line runs once, untimed, `# arguments:` are given in place of the script, and
`# program:` names the real program that it runs. Scripts see $SH, the shell being timed, and
$PROJECT, bench/project after autoconf. A shell counts only where it prints what the race's first
peer prints. A chart is redrawn when its whole race has run.
"""

import json
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import chart

BENCH = Path(__file__).resolve().parent
BIN = BENCH.parent / "build/bin"
SECONDS_PER_WORKLOAD = 6


@dataclass(frozen=True)
class Race:
    name: str  # Each shell is linked by it.
    folder: str
    peers: tuple[str, ...]  # The first gives the right result.
    chart: str

    def scripts(self) -> list[Path]:
        return sorted((BENCH / self.folder).glob("*.sh"))

    def rivals(self) -> list[str]:
        return [self.peers[0], "best"] if len(self.peers) > 1 else [self.peers[0]]


RACES = [
    Race("sh", "shell", ("dash", "bash", "busybox", "ksh93", "mksh-static"), "speed.svg"),
    Race("bash", "bash", ("bash",), "speed-bash.svg"),
]


@dataclass
class Entrant:
    name: str
    command: list[str]
    variables: dict[str, str]


def comment(script: Path, key: str) -> str:
    found = re.search(rf"^# {key}: (.*)", script.read_text(), re.MULTILINE)
    return found[1] if found else ""


def link_shell(name: str, race: Race, scratch: Path) -> Path:
    program = shutil.which(str(BIN / name) if name == "spry" else name)
    if program is None:
        sys.exit(f"{sys.argv[0]}: {name} is missing; ./dev bench installs and builds what it needs")
    link = scratch / "shells" / name / race.name
    link.parent.mkdir(parents=True)
    link.symlink_to(program)
    return link


def make_project(scratch: Path) -> Path:
    project = Path(shutil.copytree(BENCH / "project", scratch / "project"))
    steps = "libtoolize --copy --install --quiet; aclocal; autoheader; autoconf"
    subprocess.run(["sh", "-ec", steps], cwd=project, check=True)
    return project


def enter(script: Path, name: str, shell: Path, work: Path, common: dict[str, str]) -> Entrant:
    work.mkdir(parents=True)
    variables = {"SH": str(shell), "WORK": str(work), "HOME": str(work)}
    if shell.name == "bash":  # For `#!/usr/bin/env bash`.
        variables["PATH"] = f"{shell.parent}:{common['PATH']}"
    subprocess.run(["/bin/sh", "-ec", comment(script, "setup")], cwd=work, env=common | variables,
                   stdout=subprocess.DEVNULL, check=True)
    arguments = shlex.split(comment(script, "arguments"))
    run_script = ["-c", 'cd "$WORK" && . "$1"', "sh", str(script)]
    return Entrant(name, [str(shell), *(arguments or run_script)], variables)


def those_that_agree(entrants: list[Entrant], judge: str, common: dict[str, str]) -> list[Entrant]:
    results = {}
    for each in entrants:
        done = subprocess.run(each.command, env=common | each.variables, capture_output=True,
                              stdin=subprocess.DEVNULL, check=False)
        results[each.name] = (done.returncode, done.stdout)
    if results[judge][0] != 0 or results["spry"] != results[judge]:
        sys.exit(f"{sys.argv[0]}: {judge} fails, or spry differs from it: {entrants[0].command}")
    return [each for each in entrants if results[each.name] == results[judge]]


def median_seconds(entrants: list[Entrant], common: dict[str, str]) -> dict[str, float]:
    command = [str(BIN / "spry-bench"), "compare", "--json", "-", "--warmup", "0",
               "--max-time", str(SECONDS_PER_WORKLOAD)]
    for number, each in enumerate(entrants, 1):
        command += [shlex.join(each.command), "--name", each.name]
        command += [f"--env={number}:{name}={value}" for name, value in each.variables.items()]
    done = subprocess.run(command, env=common, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return {result["name"]: statistics.median(sample["elapsed"] for sample in result["samples"])
            for result in json.loads(done.stdout)["results"]}


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def measure(race: Race, scripts: list[Path], scratch: Path) -> list[chart.Row]:
    shells = {name: link_shell(name, race, scratch) for name in ["spry", *race.peers]}
    common = {"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8",
              "PROJECT": str(make_project(scratch))}
    print_row(["Median ms", "Real program", *shells, *(f"Times {name}" for name in race.rivals())])
    print_row(["---"] * 2 + ["--:"] * (len(shells) + len(race.rivals())))
    rows = []
    for script in scripts:
        entrants = [enter(script, name, shell, scratch / "work" / script.stem / name, common)
                    for name, shell in shells.items()]
        seconds = median_seconds(those_that_agree(entrants, race.peers[0], common), common)
        seconds["best"] = min(seconds[name] for name in race.peers if name in seconds)
        program = comment(script, "program")
        ratios = [seconds[name] / seconds["spry"] for name in race.rivals()]
        times = [f"{seconds[name] * 1000:.2f}" if name in seconds else "wrong" for name in shells]
        print_row([script.stem, program, *times, *(f"{ratio:.1f}" for ratio in ratios)])
        rows.append(chart.Row(script.stem, bool(program), ratios))
    return rows


def run_race(race: Race, names: set[str]) -> None:
    is_whole = not names or race.name in names
    scripts = [script for script in race.scripts() if is_whole or script.stem in names]
    if not scripts:
        return
    with tempfile.TemporaryDirectory() as scratch:
        rows = measure(race, scripts, Path(scratch))
    print()
    if is_whole:
        rivals = [name.replace("best", "the fastest other shell") for name in race.rivals()]
        (BENCH.parent / "docs" / race.chart).write_text(chart.draw(rivals, rows))


def main() -> None:
    workloads = [script.stem for race in RACES for script in race.scripts()]
    names = set(sys.argv[1:])
    if not names <= {*workloads, *(race.name for race in RACES)}:
        sys.exit(f"{__doc__}\nThe workloads are: {' '.join(workloads)}")
    for race in RACES:
        run_race(race, names)


if __name__ == "__main__":
    main()
