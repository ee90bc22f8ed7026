#include "spawn/search.hpp"

#include <grp.h>

#include <filesystem>

#include "library/fixture.hpp"
#include "spawn/engine.hpp"
#include "sys/descriptor.hpp"

namespace spry::spawn {
namespace {

using test::write_file;

std::string candidates(std::string_view list) {
  std::string all;
  PathCandidates paths(list, "x");
  while (const char* path = paths.next()) all.append(path).append(" ");
  return all;
}

TEST(PathCandidates, JoinsEachEntryToTheName) {
  EXPECT_EQ(candidates("/a:b"), "/a/x b/x ");
  EXPECT_EQ(candidates(""), "x ");
  EXPECT_EQ(candidates({}), "x ");
  EXPECT_EQ(candidates(":/a::"), "x /a/x x x ");
  EXPECT_EQ(candidates(std::string(PATH_MAX - 2, 'a') + ":/b"), "/b/x ");
  EXPECT_EQ(candidates(std::string(PATH_MAX - 3, 'a')).size(), std::size_t{PATH_MAX});
}

class Search : public test::Tidy {
  void SetUp() override {
    Tidy::SetUp();
    for (const char* path : {"folder", "folder/x", "link", "plain", "good", "text"})
      mkdir(path, 0755);
    ASSERT_EQ(symlink("nowhere", "link/x"), 0);
    write_file("plain/x", "#!/bin/sh\n");
    write_file("good/x", "#!/bin/sh\nexit 7\n", 0755);
    write_file("text/x", "exit 8\n", 0755);
  }
};

TEST_F(Search, FindsTheFirstProgram) {
  Buffer path;
  path.append("stale");
  const sys::Descriptor here(open(".", O_PATH));
  ASSERT_EQ(chdir("/"), 0);
  const Found found = find_program("none:folder:link:plain:good:text", "x", here.get(), path);
  EXPECT_EQ(found.error, 0);
  EXPECT_EQ(path.view(), "good/x");
  EXPECT_EQ(found.status.st_size, 17);
}

TEST_F(Search, SaysWhyNothingWasFound) {
  Buffer path;
  EXPECT_EQ(find_program("none:folder:link", "x", AT_FDCWD, path).error, ENOENT);
  EXPECT_EQ(find_program("plain:none", "x", AT_FDCWD, path).error, EACCES);
  EXPECT_EQ(find_program("good:", "", AT_FDCWD, path).error, ENOENT);
  ASSERT_EQ(chmod("good/x", 0010), 0);
  test::isolated([&] {
    test::give_up_root();
    EXPECT_EQ(find_program("good", "x", AT_FDCWD, path).error, EACCES);
  });
}

TEST_F(Search, AsksOnlyOnceWhetherAnUnchangedFileMayBeRun) {
  if (!test::has_seccomp()) GTEST_SKIP();
  test::isolated([] {
    const std::string folder = std::filesystem::absolute("good");
    KnownRunnable known;
    Buffer path;
    ASSERT_EQ(find_program(folder, "x", AT_FDCWD, path, &known).error, 0);
    ASSERT_EQ(find_program("good", "x", AT_FDCWD, path, &known).error, 0);
    ASSERT_TRUE(test::refuse(SYS_faccessat2, EACCES));
    EXPECT_EQ(find_program(folder, "x", AT_FDCWD, path, &known).error, 0);
    EXPECT_EQ(find_program("good", "x", AT_FDCWD, path, &known).error, EACCES);
    ASSERT_EQ(chmod("good/x", 0711), 0);
    EXPECT_EQ(find_program(folder, "x", AT_FDCWD, path, &known).error, EACCES);
  });
}

TEST_F(Search, PassesOverWhatMayNotBeRunWhereTheNewerCallIsRefused) {
  if (!test::has_seccomp()) GTEST_SKIP();
  ASSERT_EQ(chmod(".", 0755), 0);
  ASSERT_EQ(chmod("plain/x", 0010), 0);
  const auto check = [](void (*become_user)()) {
    test::isolated([&] {
      become_user();
      ASSERT_TRUE(test::refuse(SYS_faccessat2, EPERM));
      Buffer path;
      EXPECT_EQ(find_program("plain:good", "x", AT_FDCWD, path).error, 0);
      EXPECT_EQ(path.view(), "good/x");
    });
  };
  check([] { test::give_up_root(); });
  if (geteuid() != 0) return;
  check([] { ASSERT_TRUE(setgroups(0, nullptr) == 0 && setegid(99) == 0 && seteuid(99) == 0); });
}

TEST_F(Search, ByExecFollowsExecvp) {
  const auto outcome = [](const char* name, const char* list) {
    char* const argv[] = {const_cast<char*>(name), nullptr};
    const Started started =
        start({.path = name, .argv = argv, .envp = environ, .search_path = list});
    return started.failure ? -started.failure.error : WEXITSTATUS(test::status_of(started.pid));
  };
  EXPECT_EQ(outcome("x", "none:plain/x:folder:link:plain:good"), 7);
  EXPECT_EQ(outcome("good/x", "none"), 7);
  EXPECT_EQ(outcome("x", "plain:none"), -EACCES);
  EXPECT_EQ(outcome("x", "none"), -ENOENT);
  EXPECT_EQ(outcome("x", "text:good"), -ENOEXEC);
  EXPECT_EQ(outcome("", "good"), -ENOENT);
  EXPECT_EQ(outcome(std::string(300, 'x').c_str(), "good"), -ENAMETOOLONG);
}

}  // namespace
}  // namespace spry::spawn
