#pragma once

#include <string>

#include "calibrate/harness/random.hpp"

namespace spry::calibrate {

/// Makes awk programs that end, and that print enough of their state to show a difference.
class AwkGenerator {
 public:
  explicit AwkGenerator(Random& random) : random_(random) {}

  std::string program() {
    std::string text =
        "function g(p, q, own) { " + statements(1) + "return " + expression(1) + " }\n";
    may_call_ = true;
    text += "function fill(to, key, spare) { spare[key]; to[key] = length(spare) key }\n";
    if (random_.one_in(2)) text += "BEGIN { " + setting() + statements(2) + "}\n";
    for (std::size_t count = 1 + random_.below(2); count > 0; --count) text += rule() + "\n";
    return text + "END { " + statements(1) +
           "print x, y, z, NR, NF, $0; for (k in a) print k, a[k]; for (k in b) print k, b[k] }";
  }

 private:
  std::string setting() {
    return random_.pick({"", "FS = \":\"; ", "FS = \"[ ,]+\"; ", "FS = \"\"; ", "FS = \",*\"; ",
                         "FS = \"\\t\"; ", "OFS = \"-\"; ", "ORS = \"|\\n\"; ", "RS = \"\"; ",
                         "RS = \":\"; ", "RS = \"[:,]+\"; ", "RS = \"\"; FS = \":\"; ",
                         "CONVFMT = \"%.2f\"; ", "OFMT = \"%.3g\"; ", "SUBSEP = \":\"; "});
  }

  std::string rule() {
    std::string action =
        " { " + statements(2) +
        random_.pick({"", "", "", "next ", "if (NR > 2) exit x ", "if (FNR == 2) nextfile "}) + "}";
    switch (random_.below(6)) {
      case 0: return expression(2);
      case 1: return expression(2) + action;
      case 2: return regex() + ", " + expression(1) + action;
      default: return action;
    }
  }

  std::string statements(int depth) {
    std::string text;
    for (std::size_t count = 1 + random_.below(3); count > 0; --count)
      text += statement(depth) + random_.pick({"; ", "\n", " # note\n"});
    return text;
  }

  std::string statement(int depth) {
    switch (random_.below(depth > 0 ? 16 : 11)) {
      case 0:
      case 1: return "print " + operand(2) + ", " + operand(1) + redirection();
      case 2: return "print(" + expression(2) + ")";
      case 3: return "printf " + format() + redirection();
      case 4:
      case 5: return target() + " = " + expression(2);
      case 6:
        return random_.pick({"print", "delete a", "$0 = $0", "$1 = $1", "NF = 2", "NF++",
                             "OFS = \":\"", "FS = \",\"", "fflush()",
                             "print FILENAME, FNR, RSTART, RLENGTH",
                             "print close(\"out\"), close(\"data\")"});
      case 7: return "delete " + element();
      case 8: return may_call_ ? "fill(" + array() + ", " + atom() + ")" : "q = p own";
      case 9:
      case 10: return effect(1);
      default: return compound(depth - 1);
    }
  }

  std::string compound(int depth) {
    const std::string counter = (may_call_ ? "i" : "j") + std::to_string(depth);
    const std::string body = "{ " + statements(depth) +
                             random_.pick({"", "", "if (x) break ", "if (y) continue; z++ "}) + "}";
    switch (random_.below(7)) {
      case 0: return "for (" + counter + " = 0; " + counter + " < 3; " + counter + "++) " + body;
      case 1: return "while (" + counter + "++ < 3)\n" + body;
      case 2: return "do " + body + " while (++" + counter + " < 2)";
      case 3: return "for (k in " + array() + ") " + (random_.one_in(4) ? "delete a[k]" : body);
      case 4: return "if (" + expression(2) + ") { " + statements(depth) + "}";
      default:
        return "if (" + expression(2) + ") " + statement(0) +
               random_.pick({"; else ", "\nelse\n"}) + statement(depth);
    }
  }

  std::string redirection() {
    return random_.one_in(6)
               ? random_.pick({" > \"out\"", " >> \"out\"", " >> \"log\"", " > \"/dev/stdout\"",
                               " > \"/dev/null\"", " > (\"part\" NR % 2)"})
               : "";
  }

  std::string format() {
    return std::string("\"<") +
           random_.pick({"%s", "%5s", "%-4.2s", "%d", "%3i", "%-3d", "%04d", "%+d", "% d", "%.3d",
                         "%e", "%.1f", "%8.3f", "%g", "%#.3G", "%+E", "%%%s"}) +
           ">\\n\", " + operand(1);
  }

