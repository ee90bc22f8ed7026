"""Scripts, what they print, and the processes that they may make."""

from dataclasses import dataclass, field


@dataclass
class Case:
    """A count of None is not checked."""

    name: str
    script: str
    stdout: str = ""
    forks: int | None = 0  # children with their own memory
    spawns: int | None = 0  # children that share the shell's until they exec
    execs: int | None = 0
    env: dict[str, str] = field(default_factory=dict)
    strace: tuple[str, ...] = ()


def spawning(name: str, script: str, stdout: str = "", count: int = 1) -> Case:
    # The colon keeps the last program from being exec'd in place.
    return Case(f"spawn/{name}", script + "\n:", stdout, spawns=count, execs=count)


TURNS = 100
KILL_LOOP = f"x=0; while [ $x -lt {TURNS} ]; do /bin/kill -0 $$; x=$(($x + 1)); done; echo $x"


def forking_loop(name: str, env: dict[str, str], prefix: str = "") -> Case:
    return Case(f"fork/{name}", prefix + KILL_LOOP, f"{TURNS}\n", TURNS, 0, TURNS, env)


SPAWNS = [
    spawning("a loop", KILL_LOOP, f"{TURNS}\n", TURNS),
    spawning("a search of PATH", "PATH=/missing:$PATH; printenv PATH >/dev/null"),
    spawning("redirections", "printenv LC_ALL >f 2>&1 <&- 3>>g; read v <f; echo $v", "C\n"),
    spawning("a redirected group", "{ printenv LC_ALL; } >f 2>&1"),
    spawning("a here-document", "pr -tn:1 <<E\na\nE", "1:a\n"),
    spawning("assignments", "v=1 w=2 printenv v w", "1\n2\n"),
    spawning("pipeline stages", "printenv LC_ALL | pr -t | pr -t >f", count=3),
    spawning("a built-in feeds a program", "echo a | pr -tn:1", "1:a\n"),
    spawning("a program feeds a loop", "printenv LC_ALL | while read v; do echo $v; done", "C\n"),
    spawning("a substitution", "v=$(printenv LC_ALL 2>&1); echo $v", "C\n"),
    spawning("a function in a substitution", "f() { printenv $1; }; echo $(f LC_ALL)", "C\n"),
    spawning("a subshell in another directory", "(cd /dev; printenv PWD; echo a)", "/dev\na\n"),
    spawning("the background", "printenv LC_ALL & wait", "C\n"),
    spawning("the background with redirections", "v=1 printenv v >f 2>&1 & wait $!"),
    spawning("under traps", "trap : EXIT INT TERM; v=$(printenv LC_ALL); /bin/kill -0 $$", count=2),
    Case("spawn/a missing program costs nothing", "missing 2>&-; echo $?", "127\n"),
]

FORKS = [
    forking_loop("SH_DISABLE_VFORK in the environment", {"SH_DISABLE_VFORK": "1"}),
    forking_loop("SH_DISABLE_VFORK empty", {"SH_DISABLE_VFORK": ""}),
    forking_loop("SH_DISABLE_VFORK set by the script", {}, "SH_DISABLE_VFORK=1; "),
    forking_loop("SPRY_DISABLE=vfork", {"SPRY_DISABLE": "vfork"}),
    forking_loop("SPRY_DISABLE=all", {"SPRY_DISABLE": "all"}),
    Case(
        "fork/SH_DISABLE_VFORK unset again",
        "SH_DISABLE_VFORK=; /bin/kill -0 $$; unset SH_DISABLE_VFORK; /bin/kill -0 $$; :",
        forks=1,
        spawns=1,
        execs=2,
    ),
    Case("fork/SPRY_DISABLE=subshell", "(:); v=$(:); :", forks=2, env={"SPRY_DISABLE": "subshell"}),
    Case("fork/SPRY_DISABLE=pipeline", ": | :; :", forks=2, env={"SPRY_DISABLE": "pipeline"}),
    Case(
        "fork/SPRY_DISABLE=utilities",
        "rm -f f; :",
        spawns=1,
        execs=1,
        env={"SPRY_DISABLE": "utilities"},
    ),
]

IN_PLACE = [
    Case("in place/alone", "printenv LC_ALL", "C\n", execs=1),
    Case("in place/after others", "v=1; echo a; v=2 printenv v 2>&1", "a\n2\n", execs=1),
    Case("in place/in a list", "true && printenv LC_ALL", "C\n", execs=1),
    Case("in place/in a branch", "if true; then printenv LC_ALL; fi", "C\n", execs=1),
    Case("in place/before a newline", "printenv LC_ALL\n", "C\n", execs=1),
    Case("in place/not under a trap", "trap : EXIT; printenv LC_ALL", "C\n", spawns=1, execs=1),
]

