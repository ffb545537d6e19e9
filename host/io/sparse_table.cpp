#include "host/io/sparse_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_set>

#include "host/engine/sparse_rows.hpp"
#include "host/io/names.hpp"
#include "kernels/host_memory.hpp"
#include "kernels/memory_budget.hpp"
#include "kernels/sparse_matrix.hpp"

namespace covey {
namespace {

/// The stored values, as the file numbers them.
struct Stored {
  struct Part {
    std::vector<std::int32_t> indices;
    std::vector<double> values;
  };

  std::vector<Part> parts;
  std::vector<std::int64_t> lengths;
  std::int32_t least_index = std::numeric_limits<std::int32_t>::max();
  std::int32_t greatest_index = -1;
  std::int64_t bytes = 0;
};

Stored read_stored(const Source& source, DType dtype, const MemoryBudget& budget,
                   const Threads& threads) {
  const double largest = dtype == DType::float32 ? std::numeric_limits<float>::max()
                                                 : std::numeric_limits<double>::max();
  const std::vector<Source::Part>& parts = source.parts();
  Stored stored{.parts = std::vector<Stored::Part>(parts.size()),
                .lengths = std::vector<std::int64_t>(source.rows())};
  std::vector<Scratch> scratch(threads.count());
  std::vector<std::optional<RowFault>> faults(parts.size());
  std::atomic<std::int64_t> held = 0;
  threads.for_ranges(std::ssize(parts), 1, [&](std::int64_t i, std::int64_t, int worker) {
    auto& [indices, values] = stored.parts[i];
    std::int64_t row = parts[i].first_row;
    try {
      source.read(parts[i], '.', scratch[worker], [&](std::span<const Cell> cells) {
        cells = cells.subspan(source.info().columns.size());
        stored.lengths[row++] = std::ssize(cells) / 2;
        for (std::size_t at = 0; at < cells.size(); at += 2) {
          indices.push_back(static_cast<std::int32_t>(cells[at].number));
          values.push_back(cells[at + 1].number);
          if (std::abs(values.back()) <= largest) continue;
          if (!std::isfinite(values.back())) {
            throw RowFault{"a dense row among sparse ones lacks a number",
                           "write the row in braces, or give --missing median"};
          }
          throw RowFault{fmt::format("{} is too large for float32", values.back()),
                         "use --dtype float64"};
        }
      });
    } catch (const RowFault& fault) {
      faults[i] = fault;
    }
    indices.shrink_to_fit();
    values.shrink_to_fit();
    budget.require(held += sparse_bytes(0, std::ssize(values), DType::float64));
  });
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (faults[i]) source.fail(parts[i], *faults[i]);
    for (const std::int32_t index : stored.parts[i].indices) {
      stored.least_index = std::min(stored.least_index, index);
      stored.greatest_index = std::max(stored.greatest_index, index);
    }
  }
  stored.bytes = held;
  return stored;
}

/// From the file's indices to the features, with -1 for none. Further indices have none either.
using ColumnMap = std::vector<std::int32_t>;

/// A column that the table also gives as cells is a feature only if it became one there.
ColumnMap name_features(const TableInfo& table, Schema& schema) {
  std::unordered_set<std::string> others;
  for (const TableColumn& column : table.columns) others.insert(column.name);
  for (const SchemaColumn& column : schema.columns) others.erase(column.name);
  schema.columns.clear();
  ColumnMap map;
  for (const std::string& name : *table.sparse_names) {
    const bool is_feature = !name.empty() && !others.contains(name);
    map.push_back(is_feature ? static_cast<std::int32_t>(schema.columns.size()) : -1);
    if (is_feature) schema.columns.push_back({.name = name});
  }
  schema.width = std::ssize(*table.sparse_names) + 1;  // with the rows' weights
  return map;
}

ColumnMap match_names(const TableInfo& table, const Schema& schema) {
  std::unordered_map<std::string_view, std::int32_t> features;
  for (const SchemaColumn& column : schema.columns) features.emplace(column.name, features.size());
  ColumnMap map;
  for (const std::string& name : *table.sparse_names) {
    const auto found = features.find(name);
    map.push_back(found != features.end() ? found->second : -1);
  }
  return map;
}

std::string index_name(std::int64_t index) {
  return fmt::format("x{}", index);
}

ColumnMap numbered_from(std::int32_t first, std::int64_t features) {
  ColumnMap map(first + features);
  std::iota(map.begin(), map.end(), -first);
  return map;
}

/// Features that have only numbers start at 1, unless the file or the model knows an index 0.
ColumnMap number_features(const Source& source, const Stored& stored, const Schema* model,
                          Dataset& data) {
  std::int32_t first = stored.least_index == 0 ? 0 : 1;
  if (model == nullptr) {
    for (std::int32_t index = first; index <= stored.greatest_index; ++index) {
      data.schema.columns.push_back({.name = index_name(index)});
    }
    data.schema.width = std::ssize(data.schema.columns);
    return numbered_from(first, data.schema.width);
  }
  const auto has_levels = [](const SchemaColumn& column) { return !column.levels.empty(); };
  if (std::ranges::any_of(model->columns, has_levels)) {
    throw DataError{{.place = source.info().name,
                     .cause = "it has no categories, but the model needs some",
                     .remedy = "give a table with the model's columns"}};
  }
  const std::string& name = model->columns.front().name;
  if (model->named && (name == index_name(0) || name == index_name(1))) {
    first = name == index_name(0) ? 0 : 1;
  } else {
    data.notes.push_back(fmt::format("index {} is taken for the model's first feature", first));
  }
  const auto features = std::ssize(model->columns);
  if (stored.least_index < first || stored.greatest_index >= first + features) {
    data.warnings.push_back(fmt::format("the model knows indices {} to {}, and others are left out",
                                        first, first + features - 1));
  }
  return numbered_from(first, features);
}

Matrix gather(const Source& source, Stored stored, const ColumnMap& map, std::int64_t features,
              DType dtype, const Threads& threads) {
  const auto column_of = [&](std::int32_t index) {
    return index < std::ssize(map) ? map[index] : -1;
  };
  // Calls visit(row, column, value), part by part.
  const auto for_values = [&](auto visit, bool frees) {
    threads.for_ranges(std::ssize(stored.parts), 1, [&](std::int64_t i, std::int64_t, int) {
      const auto& [indices, values] = stored.parts[i];
      std::int64_t row = source.parts()[i].first_row;
      for (std::size_t at = 0; at < indices.size(); ++row) {
        for (const std::size_t end = at + stored.lengths[row]; at < end; ++at) {
          if (column_of(indices[at]) >= 0) visit(row, column_of(indices[at]), values[at]);
        }
      }
      if (frees) stored.parts[i] = {};
    });
  };
  std::vector<std::int64_t> places(source.rows());
  for_values([&](std::int64_t row, std::int32_t, double) { ++places[row]; }, false);
  const SparseBuilder rows{dtype, places, features};
  for (std::int64_t row = 0; row < source.rows(); ++row) places[row] = rows.start(row);
  for_values([&](std::int64_t row, std::int32_t column,
                 double value) { rows.set(places[row]++, column, value); },
             true);
  return rows.matrix();
}

/// Whether the table has the model's features under their very names, and in their order.
bool holds_in_order(const TableInfo& table, const Schema& schema) {
  auto column = table.columns.begin();
  return std::ranges::all_of(schema.columns, [&](const SchemaColumn& wanted) {
    column = std::ranges::find(column, table.columns.end(), wanted.name, &TableColumn::name);
    return wanted.levels.empty() && column != table.columns.end() &&
           (column->declared == Declared::number || column->declared == Declared::boolean);
  });
}

}  // namespace

