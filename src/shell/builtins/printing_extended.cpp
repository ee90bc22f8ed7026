// echo and printf as bash has them.

#include <ctime>

#include "shell/builtins/all.hpp"
#include "shell/builtins/escapes.hpp"
#include "shell/builtins/format.hpp"
#include "shell/builtins/help.hpp"
#include "shell/builtins/support.hpp"
#include "shell/builtins/time_format.hpp"
#include "shell/expand/assignments.hpp"
#include "shell/expand/pattern_options.hpp"

namespace spry::builtins {
namespace {

class ExtendedFormatHost final : public FormatHost, public FormatExtensions {
 public:
  /// With `keeps_output`, Context::out only collects the text.
  ExtendedFormatHost(Context& context, bool keeps_output)
      : context_(context), keeps_output_(keeps_output) {}

  void complain(io::Pieces pieces) override {
    // bash's output is buffered by lines, so its messages come before one that has been begun.
    Buffer held;
    const std::size_t written = keeps_output_ ? 0 : context_.out.view().rfind('\n') + 1;
    held.append(context_.out.view_from(written));
    context_.out.truncate(written);
    context_.complain(pieces);
    context_.out.append(held.view());
  }

  bool is_utf8() override { return context_.state.variables.is_utf8(); }
  bool drain() override { return keeps_output_ || flush(context_); }
  bool has_long_reals() override { return context_.state.rules->printf_has_long_reals; }

  NumberStyle number_style() override {
    const auto file = expand::locale_file(context_.state, pattern::LocaleFile::Category::numeric);
    if (!file) return {};
    return {file->text(file->item(0)), file->text(file->item(1)), file->text(file->item(2))};
  }

  bool store_count(std::string_view name, std::int64_t count) override {
    if (is_name(name)) return expand::assign_to_name(context_.expander, name, Decimal(count));
    complain({"`", name, "': not a valid identifier"});
    return false;
  }

  std::string time_text(std::string_view format, std::int64_t time) override {
    if (time == -1) time = std::time(nullptr);
    if (time == -2)
      time = std::time(nullptr) -
             parse_decimal(context_.state.variables.get("SECONDS").value_or("")).value_or(0);
    return format_time(context_.state.variables, format, time);
  }

 private:
  Context& context_;
  bool keeps_output_;
};

bool is_echo_option(std::string_view word) {
  return word.size() > 1 && word[0] == '-' &&
         word.find_first_not_of("neE", 1) == std::string_view::npos;
}

/// False if `\c` cut it short.
bool echo_unescaped(Buffer& out, std::string_view text, bool utf8) {
  for (copy_plain_text(out, text); !text.empty(); copy_plain_text(out, text)) {
    if (append_bash_escape(out, text, EscapePlace::echo, utf8) == Escape::ends_output) return false;
  }
  return true;
}

}  // namespace

Result run_bash_echo(Context& context, Arguments arguments) {
  state::State& state = context.state;
  bool has_escapes = state.options.has(state::Shopt::xpg_echo);
  const bool takes_options = !has_escapes || !state.rules->xpg_echo_is_strict;
  bool ends_line = true;
  Arguments words = arguments.subspan(1);
  for (; !words.empty() && is_echo_option(words[0]) && takes_options; words = words.subspan(1)) {
    for (const char letter : words[0].substr(1)) {
      ends_line &= letter != 'n';
      if (letter != 'n') has_escapes = letter == 'e';
    }
  }
  for (const std::string_view& word : words) {
    if (&word != words.data()) context.out.push_back(' ');
    if (!has_escapes) {
      context.out.append(word);
    } else if (!echo_unescaped(context.out, word, state.variables.is_utf8())) {
      return 0;
    }
  }
  if (ends_line) context.out.push_back('\n');
  return 0;
}

Result run_bash_printf(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "v:");
  std::string_view name;
  while (options.next() != 0) {
    name = options.value();
    if (!expand::is_reference(context.expander, name))
      return fail(context, {"`", name, "': not a valid identifier"});
  }
  if (options.failed()) return state::status_error;
  const Arguments operands = options.operands();
  if (operands.empty()) return show_usage_line(context);
  ExtendedFormatHost host(context, !name.empty());
  const int status = format(context.out, operands[0], operands.subspan(1), host, &host);
  if (name.empty()) return status;

  // Assigning may run commands, which use the same buffer.
  const std::string_view text = context.out.view();
  const std::string_view value = context.expander.arena().copy(text.substr(0, text.find('\0')));
  context.out.clear();
  if (expand::assign_to_name(context.expander, name, value)) return status;
  const state::Flow flow = context.expander.failure_of_builtin();
  return {context.state.status, flow};
}

}  // namespace spry::builtins
