#include "shell/syntax/list_marks.hpp"

namespace spry::syntax {
namespace {

bool tests_presence(const Part& part) {
  return part.modifier >= Modifier::use_default &&
         part.modifier <= Modifier::use_alternative_unless_empty;
}

void mark_expansions(const Word& word, void (*mark)(Part&)) {
  for (const Part& part : word.parts()) {
    if (part.kind == PartKind::literal) continue;
    mark(const_cast<Part&>(part));
    if (!tests_presence(part)) continue;
    const Word* operand = part.kind == PartKind::extended ? part.extended->operand : part.operand;
    for (const Part& inner : operand->parts()) {
      if (inner.kind != PartKind::literal) mark(const_cast<Part&>(inner));
    }
  }
}

}  // namespace

void mark_as_tested(const Word& word) {
  mark_expansions(word, [](Part& part) { part.is_tested = true; });
}

void mark_as_document(const Word& word) {
  mark_expansions(word, [](Part& part) { part.is_in_document = true; });
}

}  // namespace spry::syntax
