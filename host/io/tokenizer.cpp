#include "host/io/tokenizer.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/io/cells.hpp"

namespace covey {
namespace {

enum class Kind : std::uint8_t { separator, spaced, unspaced, mark };

/// Each byte in lower case, or 0 for an ASCII character that parts terms.
constexpr std::array<char, 256> term_bytes = [] {
  std::array<char, 256> table{};
  for (int byte = 0; byte < 256; ++byte) {
    const auto c = static_cast<char>(byte);
    if (byte >= 128 || is_letter(c) || is_digit(c)) table[byte] = to_lower(c);
  }
  return table;
}();

bool is_unspaced(std::int32_t point) {
  constexpr auto blocks = std::to_array<std::pair<std::int32_t, std::int32_t>>({
      {0x0e00, 0x0eff},    // Thai and Lao
      {0x1000, 0x109f},    // Myanmar
      {0x1780, 0x17ff},    // Khmer
      {0x3005, 0x312f},    // marks of repetition, kana and Bopomofo
      {0x31f0, 0x9fff},    // Han
      {0xf900, 0xfaff},    // Han of other standards
      {0x20000, 0x3ffff},  // rarer Han
  });
  return point >= blocks[0].first && std::ranges::any_of(blocks, [&](const auto& block) {
           return point >= block.first && point <= block.second;
         });
}

Kind kind_of_point(std::int32_t point) {
  const utf8proc_category_t category = utf8proc_category(point);
  if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO) return Kind::separator;
  if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) return Kind::mark;
  return is_unspaced(point) ? Kind::unspaced : Kind::spaced;
}

}  // namespace

const std::vector<std::string_view>& Tokenizer::split(std::string_view text) {
  met_bad_bytes_ = false;
  spans_.clear();
  // ASCII terms stay where they are in this copy, and the others go after it.
  folded_.resize(text.size());
  std::ranges::transform(text, folded_.begin(),
                         [](char c) { return term_bytes[static_cast<unsigned char>(c)]; });
  for (std::size_t end = 0; end < text.size(); ++end) {
    const std::size_t begin = end;
    char any_bits = 0;
    for (; end < text.size() && folded_[end] != 0; ++end) any_bits |= folded_[end];
    if ((any_bits & 0x80) != 0) {
      take_wide(text.substr(begin, end - begin));
    } else if (end > begin) {
      spans_.push_back({begin, end});
    }
  }
  terms_.clear();
  for (const auto [begin, end] : spans_) terms_.emplace_back(folded_.data() + begin, end - begin);
  return terms_;
}

void Tokenizer::fold(std::string_view run) {
  constexpr auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  // The longest that one character becomes.
  constexpr std::size_t most = 18;
  constexpr std::int32_t zero_width_space = 0x200b;
  const auto* const bytes = reinterpret_cast<const utf8proc_uint8_t*>(run.data());
  std::size_t size = 0;
  for (std::ptrdiff_t at = 0; at < std::ssize(run);) {
    std::int32_t point = 0;
    const std::ptrdiff_t length = utf8proc_iterate(bytes + at, std::ssize(run) - at, &point);
    at += std::max<std::ptrdiff_t>(length, 1);
    met_bad_bytes_ = met_bad_bytes_ || length < 0;
    if (length < 0 || point == zero_width_space) point = ' ';
    if (points_.size() < size + most) points_.resize(2 * (size + most));
    const std::size_t first = size;
    size += utf8proc_decompose_char(point, &points_[size], most, options, nullptr);
    // Marks may be typed in any order. As in Unicode's stream-safe form, each passes at most 30.
    const auto rank = [&](std::size_t i) {
      return utf8proc_get_property(points_[i])->combining_class;
    };
    for (std::size_t mark = first; mark < size; ++mark) {
      for (std::size_t i = mark; i > 0 && mark - i < 30 && rank(i) > 0 && rank(i - 1) > rank(i);
           --i) {
        std::swap(points_[i - 1], points_[i]);
      }
    }
  }
  points_.resize(
      utf8proc_normalize_utf32(points_.data(), static_cast<std::ptrdiff_t>(size), options));
}

void Tokenizer::take_wide(std::string_view run) {
  fold(run);
  Kind open = Kind::separator;
  // Where the term at hand starts, and for a pair its second character.
  std::size_t begin = folded_.size();
  std::size_t second = begin;
  const auto close = [&] {
    if (open != Kind::separator) spans_.push_back({begin, folded_.size()});
  };
  for (const std::int32_t point : points_) {
    const Kind kind = kind_of_point(point);
    if (kind != open && kind != Kind::mark) {
      close();
      open = kind;
      begin = second = folded_.size();
    } else if (kind == Kind::unspaced) {
      if (second != begin) close();
      begin = std::exchange(second, folded_.size());
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    folded_.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
  }
  close();
}

}  // namespace covey
