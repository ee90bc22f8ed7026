#include "shell/exec/menu.hpp"

#include <unistd.h>

#include <algorithm>
#include <string>

#include "base/utf8.hpp"

namespace spry::exec {

namespace {

std::size_t digits_in(std::size_t number) {
  return Decimal(static_cast<std::int64_t>(number)).view().size();
}

void pad_with_tabs(std::string& line, std::size_t from, std::size_t to) {
  constexpr std::size_t tab = 8;
  if (to / tab > from / tab) {
    line.append(to / tab - from / tab, '\t');
    from = to / tab * tab;
  }
  line.append(to - from, ' ');
}

/// In columns, numbered downwards. What would fit on one line is one column instead.
std::string menu_of(Arguments items, std::size_t screen_width) {
  std::size_t widest = 0;
  for (const std::string_view item : items) widest = std::max(widest, utf8::count_characters(item));
  const std::size_t cell = digits_in(items.size()) + widest + 4;
  const std::size_t columns = std::max<std::size_t>(screen_width / cell, 1);
  const std::size_t rows =
      items.size() <= columns ? items.size() : (items.size() + columns - 1) / columns;
  std::string menu;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t index = row, start = 0; index < items.size(); index += rows, start += cell) {
      const std::size_t digits = digits_in(start == 0 ? rows : items.size());
      menu.append(digits - digits_in(index + 1), ' ');
      menu += concatenate({Decimal(static_cast<std::int64_t>(index + 1)), ") ", items[index]});
      const std::size_t used = digits + 2 + utf8::count_characters(items[index]);
      if (index + rows < items.size()) pad_with_tabs(menu, start + used, start + cell);
    }
    menu += '\n';
  }
  return menu;
}

std::size_t screen_width(state::State& state) {
  const std::int64_t width = parse_decimal(state.variables.get("COLUMNS").value_or("")).value_or(0);
  return width > 0 ? static_cast<std::size_t>(width) : 80;
}

std::optional<std::int64_t> number_in(std::string_view reply) {
  while (!reply.empty() && is_space(reply.front())) reply.remove_prefix(1);
  while (!reply.empty() && is_space(reply.back())) reply.remove_suffix(1);
  return parse_decimal(reply);
}

}  // namespace

std::optional<std::string_view> ask_for_choice(state::State& state, io::Table& io, Arguments items,
                                               bool shows_menu) {
  for (;; shows_menu = true) {
    io.write(STDERR_FILENO, concatenate({shows_menu ? menu_of(items, screen_width(state)) : "",
                                         state.variables.get("PS3").value_or("#? ")}));
    const auto line = io.read_line(STDIN_FILENO, '\n');
    const std::string reply(line.text);
    state.variables.assign(state.variables["REPLY"], std::string_view(reply));
    if (!line.is_delimited) {
      io.write(STDOUT_FILENO, "\n");
      return std::nullopt;
    }
    if (reply.empty()) continue;
    const std::int64_t number = number_in(reply).value_or(0);
    return number >= 1 && number <= std::ssize(items) ? items[static_cast<std::size_t>(number - 1)]
                                                      : "";
  }
}

}  // namespace spry::exec
