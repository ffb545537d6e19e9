#include "host/io/read_pass.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <limits>

#include "host/io/collectors.hpp"
#include "host/io/names.hpp"

namespace covey {
namespace {

struct NumberColumn {
  std::int64_t column;
  /// Whether Cell::number, where set, is the cell's value.
  bool takes_bare;
};

/// Words seen lately. Categories repeat, and finding that a cell is no number takes long.
class KnownWords {
 public:
  /// For a cell that is no bare number.
  void profile(const Cell& cell, char point, Declared declared, ColumnProfile& profile) {
    const std::string_view text = cell.text;
    if (text.empty() || text.size() > longest) {
      return profile.add(cell, point, declared);
    }
    std::string& known =
        words_[(text.size() * 17 + text.front() * 7 + text[text.size() / 2] * 3 + text.back()) %
               words_.size()];
    if (known == text) {
      ++profile.words;
      return;
    }
    const std::int64_t before = profile.words - profile.dates;
    profile.add(cell, point, declared);
    if (profile.words - profile.dates > before) known = text;
  }

 private:
  static constexpr std::size_t longest = 64;
  std::array<std::string, 256> words_;
};

struct alignas(64) Worker {
  KnownWords words;
  Scratch scratch;
  std::vector<ColumnProfile> profiles;
  bool has_missing = false;
  std::optional<std::pair<std::int64_t, std::int64_t>> bad_cell;

  void reject(std::pair<std::int64_t, std::int64_t> cell) {
    bad_cell = std::min(cell, bad_cell.value_or(cell));
  }
};

class RowReader {
 public:
  RowReader(const Source& source, std::size_t parts, const ReadPlan& plan,
            const MemoryBudget& budget, int workers)
      : source_(source),
        plan_(plan),
        rows_(source.parts()[parts - 1].first_row + source.parts()[parts - 1].block.rows),
        weight_(plan.find(Role::weight)),
        workers_(workers),
        worker_of_part_(parts),
        faults_(parts) {
    for (const std::int64_t column : plan.features) {
      if (plan.columns[column].role != Role::feature) continue;
      const NumberFormat& format = plan.columns[column].format;
      numbers_.push_back({column, format.point == plan.point && format.unit.empty()});
    }
    std::int64_t row_bytes = (std::ssize(numbers_) * size_of(plan.dtype)) + (weight_ ? 8 : 0);
    for (const ColumnPlan& column : plan.columns) {
      row_bytes += (column.keep_text ? 8 : 0) + (column.most_levels > 0 ? 4 : 0);
    }
    budget.require(rows_ * row_bytes);

    pass_.numbers = Matrix{plan.dtype, rows_, std::ssize(numbers_)};
    if (weight_) pass_.weights = Array<double>(rows_);
    for (std::int64_t i = 0; i < std::ssize(plan.columns); ++i) {
      const ColumnPlan& column = plan.columns[i];
      if (column.keep_text) texts_.emplace_back(i, parts, rows_);
      if (column.most_levels > 0) categories_.emplace_back(i, column, workers, rows_);
      declared_.push_back(source.info().columns[i].declared);
      // Nothing that its cells hold could give such a column another role.
      if (column.role != Role::category || declared_[i] != Declared::text) profiled_.push_back(i);
    }
  }

  void read(std::size_t part, int worker) {
    if (part > faulty_part_) return;
    worker_of_part_[part] = worker;
    Worker& mine = workers_[worker];
    mine.profiles.resize(plan_.columns.size());
    std::int64_t row = source_.parts()[part].first_row;
    try {
      source_.read(source_.parts()[part], plan_.point, mine.scratch,
                   [&](std::span<const Cell> cells) {
                     take_numbers(mine, row, cells);
                     for (TextCollector& text : texts_) text.add(part, row, cells[text.column()]);
                     for (CategoryCollector& codes : categories_)
                       codes.add(worker, row, cells[codes.column()]);
                     ++row;
                   });
    } catch (const RowFault& fault) {
      faults_[part] = std::make_unique<RowFault>(fault);
      faulty_part_ = part;
    }
  }

