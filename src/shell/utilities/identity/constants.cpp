#include "shell/utilities/identity/constants.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "base/text.hpp"
#include "shell/utilities/identity/releases.hpp"

namespace spry::utilities {
namespace {

#if defined(__x86_64__)
constexpr Elf64_Half own_machine = EM_X86_64;
#elif defined(__aarch64__)
constexpr Elf64_Half own_machine = EM_AARCH64;
#else
constexpr Elf64_Half own_machine = EM_NONE;  // Any.
#endif

// One page of stack serves every read, since each page touched costs a new shell a fault.
constexpr std::size_t window_size = 4096;
constexpr std::size_t window_overlap = 32;  // More than any constant that is sought.
using Window = std::span<char, window_size>;

// No program that we know has as many, so those of uutils are not even read.
constexpr std::size_t most_constants = std::size_t{600} * 1024;

std::string_view read_at(const File& file, Window window, std::size_t offset, std::size_t size) {
  const ssize_t count = pread(file.descriptor(), window.data(), std::min(size, window.size()),
                              static_cast<off_t>(offset));
  return {window.data(), count < 0 ? 0 : static_cast<std::size_t>(count)};
}

template <typename Record>
bool take_record(std::string_view& bytes, Record& record) {
  if (bytes.size() < sizeof record) return false;
  std::memcpy(&record, bytes.data(), sizeof record);
  bytes.remove_prefix(sizeof record);
  return true;
}

struct Extent {
  std::size_t offset = 0;
  std::size_t size = 0;
};

struct Sections {
  Extent constants;  // .rodata
  Extent symbols;    // .dynstr
  Extent loader;     // .interp
};

/// The constants are the first section of data after the code or, where the linker has put the code
/// last, the largest before it.
std::optional<Sections> find_sections(const File& file, Window window) {
  Elf64_Ehdr header;
  std::string_view bytes = read_at(file, window, 0, sizeof header);
  if (!bytes.starts_with(ELFMAG) || !take_record(bytes, header)) return std::nullopt;
  if (header.e_ident[EI_CLASS] != ELFCLASS64) return std::nullopt;
  if (own_machine != EM_NONE && header.e_machine != own_machine) return std::nullopt;
  bytes = read_at(file, window, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  Sections found;
  bool after_code = false;
  bool is_settled = false;
  for (Elf64_Shdr section; take_record(bytes, section);) {
    const Extent extent = {section.sh_offset, section.sh_size};
    after_code |= (section.sh_flags & SHF_EXECINSTR) != 0;
    if ((section.sh_flags & (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR)) != SHF_ALLOC) continue;
    if (section.sh_type == SHT_STRTAB) found.symbols = extent;
    if (section.sh_type != SHT_PROGBITS || is_settled) continue;
    if (found.loader.size == 0 && section.sh_addralign == 1) found.loader = extent;
    if (after_code || extent.size > found.constants.size) found.constants = extent;
    is_settled = after_code;
  }
  return found;
}

/// Whether `bytes` hold `name` and a NUL, other than as the end of a longer word.
bool holds_name(std::string_view bytes, std::string_view name) {
  for (std::size_t at = 0; (at = bytes.find(name, at + 1)) != std::string_view::npos;) {
    if (bytes.substr(at + name.size()).starts_with('\0') && !is_letter(bytes[at - 1])) return true;
  }
  return false;
}

/// The first constant that is written as the maker's versions are, and is near those that we know:
/// sed also holds "4.0", and stty "134.5". Returns 0 if there is none.
std::uint64_t find_version(std::string_view bytes, const Maker& maker) {
  constexpr std::size_t longest = 10;
  for (std::size_t at = 1; (at = bytes.find(maker.clue, at + 1)) != std::string_view::npos;) {
    std::size_t start = at;
    while (start > 0 && is_digit(bytes[start - 1])) --start;
    if (start < 2 || !is_digit(bytes[start])) continue;
    if (bytes[start - 1] == '.' && is_digit(bytes[start - 2])) continue;
    const std::size_t end = bytes.find_first_not_of("0123456789.", start);
    if (end == std::string_view::npos || bytes[end] != '\0' || end - start > longest) continue;
    const std::string_view text = bytes.substr(start, end - start);
    const std::uint64_t version = version_number(text);
    const bool is_near =
        version >= version_number(maker.oldest()) && version < 2 * version_number(maker.newest());
    if (is_near && std::ranges::count(text, '.') <= 2) return version;
  }
  return 0;
}

Release search(const File& file, Window window, Extent constants, const Maker& maker,
               std::string_view name) {
  bool has_mark = false;
  bool has_name = name.empty();
  std::uint64_t version = maker.clue.empty() ? version_number(maker.oldest()) : 0;
  for (std::size_t done = 0; done < constants.size && !(has_mark && has_name && version != 0);
       done += window_size - window_overlap) {
    const std::string_view bytes =
        read_at(file, window, constants.offset + done, constants.size - done);
    has_mark = has_mark || bytes.find(maker.mark) != std::string_view::npos;
    has_name = has_name || holds_name(bytes, name);
    if (version == 0) version = find_version(bytes, maker);
  }
  return has_mark && has_name ? Release{maker.package, version} : Release();
}

/// gnulib stands in for what the C library lacked when the program was built.
Model model_of_build(const File& file, Window window, const Sections& sections, Release release) {
  const Extent& symbols = sections.symbols;
  Model model = {.release = release, .has_copy_file_range = false};
  bool has_glibc = false;
  bool has_own_error = false;
  for (std::size_t done = 0; done < symbols.size; done += window_size - window_overlap) {
    const std::string_view names =
        read_at(file, window, symbols.offset + done, symbols.size - done);
    const auto has = [&](std::string_view name) { return names.find(name) != names.npos; };
    has_glibc = has_glibc || has("GLIBC_");
    has_own_error = has_own_error || has("_print_progname");
    model.has_copy_file_range = model.has_copy_file_range || has("copy_file_range");
  }
  model.has_system_glibc =
      has_glibc && release.package == Package::coreutils &&
      read_at(file, window, sections.loader.offset, sections.loader.size).starts_with("/lib");
  const bool calls_error =
      !overlaps(release.package, Package::awk) && release.package != Package::sed;
  if (calls_error && (has_own_error || !has_glibc)) model.bare_name = BareName::in_errors;
  if (release.package == Package::util_linux) model.bare_name = BareName::always;
  return model;
}

}  // namespace

std::optional<Model> read_model(const File& file, Package packages, std::string_view name) {
  char window[window_size];
  const std::optional<Sections> sections = find_sections(file, window);
  if (!sections) return std::nullopt;
  for (const Maker& maker : makers()) {
    if (!overlaps(maker.package, packages) || sections->constants.size > most_constants) continue;
    const Release release = search(file, window, sections->constants, maker, name);
    if (release.package != Package::none) return model_of_build(file, window, *sections, release);
  }
  return Model{.bare_name = BareName::always};  // As uutils does.
}

}  // namespace spry::utilities
