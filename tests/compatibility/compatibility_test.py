"""compatibility_test.py RELEASE PROGRAM...: what a release wrote, or was linked with, still works."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RELEASE = Path(sys.argv[1])
SHELL, BENCH, LIBRARY, C_PROGRAM, CPP_PROGRAM, OLD_TYPES, NEW_TYPES = sys.argv[2:]


class Case(unittest.TestCase):
    def output(self, *command, typed=b"", **options):
        done = subprocess.run(command, input=typed, capture_output=True, timeout=60, cwd=RELEASE, **options)
        self.assertEqual(done.returncode, 0, (done.stdout + done.stderr).decode())
        return done.stdout.decode()


class StoredData(Case):
    def test_a_profile(self):
        self.assertEqual(self.output(SHELL, "--report", "run.profile"), (RELEASE / "run.report").read_text())

    def test_results(self):
        for name in ("compare", "run"):
            expected = (RELEASE / f"{name}.stat").read_text()
            self.assertEqual(self.output(BENCH, "stat", "-A", f"{name}.json"), expected)

    def test_a_history(self):
        with tempfile.TemporaryDirectory() as folder:
            environment = {"HISTFILE": shutil.copy(RELEASE / "history", folder)}
            self.assertEqual(
                self.output(SHELL, "-i", "+m", typed=b"fc -l\n", env=environment),
                "1\techo plain\n2\tfor word in a b; do\n\t\techo $word\n\tdone\n3\techo 'é 日' a\rb\n",
            )


class Library(Case):
    def test_a_c_program(self):
        self.assertEqual(self.output(C_PROGRAM), "in /\n0 3\nexec\n9 4\n5 0\nend\n")

    def test_a_cpp_program(self):
        self.assertEqual(self.output(CPP_PROGRAM), "x\ny\nb\n3 0\nchdir /none\necho\n15\n")

    def test_no_symbol_is_gone(self):
        self.output("abidiff", "--no-added-syms", "--no-architecture", "libspry.abi", LIBRARY)

    def test_no_layout_or_signature_has_changed(self):
        self.output("abidiff", "--no-added-syms", "--fail-no-debug-info", OLD_TYPES, NEW_TYPES)


unittest.main(argv=sys.argv[:1])
