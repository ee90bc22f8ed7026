#include "sys/preload.hpp"

#include <sys/stat.h>

namespace spry::sys {

bool has_system_preload() {
  enum class Answer : char { unasked, no, yes };
  static constinit Answer answer = Answer::unasked;
  if (answer == Answer::unasked) {
    struct stat status;
    const bool names_any = stat("/etc/ld.so.preload", &status) == 0 && status.st_size > 0;
    answer = names_any ? Answer::yes : Answer::no;
  }
  return answer == Answer::yes;
}

}  // namespace spry::sys
