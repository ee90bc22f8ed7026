#include "shell/state/signal_names.hpp"

#include "base/text.hpp"
#include "shell/state/signals.hpp"

namespace spry::state::signals {
namespace {

constexpr int first_real_time = 34;

// Arrays rather than pointers, which would each need relocating at start-up.
struct Entry {
  int signal;
  char name[7];
  char description[25];
};

constexpr Entry entries[] = {
    {SIGHUP, "HUP", "Hangup"},
    {SIGINT, "INT", "Interrupt"},
    {SIGQUIT, "QUIT", "Quit"},
    {SIGILL, "ILL", "Illegal instruction"},
    {SIGTRAP, "TRAP", "Trace/breakpoint trap"},
    {SIGABRT, "ABRT", "Aborted"},
    {SIGBUS, "BUS", "Bus error"},
    {SIGFPE, "FPE", "Floating point exception"},
    {SIGKILL, "KILL", "Killed"},
    {SIGUSR1, "USR1", "User defined signal 1"},
    {SIGSEGV, "SEGV", "Segmentation fault"},
    {SIGUSR2, "USR2", "User defined signal 2"},
    {SIGPIPE, "PIPE", "Broken pipe"},
    {SIGALRM, "ALRM", "Alarm clock"},
    {SIGTERM, "TERM", "Terminated"},
    {SIGCHLD, "CHLD", "Child exited"},
    {SIGCONT, "CONT", "Continued"},
    {SIGSTOP, "STOP", "Stopped (signal)"},
    {SIGTSTP, "TSTP", "Stopped"},
    {SIGTTIN, "TTIN", "Stopped (tty input)"},
    {SIGTTOU, "TTOU", "Stopped (tty output)"},
    {SIGURG, "URG", "Urgent I/O condition"},
    {SIGXCPU, "XCPU", "CPU time limit exceeded"},
    {SIGXFSZ, "XFSZ", "File size limit exceeded"},
    {SIGVTALRM, "VTALRM", "Virtual timer expired"},
    {SIGPROF, "PROF", "Profiling timer expired"},
    {SIGWINCH, "WINCH", "Window changed"},
    {SIGIO, "IO", "I/O possible"},
    {SIGPWR, "PWR", "Power failure"},
    {SIGSYS, "SYS", "Bad system call"},
};

const Entry* entry_of(int signal) {
  for (const Entry& entry : entries) {
    if (entry.signal == signal) return &entry;
  }
  return nullptr;
}

/// In capitals, and without "SIG".
std::string bare_name(std::string_view text) {
  std::string name(text);
  for (char& c : name) c = is_letter(c) ? static_cast<char>(c & ~0x20) : c;
  if (name.starts_with("SIG")) name.erase(0, 3);
  return name;
}

}  // namespace

std::string name_of(int signal) {
  if (const Entry* entry = entry_of(signal)) return entry->name;
  if (signal < first_real_time) return std::string(Decimal(signal).view());
  if (signal == first_real_time) return "RTMIN";
  if (signal == highest) return "RTMAX";
  if (signal - first_real_time <= highest - signal) {
    return concatenate({"RTMIN+", Decimal(signal - first_real_time)});
  }
  return concatenate({"RTMAX-", Decimal(highest - signal)});
}

std::string bash_name_of(int signal) { return signal == SIGSTKFLT ? "STKFLT" : name_of(signal); }

std::string description_of(int signal) {
  if (const Entry* entry = entry_of(signal)) return entry->description;
  if (signal < first_real_time) return concatenate({"Unknown signal ", Decimal(signal)});
  return concatenate({"Real-time signal ", Decimal(signal - first_real_time)});
}

std::optional<int> parse(std::string_view text) {
  if (!text.empty() && is_digit(text[0])) {
    const auto number = parse_decimal(text);
    if (!number || *number > highest) return std::nullopt;
    return static_cast<int>(*number);
  }
  const std::string name = bare_name(text);
  if (name == "STKFLT") return SIGSTKFLT;
  for (int signal = 1; signal <= highest; ++signal) {
    if (name == name_of(signal)) return signal;
  }
  return std::nullopt;
}

std::optional<int> parse_as_bash(std::string_view text) {
  const std::string name = bare_name(text);
  if (name == "EXIT" && name.size() == text.size()) return 0;
  for (int signal = SIGSYS + 1; signal < first_real_time; ++signal) {
    if (name == concatenate({"JUNK(", Decimal(signal), ")"})) return signal;
  }
  return parse(text);
}

}  // namespace spry::state::signals
