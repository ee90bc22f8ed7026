#pragma once

#include <functional>
#include <string>

#include "calibrate/harness/checker.hpp"

namespace spry::calibrate {

/// Makes the arguments and files of one call. Paths must stay inside the tree.
using Generator = std::function<Call(Random&)>;

/// Compares generated calls under changing users, locales, umasks and streams. At least `share`
/// of them must run in-process.
void compare_generated(Checker& check, const std::string& name, int rounds, double share,
                       const Generator& generate);

/// Expects each line to run in-process and to agree with the real program, with the rest as `call`.
void expect_in_process(Checker& check, Call call, std::initializer_list<const char*> lines);

/// Expects each line to decline without an effect. The real program is never run.
void expect_declined(Checker& check, Call call, std::initializer_list<const char*> lines);

/// Files "a", "b" and "d/x"; folders "d", "d/e" and "empty"; links "to_a" and "to_d".
Tree tidy_tree(Random& random);

/// The tidy tree with random modes and owners, and some of all that makes trouble.
Tree wild_tree(Random& random);

/// A path that may be in the wild tree, in any spelling.
std::string wild_path(Random& random);

/// A POSIX ACL that lets one more user read, as the value of an extended attribute.
std::string acl_value();

}  // namespace spry::calibrate
