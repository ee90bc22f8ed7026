#include "calibrate/cases/generated.hpp"

namespace spry::calibrate {
namespace {

void vary_surroundings(Random& random, Call& call) {
  call.as_nobody = random.one_in(2);
  call.umask = random.pick<mode_t>({022, 022, 022, 077, 002, 0, 027});
  call.environment.emplace_back(random.pick({"LC_ALL=C", "LANG=C.UTF-8", "LC_CTYPE=C.utf8"}));
  if (call.sink != Sink::pipe) return;
  call.sink = random.pick({Sink::pipe, Sink::pipe, Sink::pipe, Sink::file, Sink::null, Sink::full,
                           Sink::broken_pipe, Sink::ignored_pipe, Sink::fails_at_close});
}

}  // namespace

void compare_generated(Checker& check, const std::string& name, int rounds, double share,
                       const Generator& generate) {
  if (!check.wants(name)) return;
  Random random = check.random(static_cast<std::uint32_t>(name[0] + name.back() + rounds));
  for (int round = 0; round < check.scaled(rounds); ++round) {
    Call call = generate(random);
    call.arguments.insert(call.arguments.begin(), random.one_in(4) ? "/usr/bin/" + name : name);
    vary_surroundings(random, call);
    check.compare(call);
  }
  check.expect_share_taken(name, share);
}

void expect_in_process(Checker& check, Call call, std::initializer_list<const char*> lines) {
  for (const char* line : lines) {
    call.arguments = words(line);
    check.expect_taken(call);
  }
}

void expect_declined(Checker& check, Call call, std::initializer_list<const char*> lines) {
  for (const char* line : lines) {
    call.arguments = words(line);
    check.expect_declined(call);
  }
}

Tree tidy_tree(Random& random) {
  return {file("a", random.text({"one\n", "two", "\xff\n"}, 4),
               random.pick<mode_t>({0644, 0755, 0600})),
          file("b", std::string(random.pick<std::size_t>({0, 1, 5000, 40000}), 'b'), 0664),
          directory("d"),
          file("d/x", "inner\n"),
          directory("d/e", 0700),
          directory("empty"),
          symbolic_link("to_a", "a"),
          symbolic_link("to_d", "d")};
}

Tree wild_tree(Random& random) {
  Tree tree = tidy_tree(random);
  for (const Entry& entry :
       {hard_link("same", "a"), symbolic_link("dangling", "nowhere"), symbolic_link("loop", "loop"),
        symbolic_link("d/up", "../empty"), fifo("fifo"), file("it's"), file("d/e/é \n$"),
        file("d/a", "other"), file("-f"), file(".hidden"), directory("d/b")}) {
    if (!random.one_in(3)) tree.push_back(entry);
  }
  for (Entry& entry : tree) {
    entry.is_foreign = random.one_in(8);
    const bool is_folder = entry.kind == Entry::Kind::directory;
    if (random.one_in(5)) {
      entry.mode = is_folder ? random.pick<mode_t>({0555, 0333, 0666, 0, 01777, 02775, 0777})
                             : random.pick<mode_t>({0444, 0, 0200, 0666, 04755, 02755, 0111});
    }
    if (random.one_in(12)) {
      entry.attribute = is_folder ? "system.posix_acl_default"
                                  : random.pick({"system.posix_acl_access", "user.note"});
      entry.attribute_value = acl_value();
    }
  }
  return tree;
}

std::string wild_path(Random& random) {
  std::string path =
      random.pick({"a", "a", "b", "b", "d", "d", "d/x", "d/e", "empty", "to_a", "to_d", "new",
                   "new", "d/new", "empty/new", "to_d/x", "to_d/new"});
  if (random.one_in(3)) {
    path = random.pick({"same",       "dangling", "loop",        "d/up",     "fifo",      "it's",
                        "d/e/é \n$",  "-f",       "-",           "",         ".",         "d/.",
                        "d/e/..",     "d/../a",   "new/inner",   "new/../a", "a/x",       "d//x",
                        "d/e/n'ew\t", "new/.",    "new/deep/er", "d/up/new", "dangling/x"});
  }
  if (path.empty()) return path;  // With a slash, it would leave the tree.
  if (random.one_in(10)) path.insert(0, "./");
  return random.one_in(10) ? path + random.pick({"/", "/", "//"}) : path;
}

std::string acl_value() {
  // A version, then tag, permissions and id for owner, user 7, group, mask and others.
  const unsigned char bytes[] = {2,  0, 0, 0,                      //
                                 1,  0, 7, 0, 255, 255, 255, 255,  //
                                 2,  0, 4, 0, 7,   0,   0,   0,    //
                                 4,  0, 5, 0, 255, 255, 255, 255,  //
                                 16, 0, 5, 0, 255, 255, 255, 255,  //
                                 32, 0, 5, 0, 255, 255, 255, 255};
  return {std::begin(bytes), std::end(bytes)};
}

}  // namespace spry::calibrate
