import csv
import html.parser
import json
import os
import pty
import signal
import unittest

from harness import BenchTest

BRIEF = ("--rounds", 3, "--warmup", 0)


def is_alive(pid):
    return os.path.exists(f"/proc/{pid}")


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.texts.append(data)


class CompareTest(BenchTest):
    def test_rounds_are_interleaved_in_random_order(self):
        report = self.report("compare", "-S", "sh", "echo a >>log", "echo b >>log",
                             "--rounds", 29, "--warmup", 2)
        log = self.read("log").split()
        self.assertEqual(len(log), 62)
        self.assertEqual(set(zip(log[::2], log[1::2])), {("a", "b"), ("b", "a")})
        self.assertEqual((report["format"], report["complete"]), (1, True))
        self.assertIn(os.uname().release, report["machine"]["kernel"])
        for result in report["results"]:
            self.assertEqual((result["operations"], len(result["samples"])), (1, 29))
            for sample in result["samples"]:
                self.assertGreater(sample["elapsed"], 0)
                self.assertGreater(sample["user"] + sample["system"], 0)
                self.assertGreater(sample["minor_faults"], 0)

    def test_no_shell_is_in_between(self):
        self.bench("compare", *BRIEF, "touch '$HOME *'", "[ -d tmp ]")
        self.assertEqual(self.read("$HOME *"), "")
        self.refused("no such executable program", "compare", "no-such-program")
        self.refused("no such executable program", "compare", "-N", "exit 0")

    def test_the_table_shows_the_spread(self):
        self.assertRegex(self.bench("compare", *BRIEF, "true")[0], "Median +Min +Max +Deviation")

    def test_environment_prepare_and_sweeps(self):
        report = self.report(
            "compare", "-r1", "-w0", "-S", "sh", "-e", "ALL=x", "-e", "2:ONE={n}",
            "--scan", "n=1:2", "-L", "word=p,q", "--prepare", "printf {n}{word}: >>log",
            *["echo $ALL$ONE >>log"] * 2)
        self.assertEqual(sorted(self.read("log").split()), [
            "1p:x", "1p:x1", "1q:x", "1q:x1", "2p:x", "2p:x2", "2q:x", "2q:x2"])
        self.assertEqual(report["results"][3]["name"], "ONE=2 echo $ALL$ONE >>log (word=p)")
        self.assertEqual(report["results"][3]["parameters"], {"word": "p", "n": "2"})
        self.refused("numbered from 1 to 1", "compare", "-e", "2:A=b", "true")
        self.refused("nothing uses the parameter {n}", "compare", "-L", "n=1,2", "true")

    def test_pinning(self):
        cpu = max(os.sched_getaffinity(0))
        self.bench("compare", *BRIEF, "--cpu", cpu, "cp /proc/self/status status -f")
        self.assertIn(f"Cpus_allowed_list:\t{cpu}\n", self.read("status"))
        self.refused("not all of these CPUs", "compare", "--cpu", "1023", "true")

    def test_gate(self):
        gate = ("compare", "-r8", "-w0", "--fail-if-slower", "10")
        out, err = self.bench(*gate, "true", "sleep 0.1", status=1)
        self.assertIn("times slower", out)
        self.assertIn("over the limit of 10%", err)
        self.bench("compare", *BRIEF, "--fail-if-slower", "10", "sleep 0.1", "true")
        self.refused("at least two commands", *gate, "true")

    def test_failure_stops_the_run_and_shows_its_errors(self):
        failing = "sh -c 'echo broken >&2; exit 3'"
        self.refused("exited with status 3. Its error output:\nbroken", "compare", "true", failing)
        self.refused("signal 15", "compare", "sh -c 'kill $$'")
        self.refused('"--prepare false" exited with status 1', "compare", "-i", "-p", "false", "true")
        report = self.report("compare", *BRIEF, "--ignore-failure", failing)
        self.assertEqual(len(report["results"][0]["samples"]), 3)
        self.assertIn("the first exited with status 3", report["warnings"][-1])

    def test_timeout_ends_the_whole_command(self):
        self.refused("passed the timeout of 0.5 s", "compare", "--timeout", 0.5, "-S", "sh",
                     "sleep 60 & echo $! >pids; setsid sleep 60 & echo $! >>pids; wait")
        self.assertEqual([is_alive(pid) for pid in self.read("pids").split()], [False, False])

    def test_peak_memory_is_each_childs_own(self):
        report = self.report("compare", *BRIEF, "true", "dd if=/dev/zero bs=96M count=1")
        small, large = ([sample.get("peak_memory") for sample in result["samples"]]
                        for result in report["results"])
        self.assertEqual(small, [None] * 3)
        self.assertTrue(all(96 << 20 < peak < 112 << 20 for peak in large), large)

    def test_interrupt_keeps_the_samples_and_leaves_no_child(self):
        command = """echo >>runs; [ $(wc -l <runs) -gt 4 ] || exit 0
                     setsid sh -c 'echo $$ >stray; exec sleep 60' & echo $$ >child; wait"""
        with self.start("compare", "-w0", "-S", "sh", command, "--json", "out") as process:
            self.wait_until(lambda: all(
                (self.folder / name).exists() and self.read(name) for name in ["stray", "child"]))
            process.send_signal(signal.SIGINT)
            self.assertIn("interrupted", process.communicate()[0])
        self.assertEqual(process.returncode, -signal.SIGINT)
        report = json.loads(self.read("out"))
        self.assertEqual((report["complete"], len(report["results"][0]["samples"])), (False, 4))
        for name in ["stray", "child"]:
            self.assertFalse(is_alive(self.read(name).strip()), name)

    def test_outputs_are_checked_first_and_nothing_is_lost(self):
        self.write("old", ["kept"])
        self.refused("cannot write no/page: No such file", "compare", "touch ran",
                     "--json", "old", "--csv", "new", "--html", "no/page")
        self.refused("named for two formats", "compare", "true", "--json", "new", "--csv", "./new")
        self.refused("status 1", "compare", "false", "--json", "old", "--csv", "new")
        self.assertEqual(sorted(os.listdir(self.folder)), ["old", "tmp"])
        self.assertEqual(self.read("old"), "kept\n")
        self.refused("No space left", "compare", *BRIEF, "true", "--json", "/dev/full", "--csv", "old")
        self.assertTrue(self.read("old").startswith("name,"))

    def test_names_stay_text(self):
        names = ["=1+1", '<script>alert("x")</script> | *a*,\x1b[2J']
        out, _ = self.bench("compare", *BRIEF, "true", "true", "-n", names[0], "-n", names[1],
                            "--csv", "csv", "--html", "html", "--markdown", "md", "--json", "json")
        shown = names[1].replace("\x1b", "\\x1b")
        self.assertIn(shown, out)
        self.assertEqual([each["name"] for each in json.loads(self.read("json"))["results"]], names)
        rows = list(csv.DictReader(self.read("csv").splitlines()))
        self.assertEqual([(row["name"], row["baseline"]) for row in rows],
                         [("'=1+1", ""), (shown, "'=1+1")])
        self.assertIn(r'\<script\>alert("x")\</script\> \| \*a\*', self.read("md"))
        page = Page(self.read("html"))
        self.assertIn(shown, page.texts)
        self.assertIn("svg", page.tags)
        self.assertFalse(page.tags & {"script", "link", "img"} | page.attributes & {"src", "href"})
        self.assertIn("json: =1+1", self.bench("stat", "json")[0])

    def test_the_histograms_share_no_table_with_the_resources(self):
        tables = self.bench("compare", *BRIEF, "true", "--html", "-")[0].split("<table>")[1:]
        self.assertEqual([("<svg" in each, "Faults" in each) for each in tables],
                         [(True, False), (False, True)])

    def on_terminal(self):
        ours, theirs = pty.openpty()
        self.bench("compare", *BRIEF, "true", stdout=theirs, stderr=theirs)
        os.write(theirs, b"END")
        shown = b""
        while not shown.endswith(b"END"):
            shown += os.read(ours, 65536)
        os.close(ours)
        os.close(theirs)
        return shown.decode()

    def test_terminal_has_progress_and_colour_unless_refused(self):
        self.env.update(TERM="xterm", NO_COLOR="")
        self.assertRegex(self.on_terminal(), r"(?s)\[-+\] +0%.*\x1b\[1m")
        self.env["NO_COLOR"] = "1"
        self.assertNotRegex(self.on_terminal(), r"\x1b\[\d+m")
        self.assertNotIn("\x1b", "".join(self.bench("compare", *BRIEF, "true")))


if __name__ == "__main__":
    unittest.main()
