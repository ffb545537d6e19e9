#include "host/io/header_finder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "host/io/names.hpp"

namespace covey {
namespace {

bool is_value(CellKind kind) {
  return kind == CellKind::number || kind == CellKind::boolean;
}

bool is_year(double value) {
  return value >= 1800 && value <= 2200;
}

[[noreturn]] void throw_at(const SampleRow& row, std::string cause, std::string remedy) {
  RowFault fault{std::move(cause), std::move(remedy)};
  fault.position = row.begin;
  throw RowFault{fault};
}

// A header shows itself by words above columns of numbers. Which columns those are is taken from
// the lower half of the sample, which no title reaches.
class HeaderFinder {
 public:
  HeaderFinder(const TextSample& sample, const ReadOptions& options)
      : sample_(sample), rows_(sample.rows), options_(options) {
    std::vector<std::int64_t> values(sample.width);
    std::vector<std::int64_t> words(sample.width);
    for (std::int64_t i = 0; i < std::ssize(rows_); ++i) {
      if (rows_[i].size() != sample.width) continue;
      layout_.width = std::max(layout_.width, rows_[i].used());
      for (std::int64_t column = 0; 2 * i + 1 >= std::ssize(rows_) && column < sample.width;
           ++column) {
        values[column] += static_cast<int>(is_value(rows_[i].kinds[column]));
        words[column] += static_cast<int>(rows_[i].kinds[column] == CellKind::word);
      }
    }
    layout_.width = std::max<std::int64_t>(layout_.width, 1);
    for (std::int64_t column = 0; column < sample.width; ++column) {
      if (values[column] > 0 && values[column] >= words[column]) numeric_.push_back(column);
    }
  }

  TextLayout find() {
    const std::optional<std::int64_t> names = row_of_names();
    const std::int64_t top = names ? *names : first_of_table();
    if (names || top_is_header(top)) {
      layout_.header = top;
      layout_.header_is_short = !fits(rows_[top]) && is_short_header(top);
      if (!layout_.header_is_short && !fits(rows_[top])) throw_wrong_header(rows_[top]);
      layout_.width = std::max(layout_.width, rows_[top].used());
    }
    layout_.first_row = layout_.header ? top + 1 : top;
    if (layout_.header && layout_.first_row < std::ssize(rows_)) {
      refuse_second_header(rows_[layout_.first_row]);
    }
    return layout_;
  }

 private:
  // Rows may differ in their empty cells at the end.
  bool fits(const SampleRow& row) const {
    return row.size() >= layout_.width && row.used() <= sample_.width;
  }

  std::int64_t in_numeric_columns(const SampleRow& row, bool values) const {
    return std::count_if(numeric_.begin(), numeric_.end(), [&](std::int64_t column) {
      return values ? is_value(row.kinds[column]) : row.kinds[column] == CellKind::word;
    });
  }

  bool holds_only_names(const SampleRow& row) const {
    return fits(row) && in_numeric_columns(row, false) > 0 && in_numeric_columns(row, true) == 0 &&
           !has_word_categories(row);
  }

  bool takes_categories() const { return options_.categories != Categories::none; }

  // Such as "more" among 2, 3 and 4: the row's words in columns of numbers all come again.
  bool has_word_categories(const SampleRow& row) const {
    return takes_categories() &&
           std::all_of(numeric_.begin(), numeric_.end(), [&](std::int64_t column) {
             return row.kinds[column] != CellKind::word ||
                    recurs_below(&row - rows_.data(), column);
           });
  }

  // Of the rows of names above the first full row of numbers, the fullest. The others are titles,
  // which a spreadsheet pads to the table's width.
  std::optional<std::int64_t> row_of_names() const {
    if (options_.header == false || options_.skip_lines) return std::nullopt;
    std::optional<std::int64_t> best;
    std::int64_t most_names = -1;
    for (std::int64_t i = 0; i < std::ssize(rows_); ++i) {
      const SampleRow& row = rows_[i];
      if (fits(row) && 2 * in_numeric_columns(row, true) > std::ssize(numeric_) &&
          (best || 2 * row.count(CellKind::missing) < layout_.width)) {
        break;
      }
      if (!holds_only_names(row)) continue;
      const std::int64_t names = std::count_if(row.cells.begin() + 1, row.cells.end(),
                                               [](const Cell& cell) { return !cell.text.empty(); });
      if (names > most_names) std::tie(best, most_names) = std::pair{i, names};
    }
    // A lone word in a padded row, above numbers, is a title.
    return best && is_title(*best) ? std::nullopt : best;
  }

