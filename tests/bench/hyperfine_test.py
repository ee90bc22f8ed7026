"""hyperfine's command lines, after `spry-bench compare`."""

import csv
import json
import statistics
import unittest

from harness import BenchTest


class HyperfineTest(BenchTest):
    def compare(self, *arguments, runs=1, **options):
        return self.bench("compare", "--runs", runs, *arguments, **options)

    def results(self, *arguments, runs=1):
        return json.loads(self.compare(*arguments, "--export-json", "-", runs=runs)[0])["results"]

    def names(self, *arguments):
        return [each["command"] for each in self.results(*arguments)]

    def test_a_shell_serves_all_if_one_needs_it(self):
        out, _ = self.compare("f() { echo t* >a; }; f", "echo >b")
        self.assertEqual(self.read("a"), "tmp\n")
        self.assertIn("all ran by /bin/sh", out)
        for none in (["-N"], ["--shell=none"]):
            self.assertTrue(self.compare(*none, "--show-output", "echo t* >a")[0].startswith("t* >a\n"))
        self.compare("--shell", "default", "exit 0")

    def test_counts_of_runs(self):
        for options, count in (
            (["--runs", 40, "--precision", 100], 40),
            (["--min-runs", 12, "--max-time", 0.001], 12),
            (["-m2", "--max-time", 0.001], 2),
            (["--max-runs", 4], 4),
            (["--runs", 2, "--warmup", 1], 3),
        ):
            self.write("log", [])
            self.bench("compare", *options, "echo >>log; sleep 0.001")
            self.assertEqual(len(self.read("log")), count, options)
        self.refused("above the limit", "compare", "-m3", "-M2", "true")

    def test_the_order_of_the_steps(self):
        steps = [f"--{step}=echo {step}{{n}} >>log" for step in ("setup", "prepare", "conclude", "cleanup")]
        out, _ = self.compare(*steps, "-P", "n", 1, 2, "echo run$HYPERFINE_ITERATION >>log", runs=2)
        expected = "setup{0} prepare{0} run0 conclude{0} prepare{0} run1 conclude{0} cleanup{0} "
        self.assertEqual(self.read("log").split(), (expected.format(1) + expected.format(2)).split())
        self.assertIn("one after another", out)
        self.assertIn("Ratios", out)

    def test_a_setup_may_build_the_program_and_a_cleanup_follows_a_failure(self):
        self.refused('"./built" exited with status 1', "compare", "./built",
                     "--setup", "cp /bin/false built", "--cleanup", "rm built")
        self.assertFalse((self.folder / "built").exists())
        self.refused('"--setup false" exited', "compare", "-s", "false", "true")

    def test_parameters(self):
        self.assertEqual(self.names("--parameter-scan", "d", 0.3, 0.7, "-D", 0.2, "echo {d}"),
                         ["echo 0.3", "echo 0.5", "echo 0.7"])
        self.assertEqual(self.names("-P", "n", -1, 0, "true"), ["true (n=-1)", "true (n=0)"])
        self.assertEqual(self.names("-L", "a-b", r"x\,y,z=1", "-L", "c", "-1,2", "echo {a-b}{c}"),
                         ["echo x,y-1", "echo z=1-1", "echo x,y2", "echo z=12"])
        self.assertEqual(self.names("-L", "n", "1,2", "-n", "-P", "--command-name", "b", "echo {n}"),
                         ["-P", "b"])
        self.assertEqual(self.names("-n", "first", "true", "echo"), ["first", "echo"])
        self.refused("-P needs 3 values", "compare", "true", "-P", "n", "1")
        self.refused("-D needs -P", "compare", "-D", "2", "true")

    def test_a_reference(self):
        report = self.report("compare", "--runs=2", "--reference", "true", "--reference-name", "old",
                             "-L", "n", "1,2", "echo {n}")
        self.assertEqual([(each["name"], each["baseline"]) for each in report["comparisons"]],
                         [("echo 1", "old"), ("echo 2", "old")])

    def test_streams(self):
        self.write("in", ["text"])
        self.compare("--input", "in", "--output", "./a", "--output=b", "cat", "wc -c", runs=2)
        self.assertEqual((self.read("a"), self.read("b")), ("text\n", "5\n"))
        self.compare("--output=pipe", "test -p /dev/stdout && head -c 1000000 /dev/zero", runs=2)
        shown = self.compare("--style=none", "--output=inherit", "echo out; echo err >&2", runs=2)
        self.assertEqual(shown, ("out\n" * 2, "err\n" * 2))
        self.refused("cannot open absent", "compare", "--input", "absent", "cat")

    def test_only_the_listed_statuses_are_ignored(self):
        self.assertEqual(self.results("--ignore-failure=1,3", "exit 3", runs=2)[0]["exit_codes"], [3, 3])
        self.refused("status 2", "compare", "--ignore-failure=1,3", "exit 2")

    def test_exports(self):
        formats = ("json", "csv", "markdown", "asciidoc", "orgmode")
        out, _ = self.compare(*[f"--export-{each}={each}" for each in formats], "-u", "second",
                              "-L", "n", "-1", "true", "echo `:` {n} | cat", runs=4)
        self.assertNotRegex(out, r"\d [mµ]s")
        result = json.loads(self.read("json"))["results"][0]
        times = result["times"]
        expected = {"mean": statistics.mean, "median": statistics.median, "stddev": statistics.stdev,
                    "min": min, "max": max}
        row = next(csv.DictReader(self.read("csv").splitlines()))
        for key, function in expected.items():
            self.assertAlmostEqual(result[key], function(times), 12)
            self.assertAlmostEqual(float(row[key]), function(times), 12)
        self.assertEqual((len(times), row["command"], row["parameter_n"]), (4, "true (n=-1)", "-1"))
        lines = self.read("markdown").splitlines()
        self.assertEqual(lines[0], "| Command | Mean [s] | Min [s] | Max [s] | Relative |")
        self.assertTrue(lines[2].startswith(f"| `true (n=-1)` | {result['mean']:.3f} ± "))
        self.assertTrue(lines[3].startswith(r"| `` echo `:` -1 \| cat `` |"))
        self.assertIn("\n| `pass:c[echo `:` -1 \\| cat]`\n", self.read("asciidoc"))
        self.assertEqual([line.count("|") for line in self.read("orgmode").splitlines()], [6, 2, 6, 6])
        self.assertIn("json: true", self.bench("stat", "json")[0])


if __name__ == "__main__":
    unittest.main()
