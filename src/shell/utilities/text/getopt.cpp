#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/text/filter.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption getopt_options[] = {
    {"alternative", 'a'}, {"long", 'l'},  {"longoptions", 'l'}, {"name", 'n'},    {"options", 'o'},
    {"quiet", 'q'},       {"shell", 's'}, {"test", 'T'},        {"unquoted", 'u'}};
constexpr std::size_t most_long_options = 512;

/// An option of the script. One colon after its name asks for a value, and two allow one.
struct ScriptOption {
  std::string_view name;
  std::size_t colons = 0;
};

/// Rewrites a script's arguments with the options first, each as a word of its own.
class Normaliser {
 public:
  bool add_long_options(std::string_view list) {
    while (!list.empty()) {
      const std::string_view word = list.substr(0, list.find_first_of(", \t\n"));
      list.remove_prefix(std::min(list.size(), word.size() + 1));
      if (word.empty()) continue;
      const std::string_view name = word.substr(0, word.find_first_of(":="));
      const std::string_view colons = word.substr(name.size());
      if (name.empty() || !std::string_view("::").starts_with(colons)) return false;
      long_options_.push_back({name, colons.size()});
    }
    return long_options_.size() <= most_long_options;
  }

  void stop_quoting() { quotes_ = false; }
  void allow_single_dash() { allows_single_dash_ = true; }

  /// False if the real one would complain.
  bool run(std::string_view letters, Arguments words, bool stops_at_operand) {
    const bool keeps_order = letters.starts_with('-');
    if (keeps_order && stops_at_operand) return false;
    stops_at_operand |= letters.starts_with('+');
    letters_ = letters.substr(keeps_order || letters.starts_with('+') ? 1 : 0);
    std::vector<std::string_view> operands;
    for (rest_ = words; !rest_.empty();) {
      const bool is_option = rest_[0].size() > 1 && rest_[0][0] == '-';
      if (!is_option && stops_at_operand) break;
      const std::string_view word = take_word();
      if (word == "--") break;
      if (is_option) {
        if (!put_option(word.substr(1))) return false;
      } else if (keeps_order) {
        put_word(word);
      } else {
        operands.push_back(word);
      }
    }
    output_.append(" --");
    for (const std::string_view word : operands) put_word(word);
    for (const std::string_view word : rest_) put_word(word);
    output_.push_back('\n');
    return true;
  }

  std::string_view output() const { return output_.view(); }

 private:
  std::string_view take_word() { return std::exchange(rest_, rest_.subspan(1))[0]; }

  void put_word(std::string_view word) {
    output_.append(quotes_ ? " '" : " ");
    for (const char byte : word) {
      if (quotes_ && byte == '\'') output_.append("'\\'");
      output_.push_back(byte);
    }
    if (quotes_) output_.push_back('\'');
  }

  bool put_value(bool takes_next_word, std::string_view attached) {
    if (takes_next_word && rest_.empty()) return false;
    put_word(takes_next_word ? take_word() : attached);
    return true;
  }

  bool put_short(std::string_view cluster) {
    for (std::size_t i = 0; i < cluster.size(); ++i) {
      const std::size_t at = letters_.find(cluster[i]);
      if (at == std::string_view::npos || !is_name_byte(cluster[i])) return false;
      output_.append(" -");
      output_.push_back(cluster[i]);
      const std::string_view after = letters_.substr(at + 1);
      if (after.starts_with(';')) return false;  // "W;" makes -W stand for a long option.
      if (!after.starts_with(':')) continue;
      return put_value(i + 1 == cluster.size() && !after.starts_with("::"), cluster.substr(i + 1));
    }
    return true;
  }

  const ScriptOption* find_long(std::string_view name) const {
    const ScriptOption* abbreviated = nullptr;
    int count = 0;
    for (const ScriptOption& option : long_options_) {
      if (option.name == name) return &option;
      if (!option.name.starts_with(name)) continue;
      abbreviated = &option;
      ++count;
    }
    return count == 1 && !name.empty() ? abbreviated : nullptr;
  }

  bool put_long(std::string_view word) {
    const std::size_t equals = word.find('=');
    const bool has_value = equals != std::string_view::npos;
    const ScriptOption* option = find_long(word.substr(0, equals));
    if (option == nullptr) return false;
    output_.append(" --");
    output_.append(option->name);
    if (option->colons == 0) return !has_value;
    return put_value(!has_value && option->colons == 1, has_value ? word.substr(equals + 1) : "");
  }

  /// `word` follows the first dash.
  bool put_option(std::string_view word) {
    if (word[0] == '-') return put_long(word.substr(1));
    const bool is_letter = word.size() == 1 && letters_.find(word[0]) != std::string_view::npos;
    const auto abbreviates = [&](const ScriptOption& option) {
      return option.name.starts_with(word.substr(0, word.find('=')));
    };
    const bool is_long =
        allows_single_dash_ && !is_letter && std::ranges::any_of(long_options_, abbreviates);
    return is_long ? put_long(word) : put_short(word);
  }

  std::string_view letters_;
  std::vector<ScriptOption> long_options_;
  bool quotes_ = true;
  bool allows_single_dash_ = false;
  Arguments rest_;
  Buffer output_;
};

}  // namespace

Outcome run_getopt(Host& host, Arguments arguments) {
  constexpr int is_enhanced = 4;
  if (host.environment("GETOPT_COMPATIBLE") != nullptr) return decline("GETOPT_COMPATIBLE");
  Filter filter(host, arguments);
  Normaliser normaliser;
  std::optional<std::string_view> letters;
  Options options(host, arguments, "+al:n:o:qs:Tu", getopt_options);
  while (const char option = options.next()) {
    switch (option) {
      case 'a': normaliser.allow_single_dash(); break;
      case 'l':
        if (!normaliser.add_long_options(options.value())) return decline("unusual long options");
        break;
      case 'o': letters = options.value(); break;
      case 's':
        if (options.value() != "sh" && options.value() != "bash") return unknown_option;
        break;
      case 'T': return filter.finish({}, is_enhanced);
      case 'u': normaliser.stop_quoting(); break;
      case 'n':
      case 'q': break;  // These concern complaints, which are left to the real one.
      default: return unknown_option;
    }
  }
  Arguments words = options.operands();
  if (!letters) {
    if (words.empty()) return would_fail;
    letters = std::exchange(words, words.subspan(1))[0];
  }
  if (!arguments[1].starts_with('-')) {  // The traditional form.
    if (letters->starts_with('+')) return unknown_option;
    normaliser.stop_quoting();
  }
  if (!normaliser.run(*letters, words, is_posixly_correct(host))) return would_fail;
  return filter.finish(normaliser.output(), 0, {.status = 3, .varies = true});
}

}  // namespace spry::utilities
