#include "host/python/fitting.hpp"

#include <fmt/core.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <thread>

#include "covey/covey.hpp"
#include "host/io/names.hpp"
#include "host/options/plans.hpp"
#include "host/options/words.hpp"
#include "host/output/model_file.hpp"
#include "host/python/arrays.hpp"
#include "host/python/options.hpp"
#include "host/python/watch.hpp"
#include "kernels/threads.hpp"

namespace covey::python {
namespace {

Schema schema_of(const Words& names, std::int64_t width) {
  Schema schema{.named = !names.empty(), .width = width};
  schema.columns.resize(width);
  for (std::int64_t i = 0; i < width; ++i) {
    schema.columns[i].name = schema.named ? names.at(i) : positional_name(i);
  }
  return schema;
}

nb::list front_of(const Result& result) {
  nb::list front;
  for (const FrontMember& member : result.front) {
    nb::dict entry;
    for (const int i : {0, 1}) entry[nb::cast(result.front_objectives[i])] = member.objectives[i];
    entry["k"] = member.k;
    entry["chosen"] = member.chosen;
    entry["labels"] = to_numpy(member.labels);
    front.append(entry);
  }
  return front;
}

// The model, the estimator's attributes, and the warnings.
nb::tuple outcome_of(const Result& result, const Schema& schema,
                     std::optional<DType> dtype = std::nullopt) {
  const Array<double> history(result.history.size());
  std::ranges::transform(result.history, history.begin(), &HistoryEntry::objective);
  nb::dict learned;
  learned["_centers"] = to_read_only_numpy(result.centers, keep(result.centers));
  learned["labels_"] = to_numpy(result.labels);
  learned["history_"] = to_numpy(history);
  learned["objective_"] = result.objective;
  learned["n_iter_"] = result.iterations;
  learned["n_evaluations_"] = result.evaluations;
  learned["converged_"] = result.converged;
  learned["seconds_"] = result.seconds;
  learned["device_"] = result.device;
  if (result.model.fuzziness > 0) learned["fuzziness_"] = result.model.fuzziness;
  if (const auto value = result.partition_coefficient) learned["partition_coefficient_"] = *value;
  if (const auto value = result.objective_before_polish) {
    learned["objective_before_polish_"] = *value;
  }
  if (result.model.metric == Metric::mixed) learned["gamma_"] = result.model.gamma;
  if (!result.front.empty()) learned["front_"] = front_of(result);
  return nb::make_tuple(SavedModel{result.model, schema, dtype}, learned, result.warnings);
}

template <class Kind>
Kind in_batch(const Kind& error, std::int64_t item) {
  Problem problem = error.problem();
  problem.place = fmt::format("X[{}]{}{}", item, problem.place.empty() ? "" : ", ", problem.place);
  return Kind{problem};
}

/// A method with its options checked, so that many fits pay for that once.
class Fitter {
 public:
  explicit Fitter(const std::vector<Flag>& flags)
      : config_(config_for_array(flags)),
        plan_(plan_fit(config_)),
        seeded_{bind_method(config_, plan_, std::nullopt, {})} {
    if (plan_.init_file.empty()) return;
    throw ConfigError{{.place = "init",
                       .cause = in_quotes(plan_.init_file) + " is not a seeding",
                       .remedy = "read the centres into an array, and give that"}};
  }

  /// `start` holds starting centres: one set, or one for each matrix of a batch.
  nb::list fit(const ArrayRows& rows, const Weights& weights, const ArrayRows* start,
               const Words& names, std::uint64_t seed, bool verbose) const {
    const Methods started = start != nullptr ? started_from(*start, rows.count()) : Methods{};
    const Methods& methods = start != nullptr ? started : seeded_;
    Watch watch{verbose};
    const Settings settings = settings_for(weights, seed, watch);
    const std::vector<Result> results = watch.run([&] {
      if (rows.is_batch()) return fit_batch(methods, rows, settings);
      std::vector<Result> one;
      one.push_back(methods[0](rows.view(), settings));
      return one;
    });
    const Schema schema = schema_of(names, rows.view().cols);
    nb::list outcomes;
    for (const Result& result : results) outcomes.append(outcome_of(result, schema));
    return outcomes;
  }

  /// For rows, and any starting centres, that the readers have made of tables.
  nb::tuple fit_read(const ArrayRows& rows, const Weights& weights, const ArrayRows* start,
                     const Schema& schema, std::uint64_t seed, bool verbose) const {
    const BoundMethod method = bind_method(
        config_, plan_, start != nullptr ? std::optional{start->view()} : std::nullopt, schema);
    Watch watch{verbose};
    const Settings settings = settings_for(weights, seed, watch);
    return outcome_of(watch.run([&] { return method(rows.view(), settings); }), schema);
  }

