#include "host/io/dataset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>

#include "covey/error.hpp"
#include "host/io/documents.hpp"
#include "host/io/features.hpp"
#include "host/io/indexed_columns.hpp"
#include "host/io/limits.hpp"
#include "host/io/names.hpp"
#include "host/io/picture.hpp"
#include "host/io/read_pass.hpp"
#include "host/io/sparse_table.hpp"
#include "kernels/host_memory.hpp"

namespace covey {
namespace {

// In the order of ColumnType and Role.
constexpr std::array<std::string_view, 6> type_names{"number", "boolean", "text",
                                                     "date",   "empty",   "mixed"};
constexpr std::array<std::string_view, 8> role_names{"feature", "one-hot", "category", "id",
                                                     "truth",   "weight",  "ignored",  "left out"};

// A number is finite unless all the bits of its exponent are set.
template <class Bits>
bool are_finite(const MatrixView& matrix, Bits exponent, const Threads& threads) {
  const auto* const values = static_cast<const Bits*>(matrix.data);
  std::atomic<bool> all = true;
  threads.for_ranges(matrix.rows * matrix.cols, block_bytes,
                     [&](std::int64_t begin, std::int64_t end, int) {
                       Bits carries = 0;
#pragma omp simd reduction(| : carries)
                       for (std::int64_t i = begin; i < end; ++i)
                         carries |= (values[i] & exponent) + (exponent & -exponent);
                       if (carries > exponent) all = false;
                     });
  return all;
}

/// The matrix must have no gaps between its elements.
bool are_finite(const MatrixView& matrix, const Threads& threads) {
  switch (matrix.dtype) {
    case DType::float64:
      return are_finite<std::uint64_t>(matrix, 0x7ff0000000000000, threads);
    case DType::float32:
      return are_finite<std::uint32_t>(matrix, 0x7f800000, threads);
    case DType::float16:
      return are_finite<std::uint16_t>(matrix, 0x7c00, threads);
    default:
      return matrix.dtype == DType::uint8;
  }
}

template <class T>
void remove_rows(Array<T>& array, std::span<const std::int64_t> left_out) {
  if (array.empty()) return;
  covey::remove_rows(array.data(), sizeof(T), std::ssize(array), left_out);
  array = {std::shared_ptr<void>{array.data(), [owner = array](void*) {}},
           array.size() - left_out.size()};
}

void append(std::vector<std::string>& to, const std::vector<std::string>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

ReadOptions for_schema(ReadOptions options, const Schema* schema) {
  if (schema != nullptr)
    options.categories = schema->categorical().empty() ? Categories::none : Categories::text;
  return options;
}

// The plan is made from the first block and checked against all rows as they are read, so the usual
// file is parsed once. Where later rows change the plan, they are read again.
class Reader {
 public:
  /// `table`, unless null, stands in for the files that `options` name.
  Reader(const ReadOptions& options, const Schema* schema, std::unique_ptr<Table> table = nullptr)
      : options_(for_schema(options, schema)),
        schema_(schema),
        threads_(options.threads),
        budget_("host memory", options.memory_limit, host_memory_bytes()),
        source_(table ? Source{std::move(table)} : Source{options_, threads_, schema}),
        picture_(read_picture(source_, options_, schema, budget_, threads_)) {
    if (picture_) return;
    if (source_.info().sparse_names && schema != nullptr) {
      roles_only_.id_column = schema->id_column;
      model_ = std::exchange(schema_, &roles_only_);
    }
    pass_.profiles.resize(columns().size());
    plan_ = replan();
    read(1);
    plan_ = replan();
    if (map()) return;
    read(source_.parts().size());
    const ReadPlan first = std::exchange(plan_, replan());
    if (!plan_.reads_as(first) && !plan_.refusal) read(source_.parts().size());
    for (const std::int64_t column : plan_.features) {
      Role& role = plan_.columns[column].role;
      const auto found = pass_.categories.find(column);
      const bool has_values = found != pass_.categories.end() && !found->second.levels.empty();
      if (role == Role::one_hot && !has_values && schema_ == nullptr) role = Role::left_out;
    }
    std::erase_if(plan_.features, [&](auto i) { return plan_.columns[i].role == Role::left_out; });
    if (const auto weight = plan_.find(Role::weight);
        weight && columns()[*weight].declared == Declared::weight &&
        std::all_of(pass_.weights.begin(), pass_.weights.end(), [](double w) { return w == 1; })) {
      pass_.weights = {};
    }
  }

  Inspection describe() const {
    Inspection result{.format = source_.info().format, .rows = source_.rows()};
    for (std::size_t i = 0; i < columns().size(); ++i) {
      const ColumnPlan& plan = plan_.columns[i];
      const ColumnProfile& profile = pass_.profiles[i];
      const bool weighs = plan.role == Role::weight && !pass_.weights.empty();
      if (columns()[i].declared == Declared::weight && !weighs) continue;
      result.columns.push_back({
          .name = columns()[i].name,
          .type = type_names[static_cast<int>(plan.type)],
          .role = role_names[static_cast<int>(plan.role)],
          .missing =
              profile.missing + (plan.type == ColumnType::text ? 0 : profile.missing_numbers),
      });
    }
    result.notes = notes();
    result.warnings = warnings();
    return result;
  }

  /// Changes the rows in place, so it can be called only once.
  Dataset finish() {
    if (picture_) return *std::move(picture_);
    refuse_unusable();
    Dataset data{.rows_read = source_.rows(), .notes = notes(), .warnings = warnings()};
    const std::vector<FeatureCells> cells = feature_cells();
    data.schema = schema_ != nullptr ? *schema_ : make_schema(cells);
    data.features = data.schema.feature_names();
    if (mapped_) {
      data.matrix = mapped_->view;
      data.storage = mapped_->storage;
      return data;
    }

    Matrix matrix = pass_.numbers;
    const bool indexed = std::ranges::any_of(cells, &FeatureCells::indexed);
    const bool one_hot = !indexed && matrix.cols() < std::ssize(cells);
    if (pass_.has_missing || one_hot) settle_gaps(cells, data);
    const auto width = std::ssize(data.features);
    if (indexed) {
      if (schema_ == nullptr && options_.missing == Missing::error)
        refuse_missing_categories(cells);
      const DType dtype = type_for_indices(matrix, data.schema);
      budget_.require(matrix.rows() *
                      (width * (size_of(dtype) + 4) + matrix.cols() * size_of(matrix.dtype())));
      matrix = with_indices(matrix, cells, data.schema, threads_, data.warnings);
      if (schema_ == nullptr) doubt_categories(data.schema, matrix.rows(), data.warnings);
    } else if (one_hot) {
      budget_.require(matrix.rows() * (width + matrix.cols()) * size_of(matrix.dtype()));
      matrix = with_one_hot(matrix, cells, data.schema, width, data.warnings);
    }
    covey::remove_rows(matrix.data<void>(), width * size_of(matrix.dtype()), matrix.rows(),
                       data.left_out);
    data.matrix = matrix.view();
    data.matrix.rows -= std::ssize(data.left_out);
    data.storage = std::make_shared<Matrix>(matrix);
    attach_columns(data);
    if (source_.info().sparse_names) attach_sparse_rows(source_, options_, model_, threads_, data);
    return data;
  }

 private:
  const std::vector<TableColumn>& columns() const { return source_.info().columns; }

  ReadPlan replan() const {
    return plan_columns(source_.info(), source_.rows(), pass_.profiles, options_, schema_);
  }

  void read(std::size_t parts) {
    pass_ = {};  // first, so that two matrices are never held
    pass_ = read_rows(source_, parts, plan_, budget_, threads_);
  }

  // Whether the file, just as it is, is the matrix.
  bool map() {
    const bool fills = options_.missing == Missing::mean || options_.missing == Missing::median;
    const auto is_plain = [](const ColumnPlan& column) {
      return column.role == Role::feature && !column.keep_text && column.most_levels == 0;
    };
    if ((fills && schema_ == nullptr) ||
        !std::is_sorted(plan_.features.begin(), plan_.features.end()) ||
        !std::all_of(plan_.columns.begin(), plan_.columns.end(), is_plain)) {
      return false;
    }
    std::optional<MappedMatrix> mapped = source_.map();
    if (!mapped || center_type(mapped->view.dtype) != plan_.dtype) return false;
    const MatrixView& view = mapped->view;
    if (options_.memory_limit > 0) budget_.require(view.rows * view.cols * size_of(view.dtype));
    if (are_finite(view, threads_)) mapped_ = std::move(mapped);
    return mapped_.has_value();
  }

  std::vector<std::string> left_out(ColumnType type) const {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < columns().size() && schema_ == nullptr; ++i) {
      const ColumnPlan& column = plan_.columns[i];
      if (column.role == Role::left_out && column.type == type) names.push_back(columns()[i].name);
    }
    return names;
  }

  std::vector<std::string> notes() const {
    std::vector<std::string> result = source_.info().notes;
    append(result, plan_.notes);
    const auto note = [&](ColumnType type, std::string_view reason) {
      const std::vector<std::string> names = left_out(type);
      if (!names.empty()) result.push_back(fmt::format("left out, {}: {}", reason, shown(names)));
    };
    note(ColumnType::text, options_.one_hot ? "as text with too many values for --one-hot (unless "
                                              "named in --categorical)"
                                            : "as text (--one-hot takes in categories)");
    note(ColumnType::date, "as dates");
    note(ColumnType::empty, "as empty");
    return result;
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> result = source_.info().warnings;
    append(result, plan_.warnings);
    return result;
  }

  void refuse_unusable() const {
    if (plan_.refusal) throw DataError{*plan_.refusal};
    if (plan_.features.empty() && schema_ == nullptr && !source_.info().sparse_names) {
      const std::vector<std::string> text = left_out(ColumnType::text);
      throw DataError{{
          .place = source_.info().name,
          .cause = (options_.categories == Categories::none ? "no column is a numeric feature"
                                                            : "no column is a feature") +
                   (text.empty() ? "" : "; these hold text: " + shown(text)),
          .remedy = "see how the file is read with `covey inspect`; --one-hot or --algorithm "
                    "kmodes takes in categories, "
                    "and --delimiter and --columns override what is guessed",
      }};
    }
    if (!pass_.bad_cell) return;
    const std::int64_t column = pass_.bad_cell->second;
    source_.fail_at(pass_.bad_cell->first, [&](std::span<const Cell> cells) {
      const ColumnPlan& plan = plan_.columns[column];
      RowFault fault = plan.format.explain(cells[column], columns()[column].name);
      if (plan.role == Role::weight && !std::isinf(plan.format.read(cells[column]))) {
        fault = {"the weight is missing or negative", "give each row a weight of 0 or more"};
      }
      fault.column = column;
      return fault;
    });
  }

  std::vector<FeatureCells> feature_cells() const {
    std::vector<FeatureCells> cells;
    cells.reserve(plan_.features.size());
    std::int64_t index = 0;
    for (const std::int64_t column : plan_.features) {
      const Role role = plan_.columns[column].role;
      cells.push_back(has_levels(role) ? FeatureCells{.category = &pass_.categories.at(column),
                                                      .indexed = role == Role::category}
                                       : FeatureCells{.index = index++});
    }
    return cells;
  }

  Schema make_schema(const std::vector<FeatureCells>& cells) const {
    Schema schema{.named = source_.info().named, .width = std::ssize(columns())};
    if (const auto id = plan_.find(Role::id)) schema.id_column = columns()[*id].name;
    std::int64_t width = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      SchemaColumn& column = schema.columns.emplace_back();
      column.name = columns()[plan_.features[i]].name;
      column.indexed = cells[i].indexed;
      if (cells[i].category != nullptr) {
        column.levels =
            column.indexed ? indexed_levels(*cells[i].category) : cells[i].category->levels;
      }
      width += column.width();
      if (!column.indexed &&
          (options_.missing == Missing::mean || options_.missing == Missing::median)) {
        column.fill = typical_value(pass_.numbers, cells[i], options_.missing);
      }
    }
    if (width > max_columns) {
      throw DataError{{
          .place = source_.info().name,
          .cause = fmt::format("one-hot coding gives {} features, past the limit of {}", width,
                               max_columns),
          .remedy = "leave out the columns with the most values, with --ignore",
      }};
    }
    return schema;
  }

