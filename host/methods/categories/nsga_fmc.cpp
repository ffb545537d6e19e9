// An individual stands for a matrix of memberships, which follows from its fuzzy centroids, so only
// those are kept. A child takes two passes: one folds its crossed and mutated memberships into
// centroids, and one scores the memberships that those give.
#include "host/methods/categories/nsga_fmc.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/methods/categories/centroid_passes.hpp"
#include "host/methods/matching.hpp"
#include "host/methods/pareto.hpp"
#include "host/methods/starts.hpp"
#include "kernels/host_memory.hpp"
#include "kernels/memory_budget.hpp"

namespace covey {
namespace {

/// [k, k]: half the L1 distance from each centroid of `a` to each of `b`.
std::vector<double> gaps_between(const Shares& a, const Shares& b, const CentroidBatch& layout) {
  const std::int64_t k = layout.k;
  std::vector<double> gaps(k * k);
  for (std::int64_t at = 0; at < layout.slots * layout.stride(); at += layout.stride()) {
    for (std::int64_t j = 0; j < k; ++j) {
      for (std::int64_t l = 0; l < k; ++l) gaps[j * k + l] += std::abs(a[at + j] - b[at + l]) / 2;
    }
  }
  return gaps;
}

/// `shares` with its centroids in the order that brings them nearest to those of `pattern`.
Shares aligned(const Shares& shares, const Shares& pattern, const CentroidBatch& layout) {
  const std::vector<double> gaps = gaps_between(pattern, shares, layout);
  const std::vector<std::int64_t> partners = least_cost_matching(
      layout.k, [&](std::int64_t j, std::int64_t l) { return gaps[j * layout.k + l]; });
  Shares result(shares.size());
  for (std::int64_t at = 0; at < std::ssize(shares); at += layout.stride()) {
    for (std::int64_t j = 0; j < layout.k; ++j) result[at + j] = shares[at + partners[j]];
  }
  return result;
}

/// Each centroid's fuzzy cost at the others.
double separation_of(const Shares& shares, const CentroidBatch& layout, double m) {
  const std::vector<double> gaps = gaps_between(shares, shares, layout);
  const SoftRule rule{SoftKind::fuzzy, m};
  double separation = 0;
  for (std::int64_t j = 0; j < layout.k; ++j) {
    std::vector<double> others(gaps.begin() + j * layout.k, gaps.begin() + (j + 1) * layout.k);
    others.erase(others.begin() + j);
    const double least = std::ranges::min(others);
    double total = 0;
    for (const double gap : others) total += rule.closeness(gap, least);
    for (const double gap : others)
      separation += std::pow(rule.closeness(gap, least) / total, m) * gap;
  }
  return separation;
}

struct Individual {
  Shares shares;
  PassTotals totals;
  double separation = 0;

  /// By cluster.
  std::vector<double> compactness() const {
    std::vector<double> terms(totals.within.size());
    std::ranges::transform(totals.within, totals.share, terms.begin(),
                           [](double cost, double share) { return share > 0 ? cost / share : 0; });
    return terms;
  }

  Objectives objectives() const {
    const std::vector<double> terms = compactness();
    return {std::accumulate(terms.begin(), terms.end(), 0.0), -separation};
  }
};

/// Individuals with an empty cluster come last.
std::vector<Objectives> standings(const std::vector<Individual>& population) {
  std::vector<Objectives> all;
  all.reserve(population.size());
  for (const Individual& one : population) {
    const bool has_empty = std::ranges::count(one.totals.members, 0) > 0;
    all.push_back(has_empty ? Objectives{HUGE_VAL, HUGE_VAL} : one.objectives());
  }
  return all;
}

/// Of these members, the first of the largest mean top membership.
std::int64_t crispest(const std::vector<Individual>& population,
                      const std::vector<std::int64_t>& members) {
  return std::ranges::max(members, {}, [&](std::int64_t i) { return population[i].totals.top; });
}

class Evolution {
 public:
  Evolution(Engine& engine, const NsgaFmc& method, const CategoryTable& table, std::uint64_t seed)
      : engine_(engine),
        method_(method),
        table_(table),
        layout_(table.layout()),
        seed_(seed),
        passes_(engine, table, method.fuzziness, method.population),
        others_(engine.allocate<double>(passes_.most_sets() * layout_.set_size())),
        cuts_(engine.allocate<std::int64_t>(passes_.most_sets())) {}

  std::vector<Individual> run(const CategorySeeder& seeder) {
    seed(seeder);
    select();
    const double seeding_seconds = engine_.seconds();
    for (double seconds = 0; generation_ < method_.max_iter && !engine_.must_stop(seconds);) {
      ++generation_;
      breed();
      select();
      engine_.report({.stage = "nsga-fmc", .done = generation_, .total = method_.max_iter});
      // The front is yet to be labelled, which may take as long as a generation.
      seconds = 2 * (engine_.seconds() - seeding_seconds) / static_cast<double>(generation_);
    }
    return std::move(population_);
  }

  const std::vector<HistoryEntry>& history() const { return history_; }

 private:
  void upload(const CentroidBatch& batch, std::int64_t set, const Shares& shares) {
    engine_.upload(batch.at(set), shares.data(), std::ssize(shares));
  }

