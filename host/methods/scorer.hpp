#pragma once

#include "covey/population.hpp"
#include "host/engine/engine.hpp"
#include "kernels/steps/descent_steps.hpp"

namespace covey {

/// `m` matters to Fitness::fcm only.
SoftRule rule_of(Fitness fitness, double m);

/// What a cost in the engine's terms comes to in the user's.
double reported_cost(const Engine& engine, const SoftRule& rule, double cost);

CenterForm center_form(const Engine& engine);

struct ScorerOptions {
  SoftRule rule;
  /// The largest batch.
  Shape shape;
  bool takes_steps = false;
  /// The largest magnitude in any centre that may lie outside the rows' range.
  double reach = 0;
  bool in_float64 = false;
};

/// Scores batches of centres under one rule, and takes that rule's local steps. It reserves the
/// engine for itself, so only the newest scorer may be used.
class Scorer {
 public:
  Scorer(Engine& engine, const ScorerOptions& options);

  void score(const Centers& centers, double* costs, const std::uint8_t* idle = nullptr) const;
  /// The same, and fills `sums`.
  void pull(const Centers& centers, double* costs, const std::uint8_t* idle = nullptr,
            const double* penalties = nullptr) const;
  /// The step that follows `pull`. It leaves a centre with no rows where it is.
  steps::MoveToPulls move(const Centers& centers, const std::uint8_t* idle) const;

  const SoftSums& sums() const { return sums_; }
  const SoftRule& rule() const { return rule_; }
  DType dtype() const { return arithmetic_.dtype; }

 private:
  Engine& engine_;
  SoftRule rule_;
  Arithmetic arithmetic_;
  Buffer<double> words_;
  SoftSums sums_;
};

/// The largest magnitude among the values.
double reach_of(std::span<const double> values);

}  // namespace covey
