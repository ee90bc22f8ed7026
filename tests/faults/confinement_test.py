#!/usr/bin/env python3
"""confinement_test.py SHELL: the shell as PID 1, in a bare root, on a full disk, and set-id."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SHELL = Path(sys.argv.pop(1)).resolve()
ENV = {"PATH": "/usr/bin:/bin:/usr/sbin:/sbin"}
REAL_ID, EFFECTIVE_ID = 65533, 65534

# Needs no other program and no file.
TOUR = r"""
f() { echo "$1"; }
v=$(f one); (cd /; echo $v $PWD) | { read -r a b; echo $b $a; }
while read -r line; do echo $line; done <<E
two
E
(ulimit -c 0; exit 3); echo $?
echo four | "$0" -c 'read -r v; echo $v'
(trap 'echo five' EXIT)
{ exit 6; } & wait $!; echo $?
"""
TOUR_OUTPUT = "/ one\ntwo\n3\nfour\nfive\n6\n"


class ShellTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="spry-confined-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.folder.chmod(0o777)
        self.shell = str(shutil.copy(SHELL, self.folder / "spry"))

    def start(self, *command: str, **env: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            command,
            cwd=self.folder,
            env=ENV | env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )

    def output_of(self, *command: str, **env: str) -> str:
        result = self.start(*command, **env)
        self.assertEqual((result.returncode, result.stderr), (0, ""), result.stdout)
        return result.stdout

    def unshare(self, *options: str, trial: str = "true") -> list[str]:
        """The words that run a command in new namespaces, where `trial` must be allowed."""
        words = ["unshare", *([] if os.geteuid() == 0 else ["--map-root-user"]), *options]
        result = self.start(*words, "sh", "-c", trial)
        if result.returncode != 0:
            self.skipTest(result.stderr.strip())
        return words


class AsInit(ShellTest):
    def run_as_init(self, script: str) -> "subprocess.CompletedProcess[str]":
        unshare = self.unshare("--pid", "--kill-child", "--mount-proc")
        return self.start(*unshare, self.shell, "-c", f"[ $$ = 1 ] || exit 9\n{script}")

    def assert_reaps(self, waiting: str) -> None:
        """`waiting` runs `sh watch`, which ends when two orphans have been reaped."""
        (self.folder / "watch").write_text("""
            for pid in $(sh -c 'sleep 0.05 & echo $!; (sleep 0.05; exit 7) & echo $!'); do
              tries=0
              while [ -e /proc/$pid ]; do [ $((tries += 1)) -lt 500 ] || exit 8; sleep 0.01; done
            done
            exit 3""")
        result = self.run_as_init(f"set -o pipefail; {waiting}; echo $?")
        self.assertEqual((result.stdout, result.stderr), ("3\n", ""))

    def test_reaps_orphans_during_a_command(self) -> None:
        self.assert_reaps("sh watch")

    def test_reaps_orphans_during_a_pipeline(self) -> None:
        self.assert_reaps("sh watch | pr -t")

    def test_reaps_orphans_during_wait(self) -> None:
        self.assert_reaps("sh watch & wait $!")

    def test_reaps_orphans_after_a_substitution(self) -> None:
        script = "pid=$(sh -c 'sleep 0.01 & echo $!'); sleep 0.2; [ -e /proc/$pid ]; echo $?"
        self.assertEqual(self.run_as_init(script).stdout, "1\n")

    def test_runs_a_trap(self) -> None:
        result = self.run_as_init("trap 'exit 5' USR1; sh -c 'kill -USR1 $PPID'; exit 6")
        self.assertEqual(result.returncode, 5)

    def test_a_subshell_dies_of_a_broken_pipe(self) -> None:
        result = self.run_as_init("set -o pipefail; while :; do echo y; done | head -n 1; echo $?")
        self.assertEqual((result.stdout, result.stderr), ("y\n141\n", ""))


class InABareRoot(ShellTest):
    """The root is read-only and has no /proc, /dev or /tmp, and the environment is empty."""

    def run_inside(self, script: str, with_usr: bool) -> str:
        unshare = self.unshare("--mount", trial="mount --bind -o ro . .")
        mounts = 'mount --bind -o ro . .; cd "$PWD"'
        if with_usr:
            (self.folder / "usr").mkdir()
            for name in ("bin", "lib", "lib64"):
                (self.folder / name).symlink_to(f"usr/{name}")
            mounts += "; mount --rbind -o ro /usr usr"
        enter = f'{mounts}; exec env -i "$(command -v chroot)" . /spry -c "$0"'
        return self.output_of(*unshare, "sh", "-ec", enter, script)

    def test_alone(self) -> None:
        if b"/ld-" in SHELL.read_bytes()[:4096]:
            self.skipTest("the shell is linked dynamically")
        self.assertEqual(self.run_inside(TOUR, with_usr=False), TOUR_OUTPUT)

    def test_with_programs(self) -> None:
        (self.folder / "plain").write_text("echo plain\n")
        (self.folder / "plain").chmod(0o755)
        script = f"""{TOUR}
            /plain; echo a | sed s/a/b/ | pr -tn1; (cd /usr; ls -d b?n; realpath bin)
            v=$(seq 100000); cksum <<E | cut -d' ' -f2\n$v$v$v\nE
            {{ echo x >/f; touch /f; mkdir /d; }} 2>&1 | grep -c 'Read-only file system'"""
        expected = TOUR_OUTPUT + "plain\n1\tb\nbin\n/usr/bin\n1766683\n3\n"
        self.assertEqual(self.run_inside(script, with_usr=True), expected)


class OnAFullDisk(ShellTest):
    COMMANDS = [
        "echo x >disk/f",
        "printf x >>disk/f",
        "(set) >disk/f",
        "cat big >disk/f",
        "cp big disk/f",
        "cp -p big disk/f",
        "mv big disk/f",
        "sed s/1/2/ big >disk/f",
        "sort big >disk/f",
        "tee disk/f <big >/dev/null",
    ]

    def test_lost_output_is_an_error(self) -> None:
        mount = "mount -t tmpfs -o size=4k none disk && echo filler >disk/filler"
        (self.folder / "disk").mkdir()
        (self.folder / "big").write_text("1234567\n" * 1000)
        unshare = self.unshare("--mount", trial=mount)
        for command in self.COMMANDS:
            with self.subTest(command):
                script = f"{mount}; ({command}); echo $?"
                result = self.start(*unshare, self.shell, "-c", script)
                self.assertIn(result.stdout, ("1\n", "2\n", "4\n"))
                self.assertIn("No space left on device", result.stderr)
                self.assertEqual((self.folder / "big").stat().st_size, 8000)


class WithDifferingIds(ShellTest):
    def setUp(self) -> None:
        super().setUp()
        self.setpriv = ["setpriv", "--clear-groups", f"--ruid={REAL_ID}", f"--rgid={REAL_ID}"]
        self.setpriv += [f"--euid={EFFECTIVE_ID}", f"--egid={EFFECTIVE_ID}"]
        if self.start(*self.setpriv, "true").returncode != 0:
            self.skipTest("changing ids needs root")

    def test_drops_privileges_as_dash_does(self) -> None:
        (self.folder / "secret").touch(0o600)
        os.chown(self.folder / "secret", EFFECTIVE_ID, EFFECTIVE_ID)
        ids = "id -u; id -ru; id -g; id -rg; [ -r secret ]; echo $?"
        for words in (["-c", ids], ["-p", "-c", ids], ["-p", "-c", f"set +p; {ids}"]):
            with self.subTest(words):
                self.assertEqual(
                    self.output_of(*self.setpriv, self.shell, *words),
                    self.output_of(*self.setpriv, "dash", *words),
                )

    def test_ignores_its_own_variables(self) -> None:
        env = {"SPRY_DISABLE": "nonsense", "SPRY_PROFILE": "profile", "SPRY_VERIFY": "verdicts"}
        for option in ("-p", "+p"):
            script = "echo a | cat; SPRY_VERIFY=verdicts; echo b | cat; :"
            output = self.output_of(*self.setpriv, self.shell, option, "-c", script, **env)
            self.assertEqual((output, os.listdir(self.folder)), ("a\nb\n", ["spry"]))

    def test_reads_no_file_that_the_environment_names(self) -> None:
        (self.folder / ".profile").write_text("echo was read\n")
        env = {"ENV": str(self.folder / ".profile"), "HOME": str(self.folder)}
        result = self.start(*self.setpriv, self.shell, "-pil", "+m", "-c", "echo ran", **env)
        self.assertEqual(result.stdout, "ran\n")


if __name__ == "__main__":
    unittest.main(verbosity=2)
