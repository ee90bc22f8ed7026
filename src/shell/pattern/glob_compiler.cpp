#include <array>

#include "base/utf8.hpp"
#include "shell/pattern/glob.hpp"
#include "shell/pattern/glob_automaton.hpp"
#include "shell/pattern/glob_step.hpp"

namespace spry::pattern {
namespace {

using Kind = GlobStep::Kind;

constexpr std::uint8_t special_outside_brackets = 1;
constexpr std::uint8_t special_inside_brackets = 2;  // Or in a group or a pathname.
constexpr std::uint8_t beyond_ascii = 4;

constexpr auto byte_roles = [] {
  std::array<std::uint8_t, 256> table{};
  for (const char byte : std::string_view("\\*?[")) {
    table[static_cast<unsigned char>(byte)] = special_outside_brackets;
  }
  for (const char byte : std::string_view("]!^-:.=()|+@/")) {
    table[static_cast<unsigned char>(byte)] = special_inside_brackets;
  }
  for (std::size_t byte = 0x80; byte < table.size(); ++byte) table[byte] = beyond_ascii;
  return table;
}();

bool has_role(char byte, unsigned roles) {
  return (byte_roles[static_cast<unsigned char>(byte)] & roles) != 0;
}

/// A sequence of kinds as one number, so that a switch can tell short patterns apart.
constexpr std::uint32_t extend_outline(std::uint32_t outline, Kind kind) {
  constexpr std::uint32_t longer_than_any_shape = 1U << 16U;
  return outline >= longer_than_any_shape ? outline : outline << 4U | static_cast<unsigned>(kind);
}

template <Kind... kinds>
constexpr std::uint32_t outline_of = [] {
  std::uint32_t outline = 0;
  ((outline = extend_outline(outline, kinds)), ...);
  return outline;
}();

}  // namespace

class GlobCompiler {
 public:
  GlobCompiler(Arena& arena, std::string_view pattern, GlobOptions options)
      : arena_(arena),
        glob_(*arena.make<Glob>()),
        rest_(pattern),
        text_(arena.allocate_array<char>(pattern.size() + 1)),
        run_(text_),
        out_(text_),
        options_(options) {
    glob_.utf8_ = options.utf8;
  }

  [[gnu::noinline]] const Glob* compile_automaton() {
    glob_.automaton_ = GlobAutomaton::compile(arena_, rest_, options_);
    glob_.shape_ = Glob::Shape::automaton;
    glob_.is_literal_ = false;
    return &glob_;
  }

  const Glob* compile() {
    for (copy_plain_text(); !rest_.empty(); copy_plain_text()) read_special();
    close_run(Kind::literal);
    *out_ = '\0';
    glob_.literal_ = {text_, out_};
    glob_.last_ = last_;
    glob_.shape_ = shape();
    return &glob_;
  }

 private:
  void copy_plain_text() {
    const unsigned stop = special_outside_brackets | (glob_.utf8_ ? beyond_ascii : 0U);
    const std::string_view text = rest_;
    char* out = out_;
    std::size_t size = 0;
    for (; size < text.size() && !has_role(text[size], stop); ++size) out[size] = text[size];
    out_ = out + size;
    rest_.remove_prefix(size);
  }

  void read_special() {
    const char byte = rest_[0];
    if (byte == '[' && read_bracket()) return;
    if (byte == '*' || byte == '?') {
      rest_.remove_prefix(1);
      return add_wildcard(byte == '*' ? Kind::star : Kind::any);
    }
    if (byte == '\\' && rest_.size() > 1) rest_.remove_prefix(1);
    const bool is_wide = glob_.utf8_ && has_role(rest_[0], beyond_ascii);
    const std::size_t length = is_wide ? utf8::decode(rest_).length : 1;
    const bool is_invalid = is_wide && length == 1;
    if (is_invalid) close_run(Kind::literal);
    move_bytes(out_, rest_.data(), length);
    out_ += length;
    rest_.remove_prefix(length);
    if (is_invalid) close_run(Kind::invalid_byte);
  }

  bool read_bracket() {
    if (!may_close_bracket_) return false;
    std::string_view text = rest_.substr(1);
    const Bracket* bracket = Bracket::compile(arena_, text, options_);
    if (bracket == nullptr) {
      may_close_bracket_ = Bracket::has_closer(text);
      return false;
    }
    rest_ = text;
    add_wildcard(Kind::bracket);
    last_->bracket = bracket;
    return true;
  }

  void add_wildcard(Kind kind) {
    close_run(Kind::literal);
    glob_.is_literal_ = false;
    if (kind != Kind::star || last_ == nullptr || last_->kind != Kind::star) add(kind, {});
  }

  void close_run(Kind kind) {
    if (run_ != out_) add(kind, {std::exchange(run_, out_), out_});
  }

  void add(Kind kind, std::string_view text) {
    auto* step = arena_.make<GlobStep>(kind, text, nullptr, last_);
    (last_ != nullptr ? last_->next : glob_.first_) = step;
    last_ = step;
    outline_ = extend_outline(outline_, kind);
  }

  Glob::Shape shape() const {
    using Shape = Glob::Shape;
    using enum GlobStep::Kind;
    switch (outline_) {
      case 0:
      case outline_of<literal>: return Shape::literal;
      case outline_of<star>: return Shape::anything;
      case outline_of<literal, star>: return Shape::literal_first;
      case outline_of<star, literal>: return Shape::literal_last;
      case outline_of<any, star>:
      case outline_of<star, any>:
      case outline_of<star, any, star>: return Shape::not_empty;
      case outline_of<star, literal, star>: return Shape::literal_inside;
      case outline_of<star, bracket, star>:
        return last_->previous->bracket->decides_by_bytes() ? Shape::bracket_inside
                                                            : Shape::general;
      default: return Shape::general;
    }
  }

  Arena& arena_;
  Glob& glob_;
  std::string_view rest_;
  char* text_;  // The literal text, of which that from `run_` to `out_` is in no step yet.
  char* run_;
  char* out_;
  GlobOptions options_;
  GlobStep* last_ = nullptr;
  std::uint32_t outline_ = 0;
  bool may_close_bracket_ = true;
};

const Glob* Glob::compile(Arena& arena, std::string_view pattern, GlobOptions options) {
  GlobCompiler compiler(arena, pattern, options);
  const bool needs_automaton = (options.ignore_case && !pattern.empty()) ||
                               (options.extended && GlobAutomaton::has_group(pattern));
  return needs_automaton ? compiler.compile_automaton() : compiler.compile();
}

void append_quoted(Buffer& pattern, std::string_view text) {
  char* const start = pattern.reserve(text.size() * 2);
  char* out = start;
  for (const char byte : text) {
    if (has_role(byte, special_outside_brackets | special_inside_brackets)) *out++ = '\\';
    *out++ = byte;
  }
  pattern.commit(static_cast<std::size_t>(out - start));
}

}  // namespace spry::pattern
