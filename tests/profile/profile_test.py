"""profile_test.py SHELL: tests --profile, SPRY_PROFILE and --report."""

import json
from pathlib import Path
from typing import Any

from shell_case import ShellCase, main

HERE = Path(__file__).resolve().parent
SAMPLE = HERE / "version-1.profile"
SHELL_TIME, WAITING, SPAWNS, FORKS, IN_PROCESS = range(5)

TOUR = """\
rename() {
  echo "$1" | sed s/a/b/
}
rename a; rename aa
(trap : INT; sleep 0 0.05)
sed --version >/dev/null
sleep 0.02 & sleep 0 0.01; wait
exit 3
"""


class ProfileCase(ShellCase):
    def profile(self, script: str) -> None:
        (self.folder / "s").write_text(script)
        self.spry("--profile", "p", "s")

    def trace(self, profile: str = "p") -> list[dict[str, Any]]:
        self.assertEqual(self.spry("--report", profile, "--trace", "t").returncode, 0)
        events = json.loads((self.folder / "t").read_text("utf-8"))["traceEvents"]
        return [event for event in events if event["ph"] != "M"]


class Recording(ProfileCase):
    def test_changes_nothing_that_the_script_sees(self) -> None:
        script = "echo $- $#; env; ls /proc/self/fd; (ulimit -n 20; ls /proc/self/fd); exit 3"
        plain = self.spry("-ec", script)
        profiled = self.spry("--profile=p", "-ec", script)
        self.assertEqual((profiled.returncode, profiled.stdout), (3, plain.stdout))
        self.assertEqual(profiled.stderr, "")

    def test_counts_by_line_function_and_program(self) -> None:
        self.need_utilities()
        self.profile(TOUR)
        self.assertRegex(self.report(), r"^\d+% .*, by 1 shell in [\d.]+ ms: 4 spawns, 1 fork, 2 utility calls")
        lines = self.table("By line")
        counts = [lines[f"s:{line}"][SPAWNS:] for line in (2, 5, 6, 7)]
        self.assertEqual(counts, [[0, 0, 2], [1, 1, 0], [1, 0, 0], [2, 0, 0]])
        self.assertGreaterEqual(lines["s:5"][WAITING], 50)
        self.assertEqual(self.table("By function")["rename"][SPAWNS:], [0, 0, 2])
        real_time, spawns, *_ = self.table("By program")["sleep"]
        self.assertGreaterEqual(real_time, 80)
        self.assertEqual(spawns, 3)

    def test_says_why(self) -> None:
        self.need_utilities()
        (self.folder / "cat").symlink_to("/bin/cat")
        self.profile(TOUR.replace("exit 3", "./cat; cat & wait; SPRY_DISABLE=utilities; cat"))
        self.assertEqual(self.table("Why subshells forked"), {"s:5: trap": [1], "s:8: a job needs a process": [1]})
        self.assertCountEqual(
            self.table("Why real programs ran"),
            [
                "sleep: unsupported number of operands",
                "sleep: a job needs a process",
                "sed: unknown option --version",
                "cat: the program was found by a relative path",
                "cat: SPRY_DISABLE",
            ],
        )
        self.assertIn("s:6: sed --version\n", self.report())

    def test_tells_real_work_from_what_could_be_avoided(self) -> None:
        self.need_utilities()
        (self.folder / "helper").write_text("#!/bin/sh\n:\n")
        (self.folder / "helper").chmod(0o755)
        self.profile("make -v; : $(:) $(basename a); $SH -c :; sed --version; sed --version; ./helper; :")
        lines = self.report().splitlines()
        self.assertRegex(lines[0], "^50% of the avoidable processes avoided")
        self.assertRegex(lines[1], "^3 avoided and 3 left. Real work: 1 program in ")
        self.assertRegex(lines[2], "^1 script ran under another shell")
        self.assertEqual(lines[-3], "What would gain most")
        self.assertRegex(lines[-2], "helper: it runs under another shell .* spry --with$")
        self.assertRegex(lines[-1], r"sed: unknown option --version \(2 times\)")

    def test_finds_the_slow_line_of_a_quick_loop(self) -> None:
        self.profile(
            "i=0\nwhile [ $i -lt 20000 ]; do\n  i=$((i + 1))\n"
            "  [ -e /usr/bin/../bin/../bin/a -o -e /usr/bin/../bin/../bin/b -o -e /usr/bin/../c ]\n"
            "done\n"
        )
        lines = self.table("By line")
        self.assertEqual(max(lines, key=lambda line: lines[line][SHELL_TIME]), "s:4")

    def test_charges_a_blocked_read_to_its_line_after_a_quick_loop(self) -> None:
        (self.folder / "s").write_text(
            "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done; echo >ready\nread line\n:\n"
        )
        self.spry("-c", "mkfifo ready; { read x <ready; sleep 0.2; echo; } | $SH --profile p s")
        self.assertGreaterEqual(self.table("By line")["s:2"][WAITING], 100)

    def test_follows_a_tree_of_shells_under_parallel_make(self) -> None:
        targets = " ".join(f"t{number}" for number in range(40))
        (self.folder / "Makefile").write_text(
            f"all: {targets}\n{targets}: ; cd / && $(SHELL) -c 'sleep 0; :'; :\n"
        )
        done = self.run_program("make", "-sj8", f"SHELL={self.shell}", SPRY_PROFILE="p", SPRY_DISABLE="nested,utilities")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertRegex(self.report(), r", by 80 shells in [\d.]+ ms: 80 spawns, 0 forks.*\n.*\n\n")
        self.assertEqual(self.table("By line")["-c 'sleep 0; :':1"][SPAWNS], 40)

    def test_times_an_exec_only_if_a_shell_sees_its_end(self) -> None:
        self.spry("-c", "$SH -c 'exec sleep 0 0.02'; exec env", SPRY_PROFILE="p")
        programs = self.table("By program")
        self.assertGreaterEqual(programs["sleep"][0], 20)
        self.assertEqual(programs["env"][:3], [0, 1, 1])
        self.assertNotIn("cut short", self.report())

    def test_the_option_starts_afresh_and_the_variable_appends(self) -> None:
        for _ in range(2):
            self.spry("--profile", "p", "-c", ":")
        self.spry("-c", ":", SPRY_PROFILE="p")
        self.assertRegex(self.report(), ", by 2 shells")

    def test_a_killed_shell_leaves_what_was_running(self) -> None:
        self.profile("sleep 0 0\nsleep 0 & kill -9 $$\n")
        self.assertIn("cut short", self.report())
        self.assertEqual(self.table("By program")["sleep"][1], 2)
        self.assertEqual([event["name"] for event in self.trace()].count("sleep"), 2)

    def test_an_unwritable_file_stops_the_script(self) -> None:
        for path, cause in [
            ("none/p", "No such file or directory"),
            ("/", "Is a directory"),
            ("/dev/full", "No space left on device"),
        ]:
            self.assert_fails(self.spry("--profile", path, "-c", "echo x"), f"{path}: {cause}")
            self.assert_fails(self.spry("-c", "echo x", SPRY_PROFILE=path), f"{path}: {cause}")
        self.assert_fails(self.spry("--profile"), "needs the name of a file")

    def test_a_later_write_error_is_reported_once_and_the_script_goes_on(self) -> None:
        done = self.spry("--profile", "p", "-c", "ulimit -f 0; sleep 0; sleep 0; echo end")
        self.assertEqual((done.returncode, done.stdout), (0, "end\n"))
        self.assertEqual(done.stderr, "spry: cannot write the profile p: File too large\n")

    def test_never_overwrites_a_script(self) -> None:
        (self.folder / "s").write_text(TOUR)
        self.assert_fails(self.spry("--profile", "s"), "holds something else")
        self.assertEqual((self.folder / "s").read_text(), TOUR)

    def test_a_set_id_shell_ignores_the_variable(self) -> None:
        self.become_set_id()
        self.assertEqual(self.spry("-pc", "echo x", SPRY_PROFILE="p").stdout, "x\n")
        self.assertFalse((self.folder / "p").exists())

    def test_odd_text_stays_text(self) -> None:
        self.profile(r"""nice true "$(printf '"\t\n\033[2J\377\303\251\\')" 2>&-; :""")
        shown = r"""nice true '"\x09\x0a\x1b[2J\xffé\'"""
        self.assertIn(shown, self.report())
        self.assertIn(shown, [event["args"].get("command") for event in self.trace()])


