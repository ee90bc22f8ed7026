"""utilities_test.py SHELL: tests how the shell runs its utilities, and SPRY_VERIFY."""

import re
import shutil

from shell_case import Done, ShellCase, main

# Each of these needs no process at all.
SCRIPTS = [
    "echo have_x | sed s/x/y/ | tr a-z A-Z",
    'x=$(expr 1 + "$(basename /a/2.c .c)"); echo "$x"',
    "cat <<END | grep -v b | sort -r | head -1\na\nb\nc\nEND",
    "seq 5 >f; { head -2; echo -; sed 1q; echo -; cat; } <f; rm f",
    "mkdir -p d/e; (cd d; echo x >f; cp f e; mv f g; ls; realpath e; cat e/f); rm -r d",
    "(umask 077; exec mkdir d; echo not reached); echo $?; ls -d d; rmdir d",
    "(exec grep x /dev/null); echo $?",
    "x=$(printf 'a\\n b\\n' | xargs); echo \"$x\"",
    "echo a >f; echo b >g; cmp -s f g; echo $?; diff f g >/dev/null; echo $?; rm f g",
    "echo b | sort -c; echo $?; printf 'b\\na\\n' | sort -c 2>&1; echo $?",
    "for n in 1 2; do seq 3 | awk -v n=$n '{ sum += $1 * n } END { print sum }'; done",
    "seq 3 | awk '{ print >\"f\" } NR == 2 { exit 3 }'; echo $?; cat f; rm f",
    "/bin/echo -n a; /bin/false || /bin/true",
    "(umask 077; mkdir -p t/d; cd t; install -D -m 644 /dev/null p/f; mkdir -m 775 q; cp -Rp p d;"
    " mkdir r; chmod -R g+w d; stat -c '%a %n' p q r d/p d/p/f; cat none 2>/dev/null); rm -r t",
]


def outcome(done: Done) -> tuple[int, str, str]:
    return done.returncode, done.stdout, done.stderr


