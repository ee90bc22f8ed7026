// bash's `read`.

#include <algorithm>
#include <bit>
#include <cerrno>
#include <climits>
#include <string>
#include <vector>

#include "base/utf8.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/operand_variables.hpp"
#include "shell/builtins/read_fields.hpp"
#include "shell/builtins/reading.hpp"
#include "shell/builtins/support.hpp"
#include "shell/builtins/terminal_modes.hpp"
#include "shell/builtins/typed_line.hpp"
#include "shell/expand/assignments.hpp"
#include "sys/clock.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

constexpr std::size_t unlimited_characters = SIZE_MAX;

struct BashRead {
  int descriptor = STDIN_FILENO;
  bool is_raw = false;
  bool is_silent = false;
  bool is_edited = false;
  bool is_exact = false;  // -N: there is no delimiter, and nothing separates fields.
  char delimiter = '\n';
  std::size_t characters = unlimited_characters;
  std::optional<std::int64_t> microseconds;
  std::optional<std::string_view> array;
  std::string_view prompt;
  std::string_view initial_text;
  Arguments names;
};

/// Seconds, with an optional fraction.
std::optional<std::int64_t> parse_timeout(std::string_view text) {
  constexpr std::size_t places = 6;
  constexpr std::int64_t longest = std::int64_t{INT_MAX} * 1'000'000;
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view whole = text.substr(0, text.find('.'));
  std::string fraction(text.substr(std::min(whole.size() + 1, text.size())));
  if (!std::ranges::all_of(whole, is_digit) || !std::ranges::all_of(fraction, is_digit))
    return std::nullopt;
  fraction.resize(places, '0');
  return std::min(parse_decimal(concatenate({whole, fraction})).value_or(longest), longest);
}

/// False after a report.
bool take_read_option(Context& context, BashRead& request, char letter, std::string_view value) {
  switch (letter) {
    case 's': request.is_silent = true; break;
    case 'a': request.array = value; break;
    case 'd': request.delimiter = value.empty() ? '\0' : value[0]; break;
    case 'p': request.prompt = value; break;
    case 't':
      request.microseconds = parse_timeout(value);
      if (!request.microseconds) context.complain({value, ": invalid timeout specification"});
      return request.microseconds.has_value();
    case 'u':
      request.descriptor = parse_open_descriptor(context, value).value_or(-1);
      return request.descriptor >= 0;
    case 'N':
    case 'n': {
      const std::int64_t count = parse_padded(value).value_or(-1);
      request.is_exact |= letter == 'N';
      request.characters = static_cast<std::size_t>(count);
      if (count >= 0 && count <= INT_MAX) break;
      context.complain({value, ": invalid number"});
      return false;
    }
    case 'i': request.initial_text = value; break;
    default: request.is_edited = true;
  }
  return true;
}

bool check_read_name(Context& context, std::string_view name) {
  if (is_name(name) || expand::is_reference(context.expander, name)) return true;
  refuse_name(context, name);
  return context.expander.fail_command();
}

/// For names that take more than storing, which may change IFS while the rest wait.
template <typename Protection>
[[gnu::noinline]] bool assign_fields_with_care(Context& context, FieldCutter<Protection>& cutter,
                                               const state::Separators& separators,
                                               std::string_view first, Arguments names) {
  std::vector<std::string> fields{std::string(first)};
  while (fields.size() < names.size()) {
    fields.emplace_back(cutter.take_as_in_bash(separators, fields.size() + 1 == names.size()));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!check_read_name(context, names[i]) ||
        !expand::assign_to_name(context.expander, names[i], fields[i]))
      return false;
  }
  return true;
}

template <typename Protection>
bool assign_line(Context& context, const BashRead& request, std::string_view line,
                 const Protection& protection) {
  static constexpr state::Separators none;
  state::Variables& variables = context.state.variables;
  const state::Separators& separators = request.is_exact ? none : variables.separators();
  FieldCutter cutter(line, protection);
  if (request.array) {
    state::Variable* array = prepare_array(context, *request.array, true);
    for (std::int64_t index = 0; array != nullptr && cutter.has_more(separators); ++index) {
      if (!store_in_array(context, *array, index, cutter.next(separators))) return false;
    }
    return array != nullptr;
  }
  const Arguments names = request.names;
  if (names.empty()) return expand::assign_text(context.expander, variables.named("REPLY"), line);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string_view field = cutter.take_as_in_bash(separators, i + 1 == names.size());
    state::Variable* variable = operand_variable(context, names, i);
    if (variable == nullptr || !variables.try_assign(*variable, field))
      return assign_fields_with_care(context, cutter, separators, field, names.subspan(i));
  }
  return true;
}

