#include "host/io/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "covey/error.hpp"
#include "host/io/array_layout.hpp"
#include "host/io/cells.hpp"
#include "host/io/limits.hpp"

namespace covey {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

[[noreturn]] void throw_bad_header(const InputFile& file, std::string_view cause) {
  throw DataError{{.place = file.name(),
                   .cause = std::string{cause},
                   .remedy = "save a plain array of numbers, one point a row, with numpy.save"}};
}

// The text after `key` and its colon in the header, which is a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trim(header.substr(colon + 1));
}

// What lies between the first character and the next `close`.
std::string_view enclosed(const InputFile& file, std::string_view text, char open, char close) {
  const std::size_t end = text.find(close, 1);
  if (!text.starts_with(open) || end == std::string_view::npos) {
    throw_bad_header(file, "the .npy header is damaged");
  }
  return text.substr(1, end - 1);
}

std::vector<std::int64_t> parse_shape(const InputFile& file, std::string_view text) {
  std::vector<std::int64_t> shape;
  while (!trim(text).empty()) {
    const std::size_t comma = std::min(text.find(','), text.size());
    std::string_view digits = trim(text.substr(0, comma));
    if (digits.ends_with('L')) digits.remove_suffix(1);  // Python 2
    const std::optional<std::int64_t> size = parse_count(digits);
    if (!size) throw_bad_header(file, "the shape in the .npy header is damaged");
    shape.push_back(*size);
    text.remove_prefix(std::min(comma + 1, text.size()));
  }
  return shape;
}

}  // namespace

bool is_npy(const InputFile& file) {
  return file.read(0, std::ssize(magic)) == magic;
}

ArrayLayout read_npy_header(const InputFile& file) {
  if (!is_npy(file)) throw_bad_header(file, "this does not start as a .npy file does");
  const std::string prefix = file.read(std::ssize(magic), 6);
  if (prefix.size() < 6 || prefix[0] < 1 || prefix[0] > 3) {
    throw_bad_header(file, "the .npy header is cut short or of an unknown version");
  }
  const int length_bytes = prefix[0] == 1 ? 2 : 4;
  std::int64_t length = 0;
  for (int i = length_bytes; i > 0; --i)
    length = length * 256 + static_cast<unsigned char>(prefix[1 + i]);
  if (length > max_npy_header_bytes) {
    throw_bad_header(file, fmt::format("the .npy header has {} bytes, past the limit of {}", length,
                                       max_npy_header_bytes));
  }
  const std::int64_t begin = std::ssize(magic) + 2 + length_bytes;
  std::string header = file.read(begin, length);
  std::replace(header.begin(), header.end(), '"', '\'');

  const std::string_view type = value_of(header, "'descr'");
  if (type.starts_with('[')) throw_bad_header(file, "the array holds records, not numbers");
  const std::string_view order = value_of(header, "'fortran_order'");
  if (!order.starts_with("True") && !order.starts_with("False")) {
    throw_bad_header(file, "the .npy header is damaged");
  }
  const std::vector<std::int64_t> shape =
      parse_shape(file, enclosed(file, value_of(header, "'shape'"), '(', ')'));
  if (shape.empty()) throw_bad_header(file, "the file holds one number, not an array");

  ArrayLayout layout{.type = std::string{enclosed(file, type, '\'', '\'')},
                     .offset = begin + length,
                     .rows = shape[0],
                     .cols = 1,
                     .column_major = order.starts_with("True")};
  if (layout.column_major && shape.size() > 2) {
    throw_bad_header(file, "the array has more than two axes and is in Fortran order");
  }
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    if (__builtin_mul_overflow(layout.cols, shape[axis], &layout.cols)) {
      throw_bad_header(file, "the shape in the .npy header is too large");
    }
  }
  return layout;
}

std::string npy_header(std::string_view type, std::span<const std::int64_t> shape) {
  constexpr std::size_t prefix_bytes = 10;
  constexpr std::size_t alignment = 64;
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                 type, fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.append(alignment - 1 - (prefix_bytes + text.size()) % alignment, ' ');
  text += '\n';
  return std::string{magic} + '\1' + '\0' + static_cast<char>(text.size() % 256) +
         static_cast<char>(text.size() / 256) + text;
}

}  // namespace covey
