"""with_test.py SHELL LIBRARY STARTER: `spry --with` reaches the shells that programs start."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SHELL, LIBRARY, STARTER = sys.argv[1:4]
WHO = 'echo "${SPRY_VERSION:+spry}:${BASH_VERSION:+bash}:$1"\n'
SH_IS_BASH = Path("/bin/sh").samefile("/bin/bash")
SH = "spry:bash:" if SH_IS_BASH else "spry::"


class With(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.script("posix", "#!/bin/sh\n" + WHO)

    def script(self, name, text, mode=0o755):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        path.chmod(mode)

    def start(self, *command, shell=SHELL, before=(), **variables):
        return subprocess.run(
            [shell, *before, "--with", *command],
            cwd=self.folder,
            env={"PATH": f"{self.folder}:/usr/bin:/bin", **variables},
            capture_output=True,
            text=True,
            timeout=30,
        )

    def output(self, *command, **settings):
        result = self.start(*command, **settings)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def test_every_function_of_libc(self):
        for way in "execve execv execl execle spawn system popen".split():
            with self.subTest(way):
                self.assertEqual(self.output(STARTER, way, "./posix", "a"), SH + "a\n")
        for way in "execvp execvpe execlp spawnp".split():
            with self.subTest(way):
                self.assertEqual(self.output(STARTER, way, "posix", "a"), SH + "a\n")

    def test_every_way_to_name_a_shell(self):
        self.script("direct", "#! /bin/bash -e \n" + WHO)
        self.script("by-env", "#!/usr/bin/env bash\n" + WHO)
        for script in ("./direct", "./by-env"):
            self.assertEqual(self.output(script, "a"), "spry:bash:a\n")
            self.assertEqual(self.output(STARTER, "execv", script, "a"), "spry:bash:a\n")
        self.assertEqual(self.output(STARTER, "execvp", "bash", "posix"), "spry:bash:\n")

    def test_make_keeps_its_shell_and_its_simple_recipes(self):
        recipes = "all:\n\t@echo $(SHELL) $${SPRY_VERSION:+spry}\n\t@./posix a\n"
        self.script("Makefile", recipes)
        self.assertEqual(self.output("make"), f"/bin/sh spry\n{SH}a\n")

    def test_other_programs_are_left_alone(self):
        self.script("by-dash", "#!/bin/dash\n" + WHO)
        self.script("closed", "#!/bin/sh\n" + WHO, 0o644)
        self.script("other/posix", "#!/bin/echo\n")
        self.assertEqual(self.output(STARTER, "execv", "./by-dash", "a"), "::a\n")
        self.assertEqual(self.output("env", "bash", "-r", "posix"), ":bash:\n")
        self.assertEqual(self.output(STARTER, "spawn-elsewhere", "./posix", "a"), "./posix a\n")
        self.assertIn("Permission denied", self.start(STARTER, "execv", "./closed", "a").stderr)
        self.assertNotIn("spry", self.output("env", "SPRY_ADOPT=0", "./posix"))

    def test_the_profile_covers_every_shell_and_utilities_stay_in_process(self):
        self.script("work", "#!/bin/sh\ncd /; basename a/b\n")
        self.script("Makefile", "all:\n\t@./work\n\t@./work\n")
        self.output("./work", before=("--profile", "p"))
        self.assertEqual(self.output("make", before=("--profile", "p")), "b\nb\n")
        report = subprocess.check_output([SHELL, "--report", self.folder / "p"], text=True)
        self.assertIn("2 utility calls in-process", report)

    def test_installed_elsewhere_under_another_name(self):
        prefix = self.folder / "my tools"
        for folder in ("bin", "lib"):
            (prefix / folder).mkdir(parents=True)
        shell = shutil.copy(SHELL, prefix / "bin" / "sh")
        missing = self.start("true", shell=shell)
        self.assertEqual(missing.returncode, 2)
        self.assertIn("cannot find libspry-with.so", missing.stderr)
        shutil.copy(LIBRARY, prefix / "lib")
        self.assertEqual(self.output(STARTER, "execv", "./posix", "a", shell=shell), SH + "a\n")

    def test_sh_has_line_numbers_if_the_systems_has_so_configure_picks_the_same_shell(self):
        probe = 'echo "${LINENO+has}"'
        script = f"{probe}; sh -c '{probe}'; bash -c '{probe}'; (sh -c '{probe}'); {probe}"
        for shell in ("sh", "bash"):
            expected = subprocess.check_output([shell, "-c", script], text=True, env={})
            self.assertEqual(self.output(shell, "-c", script), expected)

    def test_ldd_does_not_list_the_library(self):
        self.assertNotIn("spry", self.output("ldd", "/bin/ls"))
        listed = self.output("ldd", "/bin/ls", LD_PRELOAD="libm.so.6")
        self.assertRegex(listed, "libm.so.6")
        self.assertNotIn("spry", listed)

    def test_the_library_brings_no_other_into_a_program(self):
        needed = subprocess.check_output(["readelf", "-d", LIBRARY], text=True)
        self.assertEqual(needed.count("(NEEDED)"), 1)

    def test_bash_names_the_systems_program(self):
        script = "echo $BASH; bash -c 'echo $BASH'; $BASH posix"
        path = shutil.which("bash", path="/usr/bin:/bin")
        self.assertEqual(self.output("bash", "-c", script), f"{path}\n{path}\nspry:bash:\n")

    def test_a_process_has_the_name_that_it_would_have_had(self):
        self.script("named", "#!/bin/sh -e\ncat /proc/$$/comm\n")
        script = f"./named; ./named & wait; {STARTER} execv ./named a; sh named & wait"
        for variables in ({}, {"SPRY_DISABLE": "all"}, {"LD_PRELOAD": "libm.so.6"}):
            output = self.output("sh", "-c", script, **variables)
            self.assertEqual(output.split(), ["named", "named", "named", "sh"])

    @unittest.skipUnless(shutil.which("musl-gcc"), "musl-tools is not installed")
    def test_a_program_on_musl_starts(self):
        source = Path(__file__).with_name("starter.c")
        subprocess.check_call(["musl-gcc", source, "-o", self.folder / "musl"])
        for way in "execv spawn system popen".split():
            self.assertEqual(self.output("./musl", way, "./posix", "a"), SH + "a\n")

    def test_the_status_and_the_environment_are_the_commands(self):
        self.assertEqual(self.start("sh", "-c", "exit 7").returncode, 7)
        self.assertEqual(self.start("missing").returncode, 127)
        self.assertEqual(self.start().returncode, 2)
        self.assertEqual(self.output("printenv", "a.b", **{"a.b": "1"}), "1\n")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
