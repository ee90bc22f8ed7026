#include "shell/state/commands.hpp"

#include <algorithm>

namespace spry::state {

Commands::~Commands() {
  // A function's unit pins other entries, so it must go before any of them.
  table_.for_each([](Command& command) { command.meaning_.function = {}; });
}

Command::Meaning& Commands::change(Command& command) {
  if (command.meaning_.saved_at_depth != depth_) {
    journal_.push_back({&command, command.meaning_});
    command.meaning_.saved_at_depth = depth_;
  }
  return command.meaning_;
}

void Commands::define(Command& command, Function function) {
  Command::Meaning& meaning = change(command);
  if (function.body == nullptr) meaning.attributes = 0;
  meaning.function = std::move(function);
}

void Commands::change_attributes(Command& command, Command::Attributes added,
                                 Command::Attributes removed) {
  Command::Meaning& meaning = change(command);
  meaning.attributes = (meaning.attributes | added) & ~removed;
}

void Commands::hide_all() {
  table_.for_each([&](Command& command) {
    if (command.function().body != nullptr) define(command, {});
  });
}

std::vector<const Command*> Commands::functions() const {
  return table_.sorted([](const Command& command) { return command.function().body != nullptr; });
}

void Commands::remember(Command& command, std::string_view location) {
  Command::Meaning& meaning = change(command);
  meaning.location = location;
  meaning.hits = 0;
  meaning.search_generation = generation_;
}

void Commands::forget(Command& command) { change(command).search_generation = 0; }

std::vector<const Command*> Commands::remembered() const {
  return table_.sorted([&](const Command& command) { return location(command) != nullptr; });
}

void Commands::sweep(std::size_t spared) {
  table_.sweep(
      spared,
      [&](const Command& command) {
        return command.function().body == nullptr && location(command) == nullptr;
      },
      [&] {
        std::erase_if(journal_, [](const Saved& saved) {
          return NameTable<Command>::is_swept(saved.command);
        });
      });
}

void Commands::leave_subshell(std::size_t mark) {
  for (; journal_.size() > mark; journal_.pop_back()) {
    journal_.back().command->meaning_ = std::move(journal_.back().meaning);
  }
  --depth_;
}

}  // namespace spry::state