  void refuse_any_gap(const std::vector<FeatureCells>& cells) const {
    for (std::int64_t row = 0; row < source_.rows(); ++row) {
      for (std::size_t i = 0; i < cells.size(); ++i) {
        if (!cells[i].is_missing(pass_.numbers, row)) continue;
        source_.fail_at(row, [&](std::span<const Cell>) {
          return RowFault{"the value is missing", "fill in the cell, or choose another --missing",
                          plan_.features[i]};
        });
      }
    }
  }

  void refuse_missing_categories(std::vector<FeatureCells> cells) const {
    for (FeatureCells& column : cells) column.indexed = false;
    refuse_any_gap(cells);
  }

  void settle_gaps(const std::vector<FeatureCells>& cells, Dataset& data) const {
    if (options_.missing == Missing::error) refuse_any_gap(cells);
    std::vector<std::pair<std::int64_t, std::string>> gaps;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const ColumnProfile& profile = pass_.profiles[plan_.features[i]];
      const std::int64_t count =
          profile.missing + (cells[i].category != nullptr ? 0 : profile.missing_numbers);
      if (count > 0 && !cells[i].indexed)
        gaps.emplace_back(-count, columns()[plan_.features[i]].name);
    }
    if (gaps.empty()) return;
    std::sort(gaps.begin(), gaps.end());
    std::vector<std::string> names;
    names.reserve(gaps.size());
    for (const auto& gap : gaps) names.push_back(gap.second);

