// Columns of text and of categories, gathered by many threads at once.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "host/io/columns.hpp"
#include "host/io/plan.hpp"
#include "host/io/source.hpp"

namespace covey {

class TextCollector {
 public:
  TextCollector(std::int64_t column, std::size_t parts, std::int64_t rows)
      : column_(column), pieces_(parts), ends_(rows) {}

  std::int64_t column() const { return column_; }

  /// The rows of one part must come in their order.
  void add(std::size_t part, std::int64_t row, const Cell& cell);

  TextColumn finish(const Source& source) &&;

 private:
  std::int64_t column_;
  std::vector<std::string> pieces_;
  Array<std::int64_t> ends_;
};

/// Missing cells aside.
bool are_distinct(const TextColumn& column);

/// Each thread numbers the values as it meets them, and `finish` reconciles their numbers.
class CategoryCollector {
 public:
  CategoryCollector(std::int64_t column, const ColumnPlan& plan, int workers, std::int64_t rows)
      : column_(column), plan_(plan), seen_(workers), codes_(rows) {}

  std::int64_t column() const { return column_; }

  void add(int worker, std::int64_t row, const Cell& cell);

  /// `workers` says which thread read each part. Nothing if there are too many levels.
  std::optional<CategoryColumn> finish(const Source& source, std::span<const int> workers) &&;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  struct Seen {
    std::int32_t code;
    std::int64_t first_row;
  };
  using Values = std::unordered_map<std::string, Seen, Hash, std::equal_to<>>;

  /// Most categories are few and short, and are found here without hashing any text.
  struct Recent {
    std::uint64_t key = 0;
    Seen* seen = nullptr;
  };
  struct alignas(64) OfWorker {
    Values values;
    std::vector<Recent> recent;
  };

  Seen& look_up(Values& values, std::int64_t row, const Cell& cell) const;

  std::int64_t column_;
  const ColumnPlan& plan_;
  std::vector<OfWorker> seen_;
  Array<std::int32_t> codes_;
};

}  // namespace covey
