#include "host/python/detection.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "covey/error.hpp"
#include "host/io/dataset.hpp"
#include "host/options/application_plans.hpp"
#include "host/output/model_file.hpp"
#include "host/python/column_table.hpp"
#include "host/python/options.hpp"
#include "host/python/watch.hpp"

namespace covey::python {
namespace {

/// The model with its alarm rule, and the warnings. `truth` holds the values of Truth.
nb::tuple fit_detector(const std::vector<Flag>& flags, const ColumnTable& table,
                       const Weights& weights, const HostVector<std::int8_t>& truth, bool verbose) {
  const Config config = with_detection_defaults(as_detection(config_for_array(flags)));
  FitPlan plan = plan_fit(config);
  if (!plan.init_file.empty() || !plan.member_files.empty()) {
    throw ConfigError{{"options", "a detector of rows in memory reads no file", "use covey.run"}};
  }
  plan.read.id_column = plan.read.truth_column = "none";
  Watch watch{verbose};
  plan.settings.weights = span_of(weights);
  plan.settings.compute = watch.follow(plan.settings.compute);
  Words warnings;
  SavedModel saved = watch.run([&] {
    const Dataset data = read_dataset(std::make_unique<ColumnTable>(table), plan.read);
    const Result result =
        bind_method(config, plan, std::nullopt, data.schema)(data.matrix, plan.settings);
    watch.throw_if_interrupted();
    warnings = data.warnings;
    warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
    const std::span known{reinterpret_cast<const Truth*>(truth.data()), truth.size()};
    return SavedModel{.model = result.model,
                      .schema = data.schema,
                      .dtype = plan.read.dtype,
                      .alarm = fit_alarm_rule(result.model, data.matrix, plan.detect->options,
                                              plan.settings, known)};
  });
  return nb::make_tuple(std::move(saved), warnings);
}

nb::tuple alarms_of(const SavedModel& saved, const ArrayRows& rows, const Compute& compute) {
  Watch watch{false};
  const Compute followed = watch.follow(compute);
  const Alarms alarms =
      watch.run([&] { return detect(saved.model, saved.alarm.value(), rows.view(), followed); });
  return nb::make_tuple(to_numpy(alarms.scores), to_numpy(alarms.flags), to_numpy(alarms.labels));
}

}  // namespace

void bind_detection(nb::module_& module) {
  module.def("fit_detector", fit_detector, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
             nb::arg());
  module.def("alarms", alarms_of);
  module.def("is_detector", [](const SavedModel& saved) { return saved.alarm.has_value(); });
  module.def("threshold_of", [](const SavedModel& saved) {
    const AlarmRule& rule = saved.alarm.value();
    return rule.radii.empty() ? std::optional{rule.threshold} : std::nullopt;
  });
}

}  // namespace covey::python
