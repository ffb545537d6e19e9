// The half of a local step that follows SoftAssign: of Lloyd's, Weiszfeld's or fuzzy c-means.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/steps/center_form.hpp"
#include "kernels/steps/soft_rule.hpp"

namespace covey {

/// Where one set stands. All-zero bytes are the start.
struct DescentState {
  std::int64_t passes;
  bool converged;
  /// costs[p mod max_burst] is the cost that pass p found.
  double costs[max_burst];
};

/// Keeps the penalty of a vanishing cluster finite.
inline constexpr double least_prior = 1e-9;

/// A membership in proportion to prior x closeness is that of the distance times this.
COVEY_HD double penalty_of(double prior, double m) {
  return pow(prior, 1 - m);
}

namespace steps {

/// Moves each centre to the mean of the rows, weighted by their pull.
struct MoveToPulls {
  Centers centers;
  SoftSums sums;
  const std::uint8_t* idle;
  CenterForm form;
  /// With a `round`, a centre that has no rows moves to a random one; without, it stays.
  const std::int64_t* round;
  Random random;
  Rows rows;

  COVEY_HD std::int64_t size() const { return centers.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return centers.shape.d; }
  COVEY_HD void operator()(std::int64_t cluster) const {
    const auto [sets, k, d] = centers.shape;
    if (idle[cluster / k] != 0) return;
    double* center = centers.at(0, cluster);
    const double* record = sums.record(cluster);
    const double pull = record[SoftSums::pull];
    if (record[SoftSums::share] == 0 && round != nullptr) {
      Uniforms uniforms{random, cluster / k, *round, cluster % k};
      move_to_random_row(rows, uniforms, center);
    }
    if (pull == 0) return;
    const double* pulled = record + SoftSums::values;
    if (record[SoftSums::resting] == 0) {
      for (std::int64_t f = 0; f < d; ++f) center[f] = pulled[f] / pull;
    } else {
      // Rows on the centre hold it back (Vardi and Zhang, 2000).
      double squares = 0;
      for (std::int64_t f = 0; f < d; ++f) {
        const double force = pulled[f] - pull * center[f];
        squares += force * force;
      }
      if (sqrt(squares) <= record[SoftSums::resting]) return;
      const double part = 1 - record[SoftSums::resting] / sqrt(squares);
      for (std::int64_t f = 0; f < d; ++f) center[f] += part * (pulled[f] / pull - center[f]);
    }
    form.impose(center, d);
  }
};

/// Books a pass. It either ends the set, whose centres and priors are then those just scored, or
/// updates its priors.
struct CloseDescentPass {
  Shape shape;
  SoftSums sums;
  const double* costs;
  std::uint8_t* idle;
  DescentState* states;
  std::int64_t max_iter;
  double tol;
  /// [sets, k] each, or null (Miyamoto, Ichihashi and Honda, 2008).
  double* priors;
  double* penalties;
  bool exact_priors;
  double m;

  COVEY_HD std::int64_t size() const { return shape.sets; }
  COVEY_HD void operator()(std::int64_t set) const {
    if (idle[set] != 0) return;
    DescentState& state = states[set];
    const double cost = costs[set];
    const double last = state.passes > 0 ? state.costs[(state.passes - 1) % max_burst] : HUGE_VAL;
    state.costs[state.passes++ % max_burst] = cost;

    const std::int64_t first = set * shape.k;
    const std::int64_t end = priors != nullptr && cost > 0 ? first + shape.k : first;
    double total = 0;
    for (std::int64_t c = first; c < end; ++c) total += claim(c);
    bool steady = cost == 0 || fabs(last - cost) < tol * cost;
    for (std::int64_t c = first; c < end && steady; ++c) {
      steady = fabs(claim(c) / total - priors[c]) < tol + least_prior;
    }
    state.converged = steady;
    idle[set] = steady || state.passes > max_iter ? 1 : 0;
    if (idle[set] != 0) return;
    for (std::int64_t c = first; c < end; ++c) {
      priors[c] = clamped(claim(c) / total, least_prior, 1);
      penalties[c] = penalty_of(priors[c], m);
    }
  }

  /// What a cluster's next prior is in proportion to.
  COVEY_HD double claim(std::int64_t cluster) const {
    const double* record = sums.record(cluster);
    return exact_priors ? pow(record[SoftSums::cost] / penalties[cluster], 1 / m)
                        : record[SoftSums::share];
  }
};

}  // namespace steps
}  // namespace covey