  Pass finish() && {
    for (std::size_t part = 0; part < faults_.size(); ++part) {
      if (faults_[part]) source_.fail(source_.parts()[part], *faults_[part]);
    }
    pass_.profiles.assign(plan_.columns.size(), {.cells = rows_, .distinct = false});
    for (Worker& worker : workers_) {
      for (std::size_t i = 0; i < worker.profiles.size(); ++i) {
        pass_.profiles[i].merge(worker.profiles[i]);
      }
      pass_.has_missing = pass_.has_missing || worker.has_missing;
      if (pass_.bad_cell) worker.reject(*pass_.bad_cell);
      pass_.bad_cell = worker.bad_cell;
    }
    for (TextCollector& collector : texts_) {
      const std::int64_t column = collector.column();
      const TextColumn& text = pass_.texts[column] = std::move(collector).finish(source_);
      pass_.profiles[column].distinct = is_id_name(text.name) && are_distinct(text);
    }
    for (CategoryCollector& collector : categories_) {
      const std::int64_t column = collector.column();
      if (auto category = std::move(collector).finish(source_, worker_of_part_)) {
        pass_.categories[column] = *std::move(category);
      }
    }
    return std::move(pass_);
  }

 private:
  void take_numbers(Worker& worker, std::int64_t row, std::span<const Cell> cells) {
    const char point = plan_.point;
    for (const std::int64_t i : profiled_) {
      if (std::isnan(cells[i].number)) {
        worker.words.profile(cells[i], point, declared_[i], worker.profiles[i]);
      } else {
        worker.profiles[i].add(cells[i], point, declared_[i]);
      }
    }
    if (plan_.dtype == DType::float32) {
      take_features<float>(worker, row, cells);
    } else {
      take_features<double>(worker, row, cells);
    }
    if (!weight_) return;
    const double weight = plan_.columns[*weight_].format.read(cells[*weight_]);
    if (!std::isfinite(weight) || weight < 0) worker.reject({row, *weight_});
    pass_.weights[row] = weight;
  }

  template <class T>
  void take_features(Worker& worker, std::int64_t row, std::span<const Cell> cells) {
    constexpr double largest = std::numeric_limits<T>::max();
    T* out = pass_.numbers.data<T>() + (row * std::ssize(numbers_));
    for (const auto& [column, takes_bare] : numbers_) {
      double value = cells[column].number;
      const bool is_ready = takes_bare && std::abs(value) <= largest;
      if (!is_ready) [[unlikely]] {
        value = plan_.columns[column].format.read(cells[column]);
        worker.has_missing = worker.has_missing || std::isnan(value);
        if (std::abs(value) > largest) {
          worker.reject({row, column});
          value = 0;
        }
      }
      *out++ = static_cast<T>(value);
    }
  }

  const Source& source_;
  const ReadPlan& plan_;
  std::int64_t rows_;
  std::optional<std::int64_t> weight_;
  std::vector<Declared> declared_;
  std::vector<std::int64_t> profiled_;
  std::vector<NumberColumn> numbers_;
  std::vector<TextCollector> texts_;
  std::vector<CategoryCollector> categories_;
  std::vector<Worker> workers_;
  std::vector<int> worker_of_part_;
  std::vector<std::unique_ptr<RowFault>> faults_;
  // Parts after any that has a fault need not be read.
  std::atomic<std::size_t> faulty_part_ = std::numeric_limits<std::size_t>::max();
  Pass pass_;
};

}  // namespace

Pass read_rows(const Source& source, std::size_t parts, const ReadPlan& plan,
               const MemoryBudget& budget, const Threads& threads) {
  RowReader reader{source, parts, plan, budget, threads.count()};
  threads.for_ranges(
      static_cast<std::int64_t>(parts), 1,
      [&](std::int64_t part, std::int64_t, int worker) { reader.read(part, worker); });
  return std::move(reader).finish();
}

}  // namespace covey
