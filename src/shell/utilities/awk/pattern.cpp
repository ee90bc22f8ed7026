#include "shell/utilities/awk/pattern.hpp"

#include <string>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "shell/pattern/regex/cache.hpp"
#include "shell/utilities/awk/escapes.hpp"

namespace spry::utilities::awk {
namespace {

constexpr const char* unsupported_pattern = "unsupported regular expression";
constexpr std::string_view operators = "$*.[\\]^(){}|+?";

bool is_among(char byte, std::string_view bytes) { return bytes.find(byte) != bytes.npos; }

/// Rewrites an awk's regular expression as a POSIX extended one.
class Translator {
 public:
  Translator(std::string_view source, Dialect dialect) : rest_(source), dialect_(dialect) {}

  Ref<Pattern> run() {
    const bool is_empty = rest_.empty();
    while (!rest_.empty()) last_ = element(take());
    if (last_ == Last::nothing && !is_empty) refuse(unsupported_pattern);
    Ref<Pattern> pattern = make_ref<Pattern>();
    pattern->regex = regex::compile(out_, {.syntax = regex::Syntax::extended});
    pattern->is_ascii = utf8::is_ascii(out_);
    pattern->has_assertion = has_assertion_;
    if (!pattern->regex) refuse(unsupported_pattern);
    return pattern;
  }

 private:
  enum class Last { nothing, character, group, repetition, assertion, end_anchor };

  char take() {
    if (rest_.empty()) refuse(unsupported_pattern);
    const char byte = rest_[0];
    rest_.remove_prefix(1);
    return byte;
  }

  Last element(char byte) {
    if (last_ == Last::end_anchor && byte != '|' && byte != ')') refuse(unsupported_pattern);
    switch (byte) {
      case '\\': return escape();
      case '[': return bracket();
      case '{': return brace();
      case '.': return emit(byte, Last::character);
      case '(': return emit(byte, Last::nothing);
      case ')':
      case '|':
        if (last_ == Last::nothing) refuse(unsupported_pattern);
        return emit(byte, byte == ')' ? Last::group : Last::nothing);
      case '^':
        if (last_ != Last::nothing) refuse(unsupported_pattern);
        [[fallthrough]];
      case '$':
        has_assertion_ = true;
        return emit(byte, byte == '^' ? Last::assertion : Last::end_anchor);
      case '*':
      case '+':
      case '?':
        if (last_ != Last::character && last_ != Last::group) refuse(unsupported_pattern);
        return emit(byte, Last::repetition);
      default: return literal(byte);
    }
  }

  Last emit(char byte, Last kind) {
    out_ += byte;
    return kind;
  }

  Last literal(char byte) {
    if (is_among(byte, operators)) out_ += '\\';
    return emit(byte, Last::character);
  }

  Last brace() {
    const bool is_interval = !rest_.empty() && (is_digit(rest_[0]) || is_among(rest_[0], ",}"));
    if (dialect_ == Dialect::old_mawk || !is_interval) return literal('{');
    const bool is_sure = last_ == Last::character || last_ == Last::group;
    if (dialect_ != Dialect::gawk || !is_sure) refuse(unsupported_pattern);
    for (out_ += '{'; out_.back() != '}';) out_ += take();
    return Last::repetition;
  }

  /// The byte that a backslash and what follows stand for.
  char escaped_byte() {
    if (const std::optional<char> coded = take_coded_byte(rest_)) {
      if (is_among(*coded, operators) || *coded == '-') refuse(disputed);
      return *coded;
    }
    const char byte = take();
    const bool is_known = is_among(byte, operators) || byte == '/' || byte == '-';
    const bool is_plain = byte > 0 && (!is_name_byte(byte) || is_among(byte, "sSwW_"));
    if (!is_known && (dialect_ == Dialect::gawk || !is_plain)) refuse("awk would warn");
    return byte;
  }

  Last escape() {
    if (dialect_ != Dialect::gawk || rest_.empty() || !is_among(rest_[0], "sSwW<>y")) {
      return literal(escaped_byte());
    }
    const char letter = take();
    out_ += '\\';
    if (is_among(letter, "sSwW")) return emit(letter, Last::character);
    has_assertion_ = true;
    return emit(letter == 'y' ? 'b' : letter, Last::assertion);
  }

  char bracket_member() {
    const char byte = take();
    if (byte == '[' && !rest_.empty() && is_among(rest_[0], ".=:")) refuse(unsupported_pattern);
    return byte == '\\' ? escaped_byte() : byte;
  }

  /// POSIX has no escapes in a list, so the members that are special there move to safe places.
  Last bracket() {
    constexpr std::string_view special = "][^-";
    const bool is_negated = rest_.starts_with('^');
    if (is_negated) take();
    std::string list;
    std::string moved;
    for (bool is_first = true; is_first || !rest_.starts_with(']'); is_first = false) {
      if (rest_.starts_with("[:")) {
        do list += take();
        while (list.back() != ']');
        if (rest_.starts_with('-') && !rest_.starts_with("-]")) refuse(unsupported_pattern);
        continue;
      }
      if (!is_first && rest_.starts_with('-') && !rest_.starts_with("-]")) refuse(disputed);
      const char first = bracket_member();
      (is_among(first, special) ? moved : list) += first;
      if (!rest_.starts_with('-') || rest_.starts_with("-]")) continue;
      list += take();
      list += bracket_member();
      if (is_among(first, special) || is_among(list.back(), special)) refuse(unsupported_pattern);
    }
    take();
    if (is_among(']', moved)) list.insert(0, "]");
    for (const char byte : special.substr(1)) {
      if (is_among(byte, moved)) list += byte;
    }
    if (!is_negated && list == "^") return literal('^');
    out_ += concatenate({is_negated ? "[^" : "[", list == "^-" ? "-^" : std::string_view(list)});
    return emit(']', Last::character);
  }

  std::string_view rest_;
  Dialect dialect_;
  std::string out_;
  Last last_ = Last::nothing;
  bool has_assertion_ = false;
};

}  // namespace

Ref<Pattern> compile_pattern(std::string_view source, Dialect dialect) {
  return regex::Cache<Pattern>::instance().get(source, static_cast<unsigned>(dialect),
                                               [&] { return Translator(source, dialect).run(); });
}

}  // namespace spry::utilities::awk
