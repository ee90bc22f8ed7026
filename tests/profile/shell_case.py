"""A base for tests that run the shell, named by the first argument, in a scratch folder."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

Done = subprocess.CompletedProcess[str]


class ShellCase(unittest.TestCase):
    def setUp(self) -> None:
        self.shell = str(Path(sys.argv[1]).absolute())
        self.folder = Path(tempfile.mkdtemp(prefix="spry-")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)

    def run_program(self, *command: str, **variables: str) -> Done:
        return subprocess.run(
            command,
            cwd=self.folder,
            env={"PATH": "/usr/bin:/bin", "LC_ALL": "C", "SH": self.shell} | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
            check=False,
        )

    def spry(self, *arguments: str, **variables: str) -> Done:
        return self.run_program(self.shell, *arguments, **variables)

    def need_utilities(self) -> None:
        if "real: not a known release" in self.spry("--doctor").stdout:
            self.skipTest("the system's utilities are not the ones that the shell imitates")

    def become_set_id(self) -> None:
        if os.geteuid() != 0 or os.statvfs(self.folder).f_flag & os.ST_NOSUID:
            self.skipTest("cannot make a set-id program")
        self.shell = shutil.copy(self.shell, str(self.folder / "set-id"))
        os.chown(self.shell, -1, 65534)
        os.chmod(self.shell, 0o2750)
        if self.spry("-pc", "id -g").stdout != "65534\n":
            self.skipTest("set-id bits have no effect here")

    def report(self, profile: str = "p") -> str:
        done = self.spry("--report", profile, "--top", "0")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def table(self, title: str, profile: str = "p") -> dict[str, list[float]]:
        """The numbers of each row, by its label."""
        section = self.report(profile).partition(f"\n{title}\n")[2].partition("\n\n")[0]
        rows = re.findall(r"^((?: +[\d.]+)+)  (\S.*)$", section, re.MULTILINE)
        return {label: [float(cell) for cell in cells.split()] for cells, label in rows}

    def assert_fails(self, done: Done, message: str) -> None:
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn(message, done.stderr)


def main() -> None:
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