    data.left_out = fill_gaps(pass_.numbers, cells, data.schema);
    const auto lost = std::ssize(data.left_out);
    if (lost == source_.rows() || (schema_ == nullptr && 2 * lost > source_.rows())) {
      throw DataError{{
          .place = source_.info().name,
          .cause = fmt::format("{} of {} have a missing value; the columns, worst first: {}", lost,
                               counted(source_.rows(), "row"), shown(names)),
          .remedy = schema_ != nullptr ? "fill in the cells, or fit with --missing median"
                                       : "fill the gaps with --missing median, or leave columns "
                                         "out, as with --ignore " +
                                             shell_word(names[0]),
      }};
    }
    data.notes.push_back(lost > 0 ? fmt::format("left out for missing values: {}, in {}",
                                                counted(lost, "row"), shown(names))
                                  : "missing values are filled in: " + shown(names));
  }

  void attach_columns(Dataset& data) {
    if (const auto id = plan_.find(Role::id)) data.ids = pass_.texts.at(*id);
    for (const std::int64_t column : plan_.kept) data.kept.push_back(pass_.texts.at(column));
    data.weights = pass_.weights;
    remove_rows(data.weights, data.left_out);
    for (auto& [column, category] : pass_.categories) {
      remove_rows(category.codes, data.left_out);
      const Role role = plan_.columns[column].role;
      if (has_levels(role) || role == Role::truth) {
        if (auto doubt = doubt_levels(category)) data.warnings.push_back(*std::move(doubt));
      }
      if (role != Role::truth) {
        data.categories.push_back(std::move(category));
      } else if (!category.levels.empty()) {
        data.truth = std::move(category);
      }
    }
  }