  bool is_title(std::int64_t index) const {
    const SampleRow& row = rows_[index];
    if (row.size() == 0 || row.kinds[0] != CellKind::word) return false;
    if (fits(row)) return row.used() == 1 && layout_.width > 2 && index == 0;
    if (is_short_header(index)) return false;
    if (sample_.delimiter != ' ') return row.used() == 1 && layout_.width > 2;
    const bool starts_with_numbers = !numeric_.empty() && numeric_[0] == 0;
    return starts_with_numbers || row.count(CellKind::number) == 0;
  }

  std::int64_t first_of_table() const {
    if (options_.skip_lines) return 0;
    std::int64_t top = 0;
    while (top + 1 < std::ssize(rows_) && is_title(top)) ++top;
    // Whatever stands above a row that is known to be the header is a title too.
    for (std::int64_t i = top; i < std::ssize(rows_); ++i) {
      if (fits(rows_[i])) return looks_like_header(i) == true ? i : top;
      if (is_short_header(i)) return i;
    }
    return top;
  }

  // R writes no name for the column of row names.
  bool is_short_header(std::int64_t index) const {
    const SampleRow& header = rows_[index];
    if (header.size() != layout_.width - 1 || header.count(CellKind::word) == 0 ||
        header.count(CellKind::number) > 0 || index + 1 == std::ssize(rows_) ||
        !fits(rows_[index + 1]) || holds_only_names(rows_[index + 1])) {
      return false;
    }
    std::unordered_set<std::string_view> names;
    return std::all_of(rows_.begin() + index + 1, rows_.end(), [&](const SampleRow& row) {
      if (!fits(row)) return true;
      const Cell& name = row.cells[0];
      // Under one name, "1,5" is more likely a decimal comma.
      const bool may_count =
          parse_count(name.text) && (layout_.width > 2 || std::isnan(name.number));
      return (row.kinds[0] == CellKind::word || may_count) && names.insert(name.text).second;
    });
  }

  // Whether `test` holds for every cell of the row's columns of numbers in the rows below it.
  template <class Test>
  bool all_below(std::int64_t index, Test test) const {
    return std::all_of(rows_.begin() + index + 1, rows_.end(), [&](const SampleRow& row) {
      return !fits(row) || std::all_of(numeric_.begin(), numeric_.end(), [&](std::int64_t column) {
        return rows_[index].kinds[column] != CellKind::number ||
               row.kinds[column] != CellKind::number || test(row.cells[column]);
      });
    });
  }

  // The row's numbers, if there are several and they are whole and evenly spaced.
  std::vector<std::int64_t> series_in(const SampleRow& row) const {
    std::vector<std::int64_t> series;
    for (const std::int64_t column : numeric_) {
      if (!is_value(row.kinds[column])) continue;
      const std::optional<std::int64_t> value = parse_count(row.cells[column].text);
      if (!value) return {};
      if (series.size() >= 2 && *value - series.back() != series[1] - series[0]) return {};
      series.push_back(*value);
    }
    return series.size() >= 2 && series[0] != series[1] ? series : std::vector<std::int64_t>{};
  }

  // pandas names columns 0, 1, 2, ...
  bool counts_from_zero(const SampleRow& row) const {
    const std::vector<std::int64_t> series = series_in(row);
    return !series.empty() && series[0] == 0 && series[1] == 1;
  }

  bool recurs_below(std::int64_t index, std::int64_t column) const {
    return std::any_of(rows_.begin() + index + 1, rows_.end(), [&](const SampleRow& row) {
      return fits(row) && row.cells[column].text == rows_[index].cells[column].text;
    });
  }

