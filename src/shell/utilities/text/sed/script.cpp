#include "shell/utilities/text/sed/script.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/text/sed/reader.hpp"

namespace spry::utilities::sed_script {
namespace {

constexpr std::size_t largest_footprint = std::size_t{256} << 10;

/// Line 0 may only open a range that a pattern closes. LINE~STEP is only taken alone.
bool has_plain_addresses(const Command& command) {
  using enum Address::Kind;
  const auto is_zero = [](const Address& address) {
    return address.kind == line && address.line == 0;
  };
  if (command.first.kind == every) return command.last.kind == none;
  if (is_zero(command.first)) return command.last.kind == pattern;
  return command.last.kind != every && !is_zero(command.last);
}

class Compiler {
 public:
  Compiler(std::string_view source, regex::Syntax syntax) : reader_(source), syntax_(syntax) {}

  Ref<Script> run() {
    for (reader_.skip_separators(); !reader_.at_end(); reader_.skip_separators()) statement();
    if (reader_.failed() || !open_blocks_.empty() || !resolve_branches()) return {};
    return script_;
  }

 private:
  struct Label {
    std::string_view name;
    std::uint32_t command;
  };

  std::uint32_t here() const { return static_cast<std::uint32_t>(script_->commands.size()); }

  void hold(std::size_t bytes) {
    script_->held_bytes += bytes;
    if (script_->held_bytes > largest_footprint) reader_.fail();
  }

  const Label* find_label(std::string_view name) const {
    const auto found = std::ranges::find(labels_, name, &Label::name);
    return found == labels_.end() ? nullptr : &*found;
  }

  void statement() {
    if (reader_.skip(':')) return define_label();
    if (reader_.skip('}')) return close_block();
    Command command;
    command.first = address();
    if (command.first.kind != Address::Kind::none && reader_.skip(',')) {
      reader_.skip_blanks();
      command.last = reader_.skip('+') ? later_address() : address();
      if (command.last.kind == Address::Kind::none) reader_.fail();
    }
    if (!has_plain_addresses(command)) reader_.fail();
    command.negated = reader_.skip('!');
    reader_.skip_blanks();
    command.name = reader_.take();
    operands(command);
    hold(2 * sizeof(Command) + command.text.capacity() +
         command.insertions.capacity() * sizeof(Insertion));
    script_->commands.push_back(std::move(command));
  }

  void define_label() {
    const std::string_view name = reader_.label();
    if (name.empty() || find_label(name) != nullptr || reader_.peek() == '}') reader_.fail();
    labels_.push_back({name, here()});
    hold(sizeof(Command));
    reader_.expect_command_end();
  }

  void close_block() {
    if (open_blocks_.empty()) return reader_.fail();
    script_->commands[open_blocks_.back()].number = here();
    open_blocks_.pop_back();
    reader_.expect_command_end();
  }

  bool resolve_branches() {
    for (const Label& branch : branches_) {
      const Label* target = find_label(branch.name);
      if (target == nullptr && !branch.name.empty()) return false;
      script_->commands[branch.command].number = target == nullptr ? here() : target->command;
    }
    return true;
  }

  std::uint32_t step() {
    const std::uint32_t lines = reader_.number().value_or(0);
    if (lines == 0) reader_.fail();
    return lines;
  }

  Address later_address() {
    const std::uint32_t lines = step();
    reader_.skip_blanks();
    return {Address::Kind::later, 0, lines, {}};
  }

  Address address() {
    Address result;
    if (const std::optional<std::uint32_t> line = reader_.number()) {
      result.kind = reader_.skip('~') ? Address::Kind::every : Address::Kind::line;
      result.line = *line;
      if (result.kind == Address::Kind::every) result.step = step();
    } else if (reader_.skip('$')) {
      result.kind = Address::Kind::last_line;
    } else if (reader_.peek() == '/' || reader_.skip('\\')) {
      const std::string source = reader_.pattern(reader_.delimiter(), syntax_);
      reader_.skip_blanks();
      result.kind = Address::Kind::pattern;
      result.pattern = pattern(source, reader_.skip('I'));
    }
    reader_.skip_blanks();
    return result;
  }

  Ref<regex::Regex> pattern(std::string_view source, bool ignore_case) {
    if (source.empty() && !ignore_case) return {};
    Ref<regex::Regex> compiled =
        regex::compile(source, {.syntax = syntax_, .ignore_case = ignore_case});
    if (!compiled || source.empty()) {
      reader_.fail();
      return {};
    }
    script_->traits.include(compiled->traits);
    hold(compiled->footprint());
    return compiled;
  }

  void operands(Command& command) {
    switch (command.name) {
      case '{': return open_blocks_.push_back(here());
      case 'a':
      case 'c':
      case 'i': command.text = reader_.lines(); return;
      case 'b':
      case 't':
      case 'T': branches_.push_back({reader_.label(), here()}); break;
      case 'q':
      case 'Q':
        reader_.skip_blanks();
        command.number = reader_.number().value_or(0);
        if (command.last.kind != Address::Kind::none || command.number > 255) reader_.fail();
        break;
      case 's': substitution(command); break;
      case 'y': transliteration(command); break;
      default:
        if (std::string_view("=DGHNPdghnpxz").find(command.name) == std::string_view::npos)
          reader_.fail();
    }
    reader_.expect_command_end();
  }

  void substitution(Command& command) {
    const char delimiter = reader_.delimiter();
    const std::string source = reader_.pattern(delimiter, syntax_);
    reader_.replacement(delimiter, command);
    if (std::ranges::any_of(command.insertions, &Insertion::case_escape)) {
      script_->traits.include({.locale_use = regex::LocaleUse::alphabet, .reads_characters = true});
    }
    bool ignore_case = false;
    for (;;) {
      if (!command.global && reader_.skip('g')) {
        command.global = true;
      } else if (!command.prints && reader_.skip('p')) {
        command.prints = true;
      } else if (reader_.skip('i') || reader_.skip('I')) {
        ignore_case = true;
      } else if (command.number == 0 && is_digit(reader_.peek())) {
        command.number = reader_.number().value_or(0);
        if (command.number == 0) reader_.fail();
      } else {
        break;
      }
    }
    command.number = std::max(command.number, 1U);
    command.pattern = pattern(source, ignore_case);
    if (command.pattern && static_cast<int>(command.highest_group) > command.pattern->traits.groups)
      reader_.fail();
  }

  void transliteration(Command& command) {
    const char delimiter = reader_.delimiter();
    const std::string from = reader_.byte_list(delimiter);
    const std::string to = reader_.byte_list(delimiter);
    if (from.size() != to.size()) return reader_.fail();
    command.text.resize(256);
    for (std::size_t code = 0; code < 256; ++code) command.text[code] = static_cast<char>(code);
    regex::ByteSet mapped;
    for (std::size_t i = 0; i < from.size(); ++i) {
      char& image = command.text[static_cast<unsigned char>(from[i])];
      // Which of two mappings wins depends on the locale.
      if (mapped.contains(from[i]) && image != to[i]) reader_.fail();
      mapped.add(from[i]);
      image = to[i];
    }
  }

  Reader reader_;
  regex::Syntax syntax_;
  Ref<Script> script_ = make_ref<Script>();
  std::vector<std::uint32_t> open_blocks_;
  std::vector<Label> labels_;
  std::vector<Label> branches_;
};

}  // namespace

Ref<Script> compile(std::string_view source, regex::Syntax syntax) {
  if (source.starts_with("#n")) return {};  // It may stand for -n.
  return Compiler(source, syntax).run();
}

}  // namespace spry::utilities::sed_script
