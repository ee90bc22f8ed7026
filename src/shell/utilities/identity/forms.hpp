#pragma once

#include <string>

#include "shell/utilities/host.hpp"

// The kinds of call that calibration can leave to the real program while keeping the rest. They
// are told without knowing the utility, so a value that looks like an option counts as one.
// Records hold these bits: a change needs a new version of identity/record.hpp's format.
namespace spry::utilities {

namespace form {

// The bits below these stand for the options -a to -z and -A to -Z.
inline constexpr Forms digit_option = Forms{1} << 52;
inline constexpr Forms long_option = Forms{1} << 53;
inline constexpr Forms several_operands = Forms{1} << 54;
inline constexpr Forms unusual_argument = Forms{1} << 55;
inline constexpr Forms indirect_path = Forms{1} << 56;
inline constexpr Forms input_from_file = Forms{1} << 57;
inline constexpr Forms input_from_pipe = Forms{1} << 58;
inline constexpr Forms output_leaves_shell = Forms{1} << 59;
inline constexpr Forms locale = Forms{1} << 60;
inline constexpr Forms posixly_correct = Forms{1} << 61;
inline constexpr Forms any_call = Forms{1} << 62;

}  // namespace form

inline constexpr const char* refused_form = "calibration found a difference in this form";

/// All the forms of a call but that of its standard input, which only counts if it is read.
[[gnu::cold]] Forms forms_of(Host& host, Arguments arguments);

constexpr Forms form_of_input(bool is_file) {
  return is_file ? form::input_from_file : form::input_from_pipe;
}

/// Such as "-n, -z, long options".
[[gnu::cold]] std::string describe(Forms forms);

}  // namespace spry::utilities
