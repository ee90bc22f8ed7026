#include "shell/pattern/regex/matcher.hpp"

#include <algorithm>

#include "base/restore.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"
#include "base/utf8.hpp"

namespace spry::regex {
namespace {

constexpr std::size_t longest_text = std::size_t{1} << 30;
constexpr std::size_t most_frames = std::size_t{1} << 14;
constexpr std::size_t most_visited_words = std::size_t{1} << 14;
constexpr std::size_t regcomp_factor = 1024;  // For both, since there giving up is an error.
constexpr std::size_t steps_per_run = 4;      // However short it is.
constexpr std::size_t bytes_scanned_per_step = 4;
constexpr std::size_t bytes_searched_per_step = 16;

using Code = Instruction::Code;

bool is_word_character(utf8::Character character) {
  return character.length > 1 && unicode::is_in_class(character.code, "alnum");
}

}  // namespace

Verdict Matcher::search(const Regex& regex, std::string_view text, Need need, std::size_t from) {
  if (text.size() > longest_text) return Verdict::unknown;
  if (regex.has_inner_anchor && !regex.options.as_regcomp &&
      text.find('\n') != std::string_view::npos)
    return Verdict::unknown;
  if (regex.is_anchored && (from > 0 || !(text.empty() || regex.first.accepts ||
                                          regex.first.bytes.contains(text.front()))))
    return Verdict::no_match;
  const std::size_t place = find_text(text, regex.required, from);
  if (!spend(1 + (std::min(place, text.size()) - from) / bytes_searched_per_step))
    return Verdict::unknown;
  if (place == std::string_view::npos) return Verdict::no_match;
  text_ = text;
  if (regex.is_literal) {
    best_[0] = static_cast<Position>(place);
    best_[1] = static_cast<Position>(place + regex.required.size());
    return Verdict::match;
  }
  regex_ = &regex;
  need_ = need;
  return scan(static_cast<Position>(from));
}

Verdict Matcher::scan(Position from) {
  const Regex& regex = *regex_;
  const bool needs_groups = need_ == Need::groups && regex.traits.groups > 0;
  tries_every_path_ =
      regex.has_back_references || (needs_groups && regex.submatches == Submatches::if_unambiguous);
  found_ = finished_ = ambiguous_ = false;
  origin_ = from;
  current_.assign(2 * (static_cast<std::size_t>(regex.traits.groups) + 1), nowhere);
  frames_.clear();
  visited_.clear();
  stretches_.assign(regex.follows.size(), {});

  // What failed from one start fails from the next, so the memory of choices is kept.
  const auto size = static_cast<Position>(text_.size());
  for (Position start = from; start <= size && !found_ && budget_ >= 0; ++start) {
    if (!regex.first.accepts) {
      const Position skipped_from = start;
      while (start < size && !regex.first.bytes.contains(text_[start])) ++start;
      spend((start - skipped_from) / bytes_scanned_per_step);
    }
    if (regex.options.utf8 && start > from && start < size && utf8::is_continuation(text_[start]) &&
        regex.first.accepts) {
      continue;
    }
    explore(start);
    if (regex.is_anchored) break;
  }
  if (budget_ < 0) return Verdict::unknown;
  if (!found_) return Verdict::no_match;
  const bool unsure = needs_groups && (ambiguous_ || regex.submatches == Submatches::unknown);
  return unsure ? Verdict::unknown : Verdict::match;
}

/// Tries the paths from `start` in order of preference, until none could give a longer match.
void Matcher::explore(Position start) {
  current_[0] = start;
  follow_path(0, start);
  while (!frames_.empty() && !finished_ && budget_ >= 0) {
    Frame frame = frames_.back();
    frames_.pop_back();
    const Instruction& instruction = regex_->program[frame.instruction];
    if (instruction.code == Code::save) {
      current_[instruction.operand] = frame.position;
    } else if (instruction.code == Code::check) {
      current_[1] = frame.position;
    } else if (instruction.code == Code::split) {
      follow_path(instruction.operand, frame.position);
    } else if (choose_run_end(frame, frame.position)) {
      follow_path(frame.instruction + 1, frame.position);
    }
  }
}

/// Goes on until the path fails or is accepted, leaving frames for the choices not taken.
void Matcher::follow_path(Position at, Position position) {
  const Instruction* const program = regex_->program.data();
  const std::string_view text = text_;
  while (--budget_ >= 0) {
    const Instruction& instruction = program[at];
    switch (instruction.code) {
      case Code::byte:
        if (position == text.size() || text[position++] != static_cast<char>(instruction.value))
          return;
        break;
      case Code::set:
        if (position == text.size() ||
            !regex_->sets[instruction.operand].contains(text[position++]))
          return;
        break;
      case Code::character: {
        const std::size_t length =
            regex_->character_sets[instruction.operand].length_at(text.substr(position));
        if (length == 0) return;
        position += static_cast<Position>(length);
        break;
      }
      case Code::run:
        if (!start_run(at, position)) return;
        break;
      case Code::split:
        if (tries_every_path_ && has_looped_in_place(at, position)) {
          at = instruction.operand;
          continue;
        }
        if (!is_first_visit(instruction, position)) return;
        push({at, position, 0});
        break;
      case Code::jump: at = instruction.operand; continue;
      case Code::save:
        if (need_ != Need::groups && !tries_every_path_) break;
        push({at, std::exchange(current_[instruction.operand], position), 0});
        break;
      case Code::back_reference:
        if (!take_reference(instruction.value, position)) return;
        break;
      case Code::check:
        if (!passes(at, position)) return;
        break;
      case Code::accept: return accept(position);
    }
    ++at;
  }
}

bool Matcher::take_reference(std::size_t number, Position& position) {
  if (current_[2 * number] == nowhere) return false;
  const std::string_view wanted =
      text_.substr(current_[2 * number], current_[2 * number + 1] - current_[2 * number]);
  const std::string_view here = text_.substr(position, wanted.size());
  spend(here.size() / bytes_searched_per_step);
  position += static_cast<Position>(here.size());
  if (!regex_->options.ignore_case) return here == wanted;
  const auto folded = [](char byte) { return is_letter(byte) ? byte | 0x20 : +byte; };
  return std::ranges::equal(here, wanted, {}, folded, folded);
}

/// glibc lets ^ and $ hold beside a newline that is a part of the match.
bool Matcher::passes(Position at, Position position) {
  const Assertion assertion{regex_->program[at].value};
  if (holds(assertion, position)) return true;
  if (!regex_->has_inner_anchor) return false;
  if (assertion == Assertion::text_start) {
    return position > current_[0] && text_[position - 1] == '\n';
  }
  if (assertion != Assertion::text_end || text_[position] != '\n') return false;
  if (regex_->traits.groups > 0) return false;  // Its search for the groups knows better.
  push({at, std::exchange(current_[1], position), 0});
  return true;
}

/// Whether the path has come back to a split without consuming anything.
bool Matcher::has_looped_in_place(Position at, Position position) const {
  for (std::size_t i = frames_.size(); i-- > 0;) {
    if (regex_->program[frames_[i].instruction].code != Code::split) continue;
    if (frames_[i].position != position) break;
    if (frames_[i].instruction == at) return true;
  }
  return false;
}

bool Matcher::start_run(Position at, Position& position) {
  spend(steps_per_run);
  const Instruction& run = regex_->program[at];
  const ByteSet& members = regex_->sets[run.operand];
  Stretch& tried = stretches_[run.follow];
  const bool remembers = run.most == unbounded && !tries_every_path_;
  auto limit = static_cast<Position>(text_.size());
  if (run.most != unbounded) {
    if (!is_first_visit(run, position)) return false;
    limit = std::min(limit, position + run.most);
  } else if (remembers && position <= tried.last && tried.first <= tried.last) {
    if (position >= tried.first) return false;
    limit = tried.first;
  }

  Position end = limit;
  if (!members.is_full()) {
    end = position;
    while (end < limit && members.contains(text_[end])) ++end;
    spend((end - position) / bytes_scanned_per_step);
  }
  if (remembers) {
    if (end == tried.first && tried.first <= tried.last) {
      // It runs into the remembered stretch: only the ends too near for that one are new.
      end = std::min(tried.last, tried.first + run.least - 1);
    } else {
      tried.last = end;
    }
    tried.first = position;
  }
  return choose_run_end({at, end, position + run.least}, position);
}

/// Picks the longest untried end of a run from which the rest could go on.
bool Matcher::choose_run_end(Frame frame, Position& position) {
  if (frame.position < frame.shortest) return false;
  const Lookahead& next = regex_->follows[regex_->program[frame.instruction].follow];
  const auto is_viable = [&](Position end) {
    return end == text_.size() || next.bytes.contains(text_[end]) ||
           (next.accepts && (!found_ || end >= best_[1]));
  };
  Position end = frame.position;
  while (end > frame.shortest && !is_viable(end)) --end;
  spend((frame.position - end) / bytes_scanned_per_step);
  if (!is_viable(end)) return false;
  if (end > frame.shortest) push({frame.instruction, end - 1, frame.shortest});
  position = end;
  return true;
}

bool Matcher::holds(Assertion assertion, Position position) const {
  const auto word_before = [&] {
    if (position == 0) return false;
    return is_name_byte(text_[position - 1]) ||
           (regex_->options.utf8 &&
            is_word_character(utf8::decode_last(text_.substr(0, position))));
  };
  const auto word_after = [&] {
    if (position == text_.size()) return false;
    return is_name_byte(text_[position]) ||
           (regex_->options.utf8 && is_word_character(utf8::decode(text_.substr(position))));
  };
  switch (assertion) {
    case Assertion::text_start: return position == 0;
    case Assertion::text_end: return position == text_.size();
    case Assertion::word_start: return !word_before() && word_after();
    case Assertion::word_end: return word_before() && !word_after();
    case Assertion::word_edge: return word_before() != word_after();
    case Assertion::no_word_edge: return word_before() == word_after();
    case Assertion::no_word_before: return !word_before();
    case Assertion::no_word_after: return !word_after();
  }
  return false;
}

bool Matcher::is_first_visit(const Instruction& choice, Position position) {
  if (tries_every_path_) return true;
  const std::size_t bit = std::size_t{position - origin_} * regex_->choices + choice.choice;
  const std::size_t word = bit / 64;
  if (word >= visited_.size()) {
    if (word >= most_visited_words * (regex_->options.as_regcomp ? regcomp_factor : 1)) {
      give_up();
      return false;
    }
    spend((word - visited_.size()) / bytes_searched_per_step);
    visited_.resize(word + 1);
  }
  const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
  return (std::exchange(visited_[word], visited_[word] | mask) & mask) == 0;
}

inline void Matcher::push(Frame frame) {
  if (frames_.size() < frames_.capacity() || make_room()) frames_.push_back(frame);
}

[[gnu::noinline]] bool Matcher::make_room() {
  if (frames_.size() >= most_frames * (regex_->options.as_regcomp ? regcomp_factor : 1)) {
    give_up();
    return false;
  }
  frames_.reserve(std::max<std::size_t>(32, 2 * frames_.size()));
  return true;
}

void Matcher::accept(Position position) {
  if (current_[1] == position) return;
  const Restore end(current_[1], position);
  if (!found_ || position > best_[1]) {
    best_ = current_;
    found_ = true;
    ambiguous_ = false;
  } else if (position == best_[1] && tries_every_path_ && !regex_->options.as_regcomp) {
    ambiguous_ |= best_ != current_;
  }
  const bool seeks_rivals =
      tries_every_path_ && need_ == Need::groups && !regex_->options.as_regcomp;
  finished_ = need_ == Need::existence || (position == text_.size() && !seeks_rivals);
}

}  // namespace spry::regex
