"""identity_test.py SHELL: tests which files are imitated, --doctor and --calibrate."""

import os
import re
import shutil
from pathlib import Path

from shell_case import Done, ShellCase, main


class InOwnPrefix(ShellCase):
    """PATH is a folder of the test's own, so that only its programs are calibrated."""

    def setUp(self) -> None:
        super().setUp()
        self.need_utilities()
        if not Path("/usr/bin/dirname").read_bytes().startswith(b"\x7fELF"):
            self.skipTest("coreutils is one program here")
        self.bin = self.folder / "bin"
        self.bin.mkdir()
        self.record = self.folder / "cache/spry/calibration"

    def install(self, name: str, content: bytes | None = None, mode: int = 0o755) -> Path:
        path = self.bin / name
        path.write_bytes(content or Path("/usr/bin", name).read_bytes())
        path.chmod(mode)
        return path

    def edited(self, name: str, old: str, new: str) -> bytes:
        content = Path("/usr/bin", name).read_bytes()
        self.assertIn(old.encode(), content)
        return content.replace(old.encode(), new.encode())

    def from_the_future(self, name: str) -> bytes:
        version = self.run_program(name, "--version").stdout.splitlines()[0].split()[-1]
        return self.edited(name, f"{version}\0", "9.99\0" if len(version) > 3 else "10.\0")

    def here(self, *arguments: str, **variables: str) -> Done:
        cache = str(self.folder / "cache")
        return self.spry(*arguments, **{"PATH": str(self.bin), "XDG_CACHE_HOME": cache} | variables)

    def is_imitated(self, command: str) -> bool:
        profile = self.here("--profile", "/dev/stderr", "-c", f"{command}; :").stderr
        return not re.search(r"\n(spawn|exec)\t", profile)

    def diagnosis(self, name: str) -> tuple[int, str]:
        done = self.here("--doctor")
        (row,) = re.findall(rf"^. {name} +(.*)$", done.stdout, re.MULTILINE)
        return done.returncode, re.sub(" +", " ", row)

    def test_a_known_release_is_imitated_wherever_it_is(self) -> None:
        path = self.install("dirname")
        self.assertTrue(self.is_imitated("dirname a/b"))
        self.assertRegex(self.diagnosis("dirname")[1], f"^{path} GNU coreutils [0-9.]+ in-process$")
        path.rename(self.folder / "gnudirname")
        path.symlink_to("../gnudirname")
        self.assertTrue(self.is_imitated("dirname a/b"))

    def test_a_file_that_others_could_have_written_is_not(self) -> None:
        path = self.install("dirname", mode=0o757)
        self.assertFalse(self.is_imitated("dirname a/b"))
        status, row = self.diagnosis("dirname")
        self.assertEqual(status, 1)
        self.assertIn("real: another user could have written", row)
        for owner, group, mode in (4242, 0, 0o755), (0, 4242, 0o775), (0, 0, 0o4755):
            if os.geteuid() == 0:
                os.chown(path, owner, group)
                path.chmod(mode)
                self.assertFalse(self.is_imitated("dirname a/b"))

    def test_another_program_under_the_name_is_not(self) -> None:
        (self.bin / "ls").symlink_to("/usr/bin/vdir")
        self.install("cat", Path("/usr/bin/tac").read_bytes())
        self.install("rm", b"#!/bin/sh\n# rm GNU coreutils 9.1\n")
        self.install("basename", self.edited("basename", "GNU coreutils", "NUG coreutils"))
        self.install("dirname", Path("/usr/bin/dirname").read_bytes()[:5000])
        for command in "ls", "cat", "rm -f x", "basename a", "dirname a":
            self.assertFalse(self.is_imitated(command), command)
        self.assertRegex(self.here("--calibrate").stdout, r"\nrm +not checked")
        self.assertFalse(self.is_imitated("basename a"))

    def test_one_program_may_serve_every_name(self) -> None:
        binary = self.install("coreutils", Path("/usr/bin/dirname").read_bytes())
        script = self.install("dirname", f"#!{binary} --coreutils-prog-shebang=dirname\n".encode())
        self.assertEqual(self.here("-c", "dirname a/b").stdout, "a\n")
        self.assertRegex(self.here("-c", f"{script} a >/dev/full").stderr, "^dirname: write error")
        binary.chmod(0o757)
        self.assertFalse(self.is_imitated("dirname a/b"))
        binary.chmod(0o755)
        script.unlink()
        script.symlink_to("coreutils")
        self.assertTrue(self.is_imitated("dirname a/b"))

    def test_an_unknown_release_is_imitated_only_as_it_was_calibrated(self) -> None:
        path = self.install("dirname", self.from_the_future("dirname"))
        self.assertFalse(self.is_imitated("dirname a/b"))
        self.assertIn("try spry --calibrate", self.diagnosis("dirname")[1])
        self.assertRegex(self.here("--calibrate").stdout, r"\ndirname +agrees\n")
        self.assertTrue(self.is_imitated("dirname a/b"))
        self.assertIn("in-process, as calibrated", self.diagnosis("dirname")[1])

        sound = self.record.read_text()
        for text, mode, reason in [
            (sound[:-3], 0o644, "it is damaged"),
            (sound.replace(" 0 /", " 2 /"), 0o644, "it is damaged"),
            ("", 0o644, "it is damaged"),
            (sound.replace("calibration 1", "calibration 2"), 0o644, "another version of Spry"),
            (sound, 0o646, "another user could have written it"),
        ]:
            self.record.write_text(text)
            self.record.chmod(mode)
            self.assertFalse(self.is_imitated("dirname a/b"))
            self.assertIn(f"{self.record}: ignored: {reason}", self.here("--doctor").stdout)
        self.record.chmod(0o644)
        self.record.parent.chmod(0o777)
        self.assertFalse(self.is_imitated("dirname a/b"))
        self.assert_fails(self.here("--calibrate"), "another user can write in")
        self.record.parent.chmod(0o700)

        self.here("--calibrate", PATH="/none")
        self.assertTrue(self.is_imitated("dirname a/b"))
        os.utime(path, ns=(path.stat().st_atime_ns, path.stat().st_mtime_ns))
        self.assertFalse(self.is_imitated("dirname a/b"))

    def test_calibration_takes_away_a_form_in_which_a_known_release_differs(self) -> None:
        self.install("uname", self.edited("uname", "GNU/Linux", "GNU/Lunix"))
        self.assertRegex(self.here("--calibrate").stdout, r"\nuname +agrees, except for .*-o")
        self.assertEqual(self.here("-c", "uname -o").stdout, "GNU/Lunix\n")
        self.assertTrue(self.is_imitated("uname -r"))

    def test_doctor_names_what_turns_shortcuts_off(self) -> None:
        self.install("dirname")
        done = self.here("--doctor", SPRY_DISABLE="utilities")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"\n! dirname .* real: SPRY_DISABLE\n")
        done = self.here("--doctor")
        self.assertEqual(done.returncode, 1 if " refused " in done.stdout else 0)

    def test_doctor_sees_what_the_kernel_refuses(self) -> None:
        if not shutil.which("strace") or self.run_program("strace", "true").returncode != 0:
            self.skipTest("strace cannot run here")
        command = ["strace", "-e", "inject=openat2:error=ENOSYS", self.shell, "--doctor"]
        done = self.run_program(*command, ASAN_OPTIONS="detect_leaks=0")
        self.assertRegex(done.stdout, r"\n! openat2 +refused")

    def test_mistakes_are_named(self) -> None:
        self.assert_fails(self.here("--doctor", "x"), "takes no argument")
        self.assert_fails(self.here("--calibrate", "--all"), 'unknown argument "--all"')
        self.assert_fails(self.spry("--calibrate"), "neither XDG_CACHE_HOME nor HOME")
        self.shell = shutil.copy(self.shell, str(self.folder / "alone"))
        self.assert_fails(self.here("--calibrate"), "spry-calibrate: No such file")


if __name__ == "__main__":
    main()
