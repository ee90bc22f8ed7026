#pragma once

#include "shell/syntax/word.hpp"

/// These set the marks of a Part that say how bash joins a list: in a word that has just been read,
/// and directly in its defaults and alternatives.
namespace spry::syntax {

void mark_as_tested(const Word& word);
void mark_as_document(const Word& word);

}  // namespace spry::syntax
