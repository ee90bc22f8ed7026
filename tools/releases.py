#!/usr/bin/env python3
"""Fetch other releases of the real utilities, and run the differential tests against each.

Debian's suites come from the mirror that apt is set up for, and conda-forge's builds through
micromamba. Each is unpacked once, and nothing is installed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

PACKAGES = ["coreutils", "sed", "grep", "diffutils", "findutils", "gawk", "mawk", "util-linux"]
# What those packages link with. A suite that is newer than the host needs its own.
LIBRARIES = ["libc6", "libacl1", "libattr1", "libcap2", "libgmp10", "libpcre2-8-0", "libselinux1"]
NEWER_LIBRARIES = [*LIBRARIES, "libssl3t64", "libsystemd0", "libzstd1", "zlib1g"]
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


class Unavailable(Exception):
    """This machine has no means of fetching a release."""


def run(*command: str | Path, cwd: Path | None = None) -> str:
    if shutil.which(command[0]) is None:
        raise Unavailable(f"it needs {command[0]}")
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"releases: {' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def debian_mirror() -> str:
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not mirrors:
        raise Unavailable("apt has no list from a Debian mirror; try apt-get update")
    return mirrors[0]


def is_program(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


@dataclass(frozen=True)
class Debian:
    suite: str
    libraries: list[str]

    def fetch(self, folder: Path) -> None:
        with tempfile.TemporaryDirectory() as name:
            for package in self.download(Path(name)):
                run("dpkg-deb", "--extract", package, folder / "root")
        (folder / "bin").mkdir()
        for program in [*folder.glob("root/bin/*"), *folder.glob("root/usr/bin/*")]:
            program.rename(folder / "bin" / program.name)
        (folder / "bin/awk").symlink_to("mawk")
        self.use_own_libraries(folder)

    def download(self, work: Path) -> list[Path]:
        source = f"deb [signed-by={KEYRING}] {debian_mirror()} {self.suite} main\n"
        (work / "sources.list").write_text(source)
        (work / "lists/partial").mkdir(parents=True)
        settings = {
            "Dir::Etc::SourceList": work / "sources.list",
            "Dir::Etc::SourceParts": "-",
            "Dir::State::Lists": work / "lists",
            "Dir::State::Status": os.devnull,
            "Dir::Cache": work,
            "Acquire::Languages": "none",
        }
        apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
        run(*apt, "update", "--error-on=any")
        run(*apt, "download", *PACKAGES, *self.libraries, cwd=work)
        return sorted(work.glob("*.deb"))

    @staticmethod
    def use_own_libraries(folder: Path) -> None:
        search = ":".join(map(str, folder.glob("root/**/lib/*-linux-gnu")))
        loaders = list(folder.glob("root/usr/lib/*-linux-gnu/ld-linux*"))
        for program in filter(is_program, (folder / "bin").iterdir()):
            run("patchelf", "--force-rpath", "--set-rpath", search, program)
            if loaders:
                run("patchelf", "--set-interpreter", loaders[0], program)


@dataclass(frozen=True)
class Conda:
    packages: str

    def fetch(self, folder: Path) -> None:
        create = ["micromamba", "create", "--yes", "--quiet", "--always-copy", "--prefix"]
        run(*create, folder, "--override-channels", "-c", "conda-forge", *self.packages.split())


RELEASES: dict[str, Debian | Conda] = {
    "debian-11": Debian("bullseye", ["libpcre3"]),
    "debian-13": Debian("trixie", NEWER_LIBRARIES),
    "conda-9.3": Conda("coreutils=9.3 sed=4.8 grep=3.10"),
    "conda-9.4": Conda("coreutils=9.4 sed=4.9 grep=3.11 diffutils=3.10"),
    "conda-9.5": Conda("coreutils=9.5"),
    "conda-9.11": Conda(
        "coreutils=9.11 sed=4.10 grep=3.12 diffutils=3.12 findutils=4.10.0 gawk=5.4.1"
    ),
}
ALIASES = {"oldest": "debian-11", "newest": "conda-9.11"}


def fetched(name: str, store: Path) -> Path:
    """Returns the folder that holds the release's programs."""
    folder = store / name
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        store.mkdir(parents=True, exist_ok=True)
        if isinstance(RELEASES[name], Debian):
            folder.mkdir()
        RELEASES[name].fetch(folder)
        (folder / "complete").touch()
    return folder / "bin"


def passes(programs: Path, build: Path) -> bool:
    environment = os.environ | {"PATH": f"{programs}:/usr/bin:/bin"}
    command = [str(build / "bin/spry-calibrate"), "--test", "--known"]
    return subprocess.run(command, env=environment, check=False).returncode == 0


def main() -> int:
    top = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    names = ", ".join([*ALIASES, *RELEASES])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{names}; by default, all")
    parser.add_argument("--build", type=Path, default=top / "build", help="the build's folder")
    parser.add_argument("--store", type=Path, default=top / "build/releases", help="for releases")
    parser.add_argument("--fetch", action="store_true", help="only print each folder of programs")
    options = parser.parse_args()
    chosen = [ALIASES.get(name, name) for name in options.names or RELEASES]
    if unknown := [name for name in chosen if name not in RELEASES]:
        parser.error(f"there is no release {unknown[0]}; choose from {names}")
    os.umask(0o022)
    results = []
    for name in chosen:
        try:
            programs = fetched(name, options.store.resolve())
        except Unavailable as reason:
            print(f"== {name}: skipped, since {reason}", flush=True)
            continue
        print(programs if options.fetch else f"== {name}", flush=True)
        results.append(options.fetch or passes(programs, options.build))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
