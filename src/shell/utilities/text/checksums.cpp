#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/digest.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

// The real ones may use the processor's own instructions, which are ten times as fast.
constexpr std::size_t largest_summed = std::size_t{64} << 10;
constexpr LongOption checksum_options[] = {{"binary", 'b'}, {"text", 't'}};

Outcome print_checksums(Host& host, Arguments arguments, void (*sum)(Buffer&, std::string_view)) {
  Options options(host, arguments, "bt", checksum_options);
  std::string_view separator = "  ";
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    separator = option == 'b' ? " *" : "  ";
  }
  const Arguments names = options.operands();
  for (const std::string_view name : names) {
    if (name.find_first_of("\\\n\r") != std::string_view::npos) return decline("unusual name");
  }
  Filter filter(host, arguments);
  if (const char* reason = filter.load(names, largest_summed)) return filter.fail_to_load(reason);
  Buffer output;
  for (std::size_t i = 0; i < filter.inputs().size(); ++i) {
    sum(output, filter.inputs()[i].bytes());
    output.append(separator);
    append_line(output, names.empty() ? "-" : names[i]);
  }
  return filter.finish(output.view(), 0, {.varies = true});
}

}  // namespace

Outcome run_cksum(Host& host, Arguments arguments) {
  Options options(host, arguments, "");
  if (options.next() != Options::end) return unknown_option;
  const Arguments names = options.operands();
  Filter filter(host, arguments);
  if (const char* reason = filter.load(names, largest_summed / 2))
    return filter.fail_to_load(reason);
  Buffer output;
  for (std::size_t i = 0; i < filter.inputs().size(); ++i) {
    const std::string_view bytes = filter.inputs()[i].bytes();
    append_count(output, posix_crc(bytes));
    output.push_back(' ');
    append_count(output, bytes.size());
    if (!names.empty()) output.push_back(' ');
    append_line(output, names.empty() ? "" : names[i]);
  }
  return filter.finish(output.view(), 0, {.varies = true});
}

Outcome run_md5sum(Host& host, Arguments arguments) {
  return print_checksums(host, arguments, append_md5);
}

Outcome run_sha1sum(Host& host, Arguments arguments) {
  return print_checksums(host, arguments, append_sha1);
}

Outcome run_sha256sum(Host& host, Arguments arguments) {
  return print_checksums(host, arguments, append_sha256);
}

}  // namespace spry::utilities
