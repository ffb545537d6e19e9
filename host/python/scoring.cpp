#include "host/python/scoring.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "host/options/score_plans.hpp"
#include "host/output/model_file.hpp"
#include "host/python/arrays.hpp"
#include "host/python/options.hpp"
#include "host/python/watch.hpp"
#include "host/run/scoring.hpp"

namespace covey::python {
namespace {

using Labels = HostVector<std::int32_t>;

std::span<const std::int32_t> span_of(const Labels& labels) {
  return {labels.data(), labels.size()};
}

Settings followed(Settings settings, const Weights& weights, Watch& watch) {
  settings.weights = python::span_of(weights);
  settings.compute = watch.follow(settings.compute);
  return settings;
}

nb::dict scores(const std::vector<Flag>& flags, const ArrayRows* rows, const Labels& labels,
                const std::optional<Labels>& truth, const Weights& weights,
                const SavedModel* saved) {
  ScorePlan plan = plan_score(config_for_array(flags));
  plan.options.score_sample = plan.request.sample;
  if (saved != nullptr) plan.options.model = &saved->model;
  const std::vector<Score> wanted = scores_for(plan.request, truth.has_value(), rows != nullptr);
  Watch watch{false};
  const Settings settings = followed(plan.settings, weights, watch);
  const Scores found = watch.run([&] {
    return score_labels(rows != nullptr ? rows->view() : MatrixView{}, span_of(labels),
                        truth ? span_of(*truth) : std::span<std::int32_t>{}, wanted, plan.options,
                        settings);
  });
  nb::dict values;
  for (const auto& [name, value] : found) values[name.c_str()] = value;
  return values;
}

nb::object row_silhouettes(const std::vector<Flag>& flags, const ArrayRows& rows,
                           const Labels& labels, const Weights& weights) {
  const ScorePlan plan = plan_score(config_for_array(flags));
  Watch watch{false};
  const Settings settings = followed(plan.settings, weights, watch);
  return to_numpy(watch.run(
      [&] { return silhouettes(rows.view(), span_of(labels), plan.options.metric, settings); }));
}

/// The result as JSON, and the centres.
nb::tuple choice(const std::vector<Flag>& flags, const ArrayRows& rows, const Weights& weights,
                 bool verbose) {
  const ChoicePlan plan = plan_choice(config_for_array(flags));
  Watch watch{verbose};
  const Settings settings = followed(plan.settings, weights, watch);
  ChoiceReport report{watch.run([&] { return choose_k(rows.view(), plan.range, settings); })};
  report.warnings = report.choice.warnings;
  return nb::make_tuple(report_json(report), to_numpy(report.choice.centers));
}

}  // namespace

void bind_scoring(nb::module_& module) {
  const auto optional = nb::arg().none();
  module.def("scores", scores, nb::arg(), optional, nb::arg(), optional, optional, optional);
  module.def("silhouettes", row_silhouettes, nb::arg(), nb::arg(), nb::arg(), optional);
  module.def("choose_k", choice, nb::arg(), nb::arg(), optional, nb::arg());
}

}  // namespace covey::python
