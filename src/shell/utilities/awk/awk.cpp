// The command line of awk, gawk and mawk.

#include <string>
#include <vector>

#include "base/text.hpp"
#include "shell/pattern/regex/cache.hpp"
#include "shell/utilities/awk/machine.hpp"
#include "shell/utilities/files/names.hpp"
#include "shell/utilities/identity/quirks.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/output.hpp"

namespace spry::utilities {
namespace awk {
namespace {

constexpr std::size_t longest_program = std::size_t{256} << 10;

// Large enough for the programs of config.status.
using ProgramCache = regex::Cache<Program, std::size_t{2} << 20>;

struct Setting {
  std::string_view name;
  std::string_view escaped;
};

struct Invocation {
  std::vector<Setting> settings;
  std::string files;  // What those of -f hold.
  std::string_view source;
  Arguments operands;
};

Dialect dialect_of(const Host& host) {
  if (host.model.release.package == Package::gawk) return Dialect::gawk;
  if (host.has(quirk::mawk_has_short_integers)) return Dialect::old_mawk;
  return host.has(quirk::mawk_reads_hexadecimal) ? Dialect::middle_mawk : Dialect::new_mawk;
}

void check_environment(Context& context) {
  static constexpr const char* of_gawk[] = {
      "POSIXLY_CORRECT",   "AWKBUFSIZE",    "AWK_HASH", "GAWK_PERSIST_FILE",
      "GAWK_READ_TIMEOUT", "INT_CHAIN_MAX", "NHAT",     "STR_CHAIN_MAX"};
  static constexpr const char* of_mawk[] = {"WHINY_USERS"};
  using Names = std::span<const char* const>;
  for (const char* name : context.is_gawk() ? Names(of_gawk) : Names(of_mawk)) {
    if (context.host.environment(name) != nullptr) refuse("a variable that changes awk");
  }
}

void add_program_file(Context& context, std::string_view path, std::string& text) {
  const bool is_searched = context.is_gawk() && context.host.environment("AWKPATH") != nullptr;
  if (is_special_name(path) || (is_searched && path.find('/') == path.npos))
    refuse(doubtful_operand.declined);
  Input input;
  if (const char* reason = input.load(context.host, path, longest_program - text.size()))
    refuse(reason);
  // gawk wants each file to be whole in itself.
  const bool follows_whole =
      text.empty() || (text.ends_with('\n') && compile(text, context.dialect)->refusal == nullptr);
  if (!follows_whole || input.bytes().empty()) refuse(disputed);
  text += input.bytes();
}

void read_invocation(Context& context, Arguments rest, Invocation& invocation) {
  const auto take = [&] {
    if (rest.empty()) refuse(unsupported_operands.declined);
    return std::exchange(rest, rest.subspan(1)).front();
  };
  while (!rest.empty() && rest.front().size() > 1 && rest.front()[0] == '-') {
    const std::string_view option = context.host.last_option = take();
    if (option == "--") break;
    if (option[1] != 'F' && option[1] != 'f' && option[1] != 'v') refuse(unknown_option.declined);
    const std::string_view value = option.size() > 2 ? option.substr(2) : take();
    const std::size_t equals = value.find('=');
    if (option[1] == 'f') {
      add_program_file(context, value, invocation.files);
    } else if (option[1] == 'F' && !value.empty()) {
      invocation.settings.push_back({"FS", value});
    } else if (option[1] == 'v' && equals != value.npos) {
      invocation.settings.push_back({value.substr(0, equals), value.substr(equals + 1)});
    } else {
      refuse(disputed);
    }
  }
  context.host.last_option = {};
  invocation.source = invocation.files.empty() ? take() : invocation.files;
  invocation.operands = rest;
}

Outcome run(Host& host, Arguments arguments) {
  Context context(host, dialect_of(host));
  check_environment(context);
  Invocation invocation;
  read_invocation(context, arguments.subspan(1), invocation);
  context.admit(invocation.source);
  const Ref<Program> program =
      ProgramCache::instance().get(invocation.source, static_cast<unsigned>(context.dialect),
                                   [&] { return compile(invocation.source, context.dialect); });
  if (program->refusal != nullptr) return decline(program->refusal);
  const std::string_view name = last_component(arguments[0]);
  Streams streams(context);
  Machine machine(*program, context, streams, name, invocation.operands);
  for (const Setting& setting : invocation.settings)
    machine.assign_escaped(setting.name, setting.escaped);
  return streams.commit(name, machine.run());
}

}  // namespace
}  // namespace awk

Outcome run_awk(Host& host, Arguments arguments) {
  if (is_closed(host, 1) || is_closed(host, 2)) return decline("closed output");
  try {
    return awk::run(host, arguments);
  } catch (const awk::Refusal& refusal) {
    return decline(refusal.reason);
  }
}

Outcome run_gawk(Host& host, Arguments arguments) { return run_awk(host, arguments); }
Outcome run_mawk(Host& host, Arguments arguments) { return run_awk(host, arguments); }

}  // namespace spry::utilities
