#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/name_table.hpp"
#include "base/ref.hpp"
#include "shell/syntax/parser.hpp"

namespace spry::exec {

/// A command's tree, and all that it depends on but the aliases, of which there must be none.
struct ParsedText {
  std::string_view text;  // In the unit.
  std::uint32_t line = 0;
  unsigned grammar = 0;
  const syntax::Node* command = nullptr;
  Ref<syntax::Unit> unit;
};

/// Stands for those of the options that bear on a tree.
inline unsigned grammar_of(const syntax::ParserOptions& options) {
  return static_cast<unsigned>(options.dialect) * 8 + (options.is_utf8 ? 4 : 0) +
         (options.extglob ? 2 : 0) + (options.posix_mode ? 1 : 0);
}

/// A path that has been run. Its name lasts for good.
struct KnownFile : Named {
  bool has_run = false;
  std::vector<ParsedText> commands;  // By line.
};

/// The trees of the files and the evals that have come more than once. A tree is used only after
/// its text has been compared with the input, so a file may change at any time.
class ParseCache {
 public:
  KnownFile& file(std::string_view path) { return files_.intern(path); }

  /// If the parser is at a command of `file` that is known, passes it and gives it.
  static const ParsedText* pass_known(const KnownFile& file, syntax::Parser& parser);

  /// Keeps the command that the parser has just read from `line` on, with `keep_text` set.
  void keep(KnownFile& file, syntax::Parser& parser, std::uint32_t line,
            const syntax::Node& command, const Ref<syntax::Unit>& unit);

  /// Null unless `text` is one short command that has been seen before at the same place.
  const ParsedText* of_eval(std::string_view text, std::string_view origin,
                            const syntax::ParserOptions& options);

 private:
  struct Eval {
    std::uint32_t hash = 0;  // Of the last text that came this way, kept or not.
    ParsedText parsed;
  };

  NameTable<KnownFile> files_;
  std::size_t kept_bytes_ = 0;
  std::vector<Eval> evals_;
};

}  // namespace spry::exec
