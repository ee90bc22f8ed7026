#include "shell/builtins/help.hpp"

#include <algorithm>

#include "shell/builtins/all.hpp"
#include "shell/builtins/support.hpp"
#include "shell/pattern/glob.hpp"

namespace spry::builtins {
namespace {

/// A line for each topic: its name, its form after the name, and its purpose. Options stand apart,
/// since scripts search the help for one to learn whether the shell has it.
constexpr std::string_view topics = R"(.	FILE [ARGUMENT...]	Runs a file in this shell.
:	[ARGUMENT...]	Succeeds.
[	EXPRESSION ]	Tests files, texts and numbers.
[[	EXPRESSION ]]	Tests without splitting words, and matches patterns.
alias	[-p] [NAME[=TEXT]...]	Defines or lists aliases.
bg	[JOB...]	Resumes jobs in the background.
bind	[ARGUMENT...]	Would set keys of readline, which Spry does not use.
break	[COUNT]	Leaves loops.
builtin	[NAME [ARGUMENT...]]	Runs a built-in, though a function hides it.
caller	[DEPTH]	Tells where a call under way was made.
case	WORD in [PATTERN) COMMANDS ;;]... esac	Chooses commands by pattern.
cd	[-L | -P [-e]] [FOLDER]	Changes the working directory.
command	[-p] [-v] [-V] NAME [ARGUMENT...]	Runs or describes a command.
compgen	[OPTION...] [WORD]	Prints the completions of a word.
complete	[-p] [-r] [-D] [-E] [-I] [OPTION...] [NAME...]	Keeps or lists rules for completion.
compopt	[-o OPTION | +o OPTION]... [-D] [-E] [-I] [NAME...]	Changes rules for completion.
continue	[COUNT]	Starts a loop's next turn.
coproc	[NAME] COMMAND	Starts a job with a pipe each way.
declare	[-a] [-A] [-f] [-F] [-g] [-i] [-I] [-l] [-n] [-p] [-r] [-t] [-u] [-x] [NAME[=VALUE]...]	Sets or lists variables and attributes.
dirs	[-c] [-l] [-p] [-v] [+N | -N]	Lists the stack of directories.
disown	[-a] [-h] [-r] [JOB...]	Forgets jobs.
echo	[-e] [-E] [-n] [TEXT...]	Prints its arguments.
enable	[-a] [-n] [-p] [-s] [NAME...]	Turns built-ins on or off.
eval	[TEXT...]	Runs text as commands.
exec	[-c] [-l] [-a NAME] [PROGRAM [ARGUMENT...]]	Replaces the shell, or keeps redirections.
exit	[STATUS]	Ends the shell.
export	[-f] [-n] [-p] [NAME[=VALUE]...]	Passes variables or functions to programs.
false		Fails.
fc	[-l] [-n] [-r] [-s] [-e EDITOR] [FIRST [LAST]]	Lists, edits or repeats earlier commands.
fg	[JOB]	Resumes a job in the foreground.
for	NAME [in WORD...]; do COMMANDS; done	Repeats commands for each word.
function	NAME { COMMANDS; }	Defines a function.
getopts	LETTERS NAME [ARGUMENT...]	Reads the next option.
hash	[-d] [-l] [-r] [-t] [-p PATH] [NAME...]	Remembers or lists where programs are.
help	[-d] [-m] [-s] [PATTERN...]	Describes built-ins.
history	[-c] [-d NUMBER] [COUNT] | [-a] [-n] [-r] [-w] [FILE] | [-p] [-s] TEXT...	Lists or changes the history.
if	COMMANDS; then COMMANDS; [elif ...] [else COMMANDS;] fi	Chooses commands by status.
jobs	[-l] [-n] [-p] [-r] [-s] [JOB...] | -x COMMAND...	Lists jobs.
kill	[-s SIGNAL | -n NUMBER | -SIGNAL] PID|JOB... | -l [SIGNAL...]	Sends or names signals.
let	EXPRESSION...	Does arithmetic.
local	[-a] [-A] [-i] [-I] [-l] [-n] [-p] [-r] [-t] [-u] [-x] [NAME[=VALUE] | -]...	Gives a function its own variables.
logout	[STATUS]	Ends a login shell.
mapfile	[-t] [-d END] [-n COUNT] [-O INDEX] [-s COUNT] [-u FD] [-C COMMAND] [-c COUNT] [ARRAY]	Reads lines into an array.
popd	[-n] [+N | -N]	Takes a directory off the stack.
printf	[-v NAME] FORMAT [ARGUMENT...]	Prints by a format, which may hold %b, %q, %Q and %(fmt)T.
pushd	[-n] [+N | -N | FOLDER]	Puts a directory on the stack.
pwd	[-L] [-P]	Prints the working directory.
read	[-e] [-r] [-s] [-a ARRAY] [-d END] [-i TEXT] [-n COUNT] [-N COUNT] [-p PROMPT] [-t SECONDS] [-u FD] [NAME...]	Reads a line into variables.
readarray	[-t] [-d END] [-n COUNT] [-O INDEX] [-s COUNT] [-u FD] [-C COMMAND] [-c COUNT] [ARRAY]	Reads lines into an array.
readonly	[-a] [-A] [-f] [-p] [NAME[=VALUE]...]	Forbids changes to variables or functions.
return	[STATUS]	Ends a function or a sourced file.
select	NAME [in WORD...]; do COMMANDS; done	Repeats commands for each choice from a menu.
set	[-abBCeEfhkmnpPtTuvx] [-o NAME] [--] [ARGUMENT...]	Sets options and parameters; + turns an option off.
shift	[COUNT]	Drops the first parameters.
shopt	[-o] [-p] [-q] [-s] [-u] [NAME...]	Sets or lists further options.
source	FILE [ARGUMENT...]	Runs a file in this shell.
suspend	[-f]	Stops the shell until it is resumed.
test	[EXPRESSION]	Tests files, texts and numbers.
time	[-p] PIPELINE	Reports how long commands take.
times		Prints the processor time used.
trap	[-l] [-p] [[ACTION] CONDITION...]	Sets or lists what is done on signals and events.
true		Succeeds.
type	[-a] [-f] [-p] [-P] [-t] NAME...	Tells what names mean.
typeset	[-a] [-A] [-f] [-F] [-g] [-i] [-I] [-l] [-n] [-p] [-r] [-t] [-u] [-x] [NAME[=VALUE]...]	Sets or lists variables and attributes.
ulimit	[-a] [-H] [-S] [-bcdefiklmnpqrRstuvx] [LIMIT]	Sets or prints limits on resources.
umask	[-p] [-S] [MASK]	Sets or prints the mask for new files.
unalias	[-a] NAME...	Removes aliases.
unset	[-f] [-n] [-v] [NAME...]	Removes variables or functions.
until	COMMANDS; do COMMANDS; done	Repeats commands while others fail.
wait	[-f] [-n] [-p NAME] [PID|JOB...]	Waits for jobs.
while	COMMANDS; do COMMANDS; done	Repeats commands while others succeed.
)";