/// The characters of a line, without NULs and with the backslashes acted on.
class LineBuilder {
 public:
  LineBuilder(const BashRead& request, bool utf8)
      : is_raw_(request.is_raw), utf8_(utf8), left_(request.characters) {}

  /// How many more bytes it is sure to want.
  std::size_t wanted() const { return left_; }
  bool is_escaping() const { return is_escaping_; }
  std::string_view text() const { return text_.view(); }
  Escapes escapes() const { return {text().data(), marks_.view()}; }

  void add(char byte) {
    const bool is_escaped = std::exchange(is_escaping_, false);
    if (byte == '\0' || (is_escaped && byte == '\n')) return;
    if (byte == '\\' && !is_escaped && !is_raw_) {
      is_escaping_ = true;
      return;
    }
    text_.push_back(byte);
    marks_.push_back(static_cast<char>(is_escaped));
    const int length = std::countl_one(static_cast<unsigned char>(byte));
    if (missing_ > 0) {
      missing_ = utf8::is_continuation(byte) ? missing_ - 1 : 0;
    } else if (utf8_ && length >= 2 && length <= 4) {
      missing_ = length - 1;
    }
    if (missing_ == 0) --left_;
  }

 private:
  bool is_raw_;
  bool utf8_;
  bool is_escaping_ = false;
  int missing_ = 0;  // Bytes of the last character.
  std::size_t left_;
  Buffer text_;
  Buffer marks_;
};

Result conclude_read(Context& context, bool was_assigned, int status) {
  if (was_assigned) return status;
  return {1, context.expander.failure_of_builtin()};
}

/// Empty if reading is to go on.
std::optional<Result> act_on_signal(Context& context) {
  const int signal = std::countr_zero(state::signals::pending_with_action()) + 1;
  if (context.state.rules->traps_interrupt_read || state::signals::pending_fatal() != 0)
    return state::status_signal_base + signal;
  const Result trap = context.evaluator.run_traps();
  return trap.flow != state::Flow::next ? std::optional(trap) : std::nullopt;
}

std::int64_t deadline_of(const BashRead& request) {
  return request.microseconds.value_or(0) > 0 ? sys::microseconds_now() + *request.microseconds : 0;
}

/// Goes on from `piece`, the first that was read.
[[gnu::noinline]] Result read_in_pieces(Context& context, const BashRead& request,
                                        io::ReadLimits limits, io::Table::Line piece) {
  LineBuilder line(request, context.state.variables.is_utf8());
  for (;; piece = context.io.read_within(request.descriptor, limits)) {
    const bool is_at_end =
        !piece.is_delimited && piece.error == 0 && piece.text.size() < limits.most_bytes;
    for (const char byte : piece.text) line.add(byte);
    if (piece.error == EINTR) {
      if (const std::optional<Result> ending = act_on_signal(context)) return *ending;
    } else if (piece.error != 0 && piece.error != ETIMEDOUT) {
      context.complain(
          {"read error: ", Decimal(request.descriptor), ": ", sys::error_text(piece.error)});
      return 1;
    } else if (piece.is_delimited && line.is_escaping()) {
      line.add(request.delimiter);
    } else if (piece.is_delimited || is_at_end || piece.error != 0) {
      break;
    }
    limits.most_bytes = line.wanted();
    if (limits.most_bytes == 0) break;
  }
  const int status = piece.error == ETIMEDOUT ? state::status_signal_base + SIGALRM
                     : piece.is_delimited || line.wanted() == 0 ? 0
                                                                : 1;
  return conclude_read(context, assign_line(context, request, line.text(), line.escapes()), status);
}

