// The table, and what the utilities share.

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <fstream>
#include <functional>
#include <sstream>

#include "calibrate/harness/call_host.hpp"
#include "calibrate/harness/runner.hpp"
#include "shell/utilities/files/operand.hpp"
#include "shell/utilities/support/locale.hpp"
#include "shell/utilities/support/options.hpp"
#include "shell/utilities/support/paths.hpp"
#include "shell/utilities/table.hpp"

namespace spry::utilities::testing {
namespace {

using namespace calibrate;  // NOLINT(google-build-using-namespace)

std::string parsed(const std::string& line, const char* letters, const Words& environment = {}) {
  static constexpr LongOption long_options[] = {{"all", 'a'}, {"value", 'v'}};
  const Words owned = words("program " + line);
  const std::vector<std::string_view> arguments(owned.begin(), owned.end());
  CallHost host(AT_FDCWD, environment);
  Options options(host, arguments, letters, long_options);
  std::string text;
  while (const char option = options.next()) {
    if (option == Options::unknown) return "?";
    text += option;
    if (option == 'v') text.append("=").append(options.value());
  }
  for (const std::string_view operand : options.operands()) text.append(" ").append(operand);
  return text;
}

TEST(Options, AreReadAsByGetoptLong) {
  EXPECT_EQ(parsed("-ab -vx -v -a y", "abv:"), "abv=xv=-a y");
  EXPECT_EQ(parsed("x -a - --value=1 y --value 2 -- -b", "abv:"), "av=1v=2 x - y -b");
  EXPECT_EQ(parsed("--all x -b", "+abv:"), "a x -b");
  EXPECT_EQ(parsed("-a x -b --", "abv:", {"POSIXLY_CORRECT="}), "a x -b --");
  for (const char* bad : {"-c", "-v", "--value", "--all=1", "--al", "-:", "-+"}) {
    EXPECT_EQ(parsed(bad, "+abv:"), "?") << bad;
  }
}

TEST(Locale, FollowsTheVariablesInOrder) {
  const std::pair<const char*, Locale> rows[] = {
      {"", Locale::c},
      {"LANG=en_US.UTF-8", Locale::utf8},
      {"LANG=en_US.UTF-8 LC_COLLATE=C.utf8", Locale::c_utf8},
      {"LC_ALL=POSIX LC_COLLATE=de_DE.UTF-8", Locale::c},
      {"LC_ALL= LC_CTYPE=C LANG=de_DE", Locale::other},
      {"LANG=ja_JP.eucJP", Locale::other}};
  for (const auto& [environment, locale] : rows) {
    CallHost host(AT_FDCWD, words(environment));
    EXPECT_EQ(locale_of(host, Category::collate), locale) << environment;
  }
  CallHost mixed(AT_FDCWD, words("LANG=C.UTF-8 LC_PAPER=xx_XX.UTF-8"));
  EXPECT_FALSE(is_surely_c_utf8(mixed));
}

std::string content_of(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path).rdbuf();
  return content.str();
}

void expect_lines(const Call& call, bool are_taken, std::initializer_list<const char*> lines) {
  Runner runner;
  for (const char* line : lines) {
    Call each = call;
    each.arguments = words(line);
    const Subject subject = {find_utility(each.name()), "", {}, {}};
    const Result result = runner.run_ours(subject, each);
    EXPECT_EQ(result.declined.empty(), are_taken) << line;
    EXPECT_FALSE(result.had_effect) << line;
  }
}

void expect_declined(const Call& call, std::initializer_list<const char*> lines) {
  expect_lines(call, false, lines);
}

TEST(Table, HasOnlyWhatIsListed) {
  EXPECT_EQ(find_utility("cat")->name, "cat");
  EXPECT_EQ(find_utility("cc"), nullptr);
  EXPECT_EQ(find_utility(""), nullptr);
}

TEST(Mktemp, HasADefaultTemplateAndNeverRepeatsItself) {
  Runner runner;
  const Subject subject = {find_utility("mktemp"), "", {}, {}};
  const std::string name = runner.run_ours(subject, {words("mktemp -u")}).output;
  EXPECT_THAT(name, ::testing::MatchesRegex("/tmp/tmp\\.[[:alnum:]]{10}\n"));
  EXPECT_NE(runner.run_ours(subject, {words("mktemp -u")}).output, name);
}

const Tree links_to_self = {symbolic_link("input", "/dev/stdin"),
                            symbolic_link("numbers", "/dev/fd"),
                            symbolic_link("self", "/proc/self"), fifo("fifo"), file("a", "text")};

TEST(Paths, ThatDependOnTheProcessAreNotRead) {
  Call call = {{}, "text", links_to_self};
  call.source = Source::file;
  expect_declined(call, {"cat /dev/stdin", "cat /dev/fd/0", "cat /proc/self/fd/0", "cat input",
                         "cat numbers/0", "cat self/status", "cat /proc/version",
                         "cat self/cwd/tree/a", "cat fifo", "cat /dev/zero", "cmp a input",
                         "ls numbers/", "ls /proc", "ls -dL input", "cp input new"});
}

// Only the decision is tested, so that nothing could be changed if it were wrong.
TEST(Paths, ThatDependOnTheProcessAreDoubtful) {
  ScratchTree tree;
  tree.make(links_to_self, false, 0);
  const File root = File::from_call(open(tree.root().c_str(), O_PATH));
  CallHost host(root.descriptor(), {});
  Surveyor surveyor(host);
  for (const char* path :
       {"/dev/stdout", "/dev/null", "/dev/fd/1", "/dev/fd/99", "/dev/fd/99/x", "numbers/99",
        "input", "self/cwd/x", "/proc/self/cwd/x", "/proc/version", "/proc/none", "fifo"}) {
    EXPECT_TRUE(surveyor.follow(path).is_doubtful()) << path;
  }
  EXPECT_TRUE(surveyor.follow("a").is_file());
  for (const char* path : {"/", "//", ".", "..", "a/../", "/."}) EXPECT_TRUE(is_dot_or_root(path));
}

void pretend_kernel_lacks_openat2() {
  sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat2, 0, 1),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  const sock_fprog program = {std::size(code), code};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

/// Runs `body` in a child, for checks that change the process for good.
void in_child(const std::function<void()>& body) {
  EXPECT_EXIT((body(), std::fflush(stdout), _exit(::testing::Test::HasFailure())),
              ::testing::ExitedWithCode(0), "");
}

TEST(Paths, AreGuardedWithoutOpenat2) {
  in_child([] {
    pretend_kernel_lacks_openat2();
    Call call = {{}, "text", links_to_self};
    call.source = Source::file;
    expect_declined(call, {"cat /dev/stdin", "cat input", "cat numbers/0", "cat self/cwd/tree/a",
                           "ls -dL input", "ls -d numbers/0"});
    expect_lines(call, true, {"cat a ../tree/a", "rm -f ../tree/a none/x"});
  });
}

TEST(Paths, OnAnyOfTheKernelsFileSystemsAreDoubtful) {
  if (!enter_private_mounts()) GTEST_SKIP() << "mounting is not permitted";
  ScratchTree tree;
  tree.make({directory("m")}, false, 0);
  const std::string folder = tree.root() + "/m";
  CallHost host(AT_FDCWD, {});
  for (const std::string type :
       {"cgroup2", "tracefs", "debugfs", "securityfs", "mqueue", "ramfs"}) {
    const bool is_ordinary = type == "ramfs";
    if (mount("none", folder.c_str(), type.c_str(), 0, nullptr) != 0) continue;
    EXPECT_EQ(Surveyor(host).look(folder + "/new").is_missing(), is_ordinary) << type;
    umount2(folder.c_str(), MNT_DETACH);
  }
}

TEST(Rm, LeavesAnotherFileSystemToTheRealProgram) {
  if (!enter_private_mounts()) GTEST_SKIP() << "mounting is not permitted";
  ScratchTree tree;
  tree.make({directory("d"), directory("d/mounted")}, false, 0);
  const std::string mounted = tree.root() + "/d/mounted";
  ASSERT_EQ(mount("tmpfs", mounted.c_str(), "tmpfs", 0, "size=4096"), 0);
  std::ofstream(mounted + "/kept") << "kept";
  const File root = File::from_call(open(tree.root().c_str(), O_PATH));
  CallHost host(root.descriptor(), {});
  for (const char* path : {"d", "d/mounted"}) {
    const std::vector<std::string_view> arguments = {"rm", "-rf", path};
    EXPECT_NE(find_utility("rm")->run(host, arguments).declined, nullptr) << path;
  }
  EXPECT_EQ(content_of(mounted + "/kept"), "kept");
  umount2(mounted.c_str(), MNT_DETACH);
}

}  // namespace
}  // namespace spry::utilities::testing
