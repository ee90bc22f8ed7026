import json
import math
import random
import re
import shutil
import statistics
import subprocess
import unittest
from pathlib import Path

from harness import BenchTest

# Saved results must keep opening: add a file for a new format, and never change this one.
FORMAT_1 = Path(__file__).with_name("format-1.json").absolute()
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")

# N; each set's mean and deviation; the difference, the percentage, their margins and pooled s.
KNOWN_ANSWERS = [
    (9, 3.9633333, 0.076648549, 2.5722222, 0.033082389,
     [-1.39111, 0.0589948, -35.0995, 1.48851, 0.0590315]),
    (17, 439.03588, 2.378805, 437.06412, 3.20108,
     [-1.97176, 1.97034, -0.449112, 0.448789, 2.82007]),
    (18, 15.555, 0.17088868, 9.9127778, 0.096820365,
     [-5.64222, 0.0940703, -36.2727, 0.604759, 0.138883]),
]


def numbers(text):
    return [float(match) for match in NUMBER.findall(text)]


def with_moments(count, mean, deviation):
    scale = deviation / statistics.stdev(range(count))
    return [mean + (i - (count - 1) / 2) * scale for i in range(count)]


class StatTest(BenchTest):
    def assert_close(self, got, expected, tolerance):
        self.assertEqual(len(got), len(expected))
        for a, b in zip(got, expected):
            self.assertTrue(math.isclose(a, b, rel_tol=tolerance), (got, expected))

    def test_known_answers(self):
        for count, mean_a, deviation_a, mean_b, deviation_b, expected in KNOWN_ANSWERS:
            self.write("a", with_moments(count, mean_a, deviation_a))
            self.write("b", with_moments(count, mean_b, deviation_b))
            finding = self.bench("stat", "a", "b")[0].split("Difference at 95.0% confidence\n")[1]
            self.assert_close(numbers(finding), expected, 3e-4)

    def test_table_plot_and_wording(self):
        self.write("a", [1, 2, 2, 3])
        self.write("b", [3, 7, 8, 9, 11])
        self.assertEqual(self.bench("stat", "-s", "-w21", "a", "b")[0], """\
x a
+ b
+---------------------+
|  x                  |
|x x *       + + +   +|
||_A_|                |
|       |_____AM____| |
+---------------------+
    N           Min           Max        Median           Avg        Stddev
x   4             1             3             2             2    0.81649658
+   5             3            11             8           7.6     2.9664794
Difference at 95.0% confidence
\t5.6 +/- 3.65671
\t280% +/- 182.836%
\t(Student's t, pooled s = 2.30527)
""")
        self.assertEqual([len(numbers(line)) for line in
                          self.bench("stat", "-nq", "a", "b")[0].splitlines()], [6, 6])
        self.assertIn("No difference proven at 99.5% confidence\n",
                      self.bench("stat", "-A", "-c", "99.5", "a", "b")[0])
        self.assertIn("(Welch's t, 4.7 degrees", self.bench("stat", "--welch", "a", "b")[0])
        self.assertIn("(Mann-Whitney, U = 19.5, p = 0.0262)",
                      self.bench("stat", "--rank", "a", "b")[0])

    @unittest.skipUnless(shutil.which("ministat"), "ministat is not installed")
    def test_agrees_with_ministat(self):
        generator = random.Random(7)
        for _ in range(30):
            # Its table of t ends at 100 degrees of freedom, and its column for 99.5 is wrong.
            flags = ["-c", generator.choice(["80", "90", "95", "98", "99"]), "-C2", "-d,",
                     *generator.choice([[], ["-s"], ["-A"], ["-n"], ["-w", "40"]])]
            files = [
                self.write(f"set{i}", [f"x,{generator.gauss(100 + i, 2):.4f}"
                                       for _ in range(generator.randint(3, 50))])
                for i in range(generator.randint(1, 7))
            ]
            ours = self.bench("stat", *flags, *files)[0].splitlines()
            theirs = subprocess.check_output(["ministat", *flags, *files], cwd=self.folder, text=True)
            theirs = theirs.splitlines()
            if len(files) > 1:
                # It drops the points of one set that stand higher than a later set's.
                ours, theirs = ([line for line in lines if not re.fullmatch(r"\|[^A|_M]*\|", line)]
                                for lines in (ours, theirs))
            self.assertEqual(len(ours), len(theirs))
            for our, their in zip(ours, theirs):
                if "+/-" in their:
                    self.assertEqual(NUMBER.sub("", our), NUMBER.sub("", their))
                    self.assert_close(numbers(our), numbers(their), 1e-3)
                elif re.match(r"[x+*%#@O] +\d", their):
                    # A mean that lies halfway between two last digits may round either way.
                    self.assertEqual((our[:48], len(our)), (their[:48], len(their)))
                    self.assert_close(numbers(our), numbers(their), 1.1e-7)
                else:
                    self.assertEqual(our, their)

    def test_a_tab_can_be_spelled(self):
        out, _ = self.bench("stat", "-nq", "-C2", "-d", r"\t", stdin="a;t\t1\nb\t2\nc\t3\n")
        self.assertEqual(numbers(out), [3, 1, 3, 2, 2, 1])

    def test_tall_plot_is_scaled(self):
        out, _ = self.bench("stat", stdin="1\n2\n" * 5000)
        self.assertIn("x <stdin>\n", out)
        self.assertIn("[each mark stands for up to 200 points]", out)
        self.assertLess(len(out.splitlines()), 40)

    def test_degenerate_data_is_said(self):
        out, err = self.bench("stat", self.write("zero", [0, 0, 0]), self.write("one", [1, 1, 1]))
        self.assertIn("zero has zero variance", err)
        self.assertIn("\t1 +/- 0\n\t(no percentage", out)
        for test in ["-A", "--welch", "--rank"]:
            self.assertIn("No difference proven", self.bench("stat", test, "one", "one")[0])
        self.refused("too far apart", "stat", self.write("huge", [1.7e308, -1.7e308] * 2))
        self.refused("cannot open absent: No such file", "stat", "absent")
        self.refused("cannot read tmp: Is a directory", "stat", "tmp")
        self.refused("expected a number from 50", "stat", "-c", "100", "one")
        self.refused("unknown option -Z", "stat", "-Z", "one")
        self.refused("one is an input", "stat", "one", "--csv", "one")
        self.assertEqual(self.read("one"), "1\n1\n1\n")

    def test_files_are_compared_in_one_unit(self):
        self.write("ms", ["950 ms", "1000 ms", "1050 ms"])
        self.write("s", ["1 s", "2 s", "3 s"])
        self.write("bare", [1, 2, 3])

        def means(*files):
            return [each["summary"]["mean"] for each in self.report("stat", *files)["results"]]

        self.assertEqual(means("ms", "s"), [1, 2])
        self.assertEqual(means("ms", "ms"), [1000, 1000])
        self.assertIn("bare has no unit, and was taken to be in ms", self.bench("stat", "ms", "bare")[1])
        self.refused("bare has no unit, and the other files have several", "stat", "ms", "s", "bare")
        self.refused("is in MB, but ms is in ms", "stat", "ms", self.write("MB", ["1 MB"] * 3))

    def test_hyperfines_results_open(self):
        results = [{"command": "a", "mean": 2, "times": [1, 2, 3]}, {"command": "b", "times": [4] * 3}]
        self.write("theirs", [json.dumps({"results": results})])
        self.assertEqual(numbers(self.bench("stat", "-nq", "theirs")[0]),
                         [3, 1, 3, 2, 2, 1, 3, 4, 4, 4, 4, 0])
        self.refused("and not its user", "stat", "--measure", "user", "theirs")

    def test_format_1_opens(self):
        out, _ = self.bench("stat", "-nq", FORMAT_1)
        self.assertEqual(numbers(out), [3, 1e-4, 1.4e-4, 1.2e-4, 1.2e-4, 2e-5,
                                        3, 1e-4, 3e-4, 2e-4, 2e-4, 1e-4])
        out, _ = self.bench("stat", "-nq", "--measure", "stalled", "--name", "spawn/*", FORMAT_1)
        self.assertEqual(numbers(out), [3, 6e-5, 8e-5, 7e-5, 7e-5, 1e-5])

    def test_saved_results_name_their_machine(self):
        kernel = json.loads(FORMAT_1.read_text())["machine"]["kernel"]
        self.assertIn(kernel, self.bench("stat", FORMAT_1)[0].splitlines()[0])

    def test_nesting_is_limited_but_not_inside_a_name(self):
        self.refused("nested over 64 deep", "stat", self.write("deep", ['{"a":' + "[" * 100000]))
        saved = json.loads(FORMAT_1.read_text())
        saved["results"][0]["name"] = '"' + "[" * 100
        self.assertIn("[" * 100, self.bench("stat", self.write("saved", [json.dumps(saved)]))[0])

    def test_saved_results_are_matched_by_name(self):
        later = json.loads(FORMAT_1.read_text())
        later["results"].reverse()
        later["results"][0]["operations"] = 1
        later["results"][1]["name"] = "renamed"
        self.write("later.json", [json.dumps(later)])
        report = self.report("stat", FORMAT_1, "later.json")
        [comparison] = report["comparisons"]
        self.assertEqual(comparison["name"], "later.json: forks0")
        self.assertAlmostEqual(comparison["ratio"], 10)
        self.assertIn("later.json: renamed was skipped", report["notes"][1])


if __name__ == "__main__":
    unittest.main()
