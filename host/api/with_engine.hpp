#pragma once

#include "host/engine/checks.hpp"
#include "host/engine/device_choice.hpp"
#include "host/engine/engine.hpp"
#include "host/engine/scaling.hpp"

namespace covey {

/// Throws DataError if no two rows can be told apart by their distances.
void require_something_to_fit(const Engine& engine);

/// Returns what `work` makes of an engine for these rows.
template <class Work>
auto with_engine(const MatrixView& rows, Metric metric, const Settings& settings,
                 const JobSize& job, Work work, const Scaling* known = nullptr) {
  const Clock::time_point start = Clock::now();
  check_weights(settings.weights, rows.rows);
  std::unique_ptr<Backend> backend = choose_backend(settings.compute, job);
  const Threads threads{settings.compute.threads};
  const PreparedRows data{
      rows, settings.weights,
      known != nullptr ? *known : fit_scaling(rows, settings.weights, settings.scale, threads),
      metric, threads};
  Engine engine{std::move(backend), data, settings.compute, start};
  require_something_to_fit(engine);
  return work(engine);
}

}  // namespace covey
