#include "shell/utilities/running/find_run.hpp"

#include <fcntl.h>
#include <sys/wait.h>

#include <algorithm>

#include "base/text.hpp"
#include "shell/utilities/files/listing.hpp"
#include "shell/utilities/files/quoting.hpp"
#include "shell/utilities/running/find_format.hpp"
#include "shell/utilities/running/find_tests.hpp"
#include "shell/utilities/support/output.hpp"
#include "sys/access.hpp"

namespace spry::utilities::finding {
namespace {

class Run final : public Walk {
 public:
  Run(Host& host, std::string_view program, Search& search)
      : Walk(host, search.route), program_(program), search_(search) {}

  int finish() {
    for (const auto& execution : search_.executions) run_gathered(*execution);
    flush();
    if (write_error_ == 0) return status_;
    complain({quoted("standard output")}, write_error_);
    complain({"write error"}, 0);
    return status_;
  }

 private:
  static constexpr std::size_t output_block = 8192;

  std::string quoted(std::string_view name) { return locale_quoted(host(), name); }

  void flush() {
    if (output_.empty()) return;
    if (const int error = host().write(1, output_.view())) write_error_ = error;
    output_.clear();
  }

  void complain(std::initializer_list<std::string_view> pieces, int error) {
    flush();
    report(host(), program_, pieces, error);
    status_ = 1;
  }

  void visit(Entry& entry) override {
    evaluate(search_.expression, entry);
    if (output_.size() >= output_block) flush();
  }

  void fail(Entry& entry, int error) override {
    if (!std::exchange(entry.is_reported, true)) complain({quoted(entry.path)}, error);
  }

  void find_loop(std::string_view path, std::string_view ancestor) override {
    complain({"File system loop detected; ", quoted(path),
              " is part of the same file system loop as ", quoted(ancestor), "."},
             0);
  }

  bool has_status(Entry& entry) {
    const int error = entry.learn_status();
    if (error != 0) fail(entry, error);
    return error == 0;
  }

  bool evaluate(const Node& node, Entry& entry) {
    if (has_stopped()) return false;
    const auto holds = [&](const Node& operand) { return evaluate(operand, entry); };
    switch (node.operation) {
      case Operation::all: return std::ranges::all_of(node.operands, holds);
      case Operation::any: return std::ranges::any_of(node.operands, holds);
      case Operation::negation: return !holds(node.operands[0]);
      case Operation::constant: return node.number != 0;
      case Operation::name: return node.glob->matches(name_of(entry));
      case Operation::path: return node.glob->matches(entry.path);
      case Operation::type: return node.text.find(type_letter(entry.type)) != node.text.npos;
      case Operation::empty: return has_status(entry) && is_empty(entry);
      case Operation::access:
        return sys::check_access(entry.folder, entry.name, static_cast<int>(node.number), 0) == 0;
      case Operation::prune: return entry.is_pruned = node.number == 0 || has_status(entry);
      case Operation::quit: stop(); return true;
      case Operation::print:
        output_.append(entry.path);
        output_.push_back(static_cast<char>(node.number));
        return true;
      case Operation::print_formatted:
        if (node.number != 0 && !has_status(entry)) return false;
        append_format(output_, node.text, entry);
        return true;
      case Operation::remove: return remove(entry);
      case Operation::execute: return execute(*node.execution, entry.path);
      default: return has_status(entry) && passes(node, entry.status);
    }
  }

  bool is_empty(Entry& entry) {
    if (entry.type != S_IFDIR) return entry.type == S_IFREG && entry.status.st_size == 0;
    const File folder = open_folder(entry);
    if (!folder) complain({quoted(entry.path)}, folder.error());
    return folder && !Listing(folder).next();
  }

  bool remove(const Entry& entry) {
    if (std::string_view(entry.name) == "." ||
        unlinkat(entry.folder, entry.name, entry.type == S_IFDIR ? AT_REMOVEDIR : 0) == 0)
      return true;
    const int error = errno;
    complain({"cannot delete ", quoted(entry.path)}, error);
    return false;
  }

  /// True if the command succeeds.
  bool launch(Execution& execution, Arguments words) {
    flush();
    const int ending = execution.launcher.run(words);
    if (WIFSIGNALED(ending)) {
      report(host(), program_,
             {quoted(words[0]), " terminated by signal ", Decimal(WTERMSIG(ending))}, 0);
    }
    return ending == 0;
  }

  void run_gathered(Execution& execution) {
    if (execution.gathered.empty()) return;
    std::vector<std::string_view> words(execution.words.begin(), execution.words.end());
    for (const std::string& path : execution.gathered) words.emplace_back(path);
    if (!launch(execution, words)) status_ = 1;
    execution.gathered.clear();
    execution.gathered_size = 0;
  }

  bool execute(Execution& execution, std::string_view path) {
    if (execution.gathers) {
      const std::size_t size = command_size(execution.words) + execution.gathered_size;
      if (size + path.size() + 1 > Launcher::longest_command) run_gathered(execution);
      execution.gathered.emplace_back(path);
      execution.gathered_size += path.size() + 1;
      return true;
    }
    Strings filled(execution.words.size());
    std::vector<std::string_view> words(filled.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = filled[i] = with_replaced(execution.words[i], "{}", path);
    }
    return launch(execution, words);
  }

  std::string_view program_;
  Search& search_;
  Buffer output_;
  int write_error_ = 0;
  int status_ = 0;
};

}  // namespace

int carry_out(Host& host, std::string_view program, Search& search) {
  Run run(host, program, search);
  for (const std::string_view start : search.starts) {
    if (!run.has_stopped()) run.start_at(start);
  }
  return run.finish();
}

}  // namespace spry::utilities::finding
