// The utilities that change files. Every path given to them stays inside the scratch tree.

#include <algorithm>

#include "base/text.hpp"
#include "calibrate/cases/generated.hpp"

namespace spry::calibrate {
namespace {

using Choices = std::initializer_list<const char*>;

/// The forms that scripts use, on a tree where they succeed.
void compare_tidy(Checker& check, const std::string& name, Choices options, Choices operands) {
  compare_generated(check, name, 40, 0.9, [&](Random& random) {
    Call call = {words(random.pick(options)) + words(random.pick(operands)), "line\n",
                 tidy_tree(random)};
    call.compares_access_times = true;
    return call;
  });
}

/// Anything at all. Most of it fails, so less of it runs in-process.
void compare_wild(Checker& check, const std::string& name, Choices options, std::size_t fewest,
                  std::size_t most) {
  compare_generated(check, name, 100, 0.05, [&](Random& random) {
    Call call = {{}, "y\n", wild_tree(random)};
    for (std::size_t count = fewest + random.below(most - fewest + 1); count > 0; --count) {
      call.arguments.push_back(wild_path(random));
    }
    const Words chosen = words(random.pick(options));
    call.arguments = random.one_in(8) ? call.arguments + chosen : chosen + call.arguments;
    if (random.one_in(12)) call.environment = {"POSIXLY_CORRECT=1"};
    call.source =
        random.pick({Source::pipe, Source::pipe, Source::file, Source::terminal, Source::closed});
    if (random.one_in(12)) call.sink = Sink::closed;
    call.discards_errors = random.one_in(6);
    call.compares_access_times = true;
    return call;
  });
}

Call in_tidy_tree(const Tree& more = {}) {
  Random random(0);
  Call call = {{}, "line\n", tidy_tree(random)};
  call.files.insert(call.files.end(), more.begin(), more.end());
  return call;
}

SPRY_CASES(rm_agrees_with_gnu) {
  compare_tidy(check, "rm", {"-f", "-f --", "--force"},
               {"a", "a b none", "none/x d/x", "to_d to_a", "a a"});
  compare_tidy(check, "rm", {"", "-r"}, {"none", "a none b", "*.o to_d/none/x"});
  compare_tidy(check, "rm", {"-rf", "-fr", "-f -r", "-R"},
               {"d", "d/ empty a", "to_d", "d/e d", "d d/x"});
  compare_wild(check, "rm", {"", "-f", "-f", "-r", "-rf", "-rf", "-rf --", "-d"}, 0, 3);
}

SPRY_CASES(mkdir_agrees_with_gnu) {
  compare_tidy(check, "mkdir", {"", "--"},
               {"new", "new/ d/new", "new new/inner", "to_d/new", "new new"});
  compare_tidy(check, "mkdir", {"-p", "--parents"},
               {"d", "to_d .", "p/q/r p/s", "d//e/f/g/", "./p/./q/."});
  compare_tidy(check, "mkdir", {"-m 700", "-pm 0777", "-p -m u=rwx,go=", "--mode=1775"},
               {"new", "d", "new new/inner", "d/new/"});
  expect_in_process(check, in_tidy_tree(), {"mkdir -pm 777 p/q/r p", "mkdir a"});
  compare_wild(check, "mkdir", {"", "-p", "-p", "-m 770", "-pm 755"}, 1, 3);
}

SPRY_CASES(rmdir_agrees_with_gnu) {
  compare_tidy(check, "rmdir", {"", "--"},
               {"empty", "d/e/ empty", "to_d/e", "empty d", "empty empty"});
  compare_tidy(check, "rmdir", {"", "-p", "-p --ignore-fail-on-non-empty"},
               {"d", "none", "d/e", "d//e/ empty", "to_d/e", "none/x"});
  compare_wild(check, "rmdir", {"", "-p", "--ignore-fail-on-non-empty"}, 1, 2);
  compare_generated(check, "rmdir", 30, 0.05, [](Random& random) {
    return Call{{random.pick({"empty", "d/e"}), wild_path(random)}, "", wild_tree(random)};
  });
}

SPRY_CASES(mv_agrees_with_gnu) {
  compare_tidy(
      check, "mv", {"", "-f"},
      {"a b", "a new", "a d", "b to_d", "d new", "d/ empty/", "to_a new", "b to_a", "d/x ."});
  compare_tidy(check, "mv", {"", "-f"},
               {"a b d", "b d/x empty/", "-t to_d a b", "-T d new", "none a", "none/x d"});
  compare_wild(check, "mv", {"", "-f", "-f --", "-T", "-t d"}, 2, 3);
}

SPRY_CASES(cp_agrees_with_gnu) {
  compare_tidy(check, "cp", {"", "-f", "-p", "-fp"},
               {"a b", "b a", "a new", "b d", "to_a d/", "d/x .", "b to_d"});
  compare_tidy(
      check, "cp", {"-R", "-rp", "-a", "-al", "-dR", "-Pfr"},
      {"d new", "d/ empty", "a b d to_a empty/", "d/. empty", "-T d empty", "-t d/e b", "none d"});
  compare_wild(check, "cp", {"", "-f", "-p", "-p", "-l", "-d", "-fT"}, 2, 3);
  compare_wild(check, "cp", {"-R", "-Rf", "-a", "-a", "-Rp", "-al", "-Rl", "-RL", "-aT"}, 2, 3);
  compare_tidy(check, "cp", {"--parents", "-l --parents --remove-destination", "-p --parents"},
               {"a b empty", "./a d", "-t empty ./b"});
  compare_wild(check, "cp", {"--parents", "-al --parents", "--remove-destination"}, 2, 3);
  expect_in_process(check, in_tidy_tree(), {"cp /dev/null a", "cp /dev/null new", "cp a b d"});
}

SPRY_CASES(cp_copies_trees_over_trees_as_gnu_does) {
  compare_generated(check, "cp", 80, 0.2, [](Random& random) {
    Call call = {words(random.pick({"-R", "-Rf", "-a", "-Rp", "-al", "-dR"})) +
                     words(random.pick({"d empty", "d/. empty/d", "a d same empty", "d new"})),
                 "", wild_tree(random)};
    call.files.push_back(hard_link("d/e/twin", "d/x"));
    if (random.one_in(2)) {
      call.files.push_back(directory("empty/d", random.pick<mode_t>({0755, 0700, 0555})));
      call.files.push_back(file("empty/d/x", "old", random.pick<mode_t>({0644, 0444})));
    }
    return call;
  });
}

SPRY_CASES(install_agrees_with_gnu) {
  compare_tidy(check, "install", {"", "-c -m 644", "-pm 0444", "-D -m u=rw,go=r", "-m 4755"},
               {"a new", "a b", "to_a b d", "-t to_d b", "-T b d/x", "a d/"});
  compare_tidy(check, "install", {"-d", "-dm 700", "-d -m 1777"},
               {"d", "p/q/r p/s", "new/ to_d/e", "p/q p"});
  compare_tidy(check, "install", {"-D", "-Dpm 600"}, {"a p/q/r", "b d/new/b", "a d"});
  compare_wild(check, "install", {"", "-D", "-pm 640", "-o root -g 0", "-g 7 -m 2755"}, 2, 3);
  compare_wild(check, "install", {"-d", "-d", "-dm 750", "-d -o 7", "-dm 775 -g root"}, 1, 2);
  expect_in_process(check, in_tidy_tree(), {"install -m 644 /dev/null a"});
  expect_declined(check, in_tidy_tree(),
                  {"install a", "install -s a new", "install a p/q", "install d new", "install a a",
                   "install -m x a new", "install -d a", "install -o none:none a new"});
}

SPRY_CASES(chown_and_chgrp_agree_with_gnu) {
  compare_tidy(check, "chown", {"--reference=a", "-R --reference b", "-h --reference=d"},
               {"b", "d to_a", "to_d", "none a"});
  compare_tidy(check, "chgrp", {"--reference=a", "-R --reference b"}, {"b", "d to_a", "none"});
  compare_wild(check, "chown",
               {"0", "7:8", "root:root", ":65534", "-R 65534", "-h nobody", "-R :7"}, 1, 3);
  compare_wild(check, "chgrp", {"root", "65534", "-R 65534", "-h 7"}, 1, 3);
  expect_declined(
      check, in_tidy_tree(),
      {"chown 0", "chown 0: a", "chown 0.0 a", "chown -v 0 a", "chown 00 a", "chgrp 0:0 a"});
}

SPRY_CASES(ln_agrees_with_gnu) {
  compare_tidy(check, "ln", {"-s", "-sf", "-s -f", "", "-f"},
               {"a new", "b d", "d/x empty/", "a to_d"});
  compare_tidy(check, "ln", {"-sf", "-sfn"},
               {"none b", "b to_a", "../a d/x", "empty to_d", "a/ d"});
  compare_tidy(check, "ln", {"", "-s", "-sf"}, {"a b empty", "d/x", "-t d a b", "-T a new", "a b"});
  compare_wild(check, "ln", {"", "-f", "-s", "-sf", "-sf", "-sfn", "-fn", "-sn", "-sfT"}, 1, 3);
}

SPRY_CASES(chmod_agrees_with_gnu) {
  compare_tidy(check, "chmod", {"+x", "755", "0644", "a-w", "u+w,go=", "-- -w", "=rX", "4755"},
               {"a", "a b", "d to_a", "d/x"});
  compare_tidy(check, "chmod",
               {"755 --", "--reference=b", "-R u+w,go-rx", "-R a+rX", "--recursive 700"},
               {"a d", "to_d", "none b"});
  compare_wild(check, "chmod", {"-R go-w", "-R u+rwX", "-R -w", "--reference a", "-R 755 --"}, 1,
               2);
  compare_wild(check, "chmod",
               {"+x", "0", "644", "-w", "-r", "-rx", "u-x", "2755", "a+X,u+x", "-R 700"}, 1, 3);
  compare_generated(check, "chmod", 120, 0.3, [](Random& random) {
    std::string mode = random.text({"u", "g", "o", "a"}, 2);
    for (std::size_t count = 1 + random.below(3); count > 0; --count) {
      mode += random.pick({"+", "-", "="}) + random.text({"r", "w", "x", "X"}, 3);
      if (random.one_in(4)) mode += random.pick({",", ",u", ",go", "s", "t", "g", "7"});
    }
    const auto old = static_cast<mode_t>(random.below(0777));
    return Call{{mode, "a"}, "", {random.one_in(3) ? directory("a", old) : file("a", "", old)}};
  });
}

SPRY_CASES(touch_agrees_with_gnu) {
  compare_tidy(check, "touch", {"", "--"}, {"a", "new", "a new d", "to_a d/new", "to_d"});
  compare_tidy(check, "touch", {"-c", "-r b", "-m -r to_a", "-a", "-cm", "-d @86400"},
               {"a", "new d", "b a"});
  compare_wild(check, "touch", {"", "", "-c", "-r b", "-m", "-cr to_a"}, 1, 3);
}

SPRY_CASES(touch_reads_a_local_time_as_gnu_does) {
  compare_generated(check, "touch", 50, 0.1, [](Random& random) {
    const std::string stamp =
        std::string(random.pick({"1969", "1999", "2000", "2024", "2024"})) +
        random.pick({"0101", "0229", "0310", "0704", "1103", "1231", "0431", "1301"}) +
        random.pick({"0000", "0130", "0230", "2359", "2400"}) + random.pick({"", "", ".59", ".60"});
    return Call{{random.pick({"-t", "-amt", "-mt"}), stamp, "a"},
                "",
                {file("a")},
                {random.pick({"A=", "TZ=XYZ-9:30", "TZ=EST5EDT,M3.2.0,M11.1.0"})}};
  });
}

SPRY_CASES(tee_agrees_with_gnu) {
  compare_tidy(check, "tee", {"", "-a"}, {"", "a", "new b", "a to_a", "/dev/null", "d/new"});
  compare_wild(check, "tee", {"", "-a"}, 0, 2);
  compare_generated(check, "tee", 20, 0.9, [](Random& random) {
    return Call{words(random.pick({"", "new", "new new"})), std::string(random.below(30000), 'x')};
  });
}

/// The random letters of every template follow a dot.
std::string without_random_letters(const std::string& text) {
  std::string masked = text;
  for (std::size_t at = 0; (at = masked.find("t.", at)) != std::string::npos; at += 2) {
    const std::string letters = masked.substr(at + 2, 6);
    if (std::ranges::count_if(letters, is_name_byte) == 6) masked.replace(at + 2, 6, 6, '?');
  }
  return masked;
}

SPRY_CASES(mktemp_agrees_with_gnu_apart_from_the_random_letters) {
  Random random = check.random(1);
  for (int round = 0; round < check.scaled(60); ++round) {
    Call call = in_tidy_tree();
    call.arguments = words("mktemp") +
                     words(random.pick({"", "-d", "-dqt", "-u", "-t", "-p d", "-tp d/", "-q"})) +
                     words(random.pick({"t.XXXXXX", "t.XXXXXX.c", "Xt.XXXXXX"}));
    call.environment = {"TMPDIR=" + random.pick<std::string>({"empty", "empty//", check.root()})};
    call.sink = random.pick({Sink::pipe, Sink::file, Sink::full, Sink::broken_pipe,
                             Sink::ignored_pipe, Sink::fails_at_close});
    call.umask = random.pick<mode_t>({022, 0277});
    call.as_nobody = random.one_in(2);
    call.mask = without_random_letters;
    check.compare(call);
  }
  check.expect_share_taken("mktemp");
  expect_declined(check, in_tidy_tree(),
                  {"mktemp XX", "mktemp a", "mktemp XXX/a", "mktemp -t d/XXX", "mktemp none/XXX",
                   "mktemp XXX XXX"});
}

SPRY_CASES(changing_reports_a_failure_half_way_as_gnu_does) {
  Call call = in_tidy_tree(
      {directory("shut", 0555), file("shut/it's"), file("shut/é\t$x"), file("shut/a:b", "", 0444)});
  call.as_nobody = true;
  // Plain names too, so that calibration does not blame the others.
  expect_in_process(check, call, {"rm -f a shut/a:b", "mkdir new shut/new", "touch a shut/new"});
  for (const char* locale : {"LC_ALL=C", "LC_ALL=C.UTF-8"}) {
    call.environment = {locale};
    expect_in_process(check, call,
                      {"rm -f a shut/it's shut/é\t$x b", "mkdir new shut/né'w\\\n",
                       "mkdir -p new shut/p/q", "touch a shut/new shut/a:b",
                       "tee a shut/new shut/a:b shut/{#}", "rmdir empty d", "chmod 0 d d/x"});
  }
}

SPRY_CASES(changing_reports_a_full_disk_as_gnu_does) {
  if (!enter_private_mounts()) return;
  Call call = {{}, std::string(40000, 'i'), {file("big", std::string(40000, 'b')), file("f")}};
  call.disk_size = 65536;
  expect_in_process(check, call, {"cp big new", "cp -p big f", "tee new", "tee -a big f"});
  for (const Sink sink : {Sink::written_to_f, Sink::appended_to_f}) {
    call.sink = sink;
    expect_in_process(check, call, {"cat big big", "cat"});
  }
}

SPRY_CASES(changing_leaves_a_file_size_limit_to_the_real_program) {
  Call call = in_tidy_tree();
  call.file_size_limit = 1000;
  expect_declined(check, call, {"cp a new", "tee new"});
}

SPRY_CASES(changing_declines_what_is_dangerous_or_doubtful) {
  expect_declined(
      check,
      in_tidy_tree({fifo("fifo"), hard_link("same", "a"), symbolic_link("dangling", "nowhere")}),
      {"rm -rf .",    "rm -rf d/e/..", "rm -rf d/./",  "rm -rf to_d/", "rm -f a d",
       "rm a it's",   "rm -i a",       "rm -f fifo",   "mv a same",    "mv to_a a",
       "mv d d/e",    "mv d a",        "mv a none/",   "cp a same",    "cp to_a a",
       "cp b to_a",   "cp a dangling", "cp fifo new",  "cp a fifo",    "cp d new",
       "ln -sf a a",  "ln -f a same",  "chmod -R 0 d", "cp -R d d/e",  "cp -R . empty",
       "cp a d/x d",  "mv d a empty",  "touch fifo",   "tee fifo",     "mkdir -p dangling",
       "mkdir -p a/x"});
}

SPRY_CASES(changing_declines_where_the_real_program_would_prompt) {
  Call call = in_tidy_tree({file("protected", "", 0444)});
  call.as_nobody = true;
  call.source = Source::terminal;
  expect_declined(check, call, {"rm protected", "mv a protected"});
  expect_in_process(check, call, {"rm a", "rm -f protected", "mv a b", "mv -f a protected"});
}

SPRY_CASES(cp_leaves_set_id_bits_on_either_side_to_the_real_program) {
  expect_declined(check, in_tidy_tree({file("set", "", 04755)}), {"cp -p set new", "cp -p a set"});
}

SPRY_CASES(cp_leaves_preserving_beside_an_acl_to_the_real_program) {
  Call call = in_tidy_tree(
      {{Entry::Kind::directory, "team", "", 0755, false, "system.posix_acl_default", acl_value()},
       {Entry::Kind::file, "shared", "", 0755, false, "system.posix_acl_access", acl_value()}});
  ScratchTree tree;
  tree.make(call.files, false, 0);
  if (tree.describe(false).find("posix_acl") == std::string::npos) return;  // Not on this disk.
  expect_in_process(check, call, {"cp a team", "cp a shared", "cp shared new"});
  expect_declined(check, call, {"cp -p shared new", "cp -p a team", "cp -p a shared"});
}

}  // namespace
}  // namespace spry::calibrate
