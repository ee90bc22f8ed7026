#include "base/buffer.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/text/lines.hpp"

namespace spry::utilities {
namespace {

bool asks_about_program(Arguments arguments) {
  return arguments.size() == 2 && (arguments[1] == "--help" || arguments[1] == "--version");
}

bool is_echo_option(std::string_view word) {
  return word.size() > 1 && word[0] == '-' && word.find_first_not_of("neE", 1) == word.npos;
}

/// Goes through `format` once, taking from `values`. False for all but %s, %% and simple escapes.
bool append_formatted(Buffer& text, std::string_view format, Arguments& values) {
  constexpr std::string_view escapes = "abfnrtv\\\"";
  for (std::size_t at = 0; at < format.size(); ++at) {
    const char byte = format[at];
    if (byte != '%' && byte != '\\') {
      text.push_back(byte);
      continue;
    }
    if (++at == format.size()) return false;
    if (byte == '\\') {
      const std::size_t index = escapes.find(format[at]);
      if (index == std::string_view::npos) return false;
      text.push_back("\a\b\f\n\r\t\v\\\""[index]);
    } else if (format[at] == '%') {
      text.push_back('%');
    } else if (format[at] != 's') {
      return false;
    } else if (!values.empty()) {
      text.append(values[0]);
      values = values.subspan(1);
    }
  }
  return true;
}

}  // namespace

Outcome run_true(Host&, Arguments arguments) {
  return asks_about_program(arguments) ? unknown_option : Outcome{0};
}

Outcome run_false(Host&, Arguments arguments) {
  return asks_about_program(arguments) ? unknown_option : Outcome{1};
}

Outcome run_echo(Host& host, Arguments arguments) {
  if (asks_about_program(arguments)) return unknown_option;
  if (is_posixly_correct(host)) return decline("POSIXLY_CORRECT");
  bool ends_line = true;
  bool reads_escapes = false;
  Arguments words = arguments.subspan(1);
  for (; !words.empty() && is_echo_option(words[0]); words = words.subspan(1)) {
    for (const char option : words[0].substr(1)) {
      if (option == 'n') {
        ends_line = false;
      } else {
        reads_escapes = option == 'e';
      }
    }
  }
  Buffer text;
  for (const std::string_view& word : words) {
    if (reads_escapes && word.find('\\') != word.npos) return decline("escape sequence");
    if (&word != words.data()) text.push_back(' ');
    text.append(word);
  }
  if (ends_line) text.push_back('\n');
  return print(host, arguments, text.view());
}

Outcome run_printf(Host& host, Arguments arguments) {
  if (arguments.size() < 2) return unsupported_operands;
  if (arguments[1].starts_with("--")) return unknown_option;
  Buffer text;
  Arguments values = arguments.subspan(2);
  do {
    const std::size_t before = values.size();
    if (!append_formatted(text, arguments[1], values)) return decline("unsupported format");
    if (before != 0 && values.size() == before) return decline("excess arguments");
    if (text.size() > largest_output) return decline("large output");
  } while (!values.empty());
  return print(host, arguments, text.view());
}

}  // namespace spry::utilities
