#include "host/methods/ensembles/ensemble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/ensembles/cspa.hpp"
#include "host/methods/ensembles/dsce.hpp"
#include "host/methods/ensembles/mdsce.hpp"
#include "host/methods/ensembles/settle.hpp"
#include "host/methods/sampling.hpp"
#include "kernels/host_memory.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {
namespace {

constexpr auto names = std::to_array<const char*>({"cspa", "dsce", "mdsce"});
constexpr double max_members = 1000;

std::int64_t member_count(const Ensemble& method) {
  if (method.members) return method.members->cols;
  return method.algorithm == Consensus::mdsce ? method.population : method.n_members;
}

void check_member_clusters(const Ensemble& method, std::int64_t rows) {
  const std::int64_t count = member_count(method);
  const MemberKs ks = member_ks(method, rows);
  if (method.members || count * (ks.least + ks.most) / 2 <= max_member_clusters) return;
  throw ConfigError{{
      .cause = fmt::format("{} members with {} to {} clusters each pass the limit of {} in all",
                           count, ks.least, ks.most, max_member_clusters),
      .remedy = "lower n_members, or member_k",
  }};
}

/// The members and all that is made of them stay on the host, whatever the device.
void require_memory(const Engine& engine, const Ensemble& method) {
  const Rows& rows = engine.rows();
  const std::int64_t clusters = member_count(method) * member_ks(method, rows.n).most;
  std::int64_t words_a_row = member_count(method) + 8;
  if (method.algorithm == Consensus::cspa) words_a_row += method.k.value_or(0);
  if (method.algorithm == Consensus::mdsce)
    words_a_row += method.population + 3 * method.n_neighbors;
  const std::int64_t side = std::min(clusters, max_member_clusters);
  const std::int64_t table = method.algorithm == Consensus::dsce ? 8 * side * side : 0;
  const MemoryBudget budget{"host memory", engine.compute().memory_limit, host_memory_bytes()};
  budget.require(rows.n * (4 * words_a_row + rows.d * size_of(rows.storage())) + table);
}

}  // namespace

void check_options(const Ensemble& method, const MatrixView& rows) {
  if (!method.k && method.algorithm == Consensus::cspa) {
    throw ConfigError{
        {.cause = "k is not set", .remedy = "set it, or use dsce, which can do without"}};
  }
  check_k(method.k.value_or(1), std::nullopt, rows);
  check_range("n_members", static_cast<double>(method.n_members), 1, max_members);
  check_range("members", static_cast<double>(member_count(method)), 1, max_members);
  check_range("member_k_min", static_cast<double>(method.member_k_min), 0, unbounded);
  if (method.member_k_max != 0) {
    check_range("member_k_max", static_cast<double>(method.member_k_max),
                std::max(static_cast<double>(method.member_k_min), 1.0), unbounded);
  }
  check_range("merge_threshold", method.merge_threshold, -1, 1);
  check_range("certainty_threshold", method.certainty_threshold, 0, 1);
  check_range("population", static_cast<double>(method.population), 2, max_members);
  check_range("n_neighbors", static_cast<double>(method.n_neighbors), 1, 100);
  check_range("n_parents", static_cast<double>(method.n_parents), 2, 100);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e9);
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  check_member_clusters(method, rows.rows);
}

JobSize job_size(const Ensemble& method, const MatrixView& rows) {
  const std::int64_t k = member_ks(method, rows.rows).most;
  if (method.algorithm == Consensus::mdsce) return job_of_passes(1, rows.rows, rows);
  return job_of_passes(method.members ? 2 : 12 * static_cast<double>(method.n_members), k, rows);
}

Result fit_method(Engine& engine, const Ensemble& method, const Settings& settings) {
  engine.set_time_limit(method.max_seconds);
  require_memory(engine, method);
  const Threads threads{engine.compute().threads};
  const bool breeds = method.algorithm == Consensus::mdsce;
  const Members members = method.members ? given_members(*method.members, engine.rows().n)
                          : breeds       ? mixed_members(engine, method, settings.seed)
                                         : kmeans_members(engine, method, settings.seed);
  Breeding outcome;
  if (breeds) {
    outcome = mdsce(engine, members, method, settings.seed, threads);
  } else if (method.algorithm == Consensus::dsce) {
    outcome.answer = dsce(members, method.k, method, weights_of(engine.data().rows()), threads);
  } else {
    outcome.answer = cspa(engine, members, method.k.value_or(1), settings.seed, threads);
  }

  Result result =
      make_result(engine, names.at(static_cast<int>(method.algorithm)),
                  settle(engine, outcome.answer, method.k.value_or(0), settings.distances));
  result.iterations = breeds ? outcome.generations : 1;
  result.converged = std::ssize(members) == member_count(method) &&
                     (!breeds || outcome.generations == method.max_iter);
  result.evaluations = std::ssize(members) + outcome.evaluations;
  result.history = {{result.iterations, result.evaluations, result.objective, engine.seconds()}};
  if (breeds) result.front_objectives = {"deviation", "connectivity"};
  result.front = std::move(outcome.front);
  warn_of_empty_clusters(result, std::ranges::count(result.sizes, 0));
  if (!method.k && !breeds) {
    result.warnings.push_back(fmt::format(
        "dsce kept {} clusters, but its own count is unreliable; give k, which choose-k can find",
        result.sizes.size()));
  }
  return result;
}

}  // namespace covey
