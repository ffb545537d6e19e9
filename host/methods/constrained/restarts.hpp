// What the variants of k-means that the host steers have in common.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/seeding.hpp"

namespace covey {

template <class Method>
void check_variant(const Method& method, const MatrixView& rows) {
  check_k(method.k, method.centers, rows);
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  if constexpr (requires { method.n_init; }) {
    check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
    check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
    check_range("tol", method.tol, 0, std::numeric_limits<double>::max());
  }
}

std::vector<double> seeded_start(Engine& engine, std::int64_t k, const SeedingOptions& seeding);

template <class Method>
std::vector<double> start_of(Engine& engine, const Method& method, std::uint64_t seed,
                             std::int64_t restart) {
  if (method.centers) return engine.data().prepare_centers(*method.centers);
  return seeded_start(engine, method.k,
                      {.method = method.init, .seed = seed, .first_set = restart});
}

/// One start, followed to its end.
struct Descent {
  Partition partition;
  std::vector<HistoryEntry> history;
  bool converged = false;
  std::vector<std::string> warnings;

  /// Books the labels of the next iteration, or of the seeds.
  void record(const Engine& engine, Partition next);
};

/// The result of the best of descend(0), descend(1) and so on, for as long as there is time.
Result best_of_restarts(Engine& engine, std::string algorithm, std::int64_t n_init,
                        const std::function<Descent(std::int64_t)>& descend);

}  // namespace covey
