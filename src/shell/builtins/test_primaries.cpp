#include "shell/builtins/test_primaries.hpp"

#include <algorithm>

#include "shell/builtins/support.hpp"
#include "shell/expand/references.hpp"

namespace spry::builtins {
namespace {

bool is_later(const timespec& time, const timespec& other) {
  return std::pair(time.tv_sec, time.tv_nsec) > std::pair(other.tv_sec, other.tv_nsec);
}

bool has_property(const struct stat& file, char letter) {
  switch (letter) {
    case 'b': return S_ISBLK(file.st_mode);
    case 'c': return S_ISCHR(file.st_mode);
    case 'd': return S_ISDIR(file.st_mode);
    case 'f': return S_ISREG(file.st_mode);
    case 'p': return S_ISFIFO(file.st_mode);
    case 'S': return S_ISSOCK(file.st_mode);
    case 'g': return (file.st_mode & S_ISGID) != 0;
    case 'u': return (file.st_mode & S_ISUID) != 0;
    case 'k': return (file.st_mode & S_ISVTX) != 0;
    case 's': return file.st_size > 0;
    case 'O': return file.st_uid == geteuid();
    case 'G': return file.st_gid == getegid();
    case 'N': return is_later(file.st_mtim, file.st_atim);
    default: return true;
  }
}

std::optional<struct stat> examine(io::Table& io, std::string_view path) {
  struct stat file {};
  if (io.stat(path.data(), file) != 0) return std::nullopt;
  return file;
}

}  // namespace

bool test_file(io::Table& io, char letter, std::string_view operand) {
  struct stat file;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  switch (letter) {
    case 't': {
      const std::int64_t number = parse_padded(operand).value_or(-1);
      return number >= 0 && number <= INT32_MAX && io.is_terminal(static_cast<int>(number));
    }
    case 'r': return io.access(operand.data(), R_OK) == 0;
    case 'w': return io.access(operand.data(), W_OK) == 0;
    case 'x': return io.access(operand.data(), X_OK) == 0;
    case 'h':
    case 'L': return io.lstat(operand.data(), file) == 0 && S_ISLNK(file.st_mode);
    default: return io.stat(operand.data(), file) == 0 && has_property(file, letter);
  }
}

bool test_shell(expand::Expander& expander, char letter, std::string_view operand, bool& answer) {
  if (letter == 'v') return expand::test_is_set(expander, operand, answer);
  const state::State& state = expander.state();
  if (letter == 'R') {
    const state::Variable* variable = state.variables.find(operand);
    answer = variable != nullptr && variable->reference() != nullptr;
  } else {
    answer = std::ranges::any_of(state::option_names(state.rules->dialect), [&](const auto& known) {
      return !operand.empty() && known.name == operand && state.options.has(known.option);
    });
  }
  return true;
}

bool compare_files(io::Table& io, std::string_view left, Comparison kind, std::string_view right) {
  if (kind == Comparison::older) std::swap(left, right);
  const auto file = examine(io, left);
  const auto other = examine(io, right);
  if (kind != Comparison::same_file)
    return file && (!other || is_later(file->st_mtim, other->st_mtim));
  return file && other && file->st_dev == other->st_dev && file->st_ino == other->st_ino;
}

}  // namespace spry::builtins