  /// Moves the centroids to their memberships, as `crossing` changes those, and adds them.
  void add_batch(const CentroidBatch& batch, const Crossing& crossing) {
    passes_.pass(batch, /*pulls=*/true, crossing);
    engine_.for_each({passes_.move(batch, /*hard=*/false)});
    passes_.pass(batch, /*pulls=*/false);
    evaluations_ += 2 * batch.sets;
    for (std::int64_t set = 0; set < batch.sets; ++set) {
      Individual& added =
          population_.emplace_back(Individual{passes_.download(batch, set), passes_.totals(set)});
      added.separation = separation_of(added.shares, layout_, method_.fuzziness);
    }
  }

  void seed(const CategorySeeder& seeder) {
    const std::int64_t most = std::min(passes_.most_sets(), batch_sets(engine_, layout_.k));
    for (std::int64_t first = 0; first < method_.population; first += most) {
      if (first > 0 && engine_.must_stop(0, 0.5)) break;
      const Shape shape{std::min(most, method_.population - first), layout_.k, engine_.rows().d};
      const auto values = engine_.allocate<double>(shape.values());
      const Centers starts{values.data(), shape};
      seeder.seed(starts, first);
      const CentroidBatch batch = passes_.start_batch(shape.sets);
      for (std::int64_t set = 0; set < shape.sets; ++set) {
        upload(batch, set,
               table_.shares_of(engine_.download(starts.at(set, 0), shape.k * shape.d)));
      }
      add_batch(batch, {});
    }
  }

  void breed() {
    const std::int64_t n = engine_.rows().n;
    for (std::int64_t first = 0; first < method_.population; first += passes_.most_sets()) {
      if (engine_.must_stop()) break;
      const CentroidBatch batch =
          passes_.start_batch(std::min(passes_.most_sets(), method_.population - first));
      CentroidBatch others = batch;
      others.shares = others_.data();
      std::vector<std::int64_t> cuts(batch.sets, n);
      for (std::int64_t set = 0; set < batch.sets; ++set) {
        Uniforms random{{seed_, Purpose::pareto}, first + set, generation_, 0};
        const Shares& mother = population_[tournament(ranks_, random)].shares;
        upload(batch, set, mother);
        if (random.next() >= method_.crossover_rate) continue;
        upload(others, set,
               aligned(population_[tournament(ranks_, random)].shares, mother, layout_));
        cuts[set] = 1 + random.below(n - 1);
      }
      engine_.upload(cuts_.data(), cuts.data(), batch.sets);
      add_batch(batch, {others,
                        cuts_.data(),
                        method_.mutation_rate,
                        {seed_, Purpose::categories},
                        first,
                        generation_});
    }
  }

  void select() {
    const std::vector<ParetoRank> ranks = pareto_ranks(standings(population_));
    std::vector<Individual> kept;
    ranks_.clear();
    for (const std::int64_t i : survivors(ranks, method_.population)) {
      kept.push_back(std::move(population_[i]));
      ranks_.push_back(ranks[i]);
    }
    population_ = std::move(kept);
    const Individual& answer =
        population_[crispest(population_, pareto_front(standings(population_)))];
    history_.push_back({generation_, evaluations_, answer.objectives()[0], engine_.seconds()});
  }

  Engine& engine_;
  const NsgaFmc& method_;
  const CategoryTable& table_;
  CentroidBatch layout_;
  std::uint64_t seed_;
  CentroidPasses passes_;
  Buffer<double> others_;
  Buffer<std::int64_t> cuts_;
  std::vector<Individual> population_;
  /// Of the parents.
  std::vector<ParetoRank> ranks_;
  std::vector<HistoryEntry> history_;
  std::int64_t generation_ = 0;
  std::int64_t evaluations_ = 0;
};

}  // namespace

Result fit_centroids(Engine& whole, Engine& trained, const NsgaFmc& method,
                     const Settings& settings) {
  CategorySeeder seeder{trained, trained.data().dissimilarity(), method.init, method.centers,
                        settings.seed};
  const CategoryTable table{trained, method.k, seeder};
  // Parents and children, and at the end the labels of a front that may hold them all.
  MemoryBudget{"host memory", settings.compute.memory_limit, host_memory_bytes()}.require(
      method.population * (16 * table.layout().set_size() + 4 * whole.rows().n));
  std::vector<Individual> population;
  std::vector<HistoryEntry> history;
  {
    Evolution evolution{trained, method, table, settings.seed};
    population = evolution.run(seeder);
    history = evolution.history();
  }
  if (&whole != &trained) {
    CentroidPasses passes{whole, table, method.fuzziness, 1};
    for (Individual& one : population) one.totals = passes.score(one.shares);
  }

  const std::vector<std::int64_t> members = pareto_front(standings(population));
  const std::int64_t chosen = crispest(population, members);
  Result result;
  std::vector<FrontMember> front;
  for (const std::int64_t i : members) {
    const Individual& one = population[i];
    Model model = table.model_of(one.shares, {}, /*hard=*/false);
    model.algorithm = "nsga-fmc";
    model.fuzziness = method.fuzziness;
    Result own = centroid_result(whole, model, one.totals, one.compactness(), settings.distances);
    front.push_back({{own.objective, one.separation}, method.k, own.labels, i == chosen});
    if (i == chosen) result = std::move(own);
  }
  result.objective_name = "compactness";
  result.front_objectives = {"compactness", "separation"};
  result.front = std::move(front);
  result.iterations = history.back().iteration;
  result.evaluations = history.back().evaluations;
  result.history = std::move(history);
  return result;
}

}  // namespace covey
