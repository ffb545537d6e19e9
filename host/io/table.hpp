#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "covey/matrix.hpp"

namespace covey {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Cell {
  /// Without quotes or the blanks around them. An array's cells have none.
  std::string_view text;
  /// Set where the cell is a bare number, since finding its end has then parsed it already.
  double number = not_a_number;
};

/// What a file's own header says of a column.
enum class Declared : std::uint8_t { nothing, number, boolean, text, date, row_names, weight };

struct TableColumn {
  std::string name;
  Declared declared = Declared::nothing;
};

/// Rows that one thread reads at a time. A position is a byte of text, or a row of an array.
struct RowBlock {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::int64_t rows = 0;
};

/// About as much as stays in a core's cache between reading and parsing.
constexpr std::int64_t block_bytes = std::int64_t{1} << 18;

/// A fault in the row at hand. Finding its line takes a pass over the file, so only the first
/// fault becomes a DataError.
struct RowFault : std::exception {
  RowFault(std::string what, std::string fix, std::int64_t in_column = -1)
      : cause(std::move(what)), remedy(std::move(fix)), column(in_column) {}

  std::string cause;
  std::string remedy;
  std::int64_t column;
  /// Set by Table::read.
  std::int64_t position = 0;
};

/// What a thread keeps from one block to the next.
struct Scratch {
  std::string bytes;
  std::vector<Cell> cells;
};

struct MappedMatrix {
  MatrixView view;
  std::shared_ptr<const void> storage;
};

/// What is known of a file before its rows are read.
struct TableInfo {
  std::string name;
  std::string format;
  std::vector<TableColumn> columns;
  /// Set if the features are sparse. Each row's cells then go on past `columns`, with an index and
  /// a value for each stored value. These are the indices' names, unless they have none.
  std::optional<std::vector<std::string>> sparse_names;
  /// Whether the names are the file's own.
  bool named = true;
  /// 0 unless the file is delimited text.
  char delimiter = 0;
  /// What the rows become unless an option says otherwise.
  DType dtype = DType::float64;
  std::vector<RowBlock> blocks;
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

struct Image;

/// One file of any format, as rows of cells.
class Table {
 public:
  using RowVisitor = std::function<void(std::span<const Cell>)>;

  virtual ~Table() = default;

  /// Visits the first `block.rows` rows of the block, each with one cell a column.
  /// `point` is the decimal mark of Cell::number in delimited text.
  virtual void read(const RowBlock& block, char point, Scratch& scratch,
                    const RowVisitor& visit) const = 0;

  /// Such as "data.csv, line 12".
  virtual std::string place(std::int64_t position) const = 0;

  /// The file's own bytes, if they are a matrix as they stand.
  virtual std::optional<MappedMatrix> map() const { return std::nullopt; }

  /// Null unless the file is an image.
  virtual const Image* image() const { return nullptr; }

  TableInfo info;
};

}  // namespace covey
