#pragma once

#include <string_view>

#include "shell/syntax/input.hpp"
#include "shell/syntax/tree.hpp"

namespace spry::syntax {

class Workspace;

/// The here-documents of one line, whose bodies follow its newline.
/// A body that is never reached stays empty, and the end of the input ends one, as in dash.
class HereDocuments {
 public:
  struct Document;

  bool pending() const { return first_ != nullptr; }

  /// Reads the rest of the word that began with the plain text `start`.
  void read_delimiter(Workspace& work, Input& input, std::string_view start,
                      Redirection& redirection, bool strips_tabs);

  /// In bash's `$( )`, a delimiter also ends a body if a `)` follows on its line.
  void read_bodies(Workspace& work, Input& input, bool in_substitution);

  /// Takes over the documents of `other`, as the next after its own.
  void adopt(HereDocuments& other);

 private:
  Document* first_ = nullptr;
  Document* last_ = nullptr;
};

}  // namespace spry::syntax
