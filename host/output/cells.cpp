#include "host/output/cells.hpp"

#include <algorithm>
#include <bit>
#include <cctype>

#include "host/io/npy.hpp"

namespace covey {
namespace {

static_assert(std::endian::native == std::endian::little,
              "files hold numbers as they lie in memory");

// Such as 5, 1,200.50, 12% or 1e-3.
bool is_unsigned_number(std::string_view text) {
  if (text.find_first_not_of("0123456789.,%") == std::string_view::npos) return true;
  double value = 0;
  return std::isdigit(text.front() & 0xff) != 0 &&
         std::from_chars(text.data(), text.data() + text.size(), value).ptr ==
             text.data() + text.size();
}

bool runs_as_formula(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(' ')));
  if (text.empty()) return false;
  const char first = text.front();
  if (first == '+' || first == '-') return !is_unsigned_number(text.substr(1));
  return first == '=' || first == '@' || first == '\t' || first == '\r';
}

// Spreadsheets in many countries split at semicolons.
bool needs_quotes(char c) {
  return c == ',' || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t';
}

std::string lower_case(std::string_view name) {
  std::string lower{name};
  for (char& letter : lower) letter = static_cast<char>(std::tolower(letter & 0xff));
  return lower;
}

}  // namespace

void append_text(std::string& csv, std::string_view text) {
  const bool quoted =
      std::ranges::any_of(text, needs_quotes) || text.starts_with(' ') || text.ends_with(' ');
  if (quoted) csv += '"';
  if (runs_as_formula(text)) csv += '\'';
  if (!quoted) {
    csv += text;
    return;
  }
  for (const char c : text) csv.append(c == '"' ? 2 : 1, c);
  csv += '"';
}

void append_csv_cells(std::string& csv, const MatrixView& matrix, std::int64_t row) {
  for (std::int64_t col = 0; col < matrix.cols; ++col) {
    if (col > 0) csv += ',';
    // float32 is widened, so that it reads back the same in either precision.
    append_number(csv, matrix(row, col));
  }
}

void append_npy_cells(std::string& bytes, const MatrixView& matrix, std::int64_t row) {
  for (std::int64_t col = 0; col < matrix.cols; ++col) {
    if (matrix.dtype == DType::float32) {
      append_bytes(bytes, static_cast<float>(matrix(row, col)));
    } else {
      append_bytes(bytes, matrix(row, col));
    }
  }
}

std::string npy_matrix_header(DType dtype, std::int64_t rows, std::int64_t cols) {
  return npy_header(dtype == DType::float32 ? "<f4" : "<f8", std::array{rows, cols});
}

void Header::reserve(std::string_view name) {
  taken_.insert(lower_case(name));
}

void Header::add_reserved(std::string_view name) {
  if (!text_.empty()) text_ += ',';
  append_text(text_, name);
}

void Header::add(std::string name) {
  while (!taken_.insert(lower_case(name)).second) name += '_';
  add_reserved(name);
}

}  // namespace covey
