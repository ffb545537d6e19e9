#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/io/table.hpp"
#include "host/python/arrays.hpp"

namespace covey::python {

/// Columns that Python holds (a data frame's, or a Parquet file's), for the readers' column rules.
class ColumnTable : public Table {
 public:
  ColumnTable(std::string name, std::string format, std::int64_t rows);

  /// A column for each name.
  void add_numbers(const std::vector<std::string>& names, Declared declared,
                   const ArrayRows& values);

  /// Cell i is the UTF-8 text from `offsets[i]` to `offsets[i + 1]`, as in Arrow.
  void add_text(const std::string& name, Declared declared, const HostVector<std::int64_t>& offsets,
                const HostVector<std::uint8_t>& text);

  /// Cell i is `texts[codes[i]]`.
  void add_coded(const std::string& name, std::vector<std::string> texts,
                 const HostVector<std::int32_t>& codes);

  void read(const RowBlock& block, char point, Scratch& scratch,
            const RowVisitor& visit) const override;
  std::string place(std::int64_t position) const override;

 private:
  struct Numbers {
    std::size_t first_column;
    ArrayRows values;
  };
  struct Text {
    std::size_t column;
    HostVector<std::int64_t> offsets;
    HostVector<std::uint8_t> text;
  };
  struct Coded {
    std::size_t column;
    std::vector<std::string> texts;
    HostVector<std::int32_t> codes;
  };

  void add_column(const std::string& name, Declared declared);

  std::int64_t rows_;
  std::vector<Numbers> numbers_;
  std::vector<Text> texts_;
  std::vector<Coded> coded_;
};

/// Also lets the readers open Parquet files, through pyarrow.
void bind_column_table(nb::module_& module);

}  // namespace covey::python