Result read_and_assign(Context& context, const BashRead& request) {
  io::ReadLimits limits{request.is_exact ? std::nullopt : std::optional(request.delimiter),
                        request.characters, deadline_of(request)};
  const bool is_counted = request.characters != unlimited_characters;
  const io::Table::Line line = is_counted || limits.deadline != 0
                                   ? context.io.read_within(request.descriptor, limits)
                                   : context.io.read_line(request.descriptor, request.delimiter);
  if (line.error != 0 || holds_nul_or(line.text, request.is_raw ? '\0' : '\\') ||
      (is_counted && !utf8::is_ascii(line.text)))
    return read_in_pieces(context, request, limits, line);
  const int status = line.is_delimited || line.text.size() == request.characters ? 0 : 1;
  return conclude_read(context, assign_line(context, request, line.text, NoEscapes()), status);
}

Result accept_typed(Context& context, const BashRead& request, std::string_view text, int status) {
  context.io.write(STDERR_FILENO, "\n");
  LineBuilder line(request, context.state.variables.is_utf8());
  for (const char byte : text) line.add(byte);
  return conclude_read(context, assign_line(context, request, line.text(), line.escapes()), status);
}

Result read_edited(Context& context, const BashRead& request) {
  using Progress = TypedLine::Progress;
  TypedLine typed(request.initial_text);
  const io::ReadLimits limits{std::nullopt, 1, deadline_of(request)};
  for (Progress progress = Progress::goes_on;;) {
    context.io.write(STDERR_FILENO, typed.take_echo());
    if (progress != Progress::goes_on || utf8::count_characters(typed.text()) >= request.characters)
      return accept_typed(context, request, typed.text(),
                          progress == Progress::input_ended ? 1 : 0);
    const io::Table::Line key = context.io.read_within(request.descriptor, limits);
    if (key.error == ETIMEDOUT)
      return accept_typed(context, request, "", state::status_signal_base + SIGALRM);
    if (key.error != EINTR) {
      progress = key.text.empty() ? Progress::input_ended : typed.type(key.text[0]);
    } else if (const std::optional<Result> ending = act_on_signal(context)) {
      return *ending;
    }
  }
}

/// Readline's marks around the parts that take no room.
std::string without_width_marks(std::string_view prompt) {
  std::string shown(prompt);
  std::erase_if(shown, [](char byte) { return byte == '\1' || byte == '\2'; });
  return shown;
}

[[gnu::noinline]] Result read_from_terminal(Context& context, const BashRead& request) {
  const bool is_whole_line = request.delimiter == '\n' && !request.is_exact;
  const bool edits = request.is_edited && !request.is_silent && is_whole_line;
  const bool takes_each_key = edits || !is_whole_line || request.characters != unlimited_characters;
  std::optional<TerminalModes> modes;
  if (request.is_silent || takes_each_key) {
    context.evaluator.detach_all("read changes a terminal's modes");
    modes.emplace(context.io.kernel_descriptor(request.descriptor), request.is_silent || edits,
                  takes_each_key);
  }
  context.io.write(STDERR_FILENO, edits ? without_width_marks(request.prompt) : request.prompt);
  return edits ? read_edited(context, request) : read_and_assign(context, request);
}

}  // namespace

Result run_bash_read(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "ra:d:ei:n:p:st:u:N:");
  BashRead request;
  while (const char letter = options.next()) {
    request.is_raw |= letter == 'r';
    if (letter != 'r' && !take_read_option(context, request, letter, options.value())) return 1;
  }
  if (options.failed()) return state::status_error;
  request.names = options.operands();
  if (request.microseconds == 0) return context.io.has_input(request.descriptor) ? 0 : 1;
  if (!request.names.empty() && !check_read_name(context, request.names[0])) return 1;
  if (!request.microseconds) {
    if (const auto text = context.state.variables.get("TMOUT"))
      request.microseconds = parse_timeout(*text);
  }
  const bool suits_terminal = request.is_silent || request.is_edited || !request.prompt.empty() ||
                              request.delimiter != '\n' ||
                              request.characters != unlimited_characters;
  return suits_terminal && context.io.is_terminal(request.descriptor)
             ? read_from_terminal(context, request)
             : read_and_assign(context, request);
}

}  // namespace spry::builtins
