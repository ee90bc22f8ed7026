"""Downloads what a suite's test needs into a small local repository, so that runs are offline."""

import shutil
import subprocess
import sys
from pathlib import Path

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"

# spry-host, to which spry hands over under fakeroot, needs libedit.
BASE = ["apt", "libedit2"]
BUILD_TOOLS = ["build-essential", "fakeroot"]
# Autoreconf with libtool; a long configure and tests in shell; and a plain makefile.
SOURCES = ["libmd", "mawk", "hostname"]
PACKAGES = [
    name
    for line in Path(__file__).with_name("packages.txt").read_text().splitlines()
    for name in line.partition("#")[0].split()
]


def configured_mirror():
    """The mirror from which this machine takes Debian's packages, if there is one."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    return next(iter(subprocess.check_output(query, text=True).split()), None)


def private_apt(folder, mirror, suite):
    """The start of a command for an apt that knows only `suite`, and has nothing installed."""
    for name in ("lists/partial", "archives/partial", "none"):
        (folder / name).mkdir(parents=True)
    (folder / "status").touch()
    entry = f"[signed-by={KEYRING}] {mirror} {suite} main\n"
    (folder / "sources.list").write_text(f"deb {entry}deb-src {entry}")
    settings = {
        "Dir::State": folder,
        "Dir::State::status": folder / "status",
        "Dir::Cache": folder,
        "Dir::Cache::pkgcache": "pkgcache.bin",
        "Dir::Etc::sourcelist": folder / "sources.list",
        "Dir::Etc::sourceparts": folder / "none",
        "Dir::Etc::preferencesparts": folder / "none",
        "APT::Install-Recommends": "false",
        "APT::Sandbox::User": "root",
        "Acquire::Languages": "none",
        "Acquire::Retries": "3",
    }
    return ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]


def download(folder, mirror, suite):
    apt = private_apt(folder / "apt", mirror, suite)
    for words in (
        ["update", "--error-on=any"],
        ["install", "--download-only", "?essential", *BASE, *BUILD_TOOLS, *PACKAGES],
        ["build-dep", "--download-only", *SOURCES],
        ["source", "--download-only", *SOURCES],
    ):
        subprocess.run([*apt, *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    for package in (folder / "apt/archives").glob("*.deb"):
        package.rename(folder / package.name.replace("%3a", "."))
    shutil.rmtree(folder / "apt")
    with (folder / "Packages").open("wb") as index:
        scan = ["dpkg-scanpackages", "--hash", "sha256", "."]
        subprocess.run(scan, cwd=folder, check=True, stdout=index)


def fetch(folder, mirror, suite):
    """Fills `folder`, unless an earlier run has done so for the same packages."""
    wanted = " ".join(BASE + BUILD_TOOLS + SOURCES + PACKAGES)
    stamp = folder / "wanted"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    mirror = mirror or configured_mirror()
    if not mirror:
        sys.exit("apt knows no mirror of Debian here: run apt-get update, or give --mirror URL")
    print(f"{suite}: downloading", flush=True)
    shutil.rmtree(folder, ignore_errors=True)
    download(folder, mirror, suite)
    stamp.write_text(wanted)