  ReadOptions options_;
  const Schema* schema_;
  /// Where the features are sparse, the model's schema, for which `schema_` has a stand-in.
  const Schema* model_ = nullptr;
  Schema roles_only_;
  Threads threads_;
  MemoryBudget budget_;
  Source source_;
  std::optional<Dataset> picture_;
  ReadPlan plan_;
  Pass pass_;
  std::optional<MappedMatrix> mapped_;
};

Dataset read_any(const ReadOptions& options, const Schema* schema,
                 std::unique_ptr<Table> table = nullptr) {
  if (names_documents(options) || (schema != nullptr && schema->vocabulary)) {
    return read_documents(options, schema, std::move(table));
  }
  return Reader{options, schema, std::move(table)}.finish();
}

/// `table`, unless null, stands in for the file.
Matrix centers_from(const std::string& place, std::unique_ptr<Table> table, const Schema& of_rows) {
  Schema schema{.named = false};
  const std::vector<std::int64_t> categorical = of_rows.categorical();
  for (const std::string& name : of_rows.feature_names()) schema.columns.push_back({.name = name});
  for (const std::int64_t f : categorical) schema.columns[f] = of_rows.columns[f];
  const ReadOptions options{.paths = {place}, .missing = Missing::error, .dtype = DType::float64};
  const Dataset data = Reader{options, &schema, std::move(table)}.finish();
  Matrix centers{DType::float64, data.matrix.rows, data.matrix.cols};
  for (std::int64_t row = 0; row < centers.rows(); ++row) {
    for (std::int64_t col = 0; col < centers.cols(); ++col) {
      centers.set(row, col, data.matrix(row, col));
    }
    for (const std::int64_t f : categorical) {
      if (centers(row, f) != SchemaColumn::unseen) continue;
      throw DataError{
          {.place = fmt::format("{}, centre {}, column {}", place, row, shown(data.features[f])),
           .cause = "no row of the data has this category",
           .remedy = "give one of " + shown(schema.columns[f].levels)}};
    }
  }
  return centers;
}

}  // namespace

Dataset read_dataset(const ReadOptions& options) {
  return read_any(options, nullptr);
}

Dataset read_dataset(const ReadOptions& options, const Schema& schema) {
  return read_any(options, &schema);
}

Dataset read_dataset(std::unique_ptr<Table> table, const ReadOptions& options,
                     const Schema& schema) {
  return read_any(options, &schema, std::move(table));
}

Dataset read_dataset(std::unique_ptr<Table> table, const ReadOptions& options) {
  return read_any(options, nullptr, std::move(table));
}

Dataset read_roles(std::unique_ptr<Table> table, const ReadOptions& options, const Schema* schema) {
  const Schema no_features{.id_column = schema != nullptr ? schema->id_column : ""};
  return Reader{options, &no_features, std::move(table)}.finish();
}

Matrix read_centers(const std::string& path, const Schema& of_rows) {
  return centers_from(path, nullptr, of_rows);
}

Matrix read_centers(std::unique_ptr<Table> table, const Schema& of_rows) {
  const std::string place = table->info.name;
  return centers_from(place, std::move(table), of_rows);
}

Inspection inspect_dataset(const ReadOptions& options) {
  if (names_documents(options)) return inspect_documents(options);
  Reader reader{options, nullptr};
  Inspection result = reader.describe();
  try {
    Dataset data = reader.finish();
    result.notes = std::move(data.notes);
    result.warnings = std::move(data.warnings);
  } catch (const DataError& error) {
    result.warnings.emplace_back(error.what());
  }
  return result;
}

}  // namespace covey
