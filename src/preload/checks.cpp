// What the checks in libstdc++'s headers call when they fail. Whether a build keeps such a call
// depends on its flags, and one would load the system's libstdc++ into every program, ahead of any
// newer one that the program brings.

#include <cstdlib>

[[noreturn]] void fail_range_check() asm("_ZSt24__throw_out_of_range_fmtPKcz");
[[noreturn]] void fail_assertion() asm("_ZSt21__glibcxx_assert_failPKciS0_S0_");

void fail_range_check() { std::abort(); }
void fail_assertion() { std::abort(); }
