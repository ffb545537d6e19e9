#include "host/methods/ensembles/mdsce.hpp"

#include <algorithm>
#include <cmath>

#include "host/methods/ensembles/dsce.hpp"
#include "host/methods/ensembles/settle.hpp"
#include "host/methods/lloyd.hpp"
#include "host/methods/pairs/neighbors.hpp"
#include "host/methods/pareto.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/scores/agreement.hpp"

namespace covey {
namespace {

class Breeder {
 public:
  Breeder(Engine& engine, const Ensemble& method, std::uint64_t seed, const Threads& threads)
      : engine_(engine),
        method_(method),
        seed_(seed),
        threads_(threads),
        weights_(weights_of(engine.data().rows())),
        neighbors_(nearest_neighbors(engine, std::min(method.n_neighbors, engine.rows().n - 1))) {}

  Breeding breed(const Members& first) {
    for (const Labelling& member : first) admit(member);
    Breeding outcome;
    while (outcome.generations < method_.max_iter && !engine_.must_stop(0, 0.9)) {
      add_children(outcome.generations++);
      keep(survivors(pareto_ranks(objectives_), method_.population));
      engine_.report({"mdsce", outcome.generations, method_.max_iter});
    }
    keep(pareto_front(objectives_));
    const std::int64_t chosen = most_typical();
    outcome.answer = chosen >= 0 ? population_[chosen]
                                 : dsce(population_, method_.k, method_, weights_, threads_);
    for (std::int64_t i = 0; i < std::ssize(population_); ++i) {
      const Labelling& member = population_[i];
      outcome.front.push_back({objectives_[i], member.count, member.labels, i == chosen});
    }
    outcome.evaluations = evaluations_;
    return outcome;
  }

 private:
  /// Scores the clusters and adds them to the population, unless they are in it. Returns their
  /// means.
  Array<double> admit(const Labelling& clusters) {
    const Partition partition = settle(engine_, clusters, 0, /*with_distances=*/true);
    ++evaluations_;
    const Objectives objectives = objectives_of(partition);
    if (std::ranges::find(objectives_, objectives) == objectives_.end()) {
      population_.push_back({partition.labels, static_cast<std::int32_t>(partition.sizes.size())});
      objectives_.push_back(objectives);
    }
    return partition.centers;
  }

  Objectives objectives_of(const Partition& partition) const {
    const Rows& rows = engine_.data().rows();
    const std::int64_t count = neighbors_.rows.empty() ? 0 : neighbors_.count;
    std::vector<double> penalties(count);
    for (std::int64_t j = 0; j < count; ++j) penalties[j] = 1 / static_cast<double>(j + 1);
    const auto add = [&](std::int64_t begin, std::int64_t end, int, double* sums) {
      for (std::int64_t row = begin; row < end; ++row) {
        double apart = 0;
        for (std::int64_t j = 0; j < count; ++j) {
          const std::int32_t neighbor = neighbors_.rows[row * count + j];
          apart += partition.labels[neighbor] != partition.labels[row] ? penalties[j] : 0;
        }
        sums[0] += rows.weight(row) * std::sqrt(partition.distances[row]);
        sums[1] += rows.weight(row) * apart;
      }
    };
    const std::vector<double> sums = threads_.sum_ranges(rows.n, 8192, 2, add);
    return {sums[0], sums[1]};
  }

  void add_children(std::int64_t generation) {
    const std::vector<ParetoRank> ranks = pareto_ranks(objectives_);
    for (std::int64_t child = 0; child < ceil_div(method_.population, 2); ++child) {
      if (engine_.must_stop(0, 0.9)) return;
      Uniforms random{{seed_, Purpose::ensemble}, 1, generation, child};
      Members parents;
      for (std::int64_t i = 0; i < method_.n_parents; ++i) {
        parents.push_back(population_[tournament(ranks, random)]);
      }
      const std::int64_t k = method_.k.value_or(parents[random.below(method_.n_parents)].count);
      // Both, since Lloyd's steps undo shapes that are not convex.
      admit(after_lloyd_steps(admit(dsce(parents, k, method_, weights_, threads_))));
    }
  }

  Labelling after_lloyd_steps(const Array<double>& means) {
    const Rows& rows = engine_.rows();
    const Buffer<double> values = engine_.upload(std::vector<double>(means.begin(), means.end()));
    const Centers centers{values.data(), {1, values.size() / rows.d, rows.d}};
    const auto labels = engine_.allocate<std::int32_t>(rows.n);
    engine_.reserve({.shape = centers.shape, .sums = engine_.sum_layout()});
    evaluations_ += std::ssize(run_lloyd(engine_, centers, labels, {.max_iter = 1})[0].passes);
    return {engine_.on_host(labels), static_cast<std::int32_t>(centers.shape.k)};
  }

  void keep(const std::vector<std::int64_t>& chosen) {
    Members population;
    std::vector<Objectives> objectives;
    for (const std::int64_t i : chosen) {
      population.push_back(population_[i]);
      objectives.push_back(objectives_[i]);
    }
    population_ = std::move(population);
    objectives_ = std::move(objectives);
  }

  /// The individual of the right k that agrees most with the others, or -1.
  std::int64_t most_typical() const {
    std::pair<double, std::int64_t> best{-1, -1};
    for (std::int64_t i = 0; i < std::ssize(population_); ++i) {
      if (method_.k && population_[i].count != *method_.k) continue;
      double total = 0;
      for (const Labelling& other : population_) {
        total += Agreement{population_[i], other, weights_}(Score::nmi).value_or(0);
      }
      if (total > best.first) best = {total, i};
    }
    return best.second;
  }

  Engine& engine_;
  const Ensemble& method_;
  std::uint64_t seed_;
  const Threads& threads_;
  std::span<const double> weights_;
  Neighbors neighbors_;
  Members population_;
  std::vector<Objectives> objectives_;
  std::int64_t evaluations_ = 0;
};

}  // namespace

Breeding mdsce(Engine& engine, const Members& first, const Ensemble& method, std::uint64_t seed,
               const Threads& threads) {
  return Breeder{engine, method, seed, threads}.breed(first);
}

}  // namespace covey
