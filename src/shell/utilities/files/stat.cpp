#include <cstdint>
#include <optional>
#include <string>

#include "base/buffer.hpp"
#include "base/text.hpp"
#include "shell/utilities/files/mode.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/list.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/missing.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/output.hpp"
#include "shell/utilities/system/accounts.hpp"
#include "shell/utilities/time/format.hpp"

namespace spry::utilities {
namespace {

constexpr LongOption stat_options[] = {{"dereference", 'L'}, {"format", 'c'}, {"printf", '\1'}};
constexpr Outcome unknown_format = decline("unknown format");

std::string in_base(std::uint64_t number, unsigned base) {
  std::string text;
  do {
    text.insert(text.begin(), "0123456789abcdef"[number % base]);
    number /= base;
  } while (number != 0);
  return text;
}

std::string_view kind_of_file(const struct stat& status) {
  if (S_ISREG(status.st_mode)) return status.st_size == 0 ? "regular empty file" : "regular file";
  return S_ISDIR(status.st_mode) ? "directory" : "symbolic link";
}

std::string readable_time(Host& host, timespec moment) {
  const TimeZone zone(host);
  const std::optional<LocalTime> time = zone.at(moment);
  Buffer text;
  return std::string(time && append_time(text, "%Y-%m-%d %H:%M:%S.%N %z", *time, true) ? text.view()
                                                                                       : "");
}

/// What %`letter` stands for. Empty for what only the real program knows.
std::string stat_field(Host& host, char letter, std::string_view path, const struct stat& status) {
  const auto decimal = [](auto number) { return in_base(static_cast<std::uint64_t>(number), 10); };
  switch (letter) {
    case '%': return "%";
    case 'a': return in_base(status.st_mode & (permission_bits | special_bits), 8);
    case 'A': return mode_letters(status.st_mode);
    case 'b': return decimal(status.st_blocks);
    case 'B': return "512";
    case 'd': return decimal(status.st_dev);
    case 'D': return in_base(status.st_dev, 16);
    case 'f': return in_base(status.st_mode, 16);
    case 'F': return std::string(may_translate_messages(host) ? "" : kind_of_file(status));
    case 'g': return decimal(status.st_gid);
    case 'G': return std::string(Accounts::groups().name_of(status.st_gid));
    case 'h': return decimal(status.st_nlink);
    case 'i': return decimal(status.st_ino);
    case 'n': return std::string(path);
    case 's': return decimal(status.st_size);
    case 'u': return decimal(status.st_uid);
    case 'U': return std::string(Accounts::users().name_of(status.st_uid));
    case 'x': return readable_time(host, status.st_atim);
    case 'y': return readable_time(host, status.st_mtim);
    case 'z': return readable_time(host, status.st_ctim);
    case 'X': return std::string(Decimal(status.st_atim.tv_sec).view());
    case 'Y': return std::string(Decimal(status.st_mtim.tv_sec).view());
    case 'Z': return std::string(Decimal(status.st_ctim.tv_sec).view());
    default: return "";
  }
}

struct StatFormat {
  std::string_view text;  // Followed by a NUL.
  bool has_escapes = false;

  bool append(Host& host, Buffer& output, std::string_view path, const struct stat& status) const {
    for (const char* at = text.data(); *at != '\0'; ++at) {
      if (*at == '%') {
        const std::string field = stat_field(host, *++at, path, status);
        if (field.empty()) return false;
        output.append(field);
      } else if (*at == '\\' && has_escapes) {
        const std::size_t escape = std::string_view("nt\\").find(*++at);
        if (escape == std::string_view::npos) return false;
        output.push_back("\n\t\\"[escape]);
      } else {
        output.push_back(*at);
      }
    }
    if (!has_escapes) output.push_back('\n');
    return true;
  }
};

}  // namespace

Outcome run_stat(Host& host, Arguments arguments) {
  constexpr std::size_t most_files = 32;
  Options options(host, arguments, "Lc:\1:", stat_options);
  StatFormat format;
  bool follows_links = false;
  while (const char option = options.next()) {
    if (option == Options::unknown) return unknown_option;
    follows_links |= option == 'L';
    if (option != 'L') format = {options.value(), option != 'c'};
  }
  // %N has the real one check QUOTING_STYLE, even as part of %%N.
  if (format.text.empty() || format.text.find("%N") != std::string_view::npos)
    return unknown_format;
  const Arguments paths = options.operands();
  if (paths.empty() || paths.size() > most_files) return unsupported_operands;
  Surveyor surveyor(host);
  Buffer output;
  for (const std::string_view path : paths) {
    const Operand operand = follows_links ? surveyor.follow(path) : surveyor.look(path);
    // The words for a missing file depend on how the program was built.
    if (path != "-" && operand.is_absent() && paths.size() == 1 && goes_to_null(host, 2)) {
      return print(host, arguments, "", 1);
    }
    if (path == "-" || !operand.is_present()) return doubtful_operand;
    if (!format.append(host, output, path, operand.status)) return unknown_format;
  }
  return print(host, arguments, output.view());
}

}  // namespace spry::utilities