SHELL_CODE = [
    ("cd", "v=$(cd /dev && pwd); echo $v", "/dev\n"),
    ("umask", "(umask 077; : >f; umask)", "0077\n"),
    ("a loop that reads", "printf '%s\\n' a b | while read v; do echo $v$v; done", "aa\nbb\n"),
    ("three stages", "echo a | { read v; echo ${v}b; } | (read v; echo ${v}c)", "abc\n"),
    ("recursion", "f() { [ $1 = 0 ] || echo $1$(f $(($1 - 1))); }; f 5", "54321\n"),
    ("state", "(set -e a; alias a=b; f() { :; }; readonly v=1; unset PATH; exit 3); echo $?", "3\n"),
    ("descriptors", "v=$(exec 3>&1 >/dev/null 2>&1; echo a >&3); echo $v", "a\n"),
    ("a here-document", "v=$(read w <<E\na\nE\necho $w); echo $v", "a\n"),
    ("an error", "(: ${u?}) 2>&-; echo $?", "2\n"),
]
TRAPS = "trap : EXIT; trap 'exit 1' HUP INT PIPE TERM; trap '' QUIT; "
UNSEEN = ("cd", "recursion", "descriptors", "a here-document", "state", "an error")
NO_PROCESS = [
    Case(f"no process/{name}", f"{script}\n:", stdout) for name, script, stdout in SHELL_CODE
] + [
    # Under traps, the first subshell whose work others can see needs the witness.
    Case(
        f"no process/{name} under traps",
        f"{TRAPS}{script}\n{script}\n:",
        stdout * 2,
        spawns=0 if name in UNSEEN else 1,
    )
    for name, script, stdout in SHELL_CODE
]

STAGES = [
    Case(
        "stages/resetting a trap needs no fork",
        "trap : TERM; (trap - TERM); :",
    ),
    Case(
        "stages/an error waits for the output before it",
        "{ echo a; missing; } | { read v; echo $v; }; :",
        "a\n",
        forks=1,
    ),
    Case(
        "stages/a filter does not hold back output that joins the messages",
        "exec 2>&1; sleep 0.25 | cat; :",
        spawns=2,
        execs=2,
    ),
    Case("stages/an error does not wait without output", "missing | :; :"),
    Case("stages/a dropped error does not wait", "{ { echo a; missing; } | :; } 2>/dev/null; :"),
    Case("stages/an error that takes the pipe does not wait", "{ echo a; missing; } 2>&1 | :; :"),
    Case(
        "stages/one that feeds a program forks for its child",
        "f() { printenv LC_ALL; }; f | pr -tn:1; :",
        "1:C\n",
        forks=1,
        spawns=2,
        execs=2,
    ),
]

BASH = [
    Case(f"bash/{name}", f"exec /proc/self/exe --bash -c '{script}; :'", stdout, execs=None)
    for name, script, stdout in [
        ("a file's text", "echo a >f; echo $(<f)", "a\n"),
        ("a here-string", "read v <<<a; echo $v", "a\n"),
        ("mapfile", "mapfile -t a < <(echo a); echo $a", "a\n"),
        ("a loop that reads", "while read v; do echo $v; done < <(echo a)", "a\n"),
        ("lastpipe", "shopt -s lastpipe; echo a | read v; echo $v", "a\n"),
    ]
]

WITNESS = [
    Case("witness/one serves all", TRAPS + "(/bin/kill -0 $$; :); " * 2 + ":", spawns=3, execs=2),
    Case("witness/none at the end", TRAPS + "v=$(/bin/kill -0 $$); :", spawns=1, execs=1),
    Case("witness/none for mktemp", TRAPS + "f() { mktemp -p .; }; v=$(f); rm $v"),
    Case("witness/none for xargs", TRAPS + "v=$(echo a | xargs); echo $v", "a\n"),
    Case("witness/an exit trap forks", "(trap 'echo a' EXIT); :", "a\n", forks=1),
    Case(
        "witness/a fork stands in for it",
        TRAPS + "(echo a; echo b); :",
        "a\nb\n",
        forks=1,
        env={"SPRY_DISABLE": "vfork"},
    ),
]

UTILITIES = [
    Case(f"utilities/{name} in {locale}", script + "\n:", stdout, env={"LC_ALL": locale})
    for locale in ("C", "C.UTF-8")
    for name, script, stdout in [
        ("cat", "cat >f <<E\na\nE\ncat f", "a\n"),
        ("sed", "v=$(echo abc | sed s/b/x/); echo $v", "axc\n"),
        ("rm", ": >f; rm -f f g; echo *", "*\n"),
        ("by its path", ": >f; /usr/bin/rm f; echo *", "*\n"),
        ("mkdir", "mkdir d; echo *", "d\n"),
        ("basename and dirname", "basename /a/b; dirname /a/b", "b\n/a\n"),
        ("expr", "expr 1 + 2", "3\n"),
    ]
]

