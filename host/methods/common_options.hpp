// What the options of every method have in common.
#pragma once

#include <limits>
#include <optional>

#include "covey/kmeans.hpp"
#include "covey/matrix.hpp"
#include "host/engine/device_choice.hpp"

namespace covey {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

/// Throws ConfigError unless k suits the rows and the starting centres.
void check_k(std::int64_t k, const std::optional<MatrixView>& centers, const MatrixView& rows);

/// The work of one pass of one set of centres.
double products_a_pass(std::int64_t k, std::int64_t n, std::int64_t d);

JobSize job_of_passes(double passes, std::int64_t k, const MatrixView& rows);

/// Whether a seeding gives the same centres each time, or as good as.
constexpr bool repeats(Seeding seeding) {
  using enum Seeding;
  return seeding == maximin || seeding == far_efficient || seeding == park_jun ||
         seeding == density || seeding == global || seeding == fast_global;
}

/// One from given centres, else the user's number, else up to 10 while the job is small.
template <class Method>
std::int64_t restarts(const Method& method, std::int64_t n, std::int64_t d) {
  if (method.centers) return 1;
  if (method.n_init > 0) return method.n_init;
  if constexpr (requires { repeats(method.init); }) {
    if (repeats(method.init)) return 1;
  }
  const double affordable = 1.5e8 / products_a_pass(method.k, n, d);
  return static_cast<std::int64_t>(clamped(affordable, 1, 10));
}

}  // namespace covey
