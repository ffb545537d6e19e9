#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "covey/matrix.hpp"

namespace covey {

/// A 128-bit hash (XXH3).
using Digest = std::array<std::uint64_t, 2>;

Digest digest_of(std::string_view bytes);

/// Of its shape, type and values. It must be in host memory.
Digest digest_of(const MatrixView& matrix);

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

std::string to_hex(const Digest& digest);

}  // namespace covey
