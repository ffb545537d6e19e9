#include "host/methods/categories/options.hpp"

#include <algorithm>
#include <limits>

#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/fuzziness.hpp"

namespace covey {
namespace {

template <class Method>
void check_shared(const Method& method, const MatrixView& rows) {
  check_k(method.k, method.centers, rows);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  if constexpr (requires { method.n_init; }) {
    check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  }
  if constexpr (requires { method.tol; }) {
    check_range("tol", method.tol, 0, std::numeric_limits<double>::max());
  }
  if constexpr (requires { method.fuzziness; }) {
    check_range("fuzziness", method.fuzziness, 1, max_fuzziness);
    check_fuzziness("fuzziness", method.fuzziness);
  }
}

template <class Method>
JobSize job_of_restarts(const Method& method, const MatrixView& rows) {
  const std::int64_t passes = std::min<std::int64_t>(method.max_iter, 10) + 1;
  return job_of_passes(static_cast<double>(restarts(method, rows.rows, rows.cols) * passes),
                       method.k, rows);
}

}  // namespace

void check_options(const KModes& method, const MatrixView& rows) {
  check_shared(method, rows);
}

void check_options(const KPrototypes& method, const MatrixView& rows) {
  check_shared(method, rows);
  check_range("gamma", method.gamma.value_or(0), 0, max_magnitude * max_magnitude);
}

void check_options(const FuzzyKModes& method, const MatrixView& rows) {
  check_shared(method, rows);
}

void check_options(const NsgaFmc& method, const MatrixView& rows) {
  check_shared(method, rows);
  check_range("k", static_cast<double>(method.k), 2, unbounded);
  check_range("population", static_cast<double>(method.population), 1, 60000);
  check_range("crossover_rate", method.crossover_rate, 0, 1);
  check_range("mutation_rate", method.mutation_rate, 0, 1);
}

JobSize job_size(const KModes& method, const MatrixView& rows) {
  return job_of_restarts(method, rows);
}

JobSize job_size(const KPrototypes& method, const MatrixView& rows) {
  return job_of_restarts(method, rows);
}

JobSize job_size(const FuzzyKModes& method, const MatrixView& rows) {
  return job_of_restarts(method, rows);
}

JobSize job_size(const NsgaFmc& method, const MatrixView& rows) {
  const auto generations = static_cast<double>(method.max_iter + 1);
  return job_of_passes(2 * static_cast<double>(method.population) * generations, method.k, rows);
}

}  // namespace covey