RUNNING = [
    Case(f"running/{name}", script + "\n:", stdout)
    for name, script, stdout in [
        ("env and a utility", "echo a | env LC_ALL=C sort", "a\n"),
        ("env and a new shell", "env -i v=1 $SH -c 'echo $v'", "1\n"),
        ("find and xargs", "echo a >f; find . -type f -print0 | xargs -0 grep -H a", "./f:a\n"),
        ("find -exec", "mkdir d; : >d/f; find d -type f -exec rm {} + ; find d", "d\n"),
        ("xargs and new shells", "echo a b | xargs -n1 $SH -c 'echo $0'", "a\nb\n"),
        ("sleep", "sleep 0.001; v=$(sleep 0)", ""),
        ("a pipe by name", "echo a | cat /dev/stdin", "a\n"),
    ]
] + [
    spawning("env and a program", "env v=1 printenv v", "1\n"),
    spawning("xargs and a program", "echo LC_ALL LC_ALL | xargs -n1 printenv", "C\nC\n", 2),
    spawning("sleep as a job", "sleep 0 & wait"),
    Case("running/a utility as a job", ": >f; rm f & wait; echo *", "*\n", forks=1),
]

SELF = "printf '#!%s\\necho $1\\n' $SH >s; chmod +x s; "
NESTED = [
    Case("nested/a command string", SELF + "$SH -c 'echo a'; :", "a\n"),
    Case("nested/a script", SELF + "./s a; $SH s b; echo $(./s c) | ./s d; :", "a\nb\nd\n"),
    Case("nested/no #! line", "echo 'echo a' >s; chmod +x s; ./s; :", "a\n"),
    Case("nested/bash", SELF + "$SH --bash -c 'a=(1 2); echo ${a[1]}'; :", "2\n"),
    Case("nested/$$ forks once", SELF + "$SH -c ': $$ $(echo $$)'; :", forks=1),
    Case(
        "nested/a long script forks only the first time",
        SELF + "printf '#%0100000d\\necho a\\n' 0 >long; $SH long; $SH long; :",
        "a\na\n",
        forks=1,
    ),
    Case("nested/adopted", "export SPRY_ADOPT=1; /bin/sh -c 'bash -c \"echo a\"; :'; :", "a\n"),
    Case("nested/not adopted", "/bin/sh -c :; :", spawns=1, execs=1),
    Case("nested/off", SELF + "./s a; :", "a\n", spawns=1, execs=1, env={"SPRY_DISABLE": "nested"}),
]

# Takes each way of spawning, and a failure that only the child can see.
TOUR = """
v=1 printenv v >f 2>&1; read v <f; echo $v
printenv LC_ALL | pr -tn:1
echo $(cd /dev; printenv PWD)
printenv LC_ALL & wait
./f 2>/dev/null; echo $?
./missing 2>/dev/null; echo $?
echo 'echo script' >s; chmod +x s; ./s
(ulimit -c 0; echo detached)
"""
TOUR_OUTPUT = "1\n1:C\n/dev\nC\n126\n127\nscript\ndetached\n"


def refused(call: str, error: str) -> Case:
    inject = ("-e", f"inject={call}:error={error}")
    return Case(f"refused/{call} {error}", TOUR, TOUR_OUTPUT, None, None, None, strace=inject)


REFUSALS = [
    Case(
        "refused/a failed wait for output names its cause",
        "{ v=$(nice sleep 0.3; :); } 2>f & wait; read v <f; echo ${v##*: }",
        "Invalid argument\n",
        None,
        None,
        None,
        strace=("-e", "trace=?poll,ppoll", "-e", "inject=?poll,ppoll:error=EINVAL"),
    ),
    refused("clone3", "ENOSYS"),
    refused("clone3", "EPERM"),
    refused("clone3", "EINVAL"),
    refused("openat2", "ENOSYS"),
    refused("openat2", "EPERM"),
    refused("close_range", "ENOSYS"),
    Case(
        "refused/without clone3 there is still no fork",
        KILL_LOOP,
        f"{TURNS}\n",
        spawns=TURNS,
        execs=TURNS,
        strace=("-e", "inject=clone3:error=ENOSYS"),
    ),
]

CASES = SPAWNS + FORKS + IN_PLACE + NO_PROCESS + WITNESS + STAGES + BASH + UTILITIES + RUNNING + NESTED + REFUSALS
