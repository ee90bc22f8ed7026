#include <cerrno>
#include <climits>

#include "base/quoting.hpp"
#include "shell/builtins/all.hpp"
#include "shell/builtins/reading.hpp"
#include "shell/builtins/support.hpp"
#include "sys/error.hpp"

namespace spry::builtins {
namespace {

struct MapRequest {
  int descriptor = STDIN_FILENO;
  char delimiter = '\n';
  bool drops_delimiter = false;
  bool clears = true;
  std::int64_t count = 0;  // 0 for all.
  std::int64_t origin = 0;
  std::int64_t skipped = 0;
  std::int64_t quantum = 5000;
  std::optional<std::string_view> callback;
  std::string_view name = "MAPFILE";
};

/// False after a report.
bool take_map_option(Context& context, MapRequest& request, char letter, std::string_view value) {
  const auto take_number = [&](std::int64_t& number, std::int64_t least, std::string_view what) {
    number = parse_padded(value).value_or(-1);
    const bool is_valid = number >= least && number <= UINT_MAX;
    if (!is_valid) context.complain({value, ": invalid ", what});
    return is_valid;
  };
  switch (letter) {
    case 'd': request.delimiter = value.empty() ? '\0' : value[0]; return true;
    case 't': request.drops_delimiter = true; return true;
    case 'C': request.callback = value; return true;
    case 'n': return take_number(request.count, 0, "line count");
    case 's': return take_number(request.skipped, 0, "line count");
    case 'c': return take_number(request.quantum, 1, "callback quantum");
    case 'O': request.clears = false; return take_number(request.origin, 0, "array origin");
    default:
      request.descriptor = parse_open_descriptor(context, value).value_or(-1);
      return request.descriptor >= 0;
  }
}

/// `line` may end in its delimiter.
std::string_view element_for(const MapRequest& request, std::string_view line) {
  if (request.drops_delimiter && line.ends_with(request.delimiter)) line.remove_suffix(1);
  return line.substr(0, line.find('\0'));
}

/// Like bash, this takes what cannot be read at all for an empty file.
int conclude_mapping(Context& context, const MapRequest& request, int error) {
  if (error == 0 || error == EBADF || error == EISDIR) return 0;
  context.complain({"read error: ", Decimal(request.descriptor), ": ", sys::error_text(error)});
  return 1;
}

/// Where every line is wanted and nothing runs between them, even a shared pipe is read in blocks.
Result map_all(Context& context, const MapRequest& request, state::Variable& array) {
  Buffer bytes;
  io::Stream* input = context.io.stream(request.descriptor);
  const int error = input != nullptr ? context.io.read_to_end(*input, bytes) : EBADF;
  std::int64_t number = -request.skipped;
  for (std::string_view rest = bytes.view(); !rest.empty(); ++number) {
    const std::string_view line =
        rest.substr(0, std::min(rest.find(request.delimiter), rest.size()) + 1);
    rest.remove_prefix(line.size());
    if (number >= 0 &&
        !store_in_array(context, array, request.origin + number, element_for(request, line)))
      return 1;
  }
  return conclude_mapping(context, request, error);
}

Result map_line_by_line(Context& context, const MapRequest& request) {
  std::string line;
  for (std::int64_t number = -request.skipped; request.count == 0 || number < request.count;) {
    const io::Table::Line piece = context.io.read_line(request.descriptor, request.delimiter);
    line += piece.text;
    if (piece.error == EINTR) {
      if (const Result trap = context.evaluator.run_traps(); trap.flow != state::Flow::next)
        return trap;
      continue;
    }
    if (piece.is_delimited) line += request.delimiter;
    if (line.empty() || piece.error != 0) return conclude_mapping(context, request, piece.error);
    const std::int64_t index = request.origin + number++;
    const std::string_view element = element_for(request, line);
    if (request.callback && number > 0 && number % request.quantum == 0) {
      const Result called = context.evaluator.evaluate(
          concatenate({*request.callback, " ", Decimal(index), " ",
                       quoted_as(Quoting::single_quotes, element, false)}));
      if (called.flow != state::Flow::next) return called;
    }
    // The callback may have done anything to the array.
    state::Variable* array = prepare_array(context, request.name, false);
    if (array == nullptr || (number > 0 && !store_in_array(context, *array, index, element)))
      return 1;
    line.clear();
  }
  return 0;
}

}  // namespace

Result run_mapfile(Context& context, Arguments arguments) {
  OptionReader options(context, arguments, "d:u:n:O:tC:c:s:");
  MapRequest request;
  while (const char letter = options.next()) {
    if (!take_map_option(context, request, letter, options.value())) return 1;
  }
  if (options.failed()) return state::status_error;
  if (!options.operands().empty()) request.name = options.operands()[0];
  if (request.name.empty()) return fail(context, {"empty array variable name"});
  state::Variable* array = prepare_array(context, request.name, request.clears);
  if (array == nullptr) return 1;
  return request.count == 0 && !request.callback ? map_all(context, request, *array)
                                                 : map_line_by_line(context, request);
}

}  // namespace spry::builtins
