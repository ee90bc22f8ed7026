#include "shell/io/report.hpp"

#include "base/text.hpp"
#include "shell/syntax/strays.hpp"

namespace spry::io {

namespace {

/// A raw CR would make a terminal write the rest of the message over its start.
void append_visibly(Buffer& message, std::string_view text) {
  for (const char c : text) c == '\r' ? message.append("\\r") : message.push_back(c);
}

}  // namespace

void report(const state::State& state, Table& table, Pieces pieces) {
  Buffer message;
  message.append(state.origin.empty() ? state.shell_name : state.origin);
  if (!state.origin.empty() && state.line != 0) {
    message.append(state.rules->bash_messages ? ": line " : ":");
    message.append(Decimal(state.line));
  }
  message.append(": ");
  for (const std::string_view piece : pieces) append_visibly(message, piece);
  for (const std::string_view piece : pieces) {
    const char* stray = syntax::describe_stray(piece);
    if (stray == nullptr) continue;
    message.append(concatenate({" (the text has ", stray, ")"}));
    break;
  }
  message.push_back('\n');
  table.write_message(message.view());
}

}  // namespace spry::io