  // For a row that fits. Nothing if it could be either.
  std::optional<bool> looks_like_header(std::int64_t index) const {
    const SampleRow& row = rows_[index];
    std::int64_t recurring = 0;
    for (std::int64_t column = 0; column < layout_.width; ++column) {
      const std::string_view text = row.cells[column].text;
      const bool is_known = is_id_name(text) || is_truth_name(text) || text == "cluster";
      if (!is_known && !numeric_.empty()) continue;
      const bool recurs = recurs_below(index, column);
      if (is_known && !recurs) return true;
      recurring += static_cast<int>(recurs);
    }
    // A column of categories may well be named after one of them.
    if (numeric_.empty())
      return takes_categories() ? 2 * recurring < layout_.width : recurring == 0;

    const std::int64_t words = in_numeric_columns(row, false);
    const std::int64_t values = in_numeric_columns(row, true);
    const std::vector<std::int64_t> series = series_in(row);
    if (words > 0 && has_word_categories(row)) return false;
    if (words > values || (words > 0 && !series.empty())) return true;
    if (words > 0) return std::nullopt;
    if (series.empty() || index + 1 == std::ssize(rows_)) return false;
    if (row.cells[0].text.empty()) return true;
    if (counts_from_zero(row)) {
      const bool fractions = all_below(index, [](const Cell& cell) {
        return cell.text.find_first_of(".,e") != std::string_view::npos;
      });
      return fractions && std::ssize(rows_) - index > 3;
    }
    return is_year(static_cast<double>(series.front())) &&
           is_year(static_cast<double>(series.back())) &&
           (series.size() > 2 || std::abs(series[1] - series[0]) == 1 ||
            all_below(index, [](const Cell& cell) { return !is_year(cell.number); })) &&
           !all_below(index, [](const Cell& cell) { return is_year(cell.number); });
  }

  bool top_is_header(std::int64_t top) {
    const SampleRow& row = rows_[top];
    if (options_.header) return *options_.header && row.size() > 0;
    if (!fits(row)) return row.count(CellKind::word) > 0 && row.count(CellKind::number) == 0;
    const std::optional<bool> answer = looks_like_header(top);
    if (!answer) {
      const auto word = std::find_if(numeric_.begin(), numeric_.end(), [&](std::int64_t column) {
        return row.kinds[column] == CellKind::word;
      });
      throw_at(row,
               fmt::format("this may be a header or a row: it holds numbers, but also {} in column "
                           "{}, which is numeric",
                           shown(row.cells[*word].text), *word + 1),
               "give --header if it holds the columns' names, or else correct the cell");
    }
    if (*answer && in_numeric_columns(row, false) == 0 && in_numeric_columns(row, true) > 0) {
      layout_.warnings.emplace_back(
          "the numbers in the first row are read as the columns' names; --no-header reads them as "
          "data");
    } else if (!*answer && counts_from_zero(row)) {
      layout_.warnings.emplace_back(
          "the first row counts 0, 1, ... and is read as data; give --header if it holds the "
          "columns' names, or --no-header if not");
    }
    return *answer;
  }

  [[noreturn]] void throw_wrong_header(const SampleRow& row) const {
    throw_at(
        row,
        fmt::format("the line that starts with {} has {}, but the rows below have {}",
                    shown(row.cells[0].text), counted(row.size(), "name"),
                    counted(layout_.width, "cell")),
        "give each column a name, or skip a title with --skip-lines; if the commas are decimal "
        "marks, give --decimal ,");
  }

  void refuse_second_header(const SampleRow& row) const {
    if (!holds_only_names(row) || in_numeric_columns(row, false) < 2) return;
    if (takes_categories() && options_.header == true) return;
    const auto word = std::find_if(numeric_.begin(), numeric_.end(), [&](std::int64_t column) {
      return row.kinds[column] == CellKind::word;
    });
    throw_at(row,
             fmt::format("this looks like a second header or a row of units: it has {} and no "
                         "number in the numeric columns",
                         shown(row.cells[*word].text)),
             std::string{"delete the line, or make it the header with --skip-lines"} +
                 (takes_categories() ? "; if it is a row, give --header" : ""));
  }

  const TextSample& sample_;
  const std::vector<SampleRow>& rows_;
  const ReadOptions& options_;
  std::vector<std::int64_t> numeric_;
  TextLayout layout_;
};

}  // namespace

TextLayout find_header(const TextSample& sample, const ReadOptions& options) {
  return HeaderFinder{sample, options}.find();
}

}  // namespace covey
