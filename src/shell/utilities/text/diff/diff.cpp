#include <array>
#include <vector>

#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/diff/listing.hpp"
#include "shell/utilities/text/diff/pair.hpp"
#include "shell/utilities/time/format.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption diff_options[] = {{"brief", 'q'},           {"label", 'L'}, {"new-file", 'N'},
                                       {"show-c-function", 'p'}, {"text", 'a'},  {"unified", 'u'}};

struct DiffRequest {
  std::string_view name(std::size_t side) const {
    return side < labels.size() ? labels[side] : paths[side];
  }

  Arguments paths;
  std::vector<std::string_view> labels;
  std::array<bool, 2> is_absent = {};
  diff::Layout layout;
  bool has_context_style = false;
  bool ignores_some_changes = false;
  bool is_brief = false;
  bool is_text = false;
  bool allows_absence = false;
};

const char* read_diff_options(Options& options, DiffRequest& request) {
  diff::Layout& layout = request.layout;
  while (const char option = options.next()) {
    switch (option) {
      case 'a': request.is_text = true; break;
      case 'b':
      case 'B':
      case 'i':
      case 'w': request.ignores_some_changes = true; break;
      case 'c': request.has_context_style = true; break;
      case 'L': request.labels.push_back(options.value()); break;
      case 'N': request.allows_absence = true; break;
      case 'p': layout.shows_functions = true; break;
      case 'q': request.is_brief = true; break;
      case 'r': break;  // Folders are declined.
      case 'u':
      case 'U': {
        const std::optional<std::size_t> context =
            parse_count(option == 'u' ? "3" : options.value());
        if (!context) return would_fail.declined;
        layout.is_unified = true;
        layout.context = std::max(layout.context, *context);
        break;
      }
      default: return unknown_option.declined;
    }
  }
  request.paths = options.operands();
  if (request.paths.size() != 2) return unsupported_operands.declined;
  const bool conflicts =
      request.labels.size() > 2 || (request.has_context_style && layout.is_unified);
  request.has_context_style |= layout.shows_functions && !layout.is_unified;
  return conflicts ? would_fail.declined : nullptr;
}

Outcome fail_to_diff(Host& host, Arguments arguments, Arguments paths, const char* reason) {
  std::vector<std::string_view> missing;
  for (const std::string_view path : paths) {
    if (diff::may_name_as_missing(host, path)) {
      missing.push_back(path);
    } else if (path == "-" || !Surveyor(host).follow(path).is_file()) {
      return decline(reason);
    }
  }
  if (missing.empty() || is_closed(host, 1)) return decline(reason);
  for (const std::string_view path : missing) report(host, arguments[0], {path}, ENOENT);
  return {diff::trouble};
}

bool append_header(Host& host, Buffer& output, const DiffRequest& request, std::size_t side,
                   const Input& input) {
  output.append(side == 0 ? "--- " : "+++ ");
  output.append(request.name(side));
  if (side >= request.labels.size()) {
    const bool has_time = input.is_regular_file() || is_null_device(input.status());
    if (!has_time || input.is_standard_input() || !diff::is_plain_name(request.name(side))) {
      return false;
    }
    const bool has_new_file = request.is_absent[0] || request.is_absent[1];
    if (has_new_file && host.has(quirk::diff_dates_both_files_as_new)) return false;
    const TimeZone zone(host);
    const auto time = zone.at(request.is_absent[side] ? timespec{} : input.status().st_mtim);
    if (!time || !append_time(output, "\t%F %T.%N %z", *time, true)) return false;
  }
  output.push_back('\n');
  return true;
}

Outcome tell_briefly(Host& host, const DiffRequest& request, diff::Pair& pair) {
  if (may_translate_messages(host)) return decline("locale");
  if (!diff::is_plain_name(request.name(0)) || !diff::is_plain_name(request.name(1))) {
    return decline("unusual name");
  }
  return pair.finish(
      concatenate({"Files ", request.name(0), " and ", request.name(1), " differ\n"}),
      diff::different);
}

Outcome list_differences(Host& host, const DiffRequest& request, diff::Pair& pair) {
  if (request.has_context_style) return diff::files_differ;
  for (const std::string_view text : {pair.first(), pair.second()}) {
    if (!request.is_text && has_nul(text)) return decline("binary input");
    if (count_newlines(text) > diff::most_lines) return decline("large input");
    const bool is_unended = !text.empty() && !text.ends_with('\n');
    if (is_unended && may_translate_messages(host)) return decline("locale");
  }
  if (request.layout.shows_functions && !reads_as_c(host, pair.first())) return decline("locale");
  Buffer output;
  for (std::size_t side = 0; request.layout.is_unified && side < 2; ++side) {
    if (!append_header(host, output, request, side, pair.input(side))) {
      return decline("unusual name, time or zone");
    }
  }
  append_listing(output, pair.first(), pair.second(), request.layout);
  return pair.finish(output.view(), diff::different);
}

}  // namespace

Outcome run_diff(Host& host, Arguments arguments) {
  Options options(host, arguments, "abBciL:NpqruU:w", diff_options);
  DiffRequest request;
  if (const char* reason = read_diff_options(options, request)) return decline(reason);
  std::array sources = {request.paths[0], request.paths[1]};
  for (std::size_t side = 0; request.allows_absence && side < 2; ++side) {
    const std::string_view path = sources[side];
    request.is_absent[side] = path != "-" && is_surely_missing(host.directory(), path);
    if (request.is_absent[side]) sources[side] = "/dev/null";
  }
  if (request.is_absent[0] && request.is_absent[1]) return would_fail;
  const bool is_discarded = goes_to_null(host, 1);
  const bool gives_status_only =
      (is_discarded || request.is_brief) && !request.ignores_some_changes;
  diff::Pair pair(host, arguments);
  if (const char* reason = pair.load(sources, !gives_status_only)) {
    return fail_to_diff(host, arguments, sources, reason);
  }
  if (pair.first() == pair.second()) return pair.finish({}, 0);
  if (request.ignores_some_changes) return diff::files_differ;
  if (!gives_status_only) return list_differences(host, request, pair);
  if (!pair.drains_at_once()) return decline("may leave input unread");
  return is_discarded ? pair.finish({}, diff::different) : tell_briefly(host, request, pair);
}

}  // namespace spry::utilities
