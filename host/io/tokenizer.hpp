#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace covey {

/// Cuts UTF-8 text into terms: runs of letters, marks and digits, in NFKC with their case folded.
/// Scripts that put no blank between words give each pair of neighbouring characters instead.
class Tokenizer {
 public:
  /// The terms last until the next call.
  const std::vector<std::string_view>& split(std::string_view text);

  /// Whether the last text held bytes that are not UTF-8. They part terms, as blanks do.
  bool met_bad_bytes() const { return met_bad_bytes_; }

 private:
  struct Span {
    std::size_t begin;
    std::size_t end;
  };

  void take_wide(std::string_view run);
  void fold(std::string_view run);

  std::string folded_;
  std::vector<Span> spans_;
  std::vector<std::int32_t> points_;
  std::vector<std::string_view> terms_;
  bool met_bad_bytes_ = false;
};

}  // namespace covey
