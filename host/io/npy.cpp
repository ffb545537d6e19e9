#include "host/io/npy.hpp"

#include <fmt/format.h>

namespace covey {

std::string npy_header(std::string_view type, std::span<const std::int64_t> shape) {
  constexpr std::size_t prefix_bytes = 10;
  constexpr std::size_t alignment = 64;
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.append(alignment - 1 - (prefix_bytes + text.size()) % alignment, ' ');
  text += '\n';
  return std::string{"\x93NUMPY\x01"} + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace covey
