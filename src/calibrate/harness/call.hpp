#pragma once

#include <sys/types.h>

#include <string>

#include "calibrate/harness/scratch_tree.hpp"
#include "calibrate/harness/support.hpp"
#include "shell/utilities/identity/model.hpp"

namespace spry::calibrate {

enum class Source { pipe, file, closed, terminal };

enum class Sink {
  pipe,
  file,
  full,          // /dev/full.
  broken_pipe,   // Ends the writer by SIGPIPE.
  ignored_pipe,  // A broken pipe, with SIGPIPE ignored.
  closed,
  terminal,       // What is written is not compared.
  appended_to_f,  // The tree's file "f".
  written_to_f,
  null,
  fails_at_close,  // A file that takes every write, as on NFS.
};

/// One run of a utility, with all that surrounds it.
struct Call {
  std::string name() const { return arguments[0].substr(arguments[0].rfind('/') + 1); }

  Words arguments;         // The name first.
  std::string input = {};  // At most 1 MiB for a pipe.
  Tree files = {};
  Words environment = {};  // PATH is added, unless it is there.
  Source source = Source::pipe;
  Sink sink = Sink::pipe;
  mode_t umask = 022;
  bool as_nobody = false;             // Has no effect unless we are root.
  bool compares_input_offset = true;  // How much of standard input is left.
  bool compares_access_times = false;
  std::size_t disk_size = 0;        // If not 0, the tree is on a tmpfs of this many bytes.
  std::size_t file_size_limit = 0;  // If not 0, RLIMIT_FSIZE.
  bool discards_errors = false;     // Standard error is /dev/null.
  std::string (*mask)(const std::string&) = nullptr;  // Hides what is random in a result.
};

struct Result {
  std::string declined;  // The reason, or empty.
  int status = 0;        // 128 + N after signal N.
  std::string output;
  std::string errors;
  std::size_t input_left = 0;
  std::string files;  // As ScratchTree::describe gives them.
  utilities::Forms forms = 0;
  bool had_effect = false;  // Known only after a decline.
};

}  // namespace spry::calibrate
