// What every overload of `fit` does around its method.
#pragma once

#include "host/api/sparse_support.hpp"
#include "host/api/with_engine.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/methods/train_rows.hpp"

namespace covey {

/// Checks the options, and returns what work(engine, whether to fit a sample) makes of the rows.
template <class Method, class Work>
Result checked_fit(const MatrixView& rows, const Method& method, const Settings& settings,
                   Work work, const Scaling* known = nullptr) {
  check_rows(rows, method, settings);
  check_options(method, rows);
  const bool samples = takes_sample(settings, method.k, rows.rows);
  MatrixView trained = rows;
  if (samples) trained.rows = settings.train_rows;
  JobSize job = job_of_passes(samples ? 1 : 0, method.k, rows);
  const JobSize training = job_size(method, trained);
  job.products += training.products;
  job.is_screened = training.is_screened;
  return with_engine(
      rows, method.metric, settings, job,
      [&](Engine& engine) {
        Result result = work(engine, samples);
        result.seconds = engine.seconds();
        return result;
      },
      known);
}

/// For a method whose centres label any rows.
template <class Method>
Result fit_with(const MatrixView& rows, const Method& method, const Settings& settings,
                std::span<const Metric> metrics = squared_metrics) {
  check_metric(method.metric, metrics);
  return checked_fit(rows, method, settings, [&](Engine& engine, bool samples) {
    return samples ? fit_sample(engine, method, settings) : fit_method(engine, method, settings);
  });
}

}  // namespace covey
