// POSIX, RFC 1321 and FIPS 180-4 define these.

#include "shell/utilities/text/digest.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>
#include <span>

namespace spry::utilities {
namespace {

using Word = std::uint32_t;
using Block = std::array<Word, 16>;

consteval Word fraction_bits(double number) {
  return static_cast<Word>(static_cast<std::uint64_t>(number * 0x1p32));
}

constexpr std::array<Word, 64> sines = []() consteval {
  std::array<Word, 64> table = {};
  double count = 0;
  for (Word& entry : table) {
    double angle = ++count;
    while (angle > std::numbers::pi) angle -= std::numbers::pi;
    double sine = 0;
    double term = angle;
    for (int power = 1; power < 40; power += 2) {
      sine += term;
      term *= -angle * angle / ((power + 1) * (power + 2));
    }
    entry = fraction_bits(sine);
  }
  return table;
}
();

/// The fractions of the square or cube roots of the first primes.
template <std::size_t count>
consteval std::array<Word, count> roots_of_primes(int degree) {
  std::array<Word, count> table = {};
  int prime = 1;
  for (Word& entry : table) {
    for (int divisor = 0; divisor != prime;) {
      ++prime;
      for (divisor = 2; prime % divisor != 0;) ++divisor;
    }
    double root = prime;
    for (int step = 0; step < 40; ++step) {
      root -= (root - prime / (degree == 2 ? root : root * root)) / degree;
    }
    entry = fraction_bits(root);
  }
  return table;
}

constexpr std::array<Word, 64> cube_roots = roots_of_primes<64>(3);

void mix_md5(std::span<Word> state, Block& block) {
  static constexpr int shifts[] = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
  auto [a, b, c, d] = std::array{state[0], state[1], state[2], state[3]};
  for (unsigned i = 0; i < 64; ++i) {
    const Word sum = i < 16   ? (d ^ (b & (c ^ d))) + block[i]
                     : i < 32 ? (c ^ (d & (b ^ c))) + block[(5 * i + 1) % 16]
                     : i < 48 ? (b ^ c ^ d) + block[(3 * i + 5) % 16]
                              : (c ^ (b | ~d)) + block[7 * i % 16];
    const Word next = b + std::rotl(a + sum + sines[i], shifts[i / 16 * 4 + i % 4]);
    a = std::exchange(d, std::exchange(c, std::exchange(b, next)));
  }
  for (std::size_t i = 0; const Word word : {a, b, c, d}) state[i++] += word;
}

void mix_sha1(std::span<Word> state, Block& block) {
  auto [a, b, c, d, e] = std::array{state[0], state[1], state[2], state[3], state[4]};
  for (unsigned i = 0; i < 80; ++i) {
    Word& word = block[i % 16];
    if (i >= 16) {
      word = std::rotl(word ^ block[(i + 2) % 16] ^ block[(i + 8) % 16] ^ block[(i + 13) % 16], 1);
    }
    const Word choice = i < 20   ? (d ^ (b & (c ^ d))) + 0x5A827999
                        : i < 40 ? (b ^ c ^ d) + 0x6ED9EBA1
                        : i < 60 ? ((b & c) | (d & (b | c))) + 0x8F1BBCDC
                                 : (b ^ c ^ d) + 0xCA62C1D6;
    const Word next = std::rotl(a, 5) + choice + e + word;
    e = std::exchange(d, std::exchange(c, std::rotl(b, 30)));
    b = std::exchange(a, next);
  }
  for (std::size_t i = 0; const Word word : {a, b, c, d, e}) state[i++] += word;
}

void mix_sha256(std::span<Word> state, Block& block) {
  using std::rotr;
  auto [a, b, c, d] = std::array{state[0], state[1], state[2], state[3]};
  auto [e, f, g, h] = std::array{state[4], state[5], state[6], state[7]};
  for (unsigned i = 0; i < 64; ++i) {
    Word& word = block[i % 16];
    if (i >= 16) {
      const Word early = block[(i + 1) % 16];
      const Word late = block[(i + 14) % 16];
      word += (rotr(early, 7) ^ rotr(early, 18) ^ early >> 3) + block[(i + 9) % 16] +
              (rotr(late, 17) ^ rotr(late, 19) ^ late >> 10);
    }
    const Word first =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + (g ^ (e & (f ^ g))) + cube_roots[i] + word;
    const Word second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) | (c & (a | b)));
    h = std::exchange(g, std::exchange(f, std::exchange(e, d + first)));
    d = std::exchange(c, std::exchange(b, std::exchange(a, first + second)));
  }
  for (std::size_t i = 0; const Word word : {a, b, c, d, e, f, g, h}) state[i++] += word;
}

/// Feeds `mix` the bytes, a one bit, zeros, and the number of bits, in blocks.
void append_digest(Buffer& output, std::string_view bytes, std::span<Word> state,
                   void (*mix)(std::span<Word>, Block&), std::endian order) {
  const std::uint64_t bits = std::uint64_t{8} * bytes.size();
  const std::size_t last = (bytes.size() + sizeof bits) / sizeof(Block) * sizeof(Block);
  for (std::size_t at = 0; at <= last; at += sizeof(Block)) {
    Block block = {};
    char* const room = reinterpret_cast<char*>(block.data());
    const std::size_t size = at <= bytes.size() ? bytes.copy(room, sizeof block, at) : sizeof block;
    if (size < sizeof block) room[size] = '\x80';
    if (order != std::endian::native) {
      for (Word& word : block) word = __builtin_bswap32(word);
    }
    if (at == last) {
      block[order == std::endian::big ? 15 : 14] = static_cast<Word>(bits);
      block[order == std::endian::big ? 14 : 15] = static_cast<Word>(bits >> 32);
    }
    mix(state, block);
  }
  for (Word word : state) {
    if (order != std::endian::big) word = __builtin_bswap32(word);
    for (int shift = 28; shift >= 0; shift -= 4) {
      output.push_back("0123456789abcdef"[word >> shift & 15]);
    }
  }
}

}  // namespace

std::uint32_t posix_crc(std::string_view bytes) {
  static constexpr auto remainders = []() consteval {
    std::array<Word, 256> table = {};
    for (Word byte = 0; Word & entry : table) {
      entry = byte++ << 24;
      for (int bit = 0; bit < 8; ++bit) entry = entry << 1 ^ (entry >> 31) * 0x04C11DB7;
    }
    return table;
  }
  ();
  Word crc = 0;
  const auto add = [&](std::uint8_t byte) { crc = crc << 8 ^ remainders[crc >> 24 ^ byte]; };
  for (const char byte : bytes) add(static_cast<std::uint8_t>(byte));
  for (std::size_t size = bytes.size(); size != 0; size >>= 8) add(static_cast<std::uint8_t>(size));
  return ~crc;
}

void append_md5(Buffer& output, std::string_view bytes) {
  Word state[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
  append_digest(output, bytes, state, mix_md5, std::endian::little);
}

void append_sha1(Buffer& output, std::string_view bytes) {
  Word state[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
  append_digest(output, bytes, state, mix_sha1, std::endian::big);
}

void append_sha256(Buffer& output, std::string_view bytes) {
  std::array state = roots_of_primes<8>(2);
  append_digest(output, bytes, state, mix_sha256, std::endian::big);
}

}  // namespace spry::utilities
