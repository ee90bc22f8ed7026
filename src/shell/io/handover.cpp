#include "shell/io/handover.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "shell/io/channel.hpp"
#include "sys/write.hpp"

namespace spry::io {
namespace {

/// Whether one write of `size` bytes to this empty pipe is sure not to block.
bool make_room(const Pipe& pipe, std::size_t size) {
  if (size <= PIPE_BUF) return true;
  if (size > INT_MAX) return false;
  const int wanted = static_cast<int>(size);
  const int end = pipe.write_end.get();
  return fcntl(end, F_GETPIPE_SZ) >= wanted || fcntl(end, F_SETPIPE_SZ, wanted) >= wanted;
}

/// Returns 0 or an errno value.
int fill_and_rewind(const sys::Descriptor& file, std::string_view bytes) {
  const state::signals::WriteShield shield;
  if (const int error = sys::write_all(file.get(), bytes)) return error;
  return lseek(file.get(), 0, SEEK_SET) == 0 ? 0 : errno;
}

}  // namespace

/// Gives the stream a descriptor from which its unread bytes can be read.
int Handover::pour_out(Stream& stream) {
  Pipe pipe;
  if (const int error = pipe.open()) return error;
  const std::string_view bytes = stream.unread();
  stream.descriptor_ = std::move(pipe.read_end);
  if (make_room(pipe, bytes.size())) return sys::write_all(pipe.write_end.get(), bytes);
  sys::Descriptor file(memfd_create("here-document", MFD_CLOEXEC));
  const int error = file ? fill_and_rewind(file, bytes) : 0;
  // memfd_create may be refused, or the file size limit too low.
  if (!file || error == EFBIG) return scheduler_.feed_from_child(pipe.write_end.get(), bytes);
  stream.descriptor_ = std::move(file);
  return error;
}

int Handover::make_source_real(Stream& stream) {
  if (const int error = pour_out(stream)) {
    stream.descriptor_.reset();
    return error;
  }
  stream.kind_ = Stream::Kind::kernel;
  // Whoever peeked may still be looking.
  if (&stream == reader_.peeked_) reader_.line_.swap(stream.bytes_);
  stream.bytes_ = Buffer();
  stream.position_ = 0;
  return 0;
}

// A stage's sink becomes an ordinary pipe. If what was written so far does not fit in it, the
// stream keeps its channel, where those bytes wait for flush_backlog.
int Handover::make_sink_real(Stream& stream) {
  if (stream.descriptor_) return 0;
  Pipe pipe;
  if (const int error = pipe.open()) return error;
  Channel& channel = *stream.channel_;
  if (channel.use_ == Channel::Use::capture) {
    ++streams_.live_captures;
  } else {
    if (make_room(pipe, channel.bytes_.size())) {
      if (const int error = sys::write_all(pipe.write_end.get(), channel.bytes_.view()))
        return error;
      stream.channel_ = nullptr;
    }
    stream.kind_ = Stream::Kind::kernel;
  }
  stream.file_type_ = Stream::FileType::other;
  stream.effect_ = Stream::Effect::ordinary;
  stream.descriptor_ = std::move(pipe.write_end);
  channel.read_end_ = std::move(pipe.read_end);
  return 0;
}

int Handover::flush_backlog(Stream& stream) {
  if (stream.kind_ != Stream::Kind::kernel || stream.channel_ == nullptr) return 0;
  const Buffer backlog = std::move(std::exchange(stream.channel_, nullptr)->bytes_);
  return writer_.write_to_kernel(stream, backlog.view(), nullptr);
}

int Handover::make_real(Stream& stream) {
  if (stream.is_private_pipe_) stream.discard_peeked();
  if (stream.error_ != 0) return stream.error_;
  stream.is_private_file_ = false;
  switch (stream.kind_) {
    case Stream::Kind::source: return make_source_real(stream);
    case Stream::Kind::sink: return make_sink_real(stream);
    case Stream::Kind::kernel: break;
  }
  return 0;
}

int Handover::prepare_spawn(bool runs_beside_us) {
  streams_.give_back_read_ahead();
  for (const Entries::Slot& slot : entries_.slots_) {
    if (!slot.stream || Entries::is_withheld(slot)) continue;
    if (const int error = make_real(*slot.stream)) return error;
    if (const int error = flush_backlog(*slot.stream)) return error;
    if (runs_beside_us) slot.stream->is_private_pipe_ = false;
  }
  moves_.clear();
  for (int target = 0; const Entries::Slot& slot : entries_.slots_) {
    const Stream* source = Entries::is_withheld(slot) ? nullptr : slot.stream.get();
    if (source != nullptr && !(source->survives_exec_ && source->descriptor_.get() == target)) {
      moves_.push_back({source->descriptor_.get(), target});
    }
    ++target;
  }
  for (const Stream* each = streams_.newest_stream; each != nullptr; each = each->older_) {
    const int home = each->descriptor_.get();
    if (each->survives_exec_ && !entries_.entry(home)) moves_.push_back({-1, home});
  }
  return 0;
}

bool Handover::has_opened_only(const Channel& capture) const {
  for (const Stream* each = streams_.newest_stream; each != nullptr; each = each->older_) {
    if (each->birth_ > entries_.level_.birth && each->channel_ != &capture) return false;
  }
  return true;
}

void Handover::close_write_end(const Channel& capture) {
  for (Stream* each = streams_.newest_stream; each != nullptr; each = each->older_) {
    if (each->channel_ == &capture) each->descriptor_.reset();
  }
}

void Handover::mark_reachable(const Entries::LevelMark& level, bool keeps_outer) {
  for (Stream* each = streams_.newest_stream; each != nullptr; each = each->older_) {
    each->is_reachable_ = false;
  }
  const auto mark = [](const StreamRef& stream) {
    if (stream) stream->is_reachable_ = true;
  };
  for (const Entries::Slot& slot : entries_.slots_) mark(slot.stream);
  const std::size_t first = keeps_outer ? entries_.first_undoable_ : level.redirections;
  for (const Entries::Saved& saved : std::span(entries_.redirections_).subspan(first))
    mark(saved.stream);
  for (const Entries::Saved& saved : entries_.kept_) {
    if (saved.level_birth > level.birth) mark(saved.stream);
  }
}

int Handover::prepare_fork(const Entries::LevelMark& level, bool keeps_outer) {
  const NoDetach no_detach;
  streams_.give_back_read_ahead();
  mark_reachable(level, keeps_outer);
  for (Stream* each = streams_.newest_stream; each != nullptr; each = each->older_) {
    const std::uint64_t birth = each->channel_ != nullptr ? each->channel_->birth_ : each->birth_;
    if (!each->is_reachable_ || birth > level.birth) continue;
    if (const int error = make_real(*each)) return error;
    each->is_private_pipe_ = false;
  }
  return 0;
}

void Handover::take_over_process(const Entries::LevelMark& level, bool keeps_outer) {
  if (!keeps_outer) entries_.first_undoable_ = level.redirections;
  for (Entries::Saved& saved : std::span(entries_.redirections_).first(entries_.first_undoable_))
    saved.stream = {};
  for (Entries::Saved& saved : entries_.kept_) {
    if (saved.level_birth <= level.birth) saved.stream = {};
  }
  entries_.outer_redirections_ = level.redirections;
  entries_.process_birth_ = level.birth;
  reader_.peek_pipe_ = {};
  for (Channel* each = streams_.newest_channel; each != nullptr; each = each->older_) {
    if (each->birth_ < level.birth) each->close_read_end();
  }
  Stream* with_backlog = nullptr;
  for (Stream* each = streams_.newest_stream; each != nullptr; each = each->older_) {
    if (!each->is_reachable_ && each->birth_ < level.birth) {
      // Frames that this process will never return to still refer to it.
      each->descriptor_.reset();
      each->survives_exec_ = false;
    } else if (each->channel_ != nullptr && each->channel_->birth_ < level.birth) {
      if (each->kind_ == Stream::Kind::kernel) {
        with_backlog = each;
      } else {
        each->channel_ = nullptr;
        each->kind_ = Stream::Kind::kernel;
      }
    }
  }
  if (with_backlog != nullptr) flush_backlog(*with_backlog);
}

}  // namespace spry::io
