// Repeats the table in the kernel after a top-level `exec`, so that /proc/$$/fd shows what it did,
// and later spawns need no moves.

#include <fcntl.h>
#include <unistd.h>

#include <utility>

#include "shell/io/entries.hpp"

namespace spry::io {

bool Entries::vacate(int kernel_number) {
  for (Stream* each = streams_.newest_stream; each != nullptr; each = each->older_) {
    if (each->descriptor_.get() != kernel_number) continue;
    const int moved = fcntl(kernel_number, F_DUPFD_CLOEXEC, state::first_private_descriptor);
    if (moved < 0) return false;
    each->descriptor_.reset(moved);
    each->survives_exec_ = false;
    return true;
  }
  return fcntl(kernel_number, F_GETFD) < 0;
}

// Any step may fail harmlessly: the table stays right, and a spawn makes up the difference.
void Entries::mirror_entry(int descriptor) {
  Stream& wanted = *entry(descriptor);
  const int current = wanted.descriptor_.get();
  if (current == descriptor) {
    if (!wanted.survives_exec_) wanted.survives_exec_ = fcntl(current, F_SETFD, 0) == 0;
    return;
  }
  const bool stays_where_it_is = wanted.survives_exec_ && entry(current).get() == &wanted;
  StreamRef home = stays_where_it_is ? make_ref<Stream>(streams_) : entry(descriptor);
  if (!vacate(descriptor) || dup2(current, descriptor) < 0) return;
  if (stays_where_it_is) {
    // Two streams now stand for one open file, and either may be handed to a child.
    streams_.give_back_read_ahead();
    wanted.is_private_file_ = false;
    if (std::exchange(wanted.is_private_pipe_, false)) wanted.discard_peeked();
  }
  home->descriptor_.reset(descriptor);
  home->survives_exec_ = true;
  entry(descriptor) = std::move(home);
}

void Entries::mirror_in_kernel() {
  for (int descriptor = 0; std::cmp_less(descriptor, slots_.size()); ++descriptor) {
    const Slot& slot = slots_[static_cast<std::size_t>(descriptor)];
    if (slot.stream && slot.stream->kind_ == Stream::Kind::kernel && !is_withheld(slot))
      mirror_entry(descriptor);
  }
}

}  // namespace spry::io
