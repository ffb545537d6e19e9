#include "host/io/features.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <unordered_map>

#include "host/io/names.hpp"
#include "kernels/steps/exact_sum.hpp"

namespace covey {
namespace {

double commonest_code(const CategoryColumn& category) {
  std::vector<std::int64_t> counts(category.levels.size());
  for (const std::int32_t code : category.codes) {
    if (code != CategoryColumn::missing) ++counts[code];
  }
  return static_cast<double>(std::max_element(counts.begin(), counts.end()) - counts.begin());
}

// For each code from `missing` upward, the index among the schema's levels, or -1.
std::vector<std::int64_t> match_levels(const CategoryColumn& category, const SchemaColumn& column,
                                       std::vector<std::string>& warnings) {
  std::unordered_map<std::string_view, std::int64_t> known;
  for (std::int64_t i = 0; i < std::ssize(column.levels); ++i) known[column.levels[i]] = i;
  const double fill = column.fill.value_or(-1);
  const bool is_level = fill >= 0 && fill < static_cast<double>(column.levels.size());
  std::vector<std::int64_t> indices{is_level ? static_cast<std::int64_t>(fill) : -1};
  std::vector<std::string> unknown;
  for (const std::string& level : category.levels) {
    const auto found = known.find(level);
    indices.push_back(found != known.end() ? found->second : -1);
    if (found == known.end()) unknown.push_back(level);
  }
  if (!unknown.empty()) {
    warnings.push_back(fmt::format("{} has values that are new to the model, coded as zeros: {}",
                                   shown(category.name), shown(unknown)));
  }
  return indices;
}

}  // namespace

bool FeatureCells::is_missing(const Matrix& numbers, std::int64_t row) const {
  if (indexed) return false;
  return category != nullptr ? category->codes[row] == CategoryColumn::missing
                             : std::isnan(numbers(row, index));
}

double typical_value(const Matrix& numbers, const FeatureCells& cells, Missing kind) {
  if (cells.category != nullptr) return commonest_code(*cells.category);
  std::vector<double> values;
  values.reserve(numbers.rows());
  for (std::int64_t row = 0; row < numbers.rows(); ++row) {
    if (!cells.is_missing(numbers, row)) values.push_back(numbers(row, cells.index));
  }
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) / 2);
  if (kind == Missing::median) {
    std::nth_element(values.begin(), middle, values.end());
    if (values.size() % 2 == 1) return *middle;
    return std::midpoint(*std::max_element(values.begin(), middle), *middle);
  }
  ExactSum sum{};
  for (const double value : values) sum.add(value);
  const double mean = divide(sum.total(), {.hi = static_cast<double>(values.size())});
  // A sum that overflows means numbers that no fit takes; the fill must not hide them as a NaN.
  return std::isfinite(mean) ? mean : *middle;
}

std::vector<std::int64_t> fill_gaps(const Matrix& numbers, std::span<const FeatureCells> cells,
                                    const Schema& schema) {
  std::vector<std::int64_t> incomplete;
  for (std::int64_t row = 0; row < numbers.rows(); ++row) {
    bool complete = true;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!cells[i].is_missing(numbers, row)) continue;
      const std::optional<double>& fill = schema.columns[i].fill;
      complete = complete && fill;
      if (fill && cells[i].category == nullptr) numbers.set(row, cells[i].index, *fill);
    }
    if (!complete) incomplete.push_back(row);
  }
  return incomplete;
}

Matrix with_one_hot(const Matrix& numbers, std::span<const FeatureCells> cells,
                    const Schema& schema, std::int64_t width, std::vector<std::string>& warnings) {
  std::vector<std::vector<std::int64_t>> indices(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].category == nullptr) continue;
    indices[i] = match_levels(*cells[i].category, schema.columns[i], warnings);
  }
  Matrix result{numbers.dtype(), numbers.rows(), width};
  std::memset(result.data<void>(), 0, numbers.rows() * width * size_of(numbers.dtype()));
  for (std::int64_t row = 0; row < numbers.rows(); ++row) {
    std::int64_t first = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].category == nullptr) {
        result.set(row, first++, numbers(row, cells[i].index));
        continue;
      }
      const std::int64_t level = indices[i][cells[i].category->codes[row] + 1];
      if (level >= 0) result.set(row, first + level, 1);
      first += std::ssize(schema.columns[i].levels);
    }
  }
  return result;
}

std::optional<std::string> doubt_levels(const CategoryColumn& category) {
  std::unordered_map<std::string, std::string_view> spellings;
  for (const std::string& level : category.levels) {
    std::string key = folded(level);
    if (key.ends_with('.')) key.pop_back();
    const auto [earlier, is_new] = spellings.emplace(key, level);
    if (is_new) continue;
    return fmt::format(
        "{} and {} in {} count as different values; if they are one, spell them alike",
        shown(earlier->second), shown(level), shown(category.name));
  }
  return std::nullopt;
}

void remove_rows(void* data, std::int64_t row_bytes, std::int64_t rows,
                 std::span<const std::int64_t> left_out) {
  char* const bytes = static_cast<char*>(data);
  for (std::int64_t i = 0; i < std::ssize(left_out); ++i) {
    const std::int64_t begin = left_out[i] + 1;
    const std::int64_t end = i + 1 < std::ssize(left_out) ? left_out[i + 1] : rows;
    std::memmove(bytes + ((begin - i - 1) * row_bytes), bytes + (begin * row_bytes),
                 (end - begin) * row_bytes);
  }
}

}  // namespace covey
