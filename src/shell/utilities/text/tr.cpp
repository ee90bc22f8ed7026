#include <algorithm>
#include <array>
#include <numeric>

#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/c_locale.hpp"
#include "shell/utilities/text/filter.hpp"
#include "shell/utilities/text/tr_set.hpp"

namespace spry::utilities {
namespace {

using regex::ByteSet;

constexpr std::size_t largest_tr_input = std::size_t{128} << 10;

struct TrRequest {
  bool complements = false;
  bool deletes = false;
  bool squeezes = false;
};

/// What happens to each byte, in this order.
struct Rules {
  Rules() { std::iota(images.begin(), images.end(), static_cast<unsigned char>(0)); }

  ByteSet deleted;
  std::array<unsigned char, 256> images;
  ByteSet squeezed;
};

ByteSet members_of(const TrSet& set) {
  ByteSet members;
  for (const char byte : set.bytes) members.add(byte);
  return members;
}

void complement(TrSet& set) {
  const ByteSet members = members_of(set);
  set.bytes.clear();
  for (int code = 0; code <= 0xFF; ++code) {
    if (!members.contains(static_cast<char>(code))) set.bytes += static_cast<char>(code);
  }
}

/// Makes `to` at least as long as `from`.
bool stretch(TrSet& to, const TrSet& from) {
  if (to.bytes.empty()) return false;
  if (to.bytes.size() > from.bytes.size()) return !to.filler;
  const std::size_t place = to.filler.value_or(to.bytes.size() - 1);
  to.bytes.insert(place, from.bytes.size() - to.bytes.size(), to.bytes[place]);
  return true;
}

bool changes_case(Arguments operands) {
  return (operands[0] == "[:lower:]" && operands[1] == "[:upper:]") ||
         (operands[0] == "[:upper:]" && operands[1] == "[:lower:]");
}

const char* make_rules(Host& host, const TrRequest& request, Arguments operands, Rules& rules) {
  const bool takes_one = request.deletes != request.squeezes;
  const bool takes_two = request.squeezes || !request.deletes;
  if (!(operands.size() == 1 && takes_one) && !(operands.size() == 2 && takes_two))
    return "wrong number of operands";
  const bool translates = operands.size() == 2 && !request.deletes;
  std::optional<TrSet> from = parse_tr_set(operands[0]);
  std::optional<TrSet> to = parse_tr_set(operands.size() == 2 ? operands[1] : "");
  if (!from || !to || from->filler || (to->filler && !translates)) return "unsupported set";
  if ((from->has_class || to->has_class) && !matches_as_c(host, regex::LocaleUse::alphabet))
    return "locale";
  if (request.complements) complement(*from);
  if (translates) {
    if (to->has_class && (request.complements || !changes_case(operands))) return "unsupported set";
    if (request.complements && from->has_class && to->bytes.size() != 1) return "unsupported set";
    if (!stretch(*to, *from)) return "unsupported set";
    for (std::size_t i = 0; i < from->bytes.size(); ++i)
      rules.images[static_cast<unsigned char>(from->bytes[i])] =
          static_cast<unsigned char>(to->bytes[i]);
  }
  if (request.deletes) rules.deleted = members_of(*from);
  if (request.squeezes) rules.squeezed = members_of(operands.size() == 2 ? *to : *from);
  return nullptr;
}

Buffer transformed(const TrRequest& request, const Rules& rules, std::string_view text) {
  Buffer output;
  char* const bytes = output.reserve(text.size());
  std::size_t size = 0;
  if (request.deletes) {
    for (const char byte : text) {
      bytes[size] = byte;
      size += rules.deleted.contains(byte) ? 0U : 1U;
    }
  } else {
    for (const char byte : text) {
      bytes[size++] = static_cast<char>(rules.images[static_cast<unsigned char>(byte)]);
    }
  }
  if (request.squeezes) {
    const auto is_repeat = [&](char one, char other) {
      return one == other && rules.squeezed.contains(one);
    };
    size = static_cast<std::size_t>(std::unique(bytes, bytes + size, is_repeat) - bytes);
  }
  output.commit(size);
  return output;
}

}  // namespace

Outcome run_tr(Host& host, Arguments arguments) {
  Options options(host, arguments, "+cCds");
  TrRequest request;
  for (char letter = options.next(); letter != Options::end; letter = options.next()) {
    switch (letter) {
      case 'c':
      case 'C': request.complements = true; break;
      case 'd': request.deletes = true; break;
      case 's': request.squeezes = true; break;
      default: return decline("unknown option");
    }
  }
  Rules rules;
  if (const char* reason = make_rules(host, request, options.operands(), rules))
    return decline(reason);
  Filter filter(host, arguments);
  if (const char* reason = filter.load({}, largest_tr_input)) return decline(reason);
  return filter.finish(transformed(request, rules, filter.only_text()).view());
}

}  // namespace spry::utilities
