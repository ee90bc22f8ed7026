#include "grammar.hpp"

// x is an indexed array, h an associative one, i an integer and p a nameref.
namespace spry::generate {
namespace {

constexpr Form bash_words[] = {
    {8, 0, 0,
     "@[\"${x[@@]}\"^${x[*]}^\"${x[@n]-U}\"^${#x[@@]}^\"${!x[@@]}\"^\"${x[@@]:@n:2}\"^\"${x[n]-}\"@"
     "]"},
    {4, 0, 0, "@[\"${h[k@n]-U}\"^\"${h[@@]}\"^\"${!h[*]}\"^${#h[@@]}^\"${p-U}\"^${i-}@]"},
    {5, 0, 0,
     "@[\"${@v:@n}\"^${@v: -1}^\"${@v:1:@n}\"^\"${@v//[x "
     "]/<&>}\"^\"${@v/#?/-}\"^\"${@v,,}\"^\"${@v@@Q}\"^\"${@v@@a}\"@]"},
    {2, 0, 0,
     "@[\"${x[@@]/x/y}\"^\"${x[@@]#?}\"^\"${@@:@n}\"^\"${*: -1}\"^{a,b}@n^{1..@n}^$'\\t'@]"},
    {3, 0, 0, "@[$((n++))^$((i + n ** 2))^$((n > 1 ? --n : 7))@]"},
    {1, 0, 0, "\"$(<\"$HOME/d/in\")\""},
};

constexpr Form bash_statements[] = {
    // Variables.
    {14, 0, 0, "@[x=(@w @w)^x+=(@w)^x[@n]=@w^x[n]+=z^x=([3]=t [@n]=u v)^x[100]=far^x=()@]"},
    {8, 0, 0, "@[h[k@n]=@w^h[k@n]+=z^h+=([j]=@n [k1]=y)^unset 'h[k@n]'^unset 'x[@n]'^unset x@]"},
    {8, 0, 0, "@[i+=@n^i=n+@n^p=@w^p+=q^declare -n p=@v^@v+=@w^printf -v @v '%s-%q' @w@]"},
    {5, 0, 0, "declare @[-x^+x^-g^-u^+u^-l@] @v@[^=@w@]"},
    {10, 0, 0, "declare -p @[x^h^i^p^a b c@]"},
    {8, 0, in_function, "local @[-a x=(@w l)^x^-A h=([l]=@n)^-i i=@n^-n p=@v^-^-r c=@n@]"},
    {2, 0, 0, "shopt -@[s^u@] @[nullglob^dotglob^nocasematch^inherit_errexit^expand_aliases@]"},
    // Elsewhere it would show whether SIGPIPE has ended a stage, which is a race.
    {1, 4, 0, "(set -o pipefail; (exit @n) | (exit @n) | :; echo $?)"},
    {2, 0, 0, "@[pushd \"$HOME/d\"^popd^dirs@]"},
    {1, 0, 0, "RANDOM=@n; (: $RANDOM); echo $RANDOM"},
    {2, 0, 0, "@[export -f f^export -f g^export -fn f^type -t f g@]"},

    // After an error has left a function, bash has stale entries at the end of FUNCNAME.
    {2, 0, in_function, "echo @u \"$FUNCNAME\""},

    // Conditions and loops.
    {10, 0, 0,
     "@[[[ ${@v-} == @[x*^*:*^\"B b\"@] ]]^[[ -v x[@n] || -d d ]]^[[ n -lt @n && ! -z ${@v-} "
     "]]^((n @[-^<^+=@] @n))^let n++@]"},
    {3, 0, 0, "[[ ${@v-} =~ (.)[:\\ ]?(y*) ]]; echo $? \"${BASH_REMATCH[@@]}\""},
    {3, 0, 0, "for ((k@u = 0; k@u < 2; k@u++)); do @Bdone"},
    {2, 0, 0, "case @w in x*) @L;;& *y) @L;& z) @L;; esac"},
    {1, 0, 0, "select s in u v; do echo \"$s $REPLY\"; @Wdone <<<@n"},
    {2, 0, 0, "@[: $((1 / 0))^: ${x[-9]}^r=2; r=3@]"},

    // Traps.
    {4, 0, 0, "@[trap 'echo err@u $?' ERR^trap - ERR^set -E^set +E@]"},
    {2, 0, 0, "set -E; trap 'echo err@u $?' ERR"},
    {2, 0, in_function, "trap 'echo return@u; trap - RETURN' RETURN"},
    // bash 5.2.15 lets a program that ends a dot script replace the subshell around it.
    {2, 0, files, "printf %s: @Q >|text@u; . ./text@u"},
    {2, 0, 0, "@[eval @Q || echo @u $?^! eval @Q^command eval @Q@]"},
    {1, 1, 0, "( ! { @S})"},
    {1, 2, 0, "{ @P} | ( @R)"},

    // Pipelines and redirections.
    {3, 2, 0, "{ @E} | cat; echo \"${PIPESTATUS[@@]}\""},
    {3, 2, 0, "while read -r @v; do @Wdone < <( @P)"},
    {3, 2, 0, "mapfile -t x < <( @P)"},
    {1, 4, 0, "cat <( @P) <( @P)"},
    {4, 0, 0, ":; { @I} <<<@w"},
    {3, 0, 0, "eval '{ read a; read b; } <<@[E^\\E@]\nh1 ${a-} $n\nh2:$* $(echo @n)\nE'"},
    {1, 3, 0, "eval 'cat <<E\n${@v-} ${x[*]}\nE'"},
    {4, 0, input,
     "@[read -ra x^read -n @n @v^read -d : @v^mapfile -n 1 -t x^read@]; echo \"$? ${REPLY-}\""},
    // Alone it would leave a closed standard error open, and show messages that depend on races.
    {2, 0, files, ":; { echo @w &>@[>^@]file@[1^2@]; } 2>/dev/null"},
    {1, 0, 0, "exec {fd}<\"$HOME/in\"; read -u $fd @v; exec {fd}<&-"},
};

}  // namespace

Grammar bash_grammar() {
  Grammar grammar = posix_grammar();
  // bash runs a substitution from its own listing of it, which misplaces here-documents.
  std::erase_if(grammar.statements, [](const Form& form) { return form.text.ends_with("\nE"); });
  grammar.words.insert(grammar.words.end(), std::begin(bash_words), std::end(bash_words));
  grammar.statements.insert(grammar.statements.end(), std::begin(bash_statements),
                            std::end(bash_statements));
  grammar.opening.insert(grammar.opening.begin(),
                         "x=(x0 'x 1'); declare -A h=([k0]=m0); declare -i i=1; declare -n p=a");
  grammar.closing.emplace_back("declare -p x h i p");
  return grammar;
}

}  // namespace spry::generate