struct Topic {
  std::string_view name;
  std::string_view operands;
  std::string_view purpose;

  std::string form() const { return concatenate({name, operands.empty() ? "" : " ", operands}); }
};

[[gnu::cold]] std::vector<Topic> all_topics() {
  std::string_view rest = topics;
  const auto take_until = [&](char end) {
    const std::string_view field = rest.substr(0, rest.find(end));
    rest.remove_prefix(field.size() + 1);
    return field;
  };
  std::vector<Topic> all;
  while (!rest.empty()) all.push_back({take_until('\t'), take_until('\t'), take_until('\n')});
  return all;
}

Topic topic_of(const Context& context) {
  const std::vector<Topic> all = all_topics();
  const auto found = std::ranges::find(all, context.name, &Topic::name);
  return found != all.end() ? *found : Topic{context.name, {}, {}};
}

/// `style` is the option of `help`, or 0.
void print_topic(Context& context, const Topic& topic, char style) {
  if (style == 'd') return print(context, {topic.name, " - ", topic.purpose, "\n"});
  print(context, {topic.name, ": ", topic.form(), "\n"});
  if (style != 's') print(context, {"    ", topic.purpose, "\n"});
}

/// A pattern that is no topic's name also matches the start of one.
void print_matching(Context& context, std::string_view text, char style) {
  const std::vector<Topic> all = all_topics();
  const auto exact = std::ranges::find(all, text, &Topic::name);
  if (exact != all.end()) return print_topic(context, *exact, style);
  Arena arena;
  const auto* glob = pattern::Glob::compile(arena, concatenate({text, "*"}), false);
  for (const Topic& topic : all) {
    if (glob->matches(topic.name)) print_topic(context, topic, style);
  }
}

}  // namespace

int show_usage_line(Context& context) {
  context.io.write(STDERR_FILENO,
                   concatenate({context.name, ": usage: ", topic_of(context).form(), "\n"}));
  return state::status_error;
}

int fail_with_usage(Context& context, io::Pieces pieces) {
  context.complain(pieces);
  return show_usage_line(context);
}

int show_help(Context& context) {
  print_topic(context, topic_of(context), 0);
  return state::status_error;
}

int refuse_option(Context& context, std::string_view word, std::string_view option) {
  if (word == "--help") return show_help(context);
  return fail_with_usage(context, {option, ": invalid option"});
}

std::vector<std::string_view> help_topics() {
  std::vector<std::string_view> names;
  for (const Topic& topic : all_topics()) names.push_back(topic.name);
  return names;
}

[[gnu::cold]] Result run_help(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "dms");
  const char style = options.last();
  if (options.failed()) return state::status_error;
  if (options.operands().empty()) print_matching(context, "", style != 0 ? style : 's');
  for (const std::string_view text : options.operands()) print_matching(context, text, style);
  if (!context.out.empty()) return 0;
  context.complain({"no help topics match `", options.operands().back(), "'"});
  return 1;
}

}  // namespace spry::builtins
