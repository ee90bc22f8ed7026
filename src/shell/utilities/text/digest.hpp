#pragma once

#include <string_view>

#include "base/buffer.hpp"

// Each appends the digest of `bytes`, in hexadecimal.
namespace spry::utilities {

void append_md5(Buffer& output, std::string_view bytes);
void append_sha1(Buffer& output, std::string_view bytes);
void append_sha256(Buffer& output, std::string_view bytes);

}  // namespace spry::utilities
