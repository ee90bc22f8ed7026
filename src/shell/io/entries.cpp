#include "shell/io/entries.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace spry::io {
namespace {

bool is_within_limit(int descriptor) {
  if (descriptor < state::first_private_descriptor) return descriptor >= 0;
  rlimit limit{};
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 && static_cast<rlim_t>(descriptor) < limit.rlim_cur;
}

}  // namespace

Stream* Entries::discover(int descriptor) {
  // Every descriptor that the shell opens for itself is close-on-exec, and no inherited one is.
  const bool is_inherited = fcntl(descriptor, F_GETFD) == 0;
  if (!is_inherited && !is_within_limit(descriptor)) return nullptr;
  const auto index = static_cast<std::size_t>(descriptor);
  if (index >= slots_.size()) {
    slots_.resize(std::max<std::size_t>(index + 1, state::first_private_descriptor));
  }
  Slot& slot = slots_[index];
  if (is_inherited) {
    slot.stream = make_ref<Stream>(streams_);
    slot.stream->descriptor_.reset(descriptor);
    slot.stream->survives_exec_ = true;
    slot.stream->birth_ = 0;
  }
  slot.is_known = true;
  return slot.stream.get();
}

int Entries::kernel_descriptor(int descriptor) {
  const Stream* found = stream(descriptor);
  return found != nullptr && found->kind_ == Stream::Kind::kernel ? found->descriptor_.get() : -1;
}

bool Entries::is_terminal(int descriptor) {
  const int real = kernel_descriptor(descriptor);
  if (real < 0 || entry(descriptor)->is_no_terminal_) return false;
  entry(descriptor)->is_no_terminal_ = isatty(real) == 0;
  return !entry(descriptor)->is_no_terminal_;
}

int Entries::lowest_free(int least) {
  while (is_open(least)) ++least;
  return is_within_limit(least) ? least : -1;
}

/// Where bash puts the pipes that it names: the last closed one below 64, if there is one.
int Entries::free_for_pipe() {
  constexpr int ceiling = 64;
  for (int descriptor = ceiling - 1; descriptor > STDERR_FILENO + 1; --descriptor) {
    // Only a descriptor within the limit gets a slot.
    const auto index = static_cast<std::size_t>(descriptor);
    if (!is_open(descriptor) && index < slots_.size() && slots_[index].is_known) return descriptor;
  }
  return lowest_free(ceiling);
}

int Entries::redirect(int descriptor, StreamRef replacement) {
  if (stream(descriptor) == nullptr && !is_within_limit(descriptor)) return replacement ? EBADF : 0;
  redirections_.push_back({descriptor, entry(descriptor), level_.birth});
  entry(descriptor) = std::move(replacement);
  return 0;
}

void Entries::restore(std::vector<Saved>& log, std::size_t mark) noexcept {
  for (; log.size() > mark; log.pop_back()) {
    entry(log.back().descriptor) = std::move(log.back().stream);
  }
}

bool Entries::is_restored_anyway(int descriptor, std::size_t mark) const {
  for (std::size_t i = level_.redirections; i < mark; ++i) {
    if (redirections_[i].descriptor == descriptor) return true;
  }
  for (std::size_t i = level_.kept; i < kept_.size(); ++i) {
    if (kept_[i].descriptor == descriptor) return true;
  }
  return false;
}

void Entries::keep_redirections(std::size_t mark) {
  if (state_.is_undoable()) {
    for (std::size_t i = mark; i < redirections_.size(); ++i) {
      const Saved& saved = redirections_[i];
      if (!is_restored_anyway(saved.descriptor, mark)) kept_.push_back(saved);
    }
  }
  while (redirections_.size() > mark) redirections_.pop_back();
  if (!state_.is_undoable() && mark == outer_redirections_) mirror_in_kernel();
}

StreamRef Entries::stream_before(std::size_t mark, int descriptor) {
  for (std::size_t i = mark; i < redirections_.size(); ++i) {
    if (redirections_[i].descriptor == descriptor) return redirections_[i].stream;
  }
  return StreamRef(stream(descriptor));
}

Stream* Entries::stream_of_process(int descriptor) {
  const Saved* earliest = nullptr;
  for (const std::vector<Saved>* log : {&kept_, &redirections_}) {
    const auto first = std::ranges::find_if(*log, [&](const Saved& saved) {
      return saved.descriptor == descriptor && saved.level_birth > process_birth_;
    });
    if (first != log->end() && (earliest == nullptr || first->level_birth < earliest->level_birth))
      earliest = &*first;
  }
  return earliest != nullptr ? earliest->stream.get() : stream(descriptor);
}

void Entries::bind(int descriptor, StreamRef replacement) {
  stream(descriptor);
  if (state_.is_undoable() && !is_restored_anyway(descriptor, redirections_.size())) {
    kept_.push_back({descriptor, entry(descriptor), level_.birth});
  }
  entry(descriptor) = std::move(replacement);
}

void Entries::withhold(int descriptor) {
  slots_[static_cast<std::size_t>(descriptor)].withheld_birth = entry(descriptor)->birth_;
  has_withheld_ = true;
}

void Entries::close_each_withheld() {
  for (int descriptor = 0; std::cmp_less(descriptor, slots_.size()); ++descriptor) {
    if (is_withheld(slots_[static_cast<std::size_t>(descriptor)])) bind(descriptor, {});
  }
}

int Entries::lend(StreamRef stream) {
  const int descriptor = free_for_pipe();
  if (descriptor < 0) return descriptor;
  loans_.push_back({descriptor, {}, level_.birth});
  entry(descriptor) = std::move(stream);
  return descriptor;
}

}  // namespace spry::io
