"""late_release_test.py TRACER STARTS [SHELL]: where a child's exec clears no word, as in gVisor."""

import subprocess
import sys
import unittest

TRACER, STARTS, *SHELL = sys.argv[1:]


class LateRelease(unittest.TestCase):
    def check(self, command: list[str], output: str) -> None:
        done = subprocess.run(
            [TRACER, *command], capture_output=True, text=True, timeout=30, start_new_session=True
        )
        self.assertEqual((done.stdout, done.stderr), (output, "long waits: 0\n"))

    def test_the_library_returns_at_the_exec(self) -> None:
        ways = ["group", "async", "session"]
        lines = [f"{way} {outcome}\n" for outcome in ["absent", "runs", "runs"] for way in ways]
        self.check([STARTS], "".join(lines))

    @unittest.skipUnless(SHELL, "the shell was not built")
    def test_a_command_waits_for_no_timer(self) -> None:
        script = "for i in 1 2 3 4 5; do /bin/true; /bin/true; /no/such 2>&-; done; echo $?"
        self.check([*SHELL, "-c", script], "127\n")

    @unittest.skipUnless(SHELL, "the shell was not built")
    def test_the_stages_of_a_job_run_together(self) -> None:
        script = "set -m; for i in 1 2 3; do /usr/bin/yes | /usr/bin/head -n 1; done 2>/dev/null"
        self.check([*SHELL, "-c", script], "y\ny\ny\n")


unittest.main(argv=sys.argv[:1])
