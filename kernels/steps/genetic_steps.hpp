#pragma once

#include "kernels/steps/search_steps.hpp"

namespace covey::steps {

/// A genetic algorithm's child (Maulik and Bandyopadhyay, 2000). Two parents win a tournament of
/// two each. If they cross, each whole centre comes from either, and otherwise all from the first.
struct Breed {
  Population population;
  double crossover_rate;
  double mutation_rate;

  COVEY_HD std::int64_t size() const { return population.trials.shape.centers(); }
  COVEY_HD std::int64_t cost() const { return 4 * population.trials.shape.d + 16; }
  COVEY_HD void operator()(std::int64_t i) const {
    const auto [sets, k, d] = population.trials.shape;
    if (population.idle[i / k] != 0) return;
    Uniforms of_child = population.uniforms(i / k, k);
    const std::int64_t first = tournament(of_child);
    const std::int64_t second = tournament(of_child);
    const bool crosses = of_child.next() < crossover_rate;

    Uniforms random = population.uniforms(i / k, i % k);
    const double* gene =
        population.members.at(random.next() < 0.5 && crosses ? second : first, i % k);
    double* child = population.trials.at(0, i);
    for (std::int64_t f = 0; f < d; ++f) {
      const bool mutates = random.next() < mutation_rate;
      child[f] = mutates ? population.box.shift(gene[f], 0.1 * normal(random), f) : gene[f];
    }
    population.form.impose(child, d);
  }

 private:
  COVEY_HD std::int64_t tournament(Uniforms& random) const {
    const std::int64_t a = random.below(population.members.shape.sets);
    const std::int64_t b = random.below(population.members.shape.sets);
    return population.costs[b] < population.costs[a] ? b : a;
  }
};

}  // namespace covey::steps
