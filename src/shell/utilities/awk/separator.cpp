#include "shell/utilities/awk/separator.hpp"

namespace spry::utilities::awk {
namespace {

bool is_field_blank(char byte) {
  return static_cast<unsigned char>(byte) <= ' ' && (byte == ' ' || byte == '\t' || byte == '\n');
}

void split_at_blanks(std::string_view text, std::vector<Value>& pieces) {
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    if (is_field_blank(*at++)) continue;
    const char* const start = at - 1;
    while (at != end && !is_field_blank(*at)) ++at;
    pieces.push_back(Value::of_input({start, static_cast<std::size_t>(at - start)}));
  }
}

void split_at_byte(char byte, std::string_view text, std::vector<Value>& pieces) {
  for (std::size_t at = text.find(byte); at != text.npos; at = text.find(byte)) {
    pieces.push_back(Value::of_input(text.substr(0, at)));
    text.remove_prefix(at + 1);
  }
  pieces.push_back(Value::of_input(text));
}

void split_at_pattern(Context& context, const Pattern& pattern, std::string_view text,
                      std::vector<Value>& pieces) {
  std::size_t start = 0;
  for (std::size_t from = 0; from < text.size() && context.find(pattern, text, from);) {
    from = context.end();
    if (from == context.start()) {
      ++from;
      continue;
    }
    pieces.push_back(Value::of_input(text.substr(start, context.start() - start)));
    start = from;
  }
  pieces.push_back(Value::of_input(text.substr(start)));
}

}  // namespace

Separator::Separator(Context& context, std::string_view text) {
  if (text.size() > 1) {
    *this = Separator(context.pattern(text));
  } else if (text.empty()) {
    kind_ = Kind::nothing;
  } else if (text[0] != ' ') {
    if (text[0] == '\\') refuse(disputed);
    kind_ = Kind::byte;
    byte_ = text[0];
  }
}

Separator::Separator(Ref<Pattern> pattern) : kind_(Kind::pattern), pattern_(std::move(pattern)) {
  const regex::Regex& regex = *pattern_->regex;
  if (pattern_->has_assertion || regex.program.size() <= 1) refuse(disputed);
}

void Separator::split(Context& context, std::string_view text, std::vector<Value>& pieces) const {
  pieces.clear();
  if (text.empty()) return;
  switch (kind_) {
    case Kind::blanks: split_at_blanks(text, pieces); break;
    case Kind::byte: split_at_byte(byte_, text, pieces); break;
    case Kind::pattern: split_at_pattern(context, *pattern_, text, pieces); break;
    case Kind::nothing:
      context.require_bytes(text);
      context.spend(text.size());
      for (const char& byte : text) pieces.push_back(Value::of_input({&byte, 1}));
  }
  context.spend(text.size() / 4 + 2 * pieces.size());
}

}  // namespace spry::utilities::awk
