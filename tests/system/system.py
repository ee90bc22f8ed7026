"""One Debian system with a given /bin/sh, and the stages of its life."""

import os
import resource
import shlex
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from archive import BASE, BUILD_TOOLS, PACKAGES, SOURCES
from trees import Reader

# The name under which the package dash ships the link.
SH = {"bookworm": "/bin/sh", "trixie": "/usr/bin/sh"}
SHELL_FOLDER = "/usr/local/lib/shell"
LEAST_WITH_SCRIPTS = 100
SCRIPTS = ("preinst", "postinst", "prerm", "postrm", "config")
STAGE_SECONDS = 3600

ENVIRONMENT = {
    "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root",
    "LC_ALL": "C.UTF-8",
    "DEBIAN_FRONTEND": "noninteractive",
    "SOURCE_DATE_EPOCH": "1760000000",
    "PERL_HASH_SEED": "0",
    "SUDO_FORCE_REMOVE": "yes",
    # Or configure and libtool would move to bash.
    "CONFIG_SHELL": "/bin/sh",
} | {name: value for name, value in os.environ.items() if name.startswith("SPRY_")}

APT = ["apt-get", "--yes", "--quiet", "--no-install-recommends", "-oDpkg::Use-Pty=false"]
AS_NOBODY = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]


class StageFailed(Exception):
    """The later stages cannot run."""


@dataclass
class Stage:
    name: str
    output: str
    seconds: float
    cpu_seconds: float
    tree: dict


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class System:
    def __init__(self, suite, root, archive, programs):
        """The first of `programs` is the shell, and the others are put beside it."""
        self.suite, self.root, self.archive, self.programs = suite, root, archive, programs
        self.output = ""
        self.added = set()

    def run(self, *command, label=None):
        result = subprocess.run(
            command,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=STAGE_SECONDS,
        )
        label = label or command[0]
        self.output += f"$ {label}\n{result.stdout.decode(errors='backslashreplace')}"
        if result.returncode != 0:
            raise StageFailed(f"{label} gave status {result.returncode}")

    def run_inside(self, *command, folder="/"):
        chroot = ["unshare", f"--root={self.root}", f"--wd={folder}"]
        self.run(*chroot, *command, label=shlex.join(command)[:200])

    def installed(self):
        query = ["dpkg-query", f"--admindir={self.root}/var/lib/dpkg", "-Wf", "${binary:Package} "]
        return set(subprocess.check_output(query, text=True).split())

    def make_overlay(self):
        """What is laid over the unpacked packages, before any of their scripts has run."""
        overlay = self.root.with_name("overlay")
        files = {
            "var/lib/dpkg/diversions": f"{SH[self.suite]}\n{SH[self.suite]}.distrib\n:\n",
            "usr/sbin/policy-rc.d": "#!/bin/sh\nexit 101\n",
            "etc/hostname": "system\n",
            "etc/hosts": "127.0.0.1 localhost system\n",
            "etc/machine-id": "0123456789abcdef" * 2 + "\n",
        }
        for name, text in files.items():
            (overlay / name).parent.mkdir(parents=True, exist_ok=True)
            (overlay / name).write_text(text)
        (overlay / "usr/sbin/policy-rc.d").chmod(0o755)
        folder = overlay / SHELL_FOLDER[1:]
        folder.mkdir(parents=True)
        shutil.copy(self.programs[0], folder / "sh")
        for program in self.programs[1:]:
            shutil.copy(program, folder)
        return overlay

    def bootstrap(self):
        self.run(
            "mmdebstrap",
            "--verbose",
            "--mode=root",
            "--variant=essential",
            f"--include={','.join(BASE)}",
            "--skip=cleanup/apt/lists,cleanup/reproducible",
            f'--extract-hook=cp -R {shlex.quote(str(self.make_overlay()))}/. "$1"',
            f'--extract-hook=ln -sf {SHELL_FOLDER}/sh "$1"{SH[self.suite]}',
            "",
            self.root,
            f"deb [trusted=yes] copy:{self.archive} ./",
        )
        # mmdebstrap removes the file of this name that it keeps services back with.
        shutil.copy(self.root.with_name("overlay") / "usr/sbin/policy-rc.d", self.root / "usr/sbin")
        inside = self.root / self.archive.relative_to("/")
        inside.mkdir(exist_ok=True)
        self.run("mount", "--bind", "--read-only", self.archive, inside)
        self.run("mount", "--read-only", "-t", "proc", "proc", self.root / "proc")

    def install(self):
        before = self.installed()
        self.run_inside(*APT, "install", *PACKAGES)
        self.added = self.installed() - before
        info = self.root / "var/lib/dpkg/info"
        count = sum(any((info / f"{name}.{s}").exists() for s in SCRIPTS) for name in self.added)
        self.output += f"{len(self.added)} packages, {count} with maintainer scripts\n"
        if count < LEAST_WITH_SCRIPTS:
            raise StageFailed(f"only {count} of the packages have maintainer scripts")

    def purge(self):
        self.run_inside(*APT, "purge", *sorted(self.added))

    def prepare(self):
        """Installs what the builds need, and unpacks the sources."""
        self.run_inside(*APT, "install", *BUILD_TOOLS)
        self.run_inside("install", "--directory", "--owner=nobody", "/build")
        for name in SOURCES:
            (description,) = self.archive.glob(f"{name}_*.dsc")
            unpack = ["dpkg-source", "--no-check", "--extract", str(description), name]
            self.run_inside(*AS_NOBODY, *unpack, folder="/build")
        self.run_inside(*APT, "build-dep", *(f"/build/{name}" for name in SOURCES))

    def build(self):
        command = ["dpkg-buildpackage", "--build=binary", "--no-sign", "--jobs=1"]
        under_fakeroot = ["--rules-requires-root", "--root-command=fakeroot"]
        for name in SOURCES:
            self.run_inside(*AS_NOBODY, *command, *under_fakeroot, folder=f"/build/{name}")

    def stages(self, logs):
        """Runs each stage, and writes what it printed to a file in `logs`."""
        reader = Reader(self.root, leave_out=[SHELL_FOLDER])
        logs.mkdir(parents=True, exist_ok=True)
        for action in (self.bootstrap, self.install, self.purge, self.prepare, self.build):
            self.output = ""
            log = logs / f"{action.__name__}.log"
            start, cpu_start = time.monotonic(), cpu_seconds()
            try:
                action()
                if os.readlink(self.root / SH[self.suite][1:]) != f"{SHELL_FOLDER}/sh":
                    raise StageFailed("/bin/sh was replaced")
            except StageFailed as error:
                raise StageFailed(f"{error}; see {log}") from None
            finally:
                log.write_text(self.output)
            times = time.monotonic() - start, cpu_seconds() - cpu_start
            yield Stage(action.__name__, self.output, *times, reader.read())
