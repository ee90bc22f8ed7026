// bash's getopts. Unlike dash's it has one place for all functions, and OPTIND moves on only when
// an argument is used up.

#include "shell/builtins/declare.hpp"
#include "shell/builtins/declarer.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"

namespace spry::builtins {
namespace {

class OptionScanner {
 public:
  OptionScanner(Context& context, std::string_view letters, Arguments words)
      : context_(context),
        variables_(context.state.variables),
        optind_(variables_["OPTIND"]),
        place_(variables_.getopts_place()),
        is_silent_(letters.starts_with(':')),
        letters_(letters),
        words_(words) {
    const state::Value* index = variables_.value_of(optind_);
    const std::int64_t number = index != nullptr ? parse_padded(index->text()).value_or(1) : 1;
    next_ = number > 1 ? static_cast<std::size_t>(number - 1) : 0;
    if (std::int64_t offset = 0; place_.value().integer(offset)) {
      offset_ = static_cast<std::size_t>(offset);
    }
  }

  int run(std::string_view name) {
    const bool has_option = enter_word();
    if (has_option) scan();
    store(optind_, Decimal(static_cast<std::int64_t>(next_ + 1)));
    if (offset_ != 0) variables_.assign(place_, static_cast<std::int64_t>(offset_));
    state::Variable& optarg = variables_["OPTARG"];
    if (argument_) {
      store(optarg, *argument_);
    } else {
      variables_.change_attributes(optarg, 0, state::Variable::readonly);
      variables_.unset(optarg);
      if (letter_ != "?") variables_.change_attributes(optarg, state::Variable::declared);
    }
    if (!is_name(name)) {
      refuse_identifier(context_, name);
      return 1;
    }
    const bool has_stored = store(variables_.named(name), letter_);
    return !has_option ? 1 : has_stored ? 0 : state::status_error;
  }

 private:
  bool store(state::Variable& variable, std::string_view text) {
    if (expand::assign_text(context_.expander, variable, text)) return true;
    context_.expander.failure_of_command();  // No such error ends more than this command.
    return false;
  }

  bool enter_word() {
    if (next_ >= words_.size()) {
      next_ = words_.size();
      offset_ = 0;
      return false;
    }
    const std::string_view word = words_[next_];
    if (offset_ != 0 && offset_ < word.size()) return true;
    offset_ = 0;
    if (word.size() < 2 || word[0] != '-') return false;
    same_text(word, "--") ? ++next_ : ++offset_;
    return offset_ != 0;
  }

  void scan() {
    const std::string_view word = words_[next_];
    const std::string_view letter = word.substr(offset_++, 1);
    const std::string_view rest = word.substr(offset_);
    const std::size_t known = letter == ":" ? std::string_view::npos : letters_.find(letter[0]);
    const bool takes_argument =
        known != std::string_view::npos && letters_.substr(known + 1).starts_with(':');
    if (rest.empty() || takes_argument) {
      ++next_;
      offset_ = 0;
    }
    if (known == std::string_view::npos) return refuse("?", "illegal option", letter);
    if (takes_argument && rest.empty() && next_ == words_.size()) {
      return refuse(":", "option requires an argument", letter);
    }
    letter_ = letter;
    if (takes_argument) argument_ = rest.empty() ? words_[next_++] : rest;
  }

  [[gnu::cold]] void refuse(std::string_view sign, std::string_view problem,
                            std::string_view letter) {
    if (is_silent_) {
      letter_ = sign;
      argument_ = letter;
      return;
    }
    const std::string_view reports = variables_.get("OPTERR").value_or("");
    if (!reports.empty() && parse_padded(reports).value_or(0) == 0) return;
    context_.io.write(STDERR_FILENO, concatenate({context_.state.shell_name, ": ", problem, " -- ",
                                                  letter, "\n"}));
  }

  Context& context_;
  state::Variables& variables_;
  state::Variable& optind_;
  state::Variable& place_;
  const bool is_silent_;
  const std::string_view letters_;
  const Arguments words_;
  std::size_t next_ = 0;
  std::size_t offset_ = 0;  // Of the next letter in that word; 0 before it.
  std::string_view letter_ = "?";
  std::optional<std::string_view> argument_;
};

}  // namespace

Result run_bash_getopts(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "");
  options.last();
  if (options.failed()) return state::status_error;
  const Arguments operands = options.operands();
  if (operands.size() < 2) return show_usage_line(context);
  const Arguments words =
      operands.size() > 2 ? operands.subspan(2) : context.state.parameters.items();
  return OptionScanner(context, operands[0], words).run(operands[1]);
}

}  // namespace spry::builtins