bool takes_sparse_rows(const ReadOptions& options) {
  if (!options.check_sparse || !options.columns.empty() || !options.categorical.empty() ||
      options.one_hot || options.missing == Missing::mean || options.missing == Missing::median) {
    return false;
  }
  try {
    options.check_sparse();
    return true;
  } catch (const NeedsDenseRows&) {
    return false;
  }
}

std::optional<std::vector<std::int64_t>> columns_beside_sparse(const TableInfo& table,
                                                               const ReadOptions& options,
                                                               const Schema* schema) {
  if (!takes_sparse_rows(options) || (schema != nullptr && !holds_in_order(table, *schema))) {
    return std::nullopt;
  }
  std::unordered_set<std::string> named{options.ignore.begin(), options.ignore.end()};
  named.insert(options.keep_columns.begin(), options.keep_columns.end());
  for (const std::string& name : {options.id_column, options.truth_column, options.weight_column}) {
    if (!name.empty() && name != "none") named.insert(name);
  }
  std::vector<std::int64_t> beside;
  for (std::int64_t i = 0; i < std::ssize(table.columns); ++i) {
    const auto& [name, declared] = table.columns[i];
    const bool is_number = declared == Declared::number || declared == Declared::boolean;
    if (named.erase(name) > 0 || !is_number || is_id_name(name) || is_truth_name(name) ||
        (schema != nullptr && name == schema->id_column)) {
      beside.push_back(i);
    }
  }
  // Positions, and names in another case, hold only among all the columns.
  if (!named.empty()) return std::nullopt;
  return beside;
}

void attach_sparse_rows(const Source& source, const ReadOptions& options, const Schema* schema,
                        const Threads& threads, Dataset& data) {
  const TableInfo& table = source.info();
  const DType dtype = options.dtype.value_or(table.dtype);
  const MemoryBudget budget{"host memory", options.memory_limit, host_memory_bytes()};
  Stored stored = read_stored(source, dtype, budget, threads);
  budget.require(2 * stored.bytes);
  const ColumnMap map = table.sparse_names->empty() ? number_features(source, stored, schema, data)
                        : schema != nullptr         ? match_names(table, *schema)
                                                    : name_features(table, data.schema);
  if (schema != nullptr) data.schema = *schema;
  data.features = data.schema.feature_names();
  if (data.features.empty()) {
    throw DataError{{.place = table.name,
                     .cause = "no column is a numeric feature",
                     .remedy = "see how the file is read with `covey inspect`"}};
  }
  const Matrix rows =
      gather(source, std::move(stored), map, std::ssize(data.features), dtype, threads);
  data.matrix = rows;
  data.storage = std::make_shared<Matrix>(rows);
  if (table.sparse_names->empty()) {
    data.notes.push_back(fmt::format("the rows are sparse: {} in {}",
                                     counted(rows.view().stored(), "value"),
                                     counted(rows.cols(), "feature")));
  }
}

}  // namespace covey
