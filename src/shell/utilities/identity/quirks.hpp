#pragma once

#include "shell/utilities/identity/model.hpp"

// Every difference between the known releases in a form that we take. A utility asks with
// `host.has(quirk::NAME)`, and then does as that release does, or declines.
namespace spry::utilities::quirk {

using enum Package;

// clang-format off
//                     name                              package    from     until
inline constexpr Quirk cat_copies_in_kernel           = {coreutils, "9.1",   ""};
inline constexpr Quirk chmod_fails_on_links_in_tree   = {coreutils, "9.0",   "9.1"};
inline constexpr Quirk cmp_words_early_end_anew       = {diffutils, "3.11",  ""};
inline constexpr Quirk diff_dates_both_files_as_new   = {diffutils, "3.11",  ""};
inline constexpr Quirk egrep_script_warns             = {grep,      "3.8",   ""};
inline constexpr Quirk gawk_has_long_chains           = {gawk,      "5.4.0", ""};
inline constexpr Quirk gawk_may_have_long_chains      = {gawk,      "5.3.2", "5.4.0"};
inline constexpr Quirk grep_dot_misses_characters     = {grep,      "",      "3.8"};
inline constexpr Quirk grep_may_warn_of_backslash     = {grep,      "3.8",   ""};
inline constexpr Quirk grep_mixes_up_back_references  = {grep,      "",      "3.9"};
inline constexpr Quirk ls_always_checks_widths        = {coreutils, "",      "9.1"};
inline constexpr Quirk ls_fails_on_removed_folder     = {coreutils, "",      "9.0"};
inline constexpr Quirk mawk_has_short_integers        = {mawk,      "",      "20200731"};
inline constexpr Quirk mawk_quotes_file_names         = {mawk,      "20230804", ""};
inline constexpr Quirk mawk_reads_hexadecimal         = {mawk,      "",      "20241212"};
inline constexpr Quirk nproc_heeds_quotas             = {coreutils, "9.8",   ""};
inline constexpr Quirk quoting_starts_in_escapes      = {coreutils, "",      "9.6"};
inline constexpr Quirk readlink_complains_for_posix   = {coreutils, "9.8",   ""};
inline constexpr Quirk rmdir_knows_parent_is_link     = {coreutils, "9.0",   ""};
inline constexpr Quirk sed_dot_misses_characters      = {sed,       "",      "4.9"};
inline constexpr Quirk sort_has_older_version_order   = {coreutils, "",      "9.1"};
inline constexpr Quirk sort_takes_name_for_suffix     = {coreutils, "9.1",   "9.2"};
inline constexpr Quirk tail_loses_lines_of_large_file = {coreutils, "9.8",   "9.9"};
inline constexpr Quirk wc_leaves_sized_input_unread   = {coreutils, "",      "9.3"};
inline constexpr Quirk wc_names_cause_of_failed_write = {coreutils, "9.10",  ""};
// clang-format on

}  // namespace spry::utilities::quirk