  /// Takes the rows as one mini-batch, going on from `earlier` unless that is null.
  nb::tuple step(const ArrayRows& rows, const Weights& weights, const ArrayRows* start,
                 const SavedModel* earlier, const Words& names, std::uint64_t seed) const {
    Binder binder{config_, start != nullptr ? std::optional{start->view()} : std::nullopt};
    const MiniBatchKMeans method = bind_minibatch(binder);
    Watch watch{false};
    const Settings settings = settings_for(weights, seed, watch);
    const Result result = watch.run([&] {
      return partial_fit(rows.view(), method, earlier != nullptr ? &earlier->model : nullptr,
                         settings);
    });
    if (earlier != nullptr) return outcome_of(result, earlier->schema, earlier->dtype);
    return outcome_of(result, schema_of(names, rows.view().cols));
  }

 private:
  using Methods = std::vector<BoundMethod>;

  Settings settings_for(const Weights& weights, std::uint64_t seed, Watch& watch) const {
    Settings settings = plan_.settings;
    settings.seed = seed;
    settings.weights = span_of(weights);
    settings.compute = watch.follow(settings.compute);
    return settings;
  }

  Methods started_from(const ArrayRows& start, std::int64_t fits) const {
    if (start.count() != 1 && start.count() != fits) {
      throw ConfigError{{
          .place = "init",
          .cause = fmt::format("there are {} sets of centres for {}", start.count(),
                               counted(fits, "fit")),
          .remedy = "give one set, or one for each matrix of the batch",
      }};
    }
    Methods methods;
    for (std::int64_t item = 0; item < start.count(); ++item) {
      Binder binder{config_, start.view(item)};
      methods.push_back(plan_.method->bind(binder));
    }
    return methods;
  }

  // A small fit cannot use many threads, so small ones run side by side.
  static bool suits_one_thread(const MatrixView& rows, const Compute& compute) {
    constexpr std::int64_t small = 1 << 16;
    return rows.gpu < 0 && !compute.device.starts_with("cuda") && compute.memory_limit == 0 &&
           rows.rows * rows.cols <= small;
  }

  static std::vector<Result> fit_batch(const Methods& methods, const ArrayRows& rows,
                                       const Settings& settings) {
    const Compute& compute = settings.compute;
    const bool side_by_side = suits_one_thread(rows.view(), compute);
    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<std::int64_t> done = 0;
    Settings common = settings;
    if (side_by_side) common.compute.threads = 1;
    common.compute.on_progress = [&](const Progress& /*of_one_fit*/) {
      if (std::this_thread::get_id() == caller)
        compute.on_progress({"fitting", done, rows.count()});
    };

    std::vector<Result> results(rows.count());
    const auto fit_item = [&](std::int64_t item, std::int64_t /*end*/, int /*worker*/) {
      if (*compute.interrupt) return;
      const std::size_t weights = settings.weights.size() / rows.count();
      Settings own = common;
      own.weights = settings.weights.subspan(item * weights, weights);
      try {
        results[item] = methods[item % methods.size()](rows.view(item), own);
      } catch (const DataError& error) {
        throw in_batch(error, item);
      }
      ++done;
    };
    Threads{side_by_side ? compute.threads : 1}.for_ranges(rows.count(), 1, fit_item);
    return results;
  }

  Config config_;
  FitPlan plan_;
  Methods seeded_;
};

/// The options of `fitness`, checked once for all the generations of a caller's search.
class Scorer {
 public:
  explicit Scorer(const std::vector<Flag>& flags) {
    const Config config = config_for_array(flags);
    settings_ = plan_fit(config).settings;
    Binder binder{config};
    bind_fitness_options(binder, options_);
  }

  nb::object score(const ArrayRows& rows, const Weights& weights, const ArrayRows& centers,
                   std::int64_t k) const {
    Settings settings = settings_;
    settings.weights = span_of(weights);
    const std::vector<double> values = Watch{false}.run(
        [&] { return fitness(rows.view(), centers.view(), k, options_, settings); });
    const Array<double> owned(values.size());
    std::ranges::copy(values, owned.begin());
    return to_numpy(owned);
  }

 private:
  FitnessOptions options_;
  Settings settings_;
};

}  // namespace

void bind_fitting(nb::module_& module) {
  nb::class_<Fitter>(module, "Fitter")
      .def(nb::init<const std::vector<Flag>&>())
      .def("fit", &Fitter::fit, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg(),
           nb::arg())
      .def("fit_read", &Fitter::fit_read, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg(),
           nb::arg(), nb::arg())
      .def("step", &Fitter::step, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
           nb::arg(), nb::arg());
  nb::class_<Scorer>(module, "Scorer")
      .def(nb::init<const std::vector<Flag>&>())
      .def("score", &Scorer::score, nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace covey::python
