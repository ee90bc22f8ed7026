"""tools/need, with stand-ins for the package managers."""

import subprocess
import tempfile
import unittest
from pathlib import Path

NEED = Path(__file__).resolve().parents[2] / "tools/need"
LACKS_MUSL_AND_CLANG = 'for name; do :; done; case $name in musl* | clang) exit 1; esac'


def need(programs, *groups):
    with tempfile.TemporaryDirectory() as folder:
        for name, script in programs.items():
            Path(folder, name).write_text(f"#!/bin/sh\n{script}\n")
            Path(folder, name).chmod(0o755)
        result = subprocess.run(
            [NEED, *groups], env={"PATH": folder}, capture_output=True, text=True
        )
    return result.returncode, result.stdout + result.stderr


class Need(unittest.TestCase):
    def test_names_what_is_missing(self):
        for programs, command in (
            (("dnf", "rpm"), "dnf install musl-devel musl-libc-static clang"),
            (("apk",), "apk add musl-dev clang"),
            (("pacman",), "pacman -S musl clang"),
        ):
            self.assertEqual(
                need(dict.fromkeys(programs, LACKS_MUSL_AND_CLANG), "build", "test", "fuzz"),
                (0, f"dev: some packages are missing. As root, run: {command}\n"),
            )

    def test_is_silent_if_nothing_is_missing(self):
        self.assertEqual(need({"apk": LACKS_MUSL_AND_CLANG}, "package"), (0, ""))

    def test_is_silent_with_an_unknown_manager(self):
        self.assertEqual(need({}, "build"), (0, ""))

    def test_without_root_it_gives_apts_command(self):
        query = "echo ' installed:rpm: not-installed:file:'"
        status, text = need({"apt-get": "", "dpkg-query": query, "id": "echo 1000"}, "package")
        self.assertEqual((status, text.split(": ")[-1]), (2, "apt-get install dpkg-dev file\n"))

    def test_each_row_has_a_column_for_each_manager(self):
        rows = NEED.with_name("packages.txt").read_text().splitlines()
        self.assertEqual({len(row.split()) for row in rows if row and row[0] != "#"}, {5})


if __name__ == "__main__":
    unittest.main()
