#include "grammar.hpp"

// The forms keep clear of what POSIX leaves open and of where dash departs from it. Messages
// differ between shells, so standard error joins the output only around fixed text.
namespace spry::generate {
namespace {

constexpr Rights process = in_loop | main_shell;

constexpr Hole all_holes[] = {
    {'L', 0, 0},
    {'Q', 0, 0, 1, true},
    {'B', 0, in_loop, 2},
    {'I', 0, input},
    // A loop that reads must not reopen its input, which only a subshell of its own may do.
    {'W', in_subshell, input | in_loop, 3},
    {'3', 0, output_3},
    {'4', 0, input_4},
    {'S', process, in_subshell},
    {'R', process, in_subshell | input},
    {'T', in_subshell | process, input | in_loop, 2},
    // Without effects, so that it cannot matter when SIGPIPE ends it or what runs beside it.
    {'P', process | effects, in_subshell},
    {'M', process | effects, in_subshell | input},
    // With effects, so its reader must drain the pipe. Descriptor 3 may be that reader's output.
    {'E', process | output_3 | alone, in_subshell},
    // A new shell, whose $$ is its own.
    {'N', in_loop | in_function, in_subshell | main_shell, 1, true},
    {'O', in_loop | in_function | effects, in_subshell, 1, true},
    {'F', ~0U, in_function},
    {'G', ~0U, in_function | effects | call_f},
};

constexpr Form words[] = {
    {12, 0, 0, "@[x^yy^p:q^'s t'^''^7@]"},
    {12, 0, 0, "@[\"${@v-}\"^${@v-}^\"$@v\"^${@v:-none}^${@v+set}^${#@v}@]"},
    {4, 0, 0, "@[\"${@v%?}\"^\"${@v#*[: ]}\"^\"${@v:=new}\"^\"${1-}\"^$#^\"$*\"@]"},
    {4, 0, 0, "@[$?^$n^$((n += @n))^$((n * 2 % 7))@]"},
    {4, 1, 0, "\"$( @S)\""},
    {2, 1, 0, "$( @S)"},
    {1, 1, 0, "@[`echo @n`^\"`@v=1; exit @n`\"^$(umask)^\"$(cd d && pwd)\"^${@v:-$(echo z)}@]"},
};

constexpr Form statements[] = {
    // Showing state.
    {30, 0, 0, "echo @u @w @w"},
    {8, 0, 0, "printf '<%s>' @w \"$@@\"@[^; echo@]"},
    {14, 0, 0, "echo @u $?"},
    {16, 0, 0, "echo \"$? ${a-U} ${b-U} ${c-U} ${r-U} $n $# $*\""},
    {8, 0, 0, "@[pwd^pwd -P^umask^echo \"$PWD $OLDPWD\"^echo in* d/i?^command -v f^ulimit -n@]"},
    {3, 0, 0, "for o in a C e f u; do case $- in *$o*) echo $o;; esac; done"},
    {2, 3, 0, "@[printenv a b c^/bin/pwd^@v=@n printenv a b^dash -c 'umask; echo $a'@]"},
    {2, 3, 0,
     "env @[@v=@n^-u @v^-i @v=@n^r=@n@] @[printenv a b c r^\"$SH\" -c 'echo \"$a$b$c$r\"'@]"},
    {2, 3, 0,
     "echo @n @n | xargs -n1 @[echo^/bin/pwd -L 2>/dev/null^\"$SH\" -c 'echo $0; exit $0'@]"},
    {1, 3, 0, "find \"$HOME/d\" -maxdepth 0 -print -exec @[basename {} +^printenv a b ';'@]"},

    // Changing state.
    {24, 0, 0, "@v=@w"},
    {4, 0, 0, "@v=\"${@v-}\"@[x^:^ y=1@]"},
    {9, 0, 0, "@[unset @v^export @v^export @v=e@n^n=$((n + 1))^@v=t@n true^@v=s@n :@]"},
    {2, 0, 0, "@[readonly r^r=@n^readonly r=@n@]"},
    {3, 0, 0, "@[IFS=:^IFS=^IFS=' :'^unset IFS^PATH=/bin:/usr/bin^hash -r^hash cat@]"},
    {7, 0, 0, "@[set -- @w @w^set -- \"$@@\" @n^set --^[ $# = 0 ] || shift@]"},
    {7, 0, 0, "set @[-e^-e^+e^-u^+u^-f^+f^-C^+C^-a^+a@]"},
    {9, 0, 0, "cd @[d^d^\"$HOME\"^\"$HOME/link\"^-P \"$HOME/link\"^\"$HOME/d/d/..\"^-@]"},
    {4, 0, 0, "umask @[077^027^002^g-r@]"},
    {1, 0, 0, "ulimit -Sn @[100^200@]"},
    {4, 0, 0, "@[alias x='echo x@n'^alias x='@v=al; echo'^unalias -a^eval 'x $n'^alias x@]"},
    {5, 0, 0, "trap @['echo exit@u $? ${a-}'^'echo exit@u; exit @n'^'a=t; false'^-@] EXIT"},
    {2, 0, 0, "trap @['echo never'^''^-@] @[HUP^TERM^USR2@]"},
    {1, 0, 0, "OPTIND=1; while getopts pq:r o -pr -q@n -z; do echo \"$o\"; done"},
    {1, 1, 0,
     "OPTIND=1; getopts pqr o -pqr; (getopts pqr o -pqr; @S); getopts pqr o -pqr; echo $o"},

    // Statuses, jumps and errors.
    {10, 0, 0, "@[true^false^! true^[ \"${@v-}\" = x ]^[ $n -lt @n ]^test -d d@]"},
    {4, 0, in_subshell, "exit@[^ @n@]"},
    {3, 0, in_subshell, "@[: ${u?}^: $((1 / 0))^shift 9^: <missing^. ./missing^eval fi@]"},
    {3, 0, 0, "@[missing^./in^cd missing^true <missing^echo x >&-^echo x >/dev/full^echo x >&8@]"},
    {8, 0, in_loop, "@[break^continue^[ $n = 1 ] || break@]"},
    {8, 0, in_function, "return@[^ @n@]"},
    {12, 0, in_function, "local @v@[^=l@n^=\"${1-}\"@]"},
    {1, 3, in_subshell, "exec @[/bin/echo @w^/bin/false^missing@]"},

    // Compound commands and functions.
    {5, 0, 0, "if @Lthen @Lelse @Lfi"},
    {6, 0, 0, "{ @L} @[&&^||@] { @L}"},
    {2, 0, 0, "! { @L}"},
    {4, 0, 0, "for @[i^@v@] in 1 2; do @Bdone"},
    {2, 0, 0, "k@u=0; while [ \"$((k@u += 1))\" -le 2 ]; do @Bdone"},
    {2, 0, 0, "case @w in x* | '') @L;; *) @L;; esac"},
    {3, 0, 0, "eval @Q"},
    {1, 0, 0, ". \"$HOME/library\""},
    {2, 0, call_f, "f() { @F}"},
    {2, 0, call_g, "g() { @G}"},
    {1, 0, 0, "unset -f @[f^g@]"},
    {8, 0, call_f, "f @w"},
    {16, 0, call_g | effects, "g @w @w"},

    // Subshells.
    {22, 1, 0, "( @S)"},
    {5, 1, 0, "( @S) || echo @u failed $?"},
    {12, 1, 0, "@v=$( @S)"},
    {3, 1, call_f, "@v=$(f @w)"},
    {1, 1, main_shell, "trap 'echo usr1 $n' USR1; (kill -USR1 $$; @S)"},

    // Nested shells.
    // Each is given n, since dash alone lets arithmetic read an unset variable under -u.
    {7, 3, 0, "n=2 @[^a=@n @]\"$SH\" @[-c^-c^-ec^-uc@] @N sh @w"},
    {3, 3, 0, "@v=$(export n=2; @[^exec @]\"$SH\" -c @N sh)"},
    {2, 4, 0, "\"$SH\" -c @O sh | { @R}"},
    {2, 3, files,
     "printf '#!%s\\nrm $0\\n%s' \"$SH\" @O >|run@u; chmod +x run@u; ./run@u \"${@v-}\""},
    {1, 3, main_shell,
     "\"$SH\" -c '@[:^(: | :)^cat </dev/null@]; [ $$ != $1 ] && [ $(echo $$) = $$ ]' sh $$ && :"},

    // Pipelines.
    {8, 2, 0, "{ @P} | { @R}"},
    {3, 2, 0, "@[echo \"${@v-} @n\"^printf '%s\\n' 1 '2 3' 4@] | { @R}"},
    {4, 2, 0, "{ @P} | while read -r @v; do @Tdone"},
    {2, 3, 0, "@[^! @]{ @P} | ( @M) | { @R}"},
    {4, 2, 0, "{ @E} | while IFS= read -r l; do echo \"[$l]\"; done"},
    {3, 4, 0, "{ @E} | @[cat^sed s/x/X/^tr a-z A-Z^wc -l^sort^sed -n '$p'^cut -c1-3@]"},
    {1, 4, 0, "{ @P} | head -n 1"},
    {1, 2, 0, "while :; do echo y@n; done | { read @v; echo \"$a$b\"; }"},

    // More than a pipe holds.
    {1, 4, 0, "{ @Eprintf '%070000d\\n' @n; @E} | @[cksum^wc -c@]"},
    {1, 2, 0, "{ echo first; printf '%070000d\\n' 0; @P} | { read l; echo \"$l\"; }"},
    {1, 2, 0, "(set +a; big=$( @Sprintf '%070000d\\n' 0; @S); echo ${#big})"},

    // Background jobs.
    {3, 1, 0, "{ @S} & wait@[^ $!@]"},
    {1, 2, 0, "@v=$(echo early; { @P} &)"},
    {1, 2, files, "{ @P} >|job@u & ( @S) || :; wait $!"},
    {1, 3, 0, "@[/bin/echo @n^/bin/false@] & wait $!"},

    // Input. The `:;` keeps a redirected subshell from standing alone in redirected braces, where
    // dash drops the inner redirections.
    {12, 0, input, "@[read @v^read -r a b^IFS=: read b c@]; echo \"$? ${a-} ${b-} ${c-}\""},
    {2, 3, input, "@[cat^sed s/^/-/^tr 1-3 7-9@]"},
    {4, 0, input_4, "read @v <&4; echo \"${a-} ${b-} ${c-}\""},
    {1, 3, input_4, "cat <&4"},
    {3, 0, 0, ":; { @I} <\"$HOME/in\""},
    {2, 0, 0, "while read @v; do @Wdone <\"$HOME/in\""},
    {3, 0, 0, ":; { @I} <<@[E^'E'@]\nh1 ${a-} $n\nh2:$#\nE"},
    {1, 1, 0, ":; { @I} <<E\n$(echo h@n; @v=h)\nh2\nE"},
    {1, 3, 0, "cat <<E\n${@v-} $n\nE"},
    {1, 0, 0, ":; { @4} 4<\"$HOME/in\""},
    {1, 0, input, ":; { @4} 4<&0"},
    {2, 0, input_4, "exec @[4<\"$HOME/in\"^4<\"$HOME/d/in\"^4<&-@]"},
    {1, 0, input | in_subshell, "exec <\"$HOME/d/in\""},

    // Output.
    {6, 0, output_3, "echo @u @w >&3"},
    {1, 3, output_3, "@[/bin/echo @u >&3^dash -c 'echo @u >&3'@]"},
    {2, 0, output_3, "{ @L} >&3 || echo @u $?"},
    {4, 0, 0, ":; { @3} 3>&1@[^^ >/dev/null@]"},
    {3, 0, output_3, "exec @[3>&1^3>&-^3>/dev/null@]"},
    {2, 0, output_3 | files, "exec 3>@[>^|@]out@u"},
    {2, 0, in_subshell | files, "exec >@[>^|@]out@u"},
    {4, 0, files, ":; { @L} >@[>^|@]out@u"},
    {2, 1, files, ":; ( @S) @[^3@]>|out@u"},
    {1, 0, files, ":; { @3} 3>>out@u"},
    {2, 0, 0, "@[echo @u >>/dev/stdout^{ echo @u >&2; } 2>&1^{ echo @u >>/dev/stderr; } 2>&1@]"},
    {1, 0, 0, ":; { @L} 2>@[/dev/null^&-@]"},

    // Files.
    {6, 0, files, "echo @w @[>^>>^>|@]file@[1^2@]"},
    // bash 5.2 reads `1<>` as `<>` inside `$( )`.
    {2, 0, files, "echo @w 5<>file@[1^2@] >&5"},
    {4, 0, files, "@[read @v <file@[1^2@]^echo file* sub*^test -s file1^: >>file2@]"},
    {1, 0, files, "echo 1 >|file1; { read a; echo 2 >>file1; read b; } <file1"},
    {4, 3, files, "@[cat file1^rm -f file1^rm file2^mkdir sub^mkdir -p sub^rmdir sub@]"},
    {2, 3, files, "@[sed s/x/y/ file1 >file2^mv file1 file2^cp in file1^touch file2@]"},
    {3, 3, 0, "@[cat in^sed -n 2p in^basename \"$PWD\"^expr @n + 1^grep -c 1 in^/bin/echo @w@]"},
};

constexpr std::string_view opening_forms[] = {
    "a=A b='B b' c= n=1; set -- p 'q r'",
    "exec 3>&1 4<in",
    "@[:^:^trap 'echo end $?' EXIT; trap 'exit 1' HUP INT TERM@]",
    "f() { @F}",
    "g() { @G}",
};

}  // namespace

std::span<const Hole> holes() { return all_holes; }

Grammar posix_grammar() {
  return {{std::begin(statements), std::end(statements)},
          {std::begin(words), std::end(words)},
          {std::begin(opening_forms), std::end(opening_forms)},
          {"echo \"$? ${a-U} ${b-U} ${c-U} ${r-U} $n $* $PWD\" in*; umask; "
           "read l && read m <&4 && echo \"$l $m\" >&3"}};
}

}  // namespace spry::generate
