// base64, the checksums, comm, nl, od, paste and tac.

#include <algorithm>

#include "calibrate/cases/generated.hpp"
#include "calibrate/cases/text_calls.hpp"

namespace spry::calibrate {
namespace {

std::string random_bytes(Random& random) {
  std::string bytes(random.below(140), '\0');
  const std::size_t odds = random.pick<std::size_t>({1, 1, 50});
  for (char& byte : bytes) byte = static_cast<char>(random.one_in(odds) ? random.below(256) : 0);
  return bytes;
}

SPRY_CASES(checksums_agree_on_generated_calls) {
  const auto add_arguments = [](Random& random, Words& words) {
    add_options(random, words, 5, {"-b", "--text"});
  };
  for (const char* name : {"md5sum", "sha1sum", "sha256sum"}) {
    Trial{name, 20, add_arguments, random_bytes, 3, "LANG=en_US.UTF-8", 0.7}.run(check);
    for (const std::size_t size : {0, 55, 56, 63, 64, 40000}) {
      check.expect_taken({{name}, std::string(size, 'x')});
    }
    expect_declined(check, {{{name, "-c"}}, {{name, "a\\b"}, "", {file("a\\b")}}});
  }
}

SPRY_CASES(cksum_agrees_on_generated_calls) {
  Trial{"cksum", 20, [](Random&, Words&) {}, random_bytes, 3, "LANG=en_US.UTF-8", 0.7}.run(check);
  check.expect_taken({{"cksum"}, numbered_lines(999)});
}

SPRY_CASES(base64_agrees_on_generated_calls) {
  const auto add_width = [](Random& random, Words& words) {
    add_options(random, words, 2, {random.pick({"-w0", "-w1", "--wrap=8"})});
  };
  Trial{"base64", 25, add_width, random_bytes, 1}.run(check);
  const auto coded = [](Random& random) {
    return random.text({"QUJD", "/+9z", "\n", "a\nb0A"}, 5) +
           random.pick({"", "", "QQ==", "QUI=", "QQ==\n", "Q", "QQ", "QR==", "=", "Q===", "Q!"});
  };
  const auto decode = [](Random&, Words& words) { words.emplace_back("-d"); };
  Trial{"base64", 30, decode, coded, 1, "LANG=POSIX", 0.15}.run(check);
}

SPRY_CASES(comm_agrees_on_generated_calls) {
  compare_generated(check, "comm", 40, 0.9, [](Random& random) {
    const auto sorted_lines = [&] {
      std::string text;
      for (const char* line : {"\n", "A\n", "a\n", "a\tb\n", "ab\n"})
        text += random.text({line}, 2);
      return text + random.text({"z"}, 1);
    };
    Call call = {words(random.pick({"", "-1", "-2", "-3", "-12", "-23", "-1 -3"})) +
                     words(random.pick({"f g", "f -", "- g", "f f"})),
                 sorted_lines(),
                 {file("f", sorted_lines()), file("g", sorted_lines())}};
    call.source = random.pick({Source::pipe, Source::file});
    return call;
  });
  expect_declined(check, {{}, "b\na\n", {file("f")}}, {"comm f", "comm f -", "comm -z f f"});
}

SPRY_CASES(nl_agrees_on_generated_calls) {
  const auto add_arguments = [](Random& random, Words& words) {
    add_options(
        random, words, 3,
        {random.pick({"-ba", "-bt"}), random.pick({"-nln", "-nrn", "-nrz"}),
         random.pick({"-s. ", "-sé"}), random.pick({"-v0", "-v98"}), random.pick({"-w1", "-w3"})});
  };
  Trial{.name = "nl", .calls = 40, .add_arguments = add_arguments, .share = 0.8}.run(check);
  check.compare({{"nl", "missing"}});
  expect_declined(check, {}, {"nl -bn", "nl -bpa", "nl -w0", "nl -nx", "nl -v-1", "nl -i2"});
  check.expect_declined({{"nl"}, "a\n\\:\\:\nb\n"});
}

SPRY_CASES(od_agrees_on_generated_calls) {
  const auto add_arguments = [](Random& random, Words& words) {
    add_options(random, words, 3, {random.pick({"-An", "-Ad", "-Ax"}), "-v"});
    add_options(random, words, 5, {random.pick({"-N1", "-N16", "-N35"})});
    const std::string type = std::string("-t") + random.pick({'d', 'o', 'u', 'x'}) +
                             random.pick({'1', '2', '4', '8', 'C'});
    add_options(
        random, words, 1,
        {random.one_in(3) ? random.pick({"-b", "-c", "-d", "-o", "-x", "-v"}) : type.c_str()});
  };
  Trial{"od", 70, add_arguments, random_bytes, 1, "LANG=POSIX", 0.8}.run(check);
  check.expect_taken({{"od", "-tc"}, std::string("a \0\a\b\t\n\v\f\r\\\x7F\xE9", 13)});
  expect_declined(check, {}, {"od -cb", "od -tf", "od -N010", "od -Az", "od - +1", "od +1"});
}

SPRY_CASES(paste_agrees_on_generated_calls) {
  const auto add_arguments = [](Random& random, Words& words) {
    add_options(random, words, 2, {"-s", random.pick({"-d,", "-d:;", "-d\\0-", "-d\\n\\t\\\\"})});
  };
  Trial{"paste", 50, add_arguments}.run(check);
  expect_in_process(check, {{}, "1\n2\n3\n4", {file("f", "a\n")}},
                    {"paste - - -", "paste - f -", "paste -s - f -", "paste --delimiters= f -"});
  expect_declined(check, {}, {"paste -d\\", "paste -d\\q", "paste -dé", "paste -z"});
}

SPRY_CASES(tac_agrees_on_generated_calls) {
  compare_generated(check, "tac", 30, 0.6, [](Random& random) {
    Call call = {words(random.pick({"", "f", "f - g"})),
                 random_lines(random),
                 {file("f", random_lines(random)), file("g", random_lines(random))}};
    call.sink = random.pick({Sink::file, Sink::file, Sink::pipe});
    call.compares_input_offset = call.sink == Sink::file;
    return call;
  });
  expect_declined(check, {{{"tac", "-r"}}, {.arguments = {"tac"}, .source = Source::file}});
}

}  // namespace
}  // namespace spry::calibrate
