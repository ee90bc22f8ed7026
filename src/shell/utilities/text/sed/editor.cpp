#include "shell/utilities/text/sed/editor.hpp"

#include <cstdint>
#include <vector>

#include "base/text.hpp"
#include "shell/pattern/regex/matcher.hpp"
#include "shell/utilities/text/lines.hpp"
#include "shell/utilities/text/pace.hpp"

namespace spry::utilities::sed_script {
namespace {

// The least that the real sed spends, in the matcher's steps.
constexpr std::size_t real_steps_per_line = 6;
constexpr std::size_t real_steps_per_search = 4;
constexpr std::size_t real_bytes_per_step = 8;
constexpr std::size_t real_steps_per_match = 100;
constexpr std::size_t real_steps_per_matched_byte = 2;

// We run commands faster than it does, so these only end a script that may never end.
constexpr std::int64_t base_work = 2'000'000;
constexpr std::int64_t work_per_byte = 32;
constexpr std::size_t bytes_copied_per_step = 16;
constexpr std::size_t largest_space = std::size_t{8} << 20;

/// The pattern space or the hold space. A line stays where it is in the input until it changes.
class Space {
 public:
  std::string_view text() const { return is_owned_ ? owned_.view() : borrowed_; }

  void borrow(std::string_view text) {
    borrowed_ = text;
    is_owned_ = false;
  }

  Buffer& edit() {
    if (!std::exchange(is_owned_, true)) {
      owned_.clear();
      owned_.append(borrowed_);
    }
    return owned_;
  }

  /// Leaves spare storage in `text`.
  void take(Buffer& text) {
    owned_.swap(text);
    is_owned_ = true;
  }

  void assign(const Space& other) {
    borrow(other.text());
    if (other.is_owned_) edit();
    ends_line = other.ends_line;
  }

  void append_line(std::string_view line, bool line_is_ended) {
    edit().push_back('\n');
    owned_.append(line);
    ends_line = line_is_ended;
  }

  bool ends_line = true;  // False for a last line that had no newline.

 private:
  std::string_view borrowed_;
  Buffer owned_;
  bool is_owned_ = false;
};

enum class Range : std::uint8_t { unopened, open, closed };

struct RangeState {
  Range range = Range::unopened;
  std::uint32_t opened_at = 0;
};

void change_case(char escape, std::span<char> text) {
  if (escape == 'E') return;
  const bool raises = escape == 'U' || escape == 'u';
  for (char& byte : text) {
    if (is_letter(byte)) byte = static_cast<char>(raises ? byte & ~0x20 : byte | 0x20);
  }
}

/// How a pass through the script ends.
enum class Ending : std::uint8_t { print, discard, quit };

class Editor {
 public:
  Editor(const Script& script, std::span<const std::string_view> inputs, bool quiet,
         std::size_t size)
      : commands_(script.commands),
        inputs_(inputs),
        quiet_(quiet),
        pace_(size),
        work_left_(base_work + work_per_byte * static_cast<std::int64_t>(size)) {}

  Edit run() {
    while (!gave_up() && has_input()) {
      read_line(false);
      const Ending ending = run_script();
      if (ending == Ending::quit) break;
      if (ending == Ending::print) print_unless_quiet();
      print_appended();
    }
    return std::move(result_);
  }

 private:
  bool gave_up() const { return result_.outcome.declined != nullptr; }

  void give_up(const char* reason) {
    if (!gave_up()) result_.outcome = decline(reason);
  }

  void spend_on(std::size_t bytes) {
    work_left_ -= static_cast<std::int64_t>(1 + bytes / bytes_copied_per_step);
    if (work_left_ < 0) give_up("too much work");
  }

  void check_growth(std::size_t size) {
    if (size > largest_space) give_up("long line");
  }

  bool has_input() {
    result_.looked_ahead = true;
    while (unread_.empty() && !inputs_.empty()) {
      unread_ = inputs_.front();
      inputs_ = inputs_.subspan(1);
    }
    return !unread_.empty();
  }

  void read_line(bool appends) {
    print_appended();
    const std::size_t size_before = unread_.size();
    const std::string_view line = take_line(unread_);
    const std::size_t taken = size_before - unread_.size();
    result_.bytes_read += taken;
    result_.looked_ahead = false;
    ++line_number_;
    replaced_ = false;
    pace_.begin_line(taken);
    matcher_.grant(real_steps_per_line);
    if (appends) return join(pattern_, line, taken > line.size());
    pattern_.borrow(line);
    pattern_.ends_line = taken > line.size();
  }

  void join(Space& space, std::string_view line, bool is_ended) {
    spend_on(line.size());
    check_growth(space.text().size() + line.size());
    if (!gave_up()) space.append_line(line, is_ended);
  }

