#include "host/methods/scorer.hpp"

#include <algorithm>
#include <cmath>

#include "host/engine/arithmetic.hpp"
#include "kernels/steps/descent_steps.hpp"

namespace covey {

SoftRule rule_of(Fitness fitness, double m) {
  if (fitness == Fitness::fcm) return {SoftKind::fuzzy, m, m, m};
  return {.kind = fitness == Fitness::sse ? SoftKind::squared : SoftKind::distance};
}

double reported_cost(const Engine& engine, const SoftRule& rule, double cost) {
  return (rule.kind == SoftKind::distance ? cost : engine.data().cost(cost)) +
         engine.data().directionless_weight();
}

CenterForm center_form(const Engine& engine) {
  return {engine.rows().dtype, engine.data().is_angular(),
          engine.data().metric() == Metric::correlation};
}

double reach_of(std::span<const double> values) {
  double reach = 0;
  for (const double value : values) reach = std::max(reach, std::abs(value));
  return reach;
}

Scorer::Scorer(Engine& engine, const ScorerOptions& options)
    : engine_(engine), rule_(options.rule), sums_{.d = options.shape.d} {
  const Shape& shape = options.shape;
  if (!options.in_float64 && options.reach <= 4 * engine.magnitudes().largest) {
    arithmetic_ = fast_arithmetic(engine, rule_, shape.k);
  }
  engine.reserve(
      {.shape = {1, shape.k, shape.d}, .soft_shape = shape, .soft_sums = options.takes_steps});
  if (!options.takes_steps) return;
  words_ = engine.allocate<double>(shape.centers() * sums_.record_words());
  sums_.words = words_.data();
}

void Scorer::score(const Centers& centers, double* costs, const std::uint8_t* idle) const {
  engine_.soft_assign({centers, rule_, arithmetic_, nullptr, idle, costs});
}

void Scorer::pull(const Centers& centers, double* costs, const std::uint8_t* idle,
                  const double* penalties) const {
  engine_.soft_assign({centers, rule_, arithmetic_, penalties, idle, costs, sums_});
}

steps::MoveToPulls Scorer::move(const Centers& centers, const std::uint8_t* idle) const {
  return {.centers = centers,
          .sums = sums_,
          .idle = idle,
          .form = center_form(engine_),
          .rows = engine_.rows()};
}

}  // namespace covey
