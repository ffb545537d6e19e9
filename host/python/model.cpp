#include "host/python/model.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "covey/covey.hpp"
#include "host/engine/scaling.hpp"
#include "host/io/dataset.hpp"
#include "host/options/plans.hpp"
#include "host/output/model_file.hpp"
#include "host/python/arrays.hpp"
#include "host/python/column_table.hpp"
#include "host/python/watch.hpp"
#include "kernels/threads.hpp"

namespace covey::python {
namespace {

/// Calls `work(compute)` under a watch. It has no best result so far, so Ctrl-C throws at once.
template <class Work>
auto watched(Compute compute, bool verbose, Work work) {
  Watch watch{verbose};
  compute.on_progress = [&](const Progress& progress) {
    watch.report(progress);
    watch.throw_if_interrupted();
  };
  return watch.run([&] { return work(compute); });
}

Prediction nearest(const SavedModel& saved, const MatrixView& rows, const Compute& compute,
                   bool verbose) {
  return watched(compute, verbose,
                 [&](const Compute& followed) { return predict(saved.model, rows, 1, followed); });
}

nb::object labels(const SavedModel& saved, const ArrayRows& rows, std::int64_t item,
                  const Compute& compute, bool verbose) {
  return to_numpy(nearest(saved, rows.view(item), compute, verbose).labels);
}

nb::object costs(const SavedModel& saved, const ArrayRows& rows, std::int64_t item,
                 const Compute& compute, bool verbose) {
  const Array<double> values = nearest(saved, rows.view(item), compute, verbose).distances;
  if (saved.model.metric == Metric::sqeuclidean) {
    for (double& value : values) value *= value;
  }
  return to_numpy(values);
}

/// Gathers what `stream` yields into an n x k matrix of the rows' precision.
template <auto stream>
nb::object by_cluster(const SavedModel& saved, const ArrayRows& rows, std::int64_t item,
                      const Compute& compute, bool verbose) {
  const MatrixView view = rows.view(item);
  return to_numpy(watched(compute, verbose, [&](const Compute& followed) {
    Matrix all{center_type(view.dtype), view.rows, saved.model.centers.rows()};
    const Threads threads{compute.threads};
    const auto take = [&](std::int64_t first, const MatrixView& block) {
      const auto* const values = static_cast<const double*>(block.data);
      const std::int64_t at = first * block.cols;
      threads.for_ranges(block.rows * block.cols, 1 << 18, [&](auto begin, auto end, int) {
        if (all.dtype() == DType::float32) {
          std::copy(values + begin, values + end, all.data<float>() + at + begin);
        } else {
          std::copy(values + begin, values + end, all.data<double>() + at + begin);
        }
      });
    };
    stream(saved.model, view, take, followed);
    return all;
  }));
}

bool fills_gaps(const SavedModel& saved) {
  return std::ranges::all_of(saved.schema.columns, [](const SchemaColumn& column) {
    return column.indexed || column.fill;
  });
}

// Whether columns of these names are the features, with nothing to reorder, code or fill.
bool takes_as_they_are(const SavedModel& saved, const Words& names) {
  const bool are_columns =
      std::ranges::equal(names, saved.schema.columns, {}, {}, &SchemaColumn::name);
  return names == saved.schema.feature_names() && !(are_columns && fills_gaps(saved));
}

// The matrix and the warnings. No row may be left out, since results are matched by position.
nb::tuple read_table(const SavedModel& saved, const ColumnTable& table) {
  if (saved.schema.vocabulary) throw nb::type_error("a model of texts gives sparse rows");
  const ReadOptions options{.id_column = "none",
                            .truth_column = "none",
                            .missing = fills_gaps(saved) ? Missing::drop : Missing::error,
                            .dtype = saved.dtype};
  const Dataset data = Watch{false}.run(
      [&] { return read_dataset(std::make_unique<ColumnTable>(table), options, saved.schema); });
  return nb::make_tuple(to_read_only_numpy(data.matrix, keep(data.storage)), data.warnings);
}

// The matrix, its schema and the warnings. Columns of text and of truth values are the categories.
nb::tuple read_categories(const ColumnTable& table, const Compute& compute) {
  const ReadOptions options{.id_column = "none",
                            .truth_column = "none",
                            .categories = Categories::text,
                            .threads = compute.threads,
                            .memory_limit = compute.memory_limit};
  const Dataset data =
      Watch{false}.run([&] { return read_dataset(std::make_unique<ColumnTable>(table), options); });
  return nb::make_tuple(to_read_only_numpy(data.matrix, keep(data.storage)), data.schema,
                        data.warnings);
}

template <auto field>
auto of_columns(const Schema& schema) {
  std::vector<std::remove_cvref_t<decltype(SchemaColumn{}.*field)>> values;
  values.reserve(schema.columns.size());
  for (const SchemaColumn& column : schema.columns) values.push_back(column.*field);
  return values;
}

// The options that the model remembers, in the option table's words.
nb::dict options_of(const SavedModel& saved) {
  Model model = saved.model;
  const Config nothing;
  Binder binder{nothing};
  if (model.metric != Metric::matching && model.metric != Metric::mixed)
    bind_metric(binder, model.metric, point_metrics);
  bind_scale(binder, model.scaling.kind);
  nb::dict options;
  for (const Setting& setting : binder.settings()) {
    options[nb::cast(setting.option->name)] = std::get<std::string>(setting.value);
  }
  if (model.fuzziness > 0) options["fuzziness"] = model.fuzziness;
  if (model.metric == Metric::mixed) options["gamma"] = model.gamma;
  if (model.algorithm == "fuzzy-kmodes" && !model.centroids.starts.empty())
    options["centroids"] = "fuzzy";
  return options;
}

nb::bytes encode(const SavedModel& saved) {
  const std::string bytes = encode_model(saved);
  return nb::bytes{bytes.data(), bytes.size()};
}

}  // namespace

void bind_model(nb::module_& module) {
  using Saved = const SavedModel&;
  nb::class_<Schema>(module, "Schema")
      .def_prop_ro("names", of_columns<&SchemaColumn::name>)
      .def_prop_ro("levels", of_columns<&SchemaColumn::levels>)
      .def_prop_ro("categorical", &Schema::categorical);
  nb::class_<SavedModel>(module, "Model")
      .def("__getstate__", encode)
      .def("__setstate__",
           [](SavedModel* saved, const nb::bytes& bytes) {
             new (saved) SavedModel{decode_model({bytes.c_str(), bytes.size()}, "the pickle")};
           })
      .def("encode", encode)
      .def_prop_ro("algorithm", [](Saved saved) { return saved.model.algorithm; })
      .def_prop_ro("medoids", [](Saved saved) { return saved.model.medoids; })
      .def_prop_ro("options", options_of)
      .def_prop_ro("centers",
                   [](Saved saved) {
                     const Matrix centers = unscale(saved.model.centers, saved.model.scaling);
                     return to_read_only_numpy(centers, keep(centers));
                   })
      .def_prop_ro("named", [](Saved saved) { return saved.schema.named; })
      .def_prop_ro("features", [](Saved saved) { return saved.schema.feature_names(); })
      .def_ro("schema", &SavedModel::schema)
      .def("takes_as_they_are", takes_as_they_are)
      .def_prop_ro("dtype",
                   [](Saved saved) -> std::optional<std::string> {
                     if (!saved.dtype) return std::nullopt;
                     return saved.dtype == DType::float32 ? "float32" : "float64";
                   })
      .def("read", read_table)
      .def("labels", labels)
      .def("costs", costs)
      .def("distances", by_cluster<transform>)
      .def("memberships", by_cluster<memberships>);
  module.def("read_categories", read_categories);
  module.def("read_centers", [](const ColumnTable& table, const Schema& schema) {
    return to_numpy(Watch{false}.run(
        [&] { return read_centers(std::make_unique<ColumnTable>(table), schema); }));
  });
  module.def("model_path", model_path);
  module.def("load_model", load_model);
}

}  // namespace covey::python
