#include "generator.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>

namespace spry::generate {
namespace {

constexpr int deepest = 4;
constexpr int most_statements = 60;

struct Place {
  Rights rights = effects | call_f | call_g | main_shell;
  int depth = 0;
  int turns = 1;
};

// `text` starts just after an "@[". Removes from it the alternatives and their "@]".
std::vector<std::string_view> take_alternatives(std::string_view& text) {
  std::vector<std::string_view> alternatives;
  size_t start = 0;
  int open = 1;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t end = i;
    if (text[i] == '@') {
      ++i;
      if (text[i] == '[') ++open;
      if (text[i] == ']') --open;
    }
    if (open == 0 || (open == 1 && text[end] == '^')) {
      alternatives.push_back(text.substr(start, end - start));
      start = i + 1;
    }
    if (open == 0) break;
  }
  text.remove_prefix(start);
  return alternatives;
}

class Generator {
 public:
  Generator(const Grammar& grammar, uint64_t seed, int budget)
      : grammar_(grammar), random_(seed), budget_(budget) {}

  List script() {
    List list;
    const Place top;
    for (const std::string_view form : grammar_.opening) list.push_back(statement(form, top));
    for (size_t n = 4 + below(6); n > 0; --n) list.push_back(statement(top));
    for (const std::string_view form : grammar_.closing) list.push_back(statement(form, top));
    return list;
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }

  bool allowed(const Form& form, const Place& place) const {
    if ((form.needs & ~place.rights) != 0 || form.cost * place.turns > budget_) return false;
    return (place.depth < deepest && statements_ < most_statements) || !nests(form.text);
  }

  static bool nests(std::string_view text) {
    return std::ranges::any_of(holes(), [text](const Hole& hole) {
      return text.find(std::string{'@', hole.letter}) != std::string_view::npos;
    });
  }

  std::string_view choose(std::span<const Form> forms, const Place& place) {
    size_t total = 0;
    for (const Form& form : forms) total += form.weight;
    for (;;) {
      auto form = forms.begin();
      for (size_t n = below(total); n >= form->weight; ++form) n -= form->weight;
      if (!allowed(*form, place)) continue;
      budget_ -= form->cost * place.turns;
      return form->text;
    }
  }

  Statement statement(const Place& place) {
    return statement(choose(grammar_.statements, place), place);
  }

  Statement statement(std::string_view form, const Place& place) {
    Statement result;
    result.pieces.emplace_back();
    expand(form, place, ++statements_, result);
    return result;
  }

  void expand(std::string_view form, const Place& place, int number, Statement& out) {
    for (size_t at = form.find('@'); at != std::string_view::npos; at = form.find('@')) {
      std::string& text = out.pieces.back().text;
      text += form.substr(0, at);
      const char letter = form[at + 1];
      form.remove_prefix(at + 2);
      switch (letter) {
        case '@': text += '@'; break;
        case 'v': text += "abc"[below(3)]; break;
        case 'n': text += "0123"[below(4)]; break;
        case 'u': text += std::to_string(number); break;
        case 'w': expand(choose(grammar_.words, place), place, number, out); break;
        case '[': {
          const auto alternatives = take_alternatives(form);
          expand(alternatives[below(alternatives.size())], place, number, out);
          break;
        }
        default: fill(letter, place, out);
      }
    }
    out.pieces.back().text += form;
  }

  void fill(char letter, const Place& outer, Statement& out) {
    const auto hole = std::ranges::find(holes(), letter, &Hole::letter);
    if (hole == holes().end()) throw std::logic_error(std::string("no hole is named ") + letter);
    const Place inner{(outer.rights & ~hole->loses) | hole->gains, outer.depth + 1,
                      outer.turns * hole->turns};
    Piece& piece = out.pieces.back();
    piece.nest = hole->quoted ? Piece::Nest::single_quoted : Piece::Nest::plain;
    for (size_t n = 1 + below(4); n > 0; --n) piece.list.push_back(statement(inner));
    out.pieces.emplace_back();
  }

  const Grammar& grammar_;
  std::mt19937_64 random_;
  int budget_;
  int statements_ = 0;
};

}  // namespace

List generate_script(const Grammar& grammar, uint64_t seed, int budget) {
  return Generator(grammar, seed, budget).script();
}

}  // namespace spry::generate
