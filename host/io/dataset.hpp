#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "covey/array.hpp"
#include "covey/matrix.hpp"
#include "host/io/columns.hpp"
#include "host/io/read_options.hpp"
#include "host/io/schema.hpp"

// Everything here throws DataError for an unusable file, ConfigError for a wrong option and
// ResourceError where memory is short.

namespace covey {

struct Picture;

/// A file as a matrix of finite numbers, and what goes with it.
struct Dataset {
  /// One row for each row used. It may point into a mapped file, and then be in column-major
  /// order, or of float16 or uint8.
  MatrixView matrix;
  /// Keeps `matrix` alive.
  std::shared_ptr<const void> storage;
  std::vector<std::string> features;
  Schema schema;

  std::int64_t rows_read = 0;
  /// The rows read, from 0 and ascending, that have no row in the matrix.
  std::vector<std::int64_t> left_out;

  // One element for each row read.
  std::optional<TextColumn> ids;
  std::vector<TextColumn> kept;

  // One element for each row of the matrix.
  /// Empty if the rows have no weights.
  Array<double> weights;
  std::optional<CategoryColumn> truth;
  /// The text columns, one-hot coded or not, that have few enough levels to be categories.
  std::vector<CategoryColumn> categories;

  /// Sentences for the summary: choices that were made, and things that may be mistakes.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  /// Null unless the rows are those of one image.
  std::shared_ptr<const Picture> picture;
};

Dataset read_dataset(const ReadOptions& options);

/// Reads new rows as a model's own were read. Columns are matched by name, whatever their order or
/// letter case, and the others are no features. `columns`, `ignore`, `categorical`, `categories`
/// and `one_hot` have no effect, and of `missing` only Missing::error has.
Dataset read_dataset(const ReadOptions& options, const Schema& schema);

class Table;

/// The same from a table in memory, in place of `options.paths`.
Dataset read_dataset(std::unique_ptr<Table> table, const ReadOptions& options,
                     const Schema& schema);
Dataset read_dataset(std::unique_ptr<Table> table, const ReadOptions& options);

/// Reads no features: only the ids, truth, weights and kept columns. `table` may be null.
Dataset read_roles(std::unique_ptr<Table> table, const ReadOptions& options, const Schema* schema);

/// Reads starting centres as float64, one a row, for rows of this schema. The file names their
/// features in its header, as centers.csv does, or has exactly that many columns.
Matrix read_centers(const std::string& path, const Schema& of_rows);
Matrix read_centers(std::unique_ptr<Table> table, const Schema& of_rows);

struct ColumnReport {
  std::string name;
  /// "number", "boolean", "text", "date", "empty", or "mixed" for numbers with a few stray words.
  std::string_view type;
  /// "feature", "one-hot", "category", "id", "truth", "weight", "ignored" (by an option) or "left
  /// out".
  std::string_view role;
  std::int64_t missing = 0;
};

struct Inspection {
  /// Such as "text, separated by commas, with a header".
  std::string format;
  std::int64_t rows = 0;
  std::vector<ColumnReport> columns;
  std::vector<std::string> notes;
  /// Among them, anything about the columns that would stop read_dataset.
  std::vector<std::string> warnings;
};

/// How read_dataset would read the files. It also describes those that have no usable feature.
Inspection inspect_dataset(const ReadOptions& options);

}  // namespace covey