class InProcess(ShellCase):
    def setUp(self) -> None:
        super().setUp()
        self.need_utilities()

    def verdicts(self) -> list[str]:
        return (self.folder / "v").read_text().splitlines()

    def test_agrees_with_real_programs_and_starts_none(self) -> None:
        for script in SCRIPTS:
            with self.subTest(script):
                real = self.spry("-c", script, SPRY_DISABLE="all")
                ours = self.spry("--profile", "/dev/stderr", "-c", script)
                self.assertEqual(outcome(ours)[:2], outcome(real)[:2])
                self.assertRegex(ours.stderr, r"\nutility\t")
                self.assertNotRegex(ours.stderr, r"\n(spawn|exec|fork)\t")

    def test_a_program_earlier_in_path_wins(self) -> None:
        (self.folder / "sed").write_text("#!/bin/sh\necho mine\n")
        (self.folder / "sed").chmod(0o755)
        done = self.spry("-c", "sed p; (exec sed p)", PATH=f"{self.folder}:/usr/bin")
        self.assertEqual(done.stdout, "mine\nmine\n")

    def test_verify_keeps_results_and_finds_no_difference(self) -> None:
        for script in SCRIPTS:
            with self.subTest(script):
                real = self.spry("-c", script, SPRY_DISABLE="all")
                self.assertEqual(outcome(self.spry("-c", script, SPRY_VERIFY="v")), outcome(real))
        self.assertEqual({line.split("\t")[0] for line in self.verdicts()}, {"same"})
        self.assertIn("same\tsed s/x/y/", self.verdicts())
        self.assertGreaterEqual(len(self.verdicts()), 20)

    def test_verify_finds_a_difference_and_uses_the_real_result(self) -> None:
        # Only the real program needs a C library.
        script = "mkdir l; : >l/libc.so.6; echo a | LD_LIBRARY_PATH=l grep a; echo status $?"
        self.assertEqual(self.spry("-c", script, SPRY_VERIFY="v").stdout, "status 127\n")
        (verdict,) = self.verdicts()
        self.assertRegex(
            verdict,
            r'^different\tgrep a\tstatus: ours 0, real 127\toutput from byte 0: ours "a.+", real ""'
            r"\t.*libc.*\tunread input: ours 0, real 2$",
        )

    def test_verify_runs_a_change_once_and_follows_other_shells(self) -> None:
        done = self.spry("-c", "mkdir d && cd d && $SH -c 'dirname a/b'", SPRY_VERIFY="v")
        self.assertEqual(outcome(done), (0, "a\n", ""))
        self.assertEqual(self.verdicts(), ["same\tdirname a/b"])

    def test_verify_leaves_write_errors_to_the_real_program(self) -> None:
        script = "seq 3 >/dev/full; echo $?; seq 3 >&-; echo $?"
        real = self.spry("-c", script, SPRY_DISABLE="all")
        self.assertEqual(outcome(self.spry("-c", script, SPRY_VERIFY="v")), outcome(real))

    def test_verify_reports_a_file_that_it_cannot_write(self) -> None:
        self.assert_fails(self.spry("-c", "echo x", SPRY_VERIFY="none/v"), "none/v: No such file")
        done = self.spry("-c", "dirname a/b", SPRY_VERIFY="/dev/full")
        self.assertEqual(done.stdout, "a\n")
        self.assertIn("SPRY_VERIFY: cannot write /dev/full: No space", done.stderr)

    def test_a_set_id_shell_ignores_verify(self) -> None:
        self.become_set_id()
        done = self.spry("-pc", "dirname a/b; SPRY_VERIFY=v; dirname c/d", SPRY_VERIFY="v")
        self.assertEqual(done.stdout, "a\nc\n")
        self.assertFalse((self.folder / "v").exists())

    def test_large_input_goes_to_the_real_programs(self) -> None:
        (self.folder / "big").write_text("a line\n" * 400_000)
        script = "cat big | sed s/a/b/ | grep b | wc -l; tr a b <big | tail -1; :"
        self.assertEqual(self.spry("--profile", "p", "-c", script).stdout, "400000\nb line\n")
        self.assertRegex(self.report(), "6 spawns, 0 forks, 0 utility calls")

    def traced(self, options: list[str], script: str, **variables: str) -> Done:
        if not shutil.which("strace") or self.run_program("strace", "true").returncode != 0:
            self.skipTest("strace cannot run here")
        command = ["strace", "-f", "-o", "trace", *options, self.shell, "-c", script]
        return self.run_program(*command, ASAN_OPTIONS="detect_leaks=0", **variables)

    def test_an_error_at_close_is_reported(self) -> None:
        (self.folder / "in").write_text("1\n")
        options = ["-P", str(self.folder / "out"), "-e", "inject=close:error=EDQUOT"]
        for command in ["sed s/1/x/ in >out", "sort in >out", "touch out", "cp in out"]:
            script = f"{command}; echo $?"
            with self.subTest(script):
                real = self.traced(options, script, SPRY_DISABLE="utilities")
                self.assertIn("Disk quota exceeded", real.stderr)
                self.assertEqual(outcome(self.traced(options, script)), outcome(real))

    def test_rm_reads_a_whole_folder_before_it_removes_from_it(self) -> None:
        (self.folder / "d").mkdir()
        for number in range(300):
            (self.folder / "d" / f"{number:060}").touch()
        self.traced(["-e", "trace=getdents64,unlinkat,execve"], "rm -r d; :")
        calls = re.findall(r"(\w+)\(", (self.folder / "trace").read_text())
        self.assertRegex(" ".join(calls), r"^execve( getdents64)+( unlinkat){301}( getdents64)*$")

    def test_a_preload_for_the_whole_system_turns_utilities_off(self) -> None:
        if self.run_program("unshare", "-rm", "mount", "--bind", ".", "/etc").returncode != 0:
            self.skipTest("cannot make a mount namespace")
        # In an ordinary user's namespace, root's programs belong to a stranger.
        self.run_program("cp", "/usr/bin/basename", ".")
        script = "mount --bind . /etc && exec $SH --profile p -c '$PWD/basename a; :'"
        for text, expected in ("", "0 spawns"), ("libm.so.6\n", "1 spawn"):
            (self.folder / "ld.so.preload").write_text(text)
            sanitizer = "verify_asan_link_order=0"
            self.run_program("unshare", "-rm", "sh", "-c", script, ASAN_OPTIONS=sanitizer)
            self.assertIn(expected, self.report())


if __name__ == "__main__":
    main()