  /// A missing last newline is made up for as soon as anything else is printed.
  void print(std::string_view text) {
    if (result_.output.size() + text.size() + 2 > largest_output) return give_up("large output");
    if (std::exchange(owes_newline_, false)) result_.output.push_back('\n');
    result_.output.append(text);
  }

  void print_line(std::string_view line, bool is_ended) {
    print(line);
    if (is_ended) result_.output.push_back('\n');
    owes_newline_ = !is_ended;
  }

  void print_pattern_space() { print_line(pattern_.text(), pattern_.ends_line); }

  void print_unless_quiet() {
    if (!quiet_) print_pattern_space();
  }

  void print_appended() {
    if (appended_.empty()) return;
    print(appended_.view());
    appended_.clear();
  }

  bool search(const Ref<regex::Regex>& pattern, regex::Need need, std::size_t from = 0) {
    if (pattern) last_pattern_ = pattern.get();
    if (last_pattern_ == nullptr) {
      give_up("no previous pattern");
      return false;
    }
    if (from == 0) {
      matcher_.grant(real_steps_per_search + pattern_.text().size() / real_bytes_per_step);
      spend_on(pattern_.text().size());
    }
    const regex::Verdict verdict = matcher_.search(*last_pattern_, pattern_.text(), need, from);
    if (verdict == regex::Verdict::unknown) give_up("hard match");
    return verdict == regex::Verdict::match;
  }

  bool matches(const Address& address) {
    switch (address.kind) {
      case Address::Kind::none: return true;
      case Address::Kind::line: return line_number_ == address.line;
      case Address::Kind::last_line: return !has_input();
      case Address::Kind::every:
        return line_number_ >= address.line && (line_number_ - address.line) % address.step == 0;
      case Address::Kind::later: break;
      case Address::Kind::pattern: return search(address.pattern, regex::Need::existence);
    }
    return false;
  }

  RangeState& state_of(const Command& command) {
    ranges_.resize(commands_.size());
    return ranges_[static_cast<std::size_t>(&command - commands_.data())];
  }

  /// A numbered line may be passed without the command seeing it, so numbers act as thresholds.
  bool is_in_range(const Command& command) {
    auto& [range, opened_at] = state_of(command);
    const bool starts_open = command.first.kind == Address::Kind::line && command.first.line == 0;
    if (starts_open && range == Range::unopened) range = Range::open;
    const bool opens = range != Range::open;
    if (opens) {
      if (command.first.kind == Address::Kind::line
              ? range == Range::closed || line_number_ < command.first.line
              : !matches(command.first))
        return false;
      range = Range::open;
      opened_at = line_number_;
      if (command.last.kind == Address::Kind::pattern) return true;
    }
    if (command.last.kind != Address::Kind::line) {
      const bool is_counted = command.last.kind == Address::Kind::later;
      if (is_counted ? line_number_ - opened_at >= command.last.step : matches(command.last))
        range = Range::closed;
      return true;
    }
    if (line_number_ >= command.last.line) range = Range::closed;
    return line_number_ <= command.last.line || (opens && matches(command.first));
  }

  bool selects(const Command& command) {
    const bool is_range = command.last.kind != Address::Kind::none;
    return (is_range ? is_in_range(command) : matches(command.first)) != command.negated;
  }

  Ending run_script() {
    for (std::size_t next = 0; next < commands_.size() && !gave_up();) {
      const Command& command = commands_[next++];
      spend_on(0);
      if (!selects(command)) {
        if (command.name == '{') next = command.number;
        continue;
      }
      switch (command.name) {
        case 'b': next = command.number; break;
        case 't':
        case 'T':
          if (std::exchange(replaced_, false) == (command.name == 't')) next = command.number;
          break;
        case 'c':
          if (state_of(command).range != Range::open) print(command.text);
          return Ending::discard;
        case 'd': return Ending::discard;
        case 'D':
          if (!delete_first_line()) return Ending::discard;
          next = 0;
          break;
        case 'n':
        case 'N':
          if (!has_input()) return Ending::print;
          if (command.name == 'n') print_unless_quiet();
          read_line(command.name == 'N');
          break;
        case 'q':
        case 'Q': return quit(command);
        default: apply(command);
      }
    }
    return Ending::print;
  }

  Ending quit(const Command& command) {
    if (command.name == 'q') {
      print_unless_quiet();
      print({});
      print_appended();
    }
    result_.outcome.status = static_cast<int>(command.number);
    return Ending::quit;
  }

