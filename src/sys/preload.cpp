#include "sys/preload.hpp"

#include <sys/stat.h>

#include <algorithm>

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

bool may_watch_files(std::string_view libraries) {
  constexpr std::string_view harmless[] = {
      "libspry-with.so", "libspry-preload.so",    "libc_malloc_debug.so",
      "libjemalloc.so",  "libtcmalloc.so",        "libtcmalloc_minimal.so",
      "libmimalloc.so",  "libhardened_malloc.so", "vgpreload_core"};
  while (!libraries.empty()) {
    std::string_view name(libraries.data(),
                          std::min(libraries.find_first_of(": "), libraries.size()));
    libraries.remove_prefix(std::min(name.size() + 1, libraries.size()));
    name.remove_prefix(name.rfind('/') + 1);
    const auto starts_name = [&](std::string_view known) { return name.starts_with(known); };
    if (!name.empty() && std::ranges::none_of(harmless, starts_name)) return true;
  }
  return false;
}

}  // namespace spry::sys
