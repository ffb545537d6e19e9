#include "host/python/sparse.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tuple>

#include "host/io/dataset.hpp"
#include "host/output/model_file.hpp"
#include "host/python/column_table.hpp"
#include "host/python/watch.hpp"

namespace covey::python {
namespace {

template <class T>
ArrayRows sparse_rows(const HostVector<T>& values, const HostVector<std::int32_t>& columns,
                      const HostVector<std::int64_t>& starts, std::int64_t cols) {
  const auto rows = static_cast<std::int64_t>(starts.size()) - 1;
  if (rows < 0 ||
      starts(rows) > static_cast<std::int64_t>(std::min(values.size(), columns.size()))) {
    throw nb::value_error("the sparse matrix's index runs past its values");
  }
  return {MatrixView::csr(values.data(), columns.data(), starts.data(), rows, cols),
          std::make_shared<
              std::tuple<HostVector<T>, HostVector<std::int32_t>, HostVector<std::int64_t>>>(
              values, columns, starts)};
}

// The rows and the warnings.
nb::tuple read_texts(const SavedModel& saved, const ColumnTable& table, const Compute& compute) {
  const ReadOptions options{.id_column = "none",
                            .truth_column = "none",
                            .text = {.column = "1"},
                            .dtype = saved.dtype,
                            .threads = compute.threads,
                            .memory_limit = compute.memory_limit};
  const Dataset data = Watch{false}.run(
      [&] { return read_dataset(std::make_unique<ColumnTable>(table), options, saved.schema); });
  return nb::make_tuple(ArrayRows{data.matrix, data.storage}, data.warnings);
}

}  // namespace

void bind_sparse(nb::module_& module) {
  module.def("sparse_rows", sparse_rows<float>, nb::arg().noconvert(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("sparse_rows", sparse_rows<double>, nb::arg().noconvert(), nb::arg(), nb::arg(),
             nb::arg());
  module.def("text_column", [](const SavedModel& saved) {
    const std::optional<Vocabulary>& vocabulary = saved.schema.vocabulary;
    return vocabulary ? std::optional{vocabulary->column} : std::nullopt;
  });
  module.def("read_texts", read_texts);
}

}  // namespace covey::python
