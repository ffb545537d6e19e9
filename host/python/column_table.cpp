#include "host/python/column_table.hpp"

#include <fmt/core.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "covey/error.hpp"
#include "host/io/formats.hpp"
#include "host/io/names.hpp"

namespace covey::python {
namespace {

std::unique_ptr<Table> open_with_pyarrow(const InputFile& file) {
  const std::shared_ptr<const void> bytes = file.map();
  const nb::gil_scoped_acquire acquired;
  const nb::ndarray<nb::memview, const std::uint8_t> content{
      static_cast<const std::uint8_t*>(bytes.get()),
      {static_cast<std::size_t>(file.size())},
      keep(bytes)};
  const nb::object opened = nb::module_::import_("covey._parquet").attr("open_table")(content);
  if (!nb::isinstance<ColumnTable>(opened)) {
    auto [cause, remedy] = nb::cast<std::pair<std::string, std::string>>(opened);
    throw DataError{{file.name(), std::move(cause), std::move(remedy)}};
  }
  auto table = std::make_unique<ColumnTable>(nb::cast<const ColumnTable&>(opened));
  table->info.name = file.name();
  return table;
}

// The list's distinct values, and each element's place among them. No other code may hold the list.
nb::tuple factorize(const nb::list& cells) {
  const Array<std::int32_t> codes(cells.size());
  const nb::dict places;
  // Equal cells are mostly one object, which is then found without hashing it.
  std::array<std::pair<const PyObject*, std::int32_t>, 256> recent{};
  for (std::int32_t* code = codes.data(); const nb::handle cell : cells) {
    auto& [object, place] =
        recent[reinterpret_cast<std::uintptr_t>(cell.ptr()) / 16 % recent.size()];
    if (object != cell.ptr()) {
      PyObject* const found =
          PyDict_SetDefault(places.ptr(), cell.ptr(), nb::int_{places.size()}.ptr());
      if (found == nullptr) throw nb::python_error{};
      object = cell.ptr();
      place = nb::cast<std::int32_t>(nb::handle{found});
    }
    *code++ = place;
  }
  return nb::make_tuple(places.keys(), to_numpy(codes));
}

}  // namespace

ColumnTable::ColumnTable(std::string name, std::string format, std::int64_t rows) : rows_(rows) {
  info.name = std::move(name);
  info.format = std::move(format);
  info.dtype = DType::float32;
  constexpr std::int64_t block_rows = 2048;
  for (std::int64_t row = 0; row < rows; row += block_rows) {
    const std::int64_t end = std::min(rows, row + block_rows);
    info.blocks.push_back({.begin = row, .end = end, .rows = end - row});
  }
}

void ColumnTable::add_column(const std::string& name, Declared declared) {
  info.columns.push_back({.name = normalized(name), .declared = declared});
}

void ColumnTable::add_numbers(const std::vector<std::string>& names, Declared declared,
                              const ArrayRows& values) {
  const MatrixView view = values.view();
  if (view.rows != rows_ || view.cols != std::ssize(names) || view.gpu >= 0) {
    throw nb::value_error("the numbers do not fit the table");
  }
  numbers_.push_back({info.columns.size(), values});
  for (const std::string& name : names) add_column(name, declared);
  if (view.dtype == DType::float64 && declared != Declared::text) info.dtype = DType::float64;
}

void ColumnTable::add_text(const std::string& name, Declared declared,
                           const HostVector<std::int64_t>& offsets,
                           const HostVector<std::uint8_t>& text) {
  if (std::cmp_not_equal(offsets.size(), rows_ + 1) ||
      std::cmp_greater(offsets(rows_), text.size())) {
    throw nb::value_error("the text does not fit the table");
  }
  texts_.push_back({info.columns.size(), offsets, text});
  add_column(name, declared);
  // Text that may turn out to be numbers is read as float64, as in a file.
  if (declared != Declared::text && declared != Declared::date && declared != Declared::row_names) {
    info.dtype = DType::float64;
  }
}

void ColumnTable::add_coded(const std::string& name, std::vector<std::string> texts,
                            const HostVector<std::int32_t>& codes) {
  const auto is_code = [&](std::int32_t code) { return code >= 0 && code < std::ssize(texts); };
  if (std::cmp_not_equal(codes.size(), rows_) ||
      !std::all_of(codes.data(), codes.data() + rows_, is_code)) {
    throw nb::value_error("the codes do not fit the table");
  }
  coded_.push_back({info.columns.size(), std::move(texts), codes});
  add_column(name, Declared::text);
}

void ColumnTable::read(const RowBlock& block, char /*point*/, Scratch& scratch,
                       const RowVisitor& visit) const {
  std::vector<Cell>& cells = scratch.cells;
  cells.assign(info.columns.size(), Cell{});
  std::int64_t row = block.begin;
  try {
    for (; row < block.begin + block.rows; ++row) {
      for (const auto& [first, values] : numbers_) {
        const MatrixView view = values.view();
        for (std::int64_t i = 0; i < view.cols; ++i) cells[first + i].number = view(row, i);
      }
      for (const auto& [column, offsets, text] : texts_) {
        const auto* const start = reinterpret_cast<const char*>(text.data());
        cells[column].text = {start + offsets(row), start + offsets(row + 1)};
      }
      for (const auto& [column, texts, codes] : coded_) cells[column].text = texts[codes(row)];
      visit(cells);
    }
  } catch (RowFault& fault) {
    fault.position = row;
    throw;
  }
}

std::string ColumnTable::place(std::int64_t position) const {
  return fmt::format("{}, row {}", info.name, position);
}

void bind_column_table(nb::module_& module) {
  nb::enum_<Declared>(module, "Declared")
      .value("nothing", Declared::nothing)
      .value("number", Declared::number)
      .value("boolean", Declared::boolean)
      .value("text", Declared::text)
      .value("date", Declared::date)
      .value("row_names", Declared::row_names);
  nb::class_<ColumnTable>(module, "Table")
      .def(nb::init<std::string, std::string, std::int64_t>())
      .def("add_numbers", &ColumnTable::add_numbers)
      .def("add_text", &ColumnTable::add_text)
      .def("add_coded", &ColumnTable::add_coded)
      .def_prop_rw(
          "named", [](const ColumnTable& table) { return table.info.named; },
          [](ColumnTable& table, bool named) { table.info.named = named; })
      .def("add_note",
           [](ColumnTable& table, const std::string& note) { table.info.notes.push_back(note); });
  module.def("factorize", factorize);
  set_parquet_opener(open_with_pyarrow);
}

}  // namespace covey::python