  std::string expression(int depth) {
    if (depth == 0) return atom();
    switch (random_.below(12)) {
      case 0:
      case 1:
        return operand(depth) + random_.pick({" < ", " <= ", " == ", " != ", " >= ", " > "}) +
               operand(depth);
      case 2:
        return operand(depth) + random_.pick({" + ", " - ", " * "}) + operand(depth) +
               random_.pick({"", " * 2", " / 3", " % 4", " ^ 2", " - 1"});
      case 3: return operand(depth) + " " + operand(depth);
      case 4: return expression(depth - 1) + random_.pick({" && ", " ||\n"}) + operand(depth);
      case 5: return operand(depth) + " ? " + operand(depth) + " : " + expression(depth - 1);
      case 6: return random_.pick({"!", "-", "+", "- -"}) + operand(depth);
      case 7: return operand(depth) + random_.pick({" ~ ", " !~ "}) + regex();
      case 8: return "(" + subscript() + ") in " + array();
      case 9: return effect(depth - 1);
      default: return function(depth - 1);
    }
  }

  std::string operand(int depth) {
    return random_.one_in(2) ? atom() : "(" + expression(depth - 1) + ")";
  }

  std::string effect(int depth) {
    switch (random_.below(9)) {
      case 0: return target() + random_.pick({"++", "--"});
      case 1: return random_.pick({"++", "--"}) + target();
      case 2:
      case 3: return target() + random_.pick({" = ", " += ", " -= ", " *= "}) + expression(depth);
      case 4: return target() + random_.pick({" /= 4", " %= 3", " ^= 2"});
      case 5:
        return random_.pick({"sub(", "gsub("}) + regex() + ", \"" +
               random_.text({"x", "&", "\\\\&", "\\\\\\\\", "-"}, 2) + "\"" +
               random_.pick({")", ", x)", ", a[1])", ", $0)"});
      case 6:
        return "split(" + expression(depth) + ", " + array() +
               random_.pick(
                   {")", ", \":\")", ", \" \")", ", /[ab]+/)", ", \"\")", ", \".\")", ", / /)"});
      case 7:
        return std::string("(getline") + random_.pick({"", " y", " b[2]"}) +
               random_.pick({")", " < \"data\")", " < \"missing\")"});
      default: return may_call_ ? "g(" + expression(depth) + random_.pick({")", ", y)"}) : "own++";
    }
  }

  std::string function(int depth) {
    const std::string first = expression(depth);
    switch (random_.below(7)) {
      case 0:
        return "substr(" + first + ", " + atom() + random_.pick({")", ", 2)", ", 1.6)", ", x)"});
      case 1: return "index(" + first + random_.pick({", \"a\")", ", 1)", ", \"b \")"});
      case 2: return "match(" + first + ", " + regex() + ")";
      case 3: return "sprintf(" + format() + ")";
      default: return random_.pick({"length(", "int(", "toupper(", "tolower("}) + first + ")";
    }
  }

  std::string regex() {
    return random_.pick({"/a/", "/^a/", "/b$/", "/[0-9]+/", "/a*/", "/(a|ab)+/", "/^$/", "/[^ ]+ /",
                         "/\\./", "/[[:upper:]]|:/", "/^ +| +$/", "/.?/"});
  }

  std::string array() { return random_.pick({"a", "b"}); }
  std::string element() { return array() + "[" + subscript() + "]"; }
  std::string subscript() {
    return random_.pick(
        {"1", "2", "\"1\"", "\"s\"", "$1", "$2", "NR", "x", "k", "0.5", "NR, 1", "z++"});
  }

  std::string target() {
    if (random_.one_in(3)) return element();
    return random_.pick({"x", "x", "y", "y", "z", "$1", "$3", "$NF"});
  }

  std::string atom() {
    if (random_.one_in(8)) return element();
    if (random_.one_in(2))
      return random_.pick(
          {"x", "y", "z", "k", "p", "$0", "$1", "$2", "$NF", "NF", "NR", "length()", "v"});
    return random_.pick({"0", "1", "2", "10", "0.25", "1e3", "3.14159265", "\"\"", "\"a\"",
                         "\"10\"", "\"2b\"", "\"A b\\t\""});
  }

  Random& random_;
  bool may_call_ = false;
};

}  // namespace spry::calibrate