class Reporting(ProfileCase):
    def report_on(self, content: bytes) -> str:
        (self.folder / "p").write_bytes(content)
        return self.report()

    def test_reads_version_1(self) -> None:
        self.assertEqual(self.report(str(SAMPLE)), (HERE / "version-1.report").read_text())

    def test_exports_a_trace(self) -> None:
        events = self.trace(str(SAMPLE))
        self.assertCountEqual(
            [(each["cat"], each["name"], each["ts"], each.get("dur")) for each in events],
            [
                ("shell", "build.sh", 1000, 9000),
                ("in-process", "sed", 1100, 40.5),
                ("fork", "subshell", 2000, 4000),
                ("exec", "cc", 2500, 3500),
                ("spawn", "sed", 3000, 1500),
                ("shell", "-c 'ld x.o'", 10500, 200),
                ("exec", "ld", 10700, None),
            ],
        )
        overlapping = [each["tid"] for each in events if each["cat"] in ("fork", "spawn")]
        self.assertEqual(len(set(overlapping)), 2)

    def test_opens_a_profile_cut_anywhere(self) -> None:
        whole = SAMPLE.read_bytes()
        for size in range(0, len(whole), 7):
            self.report_on(whole[:size])
        self.assertRegex(self.report_on(whole[:100] + whole), r"^3 shells.*\n.*cut short")

    def test_takes_other_line_ends_and_later_additions(self) -> None:
        whole = SAMPLE.read_bytes()
        for changed in (
            b"\xef\xbb\xbf" + whole.replace(b"\n", b" \r\n \r\n"),
            whole.replace(b"\n", b"\tmore\n") + b"novelty\t1\n# A comment\n",
        ):
            self.assertEqual(self.report_on(changed), self.report(str(SAMPLE)))

    def test_limits_its_tables(self) -> None:
        self.assertIn("and 4 more", self.spry("--report", str(SAMPLE), "--top=2").stdout)

    def test_names_what_is_wrong(self) -> None:
        (self.folder / "t").write_text("old trace")
        for content, message in [
            ("echo hello\n", "p:1: this is not a profile"),
            ("\0" * 100_000, "p:1: this is not a profile"),
            ("#spry-profile\t1\t1\rexit\t1\r", "p:1: lines must end in a newline"),
            ("#spry-profile\t2\t1\n", "p:1: the profile has version 2"),
            ("#spry-profile\t1\t1\ntime\t1\t-5\t0\n", "p:2: a number is missing or wrong"),
            ("#spry-profile\t1\t1\ntime 1 5 0\n", "p:2: this line is not a record"),
        ]:
            (self.folder / "p").write_text(content)
            self.assert_fails(self.spry("--report", "p", "--trace", "t"), message)
        self.assertEqual((self.folder / "t").read_text(), "old trace")
        self.assert_fails(self.spry("--report"), "needs the name of a profile")
        for arguments, message in [
            (["none"], "cannot open none: No such file"),
            (["."], "cannot read .: Is a directory"),
            (["p", "--trace", "./p"], "would overwrite the profile"),
            ([str(SAMPLE), "--trace", "/dev/full"], "No space left on device"),
            (["p", "--top", "x"], "needs a number"),
            (["p", "q"], "not q"),
        ]:
            self.assert_fails(self.spry("--report", *arguments), message)


if __name__ == "__main__":
    main()
