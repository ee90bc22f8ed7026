#!/usr/bin/env python3
"""Run the script-and-output rows on a shell."""

import argparse
import contextlib
import multiprocessing
import os
import pwd
import resource
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from rows import ANY_STDERR, PEERS, FormatError, Row, read_folder

MEMORY_LIMIT = 1 << 30
OUTPUT_LIMIT = 1 << 20
PROCESS_LIMIT = 2000
DIFFERING_TIMEOUT = 1
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SWITCHES = ("SPRY_", "SH_DISABLE_VFORK")


@dataclass
class Setting:
    scratch: Path
    shell: Path
    peer: str | None
    sanitized: bool
    timeout: float


@dataclass
class Outcome:
    stdout: str
    stderr: str
    status: int
    cut_short: bool


def install_shell(shell: Path, name: str, scratch: Path) -> Path:
    """Copies the shell and the examples to where any user can run them. Links it as `name`."""
    folder = scratch / "bin"
    folder.mkdir()
    for program in {shell, shell.with_name("spry-host"), *EXAMPLES.glob("*.sh")}:
        if program.exists():
            shutil.copy(program, folder)
    link = folder / name
    if not link.exists():
        link.symlink_to(shell.name)
    return link


def prepare_worker(as_user: bool, sanitized: bool) -> None:
    """Sets on a worker what every shell inherits, so that starting one needs no fork."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if not sanitized:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    if as_user and os.geteuid() == 0:
        user = pwd.getpwnam("nobody")
        resource.setrlimit(resource.RLIMIT_NPROC, (PROCESS_LIMIT, PROCESS_LIMIT))
        os.setgroups([])
        os.setgid(user.pw_gid)
        os.setuid(user.pw_uid)


def environment(row: Row, setting: Setting, folder: Path) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if name.startswith(SWITCHES)}
    env |= {"PATH": "/usr/bin:/bin", "HOME": str(folder / "work"), "SH": str(setting.shell)}
    if setting.sanitized:
        # Reports go to files, since a row may redirect or close its standard error.
        log = f"log_path={folder}/report"
        limit = f"hard_rss_limit_mb={MEMORY_LIMIT >> 20}"
        env["ASAN_OPTIONS"] = f"{log}:{limit}:detect_leaks=0:handle_sigill=1"
        env["UBSAN_OPTIONS"] = f"{log}:print_stacktrace=1"
    return env | row.env


def ends_by(pid: int, deadline: float) -> bool:
    """Leaves the process unreaped, so that its id still names its group."""
    while not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.0002)
    return True


def collect(process: "subprocess.Popen[bytes]", timeout: float) -> Outcome:
    assert process.stdout and process.stderr
    texts = {process.stdout.fileno(): bytearray(), process.stderr.fileno(): bytearray()}
    waiting = list(texts)
    deadline = time.monotonic() + timeout
    while waiting and max(map(len, texts.values())) < OUTPUT_LIMIT:
        ready = select.select(waiting, [], [], max(0, deadline - time.monotonic()))[0]
        if not ready:
            break
        for descriptor in ready:
            block = os.read(descriptor, 65536)
            texts[descriptor] += block
            if not block:
                waiting.remove(descriptor)
    cut_short = bool(waiting) or not ends_by(process.pid, deadline)
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    status = process.wait()
    stdout, stderr = (text.decode(errors="backslashreplace") for text in texts.values())
    return Outcome(stdout, stderr, status if status >= 0 else 128 - status, cut_short)


def stderr_fault(row: Row, stderr: str, peer: str | None) -> str | None:
    if row.stderr == ANY_STDERR:
        return None
    if row.stderr is None:
        return "expected no message" if stderr else None
    if not stderr:
        return "expected a message"
    # Peers word their messages in their own way.
    return None if peer or row.stderr in stderr else f"expected a message with {row.stderr!r}"


def judge(row: Row, outcome: Outcome, peer: str | None) -> list[str]:
    faults = []
    if outcome.cut_short:
        faults.append("ran too long, or wrote too much")
    if outcome.stdout != row.stdout:
        faults += [f"expected {row.stdout!r}", f"     got {outcome.stdout[:1000]!r}"]
    if outcome.status != row.status:
        faults.append(f"expected status {row.status}, got {outcome.status}")
    if fault := stderr_fault(row, outcome.stderr, peer):
        faults.append(fault)
    if "runtime error:" in outcome.stderr:
        faults.append("sanitizer report")
    if faults and outcome.stderr:
        faults.append(f"  stderr {outcome.stderr[:1000]!r}")
    return faults


def run_row(task: tuple[int, Row, Setting]) -> list[str]:
    """Returns what is wrong with the row's run."""
    number, row, setting = task
    folder = setting.scratch / str(number)
    (folder / "work").mkdir(parents=True)
    (folder / "script").write_text(row.script, encoding="utf-8")
    with subprocess.Popen(
        [setting.shell, folder / "script"],
        cwd=folder / "work",
        env=environment(row, setting, folder),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        if setting.peer in row.differing_peers:
            # The difference may be a message's words, or a hang.
            differs = judge(row, collect(process, DIFFERING_TIMEOUT), peer=None)
            return [] if differs else [f"{setting.peer} does not differ"]
        faults = judge(row, collect(process, setting.timeout), setting.peer)
    if setting.sanitized:
        faults += [report.read_text(errors="replace")[:4000] for report in folder.glob("report*")]
    return faults


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shell", help="a path or a name; dash and bash are taken as peers")
    parser.add_argument("filters", nargs="*", help="run the rows whose name holds any of these")
    parser.add_argument("--bash", action="store_true", help="link it as bash, and run bash/*.txt")
    parser.add_argument("--user", action="store_true", help="when root, run as nobody")
    parser.add_argument("--sanitized", action="store_true", help="the shell is built with ASan")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--timeout", type=float, default=10, help="seconds for one row")
    parser.add_argument("--rows", type=Path, help="another folder of rows")
    return parser.parse_intermixed_args()


def run_rows(rows: list[Row], shell: Path, peer: str | None, options: argparse.Namespace) -> int:
    """Prints each failure, and returns their number."""
    failures = 0
    os.umask(0o022)
    with tempfile.TemporaryDirectory(prefix="spry-rows-") as name:
        scratch = Path(name).resolve()
        scratch.chmod(0o1777)
        link = install_shell(shell, "bash" if options.bash else "sh", scratch)
        setting = Setting(scratch, link, peer, options.sanitized, options.timeout)
        tasks = [(number, row, setting) for number, row in enumerate(rows)]
        context = multiprocessing.get_context("fork")
        with context.Pool(options.jobs, prepare_worker, (options.user, options.sanitized)) as pool:
            for row, faults in zip(rows, pool.imap(run_row, tasks, chunksize=8)):
                if faults:
                    failures += 1
                    script = [f"$ {line}" for line in row.lines if line]
                    print(f"FAIL {row.place} {row.name}", *script, *faults, sep="\n  ", flush=True)
    return failures


def main() -> int:
    options = parse_arguments()
    found = shutil.which(options.shell)
    if not found:
        sys.exit(f"{options.shell}: no such program")
    shell = Path(found).resolve()
    peer = shell.name if shell.name in PEERS else None
    folder = options.rows or Path(__file__).parent / ("bash" if options.bash else "rows")
    try:
        rows = read_folder(folder)
    except FormatError as error:
        sys.exit(str(error))
    rows = [row for row in rows if any(text in row.name for text in options.filters or [""])]
    if not rows:
        sys.exit("no row matches")
    is_root = os.geteuid() == 0 and not options.user
    chosen = [r for r in rows if peer not in r.varying_peers and not (r.needs_user and is_root)]
    failures = run_rows(chosen, shell, peer, options)
    print(f"{len(chosen) - failures} passed, {failures} failed, {len(rows) - len(chosen)} skipped")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
