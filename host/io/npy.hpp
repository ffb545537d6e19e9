#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace covey {

/// The bytes that precede a row-major array in a .npy file.
/// `type` is NumPy's code for the elements, such as "<f4", "<f8" or "<i4".
std::string npy_header(std::string_view type, std::span<const std::int64_t> shape);

}  // namespace covey
