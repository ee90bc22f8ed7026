"""The scripts whose system calls sweep.py fails.

Each runs under `set -e -o pipefail`, and lets no status go unchecked. It starts in a folder that
holds the files `a` and `b`, the folder `d` with `d/c`, and `l`, which links to `a`.
"""

# More than a pipe holds.
BIG = "big=0123456789abcde; for i in 1 2 3 4 5 6 7 8 9 10 11 12 13; do big=$big$big; done\n"

LANGUAGE = {
    "output": "echo one; printf '%s\\n' two >f; echo three >>f; pwd >/dev/null; umask",
    "noclobber": "set -C; echo one >f; echo two >/dev/null; echo three >|a",
    "exec redirections": "trap 'exec 3>&- 4>&-' EXIT; exec 3>f 4<a >g; read v <&4; echo $v >&3",
    "descriptor paths": "{ echo one >/dev/stdout; } >f; v=$(echo two >/dev/fd/1); echo $v",
    "dot": "echo 'echo sourced' >f; . ./f; PATH=.:$PATH; . f",
    "read from a file": "{ read v; read w; od -c; } <a; echo $v $w",
    "read from a pipe": "pr -t a | { read v; read w; od -c; echo $v $w; }",
    "cd": "cd d; echo x >f; cd -P ..; (cd d; pwd -P >/dev/null; echo y >g; pr -t c)",
    "glob": "echo * d/* */c",
    "programs": "pr -t a; pr -t <b >f 3>&1; v=1 printenv v; :",
    "exec": "exec pr -t <a >f",
    "script without #!": "echo 'echo ran' >f; chmod +x f; ./f; :",
    "substitutions": (
        "v=$(echo one; pr -t a; echo two); w=$(x=$(pr -t b); echo $x; pr -t a); echo $v $w"
    ),
    "pipelines": "echo one | pr -t; pr -t a | pr -t | { read v; cat; echo $v; }",
    "detaching": "v=$(echo one; ulimit -c 0; pr -t a); (trap : USR1; echo $v)",
    "jobs": "trap wait EXIT; pr -t a >f & wait $!; { echo two; } >g & wait $!",
    "traps": "trap 'echo caught' USR1; trap 'echo end' EXIT; kill -USR1 $$; v=$(pr -t a); echo $v",
    "here-documents": "pr -t <<E\none\nE\nread v <<E\ntwo\nE\necho $v",
    "large here-document": BIG + "big=$big$big$big; cksum <<E\n$big$big$big\nE\n:",
    "large pipeline": BIG + "echo $big | cksum; v=$(echo $big | cat); echo ${#v}",
    "memory": BIG + "f() { local v=$big$1; [ $1 = 9 ] || f $(($1 + 1)); }; (f 0); echo done",
    "recursion": "f() { [ $1 = 0 ] || f $(($1 - 1)); }; f 1000; echo done",
}

UTILITIES = {
    command.partition(" ")[0]: command
    for command in [
        "basename d/c; dirname d/c; expr 1 + 2; uname -s; /bin/echo x; /usr/bin/printf y",
        "cat a b >f; cat <l",
        "chmod 600 a; chmod +x b",
        "cmp a l; diff a l >/dev/null",
        "cp a f; cp -p a b",
        "cut -c1 a",
        "grep p a b",
        "head -n 1 a; tail -n 1 <b",
        "ln a f; ln -sf b l",
        "ls d; ls -d a",
        "mkdir e; mkdir -p d/x/y; rmdir e",
        "mktemp -d d/XXXXXX >/dev/null; mktemp d/XXXXXX >/dev/null; rm -r d",
        "mv a f; mv b d",
        "rm a; rm -f b; rm -rf d",
        "sed s/p/q/ a b",
        "sort a; uniq b",
        "tee f <a",
        "touch a f",
        "tr a b <a",
        "wc -l a; wc -c <b",
    ]
}

# Of these, only the closing of files is failed.
PRINTERS = (
    "arch; basename a; cat a; cut -c1 a; dirname a; /bin/echo a; egrep p a; expr 1; fgrep p a; "
    "grep p a; head a; id -u; ls d; /usr/bin/printf a; readlink l; realpath /; sed p a; seq 3; "
    "sort a; tail a; tee <a; tr a b <a; uname; uniq a; wc a"
).split("; ")

# The real tee, too, says nothing of a reader that has gone, and succeeds.
UNREPORTED = {("tee", "EPIPE")}
