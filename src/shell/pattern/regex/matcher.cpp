#include "shell/pattern/regex/matcher.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace spry::regex {
namespace {

constexpr std::size_t longest_text = std::size_t{1} << 30;
constexpr std::size_t most_frames = std::size_t{1} << 14;
constexpr std::size_t most_visited_words = std::size_t{1} << 14;
constexpr std::size_t bytes_scanned_per_step = 4;
constexpr std::size_t bytes_searched_per_step = 16;

using Code = Instruction::Code;

}  // namespace

Verdict Matcher::search(const Regex& regex, std::string_view text, Need need, std::size_t from) {
  if (text.size() > longest_text) return Verdict::unknown;
  if (regex.has_inner_anchor && text.find('\n') != std::string_view::npos) return Verdict::unknown;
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
  current_ = {};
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
      current_[instruction.value] = frame.position;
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
      case Code::run:
        if (!start_run(at, position)) return;
        break;
      case Code::split:
        if (!is_first_visit(instruction, position)) return;
        push({at, position, 0});
        break;
      case Code::jump: at = instruction.operand; continue;
      case Code::save:
        if (need_ != Need::groups && !tries_every_path_) break;
        push({at, std::exchange(current_[instruction.value], position), 0});
        break;
      case Code::back_reference: {
        const std::size_t edge = std::size_t{2} * instruction.value;
        const Position length = current_[edge + 1] - current_[edge];
        spend(length / bytes_searched_per_step);
        if (!text.substr(position).starts_with(text.substr(current_[edge], length))) return;
        position += length;
        break;
      }
      case Code::check:
        if (!holds(Assertion{instruction.value}, position)) return;
        break;
      case Code::accept: return accept(position);
    }
    ++at;
  }
}

bool Matcher::start_run(Position at, Position& position) {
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
  const auto word_before = [&] { return position > 0 && is_name_byte(text_[position - 1]); };
  const auto word_after = [&] { return position < text_.size() && is_name_byte(text_[position]); };
  switch (assertion) {
    case Assertion::text_start: return position == 0;
    case Assertion::text_end: return position == text_.size();
    case Assertion::word_start: return !word_before() && word_after();
    case Assertion::word_end: return word_before() && !word_after();
    case Assertion::word_edge: return word_before() != word_after();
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
    if (word >= most_visited_words) {
      give_up();
      return false;
    }
    spend((word - visited_.size()) / bytes_searched_per_step);
    visited_.resize(word + 1);
  }
  const std::uint64_t mask = std::uint64_t{1} << (bit % 64);
  return (std::exchange(visited_[word], visited_[word] | mask) & mask) == 0;
}

void Matcher::push(Frame frame) {
  if (frames_.size() == most_frames) return give_up();
  if (frames_.capacity() == 0) frames_.reserve(32);
  frames_.push_back(frame);
}

void Matcher::accept(Position position) {
  current_[1] = position;
  if (!found_ || position > best_[1]) {
    best_ = current_;
    found_ = true;
    ambiguous_ = false;
  } else if (position == best_[1] && tries_every_path_) {
    ambiguous_ |= best_ != current_;
  }
  const bool seeks_rivals = tries_every_path_ && need_ == Need::groups;
  finished_ = need_ == Need::existence || (position == text_.size() && !seeks_rivals);
}

}  // namespace spry::regex
