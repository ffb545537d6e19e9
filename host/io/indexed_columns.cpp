#include "host/io/indexed_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "host/io/cells.hpp"
#include "host/io/names.hpp"
#include "kernels/steps/portable.hpp"

namespace covey {
namespace {

class KnownLevels {
 public:
  explicit KnownLevels(const std::vector<std::string>& levels) {
    for (const std::string& level : levels) {
      const auto index = static_cast<double>(indices_.size());
      indices_.emplace(level, index);
      if (is_truth_word(level)) truths_.emplace(folded(level), index);
    }
  }

  /// Failing the text itself, what it becomes on its way through other programs and our own CSV.
  double find(std::string_view text) const {
    if (const auto found = indices_.find(text); found != indices_.end()) return found->second;
    if (!text.empty() && is_missing(text)) return find("");
    if (text.starts_with('\'') && text.find_first_of("=@+-") == 1) return find(text.substr(1));
    const auto truth = is_truth_word(text) ? truths_.find(folded(text)) : truths_.end();
    return truth != truths_.end() ? truth->second : SchemaColumn::unseen;
  }

 private:
  static bool is_truth_word(std::string_view text) {
    return equals_word(text, "true") || equals_word(text, "false");
  }

  std::unordered_map<std::string_view, double> indices_;
  std::unordered_map<std::string, double> truths_;
};

bool has_missing(const CategoryColumn& category) {
  return std::ranges::find(category.codes, CategoryColumn::missing) != category.codes.end();
}

/// For each code from `missing` upward.
std::vector<double> indices_of(const CategoryColumn& category, const SchemaColumn& column,
                               std::vector<std::string>& warnings) {
  const KnownLevels known{column.levels};
  std::vector<double> indices{known.find("")};
  std::vector<std::string> unseen;
  if (indices[0] == SchemaColumn::unseen && has_missing(category)) unseen.emplace_back();
  for (const std::string& level : category.levels) {
    if (indices.emplace_back(known.find(level)) == SchemaColumn::unseen) unseen.push_back(level);
  }
  if (!unseen.empty()) {
    warnings.push_back(fmt::format("{} has values that are new to the model, and match nothing: {}",
                                   shown(category.name), shown(unseen)));
  }
  return indices;
}

}  // namespace

std::vector<std::string> indexed_levels(const CategoryColumn& category) {
  std::vector<std::string> levels = category.levels;
  std::vector<std::pair<double, std::size_t>> numbers;
  for (const std::string& level : levels) {
    const std::optional<Number> number = parse_number(level, '.');
    if (!number) break;
    numbers.emplace_back(number->value, numbers.size());
  }
  if (numbers.size() == levels.size()) {
    std::ranges::sort(numbers);
    std::ranges::transform(numbers, levels.begin(),
                           [&](const auto& number) { return category.levels[number.second]; });
  }
  if (has_missing(category) && std::ranges::count(levels, "") == 0) levels.emplace_back();
  return levels;
}

DType type_for_indices(const Matrix& numbers, const Schema& schema) {
  constexpr std::size_t exact_in_float32 = 1 << 24;
  const bool are_many = std::ranges::any_of(schema.columns, [](const SchemaColumn& column) {
    return column.levels.size() > exact_in_float32;
  });
  if (are_many) return DType::float64;
  return numbers.cols() > 0 ? numbers.dtype() : DType::float32;
}

Matrix with_indices(const Matrix& numbers, std::span<const FeatureCells> cells,
                    const Schema& schema, const Threads& threads,
                    std::vector<std::string>& warnings) {
  const std::int64_t width = std::ssize(cells);
  std::vector<std::vector<double>> indices(width);
  for (std::int64_t f = 0; f < width; ++f) {
    if (cells[f].indexed) indices[f] = indices_of(*cells[f].category, schema.columns[f], warnings);
  }
  Matrix result{type_for_indices(numbers, schema), numbers.rows(), width};
  threads.for_ranges(result.rows(), ceil_div(1 << 14, width),
                     [&](std::int64_t begin, std::int64_t end, int) {
                       for (std::int64_t f = 0; f < width; ++f) {
                         const FeatureCells column = cells[f];
                         for (std::int64_t row = begin; row < end; ++row) {
                           result.set(row, f,
                                      column.indexed ? indices[f][column.category->codes[row] + 1]
                                                     : numbers(row, column.index));
                         }
                       }
                     });
  return result;
}

void doubt_categories(const Schema& schema, std::int64_t rows, std::vector<std::string>& warnings) {
  std::vector<std::string> names;
  for (const SchemaColumn& column : schema.columns) {
    if (std::ssize(column.levels) > std::max<std::int64_t>(rows / 2, 20))
      names.push_back(column.name);
  }
  if (names.empty()) return;
  warnings.push_back(
      fmt::format("few cells are equal in {}, so as categories they hardly ever match; leave names "
                  "out, and use k-prototypes for measurements",
                  shown(names)));
}

}  // namespace covey
