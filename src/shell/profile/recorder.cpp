#include "shell/profile/recorder.hpp"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "shell/profile/format.hpp"
#include "shell/profile/hooks.hpp"

namespace spry::profile {
namespace {

// In nanoseconds.
constexpr std::int64_t step_cost = 100;
constexpr std::int64_t first_credit = 400 * step_cost;
constexpr std::int64_t most_credit = 2000 * step_cost;
constexpr std::int64_t longest_sample = 20'000;  // One that was preempted must not outweigh all.
constexpr std::int64_t shortest_sleep = 200'000;
constexpr std::int64_t shortest_span = 200'000;
constexpr std::int64_t flush_interval = 250'000'000;

constexpr std::int64_t elapsed_per_credit = 48;
constexpr std::uint32_t shortest_stretch = 256;
constexpr int most_brief_spans = 500;
constexpr std::size_t longest_command = 100;

// The quick way costs three page faults at first, which a short shell would never earn back.
constinit int slow_readings_left = 64;

std::int64_t read_clock(clockid_t clock) {
  timespec time{};
  if (sizeof(long) == sizeof(time.tv_sec) && slow_readings_left > 0) {
    --slow_readings_left;
    syscall(SYS_clock_gettime, clock, &time);
  } else {
    clock_gettime(clock, &time);
  }
  return std::int64_t{time.tv_sec} * 1'000'000'000 + time.tv_nsec;
}

}  // namespace

Recorder::Recorder(Writer writer, Position position, std::string name)
    : writer_(std::move(writer)),
      position_(position),
      name_(std::move(name)),
      current_(here()),
      mark_(read_clock(CLOCK_MONOTONIC)),
      last_flush_(mark_),
      credit_(first_credit) {}

Place Recorder::here() const {
  const std::string_view file = position_.file;
  const bool is_file = !file.empty() && file.data() != position_.shell_name.data();
  return {is_file ? file : name_, function, nullptr, std::max(position_.line, 1U)};
}

std::int64_t Recorder::take_elapsed() {
  const std::int64_t before = std::exchange(mark_, read_clock(CLOCK_MONOTONIC));
  credit_ = std::min(credit_ + (mark_ - before) / elapsed_per_credit, most_credit);
  return mark_ - before;
}

void Recorder::charge() {
  const std::int64_t elapsed = take_elapsed();
  if (mode_ == Mode::skipping) {
    skipped_ += elapsed;
    return;
  }
  Tally& tally = tallies_[current_];
  tally.busy += elapsed;
  if (mode_ == Mode::sampling) tally.sampled += std::min(elapsed, longest_sample);
}

void Recorder::record_wait() {
  current_ = here();
  tallies_[current_].waiting += take_elapsed();
  mode_ = Mode::timing;
  countdown = 1;
}

/// Of random length, so that the samples fall on every command of a loop.
std::uint64_t Recorder::next_stretch() {
  random_ = random_ * 1664525 + 1013904223;
  return shortest_stretch + (random_ >> 16) % shortest_stretch;
}

std::uint64_t Recorder::step(bool is_parsing) {
  charge();
  flush_if_due();
  credit_ = std::max<std::int64_t>(credit_ - step_cost, 0);
  current_ = here();
  if (is_parsing) current_.line = 0;
  mode_ = mode_ == Mode::skipping ? Mode::sampling : credit_ > 0 ? Mode::timing : Mode::skipping;
  return mode_ == Mode::skipping ? next_stretch() : 1;
}

// The coarse clock is several times as cheap, and any sleep of a few milliseconds moves it.
void Recorder::notice_blocking() {
  const std::int64_t tick = read_clock(CLOCK_MONOTONIC_COARSE);
  if (std::exchange(last_tick_, tick) == tick) return;
  if (read_clock(CLOCK_MONOTONIC) - mark_ >= shortest_sleep) record_wait();
}

void Recorder::start_utility() { charge(); }

void Recorder::end_utility(const std::string_view& name, const char* declined) {
  note_decline(declined);
  if (declined != nullptr) return;
  ++utilities_run_;
  const std::int64_t elapsed = take_elapsed();
  Place place = current_ = here();
  place.utility = &name;
  Tally& tally = tallies_[place];
  tally.busy += elapsed;
  ++tally.calls;
  if (elapsed < shortest_span && brief_spans_ == most_brief_spans) return;
  if (elapsed < shortest_span) ++brief_spans_;
  writer_.move_to(place);
  writer_.add("span", {here().line, mark_ - elapsed, elapsed}, {name});
}

void Recorder::record_shell(pid_t parent) { writer_.add("shell", {mark_, parent}, {name_}); }

void Recorder::prepare_program(std::span<const std::string_view> words, const char* reason) {
  charge();
  words_ = words;
  reason_ = declined_ != nullptr ? std::exchange(declined_, nullptr) : reason;
  if (!option_.empty()) reason_ += " " + std::exchange(option_, {});
}

void Recorder::add_program(std::string_view kind, std::initializer_list<std::int64_t> numbers) {
  command_.clear();
  append_command(command_, words_, longest_command);
  writer_.move_to(here());
  writer_.add(kind, numbers,
              {words_[0].substr(words_[0].rfind('/') + 1), reason_, command_.view()});
}

// Written at once, so that a profile which is cut short shows what was running.
void Recorder::record_spawn(pid_t child) {
  add_program("spawn", {here().line, mark_, child});
  record_wait();
  writer_.flush();
}

void Recorder::record_exec() {
  add_tallies();
  add_program("exec", {here().line, mark_});
  writer_.flush();
}

void Recorder::record_fork(pid_t child, const char* reason) {
  if (child == 0) {
    writer_.restart(getpid());
    tallies_.clear();
    skipped_ = avoided_ = 0;
    take_elapsed();
    last_flush_ = mark_;
  } else {
    option_.clear();
    declined_ = nullptr;  // Starting that program is now the child's work.
    writer_.move_to(here());
    writer_.add("fork", {here().line, mark_, child}, {reason});
    writer_.flush();
    tallies_[here()].busy += take_elapsed();
  }
  current_ = here();
}

void Recorder::record_reap(pid_t child, int wait_status) {
  record_wait();
  if (WIFEXITED(wait_status)) writer_.add("reap", {mark_, child, WEXITSTATUS(wait_status)});
  if (WIFSIGNALED(wait_status)) writer_.add("reap", {mark_, child, 128 + WTERMSIG(wait_status)});
}

void Recorder::record_exit() {
  charge();
  add_tallies();
  writer_.add("exit", {mark_});
  writer_.flush();
}

void Recorder::share_out_skipped() {
  if (skipped_ == 0) return;
  const auto skipped = static_cast<double>(std::exchange(skipped_, 0));
  double sampled = 0;
  for (const Tally& tally : tallies_.all()) sampled += static_cast<double>(tally.sampled);
  if (sampled == 0) sampled = static_cast<double>(tallies_[current_].sampled = 1);
  for (Tally& tally : tallies_.all()) {
    tally.busy += static_cast<std::int64_t>(skipped * static_cast<double>(tally.sampled) / sampled);
  }
}

void Recorder::add_tallies() {
  share_out_skipped();
  writer_.add("avoided", {std::exchange(avoided_, 0)});
  for (const Tally& tally : tallies_.all()) {
    const Place& place = tally.place;
    writer_.move_to(place);
    if (place.utility != nullptr) {
      writer_.add("utility", {place.line, tally.busy, tally.calls}, {*place.utility});
    } else {
      writer_.add("time", {place.line, tally.busy, tally.waiting});
    }
  }
  tallies_.clear();
}

void Recorder::flush_if_due() {
  if (mark_ - last_flush_ < flush_interval) return;
  last_flush_ = mark_;
  add_tallies();
  writer_.flush();
}

}  // namespace spry::profile
