#include "shell/pattern/locale_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <string>

#include "base/text.hpp"
#include "sys/descriptor.hpp"

namespace spry::pattern {
namespace {

using Category = LocaleFile::Category;

/// Empty if it cannot be had.
std::string_view map_file(const std::string& path) {
  const sys::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  const auto size = static_cast<std::size_t>(status.st_size);
  const void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  return start == MAP_FAILED ? std::string_view()
                             : std::string_view(static_cast<const char*>(start), size);
}

/// en_US.utf8 for en_US.UTF-8.
std::string normalized(std::string_view name) {
  std::string result;
  bool in_encoding = false;
  for (const char byte : name) {
    in_encoding &= byte != '@';
    if (!in_encoding || is_digit(byte)) result += byte;
    if (in_encoding && is_letter(byte)) result += static_cast<char>(byte | 0x20);
    in_encoding |= byte == '.';
  }
  return result;
}

std::string_view find_in_archive(Category category, std::string_view name) {
  constexpr std::uint32_t magic = 0xDE020109;
  constexpr std::size_t entry_size = 12;  // A hash, and the offsets of a name and of its record.
  static const LocaleFile archive(map_file("/usr/lib/locale/locale-archive"));
  if (archive.word(0) != magic) return {};
  const std::string wanted = normalized(name);
  const std::size_t table = archive.word(8);
  const std::size_t end = table + archive.bytes(table, archive.word(16) * entry_size).size();
  for (std::size_t entry = table; entry < end; entry += entry_size) {
    if (archive.word(entry + 8) == 0 || archive.text(archive.word(entry + 4)) != wanted) continue;
    const std::size_t slot = archive.word(entry + 8) + 4 + 8 * static_cast<std::size_t>(category);
    return archive.bytes(archive.word(slot), archive.word(slot + 4));
  }
  return {};
}

std::string_view find_in_folders(Category category, std::string_view name, std::string_view path) {
  const char* file = category == Category::collate ? "/LC_COLLATE" : "/LC_NUMERIC";
  const std::string folders = concatenate({path, ":/usr/lib/locale:"});
  for (std::string_view rest = folders; !rest.empty();) {
    const std::string_view folder = rest.substr(0, rest.find(':'));
    rest.remove_prefix(folder.size() + 1);
    if (folder.empty()) continue;
    for (const std::string& spelling : {std::string(name), normalized(name)}) {
      const std::string_view bytes = map_file(concatenate({folder, "/", spelling, file}));
      if (!bytes.empty()) return bytes;
    }
  }
  return {};
}

std::optional<LocaleFile> load(Category category, std::string_view name, std::string_view path) {
  const std::uint32_t magic = category == Category::collate ? 0x20051017 : 0x20031114;
  const std::string_view archived = path.empty() ? find_in_archive(category, name) : "";
  const LocaleFile file(archived.empty() ? find_in_folders(category, name, path) : archived);
  return file.word(0) == magic ? std::optional(file) : std::nullopt;
}

struct Lookup {
  Category category;
  std::string name;
  std::string search_path;
  std::optional<LocaleFile> file;
  const Lookup* earlier;
};

}  // namespace

std::optional<LocaleFile> LocaleFile::find(Category category, std::string_view name,
                                           std::string_view search_path) {
  if (name.empty() || name == "C" || name == "POSIX" || name.starts_with("C.")) return {};
  if (name.find('/') != std::string_view::npos) return {};
  static const Lookup* latest = nullptr;
  for (const Lookup* known = latest; known != nullptr; known = known->earlier) {
    if (known->category == category && known->name == name && known->search_path == search_path) {
      return known->file;
    }
  }
  latest = new Lookup{category, std::string(name), std::string(search_path),
                      load(category, name, search_path), latest};
  return latest->file;
}

}  // namespace spry::pattern