  /// Runs a command that does not affect which comes next.
  void apply(const Command& command) {
    switch (command.name) {
      case '=': return print_line(Decimal(line_number_), true);
      case 'a': appended_.append(command.text); return check_growth(appended_.size());
      case 'i': return print(command.text);
      case 'g': return copy(pattern_, hold_);
      case 'h': return copy(hold_, pattern_);
      case 'G': return join(pattern_, hold_.text(), hold_.ends_line);
      case 'H': return join(hold_, pattern_.text(), pattern_.ends_line);
      case 'x': return std::swap(pattern_, hold_);
      case 'z': return pattern_.borrow({});
      case 'p': return print_pattern_space();
      case 'P': return print_first_line();
      case 's': return substitute(command);
      case 'y': return transliterate(command.text);
      default: return;
    }
  }

  void copy(Space& to, const Space& from) {
    spend_on(from.text().size());
    to.assign(from);
  }

  void print_first_line() {
    std::string_view rest = pattern_.text();
    const std::string_view line = take_line(rest);
    print_line(line, pattern_.ends_line || line.size() < pattern_.text().size());
  }

  bool delete_first_line() {
    std::string_view rest = pattern_.text();
    if (take_line(rest).size() == pattern_.text().size()) return false;
    spend_on(pattern_.text().size());
    scratch_.clear();
    scratch_.append(rest);
    pattern_.take(scratch_);
    return true;
  }

  void transliterate(std::string_view table) {
    Buffer& text = pattern_.edit();
    spend_on(text.size() * 4);
    for (char& byte : std::span(text.data(), text.size()))
      byte = table[static_cast<unsigned char>(byte)];
  }

  void substitute(const Command& command) {
    const regex::Need need = command.highest_group > 0 ? regex::Need::groups : regex::Need::bounds;
    const std::string_view text = pattern_.text();
    std::size_t copied = 0;
    std::size_t previous_end = std::string_view::npos;
    std::uint32_t count = 0;
    scratch_.clear();
    for (std::size_t from = 0; from <= text.size() && search(command.pattern, need, from);) {
      const std::size_t start = matcher_.start();
      const std::size_t end = matcher_.end();
      matcher_.grant(real_steps_per_match + real_steps_per_matched_byte * (end - start));
      spend_on(0);
      from = start == end ? end + 1 : end;
      // An empty match right after another match does not count.
      if (std::exchange(previous_end, end) == end || ++count < command.number) continue;
      scratch_.append(text.substr(copied, start - copied));
      append_replacement(command);
      copied = end;
      if (!command.global || gave_up()) break;
    }
    if (count < command.number) return;
    scratch_.append(text.substr(copied));
    spend_on(scratch_.size());
    check_growth(scratch_.size());
    pattern_.take(scratch_);
    replaced_ = true;
    if (command.prints) print_pattern_space();
  }

  void append_in_case(std::string_view text) {
    scratch_.append(text);
    if (case_ == 'E' && first_case_ == 'E') return;
    if (text.empty() && first_case_ != 'E') return give_up("unusual change of case");
    const std::span<char> added = std::span(scratch_.data(), scratch_.size()).last(text.size());
    change_case(case_, added);
    change_case(std::exchange(first_case_, 'E'), added.first(text.empty() ? 0 : 1));
  }

  void append_replacement(const Command& command) {
    if (static_cast<int>(command.highest_group) > last_pattern_->traits.groups)
      return give_up("no such group");
    const std::string_view text = command.text;
    std::size_t copied = 0;
    for (const Insertion& insertion : command.insertions) {
      if (insertion.offset > copied) append_in_case(text.substr(copied, insertion.offset - copied));
      if (insertion.case_escape == 0) {
        append_in_case(matcher_.group(insertion.group));
      } else {
        if (first_case_ != 'E') give_up("unusual change of case");
        (insertion.case_escape >= 'a' ? first_case_ : case_) = insertion.case_escape;
      }
      copied = insertion.offset;
      if (scratch_.size() > largest_space) break;
    }
    append_in_case(text.substr(copied));
    case_ = 'E';
    spend_on(command.insertions.size() * bytes_copied_per_step);
    check_growth(scratch_.size());
  }

  std::span<const Command> commands_;
  std::span<const std::string_view> inputs_;  // Those not yet begun.
  std::string_view unread_;
  bool quiet_;
  bool replaced_ = false;
  bool owes_newline_ = false;
  char case_ = 'E';        // The escape that holds for the rest of a replacement.
  char first_case_ = 'E';  // And for its next byte.
  std::uint32_t line_number_ = 0;
  Pace pace_;
  regex::Matcher& matcher_ = pace_.matcher();
  std::int64_t work_left_;
  const regex::Regex* last_pattern_ = nullptr;
  std::vector<RangeState> ranges_;
  Space pattern_;
  Space hold_;
  Buffer scratch_;
  Buffer appended_;
  Edit result_;
};

}  // namespace

Edit edit(const Script& script, std::span<const std::string_view> inputs, bool quiet) {
  std::size_t size = 0;
  for (const std::string_view input : inputs) size += input.size();
  return Editor(script, inputs, quiet, size).run();
}

}  // namespace spry::utilities::sed_script
