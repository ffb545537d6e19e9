// The cells of CSV and .npy files.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "covey/matrix.hpp"

namespace covey {

/// The shortest text that reads back to the same bits.
template <class T>
void append_number(std::string& csv, T number) {
  std::array<char, 32> text;
  const char* const end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
  csv.append(text.data(), end - text.data());
}

/// Quoted if need be, and after an apostrophe if a spreadsheet would run it as a formula.
void append_text(std::string& csv, std::string_view text);

template <class T>
void append_bytes(std::string& bytes, T value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// A row of a CSV file whose cells are all numbers, or of an array of the matrix's type.
void append_csv_cells(std::string& csv, const MatrixView& matrix, std::int64_t row);
void append_npy_cells(std::string& bytes, const MatrixView& matrix, std::int64_t row);

/// The header of a .npy file that holds a matrix.
std::string npy_matrix_header(DType dtype, std::int64_t rows, std::int64_t cols);

/// A CSV header in which no two names are equal, whatever their letter case.
class Header {
 public:
  /// Holds a name back for `add_reserved`.
  void reserve(std::string_view name);
  void add_reserved(std::string_view name);
  /// Appends underscores to a name that is taken.
  void add(std::string name);

  std::string line() const { return text_ + '\n'; }

 private:
  std::set<std::string> taken_;
  std::string text_;
};

}  // namespace covey
