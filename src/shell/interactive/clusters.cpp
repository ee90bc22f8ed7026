#include "shell/interactive/clusters.hpp"

#include <cwchar>

namespace spry::interactive {
namespace {

// Stand-ins must have the width of what they stand for: a private plane, and Tangut.
constexpr wchar_t first_stand_in[2] = {0x100000, 0x17000};
constexpr wchar_t stand_ins_of_a_width = 6000;

/// Added to a real character of those ranges, which libedit then shows as a number.
constexpr wchar_t displacement = 0x200000;

/// 0 for a narrow stand-in, 1 for a wide one, and -1 for any other character.
int range_of(wchar_t code) {
  for (const int range : {0, 1}) {
    const wchar_t first = first_stand_in[range];
    if (code >= first && code < first + stand_ins_of_a_width) return range;
  }
  return -1;
}

}  // namespace

bool Clusters::is_mark(wchar_t code) { return code > 0x7F && wcwidth(code) == 0; }

wchar_t Clusters::alone(wchar_t code) { return range_of(code) < 0 ? code : code + displacement; }

wchar_t Clusters::stand_in_for(std::wstring_view cluster) {
  std::string text = interactive::narrow(cluster.data(), cluster.data() + cluster.size());
  if (const auto known = stand_ins_.find(text); known != stand_ins_.end()) return known->second;
  const int range = wcwidth(cluster[0]) - 1;
  const auto used = static_cast<wchar_t>(texts_[range].size());
  if (used == stand_ins_of_a_width) return 0;
  const auto added = stand_ins_.emplace(std::move(text), first_stand_in[range] + used).first;
  texts_[range].push_back(&added->first);
  return added->second;
}

WideText Clusters::widen(std::string_view text) {
  const WideText plain = interactive::widen(text);
  WideText wide;
  for (std::size_t at = 0; at < plain.size();) {
    std::size_t length = 1;
    if (wcwidth(plain[at]) > 0) {
      while (is_mark(plain[at + length])) ++length;
    }
    const wchar_t stand_in = length > 1 ? stand_in_for({&plain[at], length}) : 0;
    wide.push_back(stand_in != 0 ? stand_in : alone(plain[at]));
    at += stand_in != 0 ? length : 1;
  }
  return wide;
}

std::string Clusters::narrow(const wchar_t* begin, const wchar_t* end) const {
  std::string text;
  for (; begin != end; ++begin) {
    const int range = range_of(*begin);
    const auto index = static_cast<std::size_t>(range < 0 ? 0 : *begin - first_stand_in[range]);
    if (range >= 0 && index < texts_[range].size()) {
      text += *texts_[range][index];
    } else {
      const wchar_t code = *begin >= displacement ? *begin - displacement : *begin;
      text += interactive::narrow(&code, &code + 1);
    }
  }
  return text;
}

}  // namespace spry::interactive
