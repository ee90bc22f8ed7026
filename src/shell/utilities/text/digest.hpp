#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"

namespace spry::utilities {

/// What cksum prints.
std::uint32_t posix_crc(std::string_view bytes);

// Each appends the digest of `bytes`, in hexadecimal.
void append_md5(Buffer& output, std::string_view bytes);
void append_sha1(Buffer& output, std::string_view bytes);
void append_sha256(Buffer& output, std::string_view bytes);

}  // namespace spry::utilities
