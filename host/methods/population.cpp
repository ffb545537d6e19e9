// Clustering by population search: an individual is one set of centres, so a population is a batch
// and one pass over the rows scores all of it.
#include "host/methods/population.hpp"

#include <algorithm>
#include <utility>

#include "host/engine/sparse_rows.hpp"
#include "host/methods/fuzziness.hpp"
#include "host/methods/matching.hpp"
#include "host/methods/polish.hpp"
#include "host/methods/searches/searches.hpp"
#include "host/methods/soft_result.hpp"
#include "host/methods/starts.hpp"
#include "kernels/steps/descent_steps.hpp"
#include "kernels/steps/row_steps.hpp"
#include "kernels/steps/search_steps.hpp"

namespace covey {
namespace {

/// The range of each feature, with no way to score yet.
Landscape data_box(Engine& engine) {
  const Rows& rows = engine.rows();
  if (rows.is_sparse()) {
    auto [low, high] = sparse_ranges(engine.data().rows());
    return {std::move(low), std::move(high), center_form(engine)};
  }
  const std::int64_t parts = std::min(ceil_div(rows.n, 256), ceil_div(1 << 18, rows.d));
  const auto low = engine.allocate<double>(parts * rows.d);
  const auto high = engine.allocate<double>(parts * rows.d);
  engine.for_each({steps::FindRanges{rows, parts, low.data(), high.data()}});
  const auto fold = [&](const Buffer<double>& by_part, auto pick) {
    const Array<double> values = engine.on_host(by_part);
    std::vector<double> folded(values.begin(), values.begin() + rows.d);
    for (std::size_t i = 0; i < values.size(); ++i) {
      folded[i % rows.d] = pick(folded[i % rows.d], values[i]);
    }
    return folded;
  };
  return {fold(low, std::ranges::min), fold(high, std::ranges::max), center_form(engine)};
}

/// Puts each set's centres in the order that lies nearest to the first set's.
void align_to_first(Engine& engine, const Centers& batch) {
  const Shape shape = batch.shape;
  if (shape.k > 512) return;  // a matching takes up to k^3 steps
  std::vector<double> costs(shape.k * shape.k);
  const Array<double> values = engine.download(batch.values, shape.values());
  const Centers before{values.data(), shape};
  std::vector<double> aligned(values.begin(), values.end());
  for (std::int64_t set = 1; set < shape.sets && !engine.must_stop(0, 0.5); ++set) {
    for (std::int64_t i = 0; i < shape.k * shape.k; ++i) {
      costs[i] = squared_distance(before.at(0, i / shape.k), before.at(set, i % shape.k), shape.d);
    }
    const auto order = least_cost_matching(
        shape.k, [&](std::int64_t place, std::int64_t c) { return costs[place * shape.k + c]; });
    for (std::int64_t place = 0; place < shape.k; ++place) {
      std::copy_n(before.at(set, order[place]), shape.d,
                  &aligned[(set * shape.k + place) * shape.d]);
    }
  }
  engine.upload(batch.values, aligned.data(), shape.values());
}

class PopulationFit {
 public:
  PopulationFit(Engine& engine, const PopulationSearch& method, const SoftRule& rule,
                bool with_distances)
      : engine_(engine),
        method_(method),
        with_distances_(with_distances),
        given_(method.centers ? engine.data().prepare_centers(*method.centers)
                              : std::vector<double>{}),
        box_(data_box(engine)),
        scoring_{.rule = rule,
                 .shape = {*method.population, method.k, engine.rows().d},
                 .takes_steps = *method.local_steps > 0,
                 .reach = reach_of(given_)} {}

  /// One whole search, which ends by `deadline` in the engine's seconds if that is not 0.
  Result run(std::uint64_t seed, double deadline) {
    engine_.set_time_limit(deadline);
    const std::int64_t budget =
        method_.max_evaluations > 0 ? method_.max_evaluations / method_.n_init : no_limit;
    Buffer<double> first = first_population(seed);
    ScorerOptions largest = scoring_;
    if (method_.algorithm == Search::aco)
      largest.shape.sets = std::max(*method_.population, method_.ants);
    const Scorer scorer{engine_, largest};
    SearchRun search{engine_, std::move(first), scoring_.shape, landscape(scorer, seed),
                     search_options(seed, budget, deadline)};
    kind_of(method_.algorithm).run(search, method_);
    return finish(search, budget - search.evaluations(), seed);
  }

 private:
  Buffer<double> first_population(std::uint64_t seed) {
    Buffer<double> values = engine_.allocate<double>(scoring_.shape.values());
    const Centers centers{values.data(), scoring_.shape};
    make_starts(engine_, centers, method_.init, seed);
    if (!given_.empty()) engine_.upload(centers.values, given_.data(), std::ssize(given_));
    if (method_.align) align_to_first(engine_, centers);
    return values;
  }

  Landscape landscape(const Scorer& scorer, std::uint64_t seed) const {
    Landscape landscape = box_;
    landscape.evaluations_each = *method_.local_steps + 1;
    landscape.score = [this, &scorer, seed](const Population& population) {
      for (std::int64_t step = 0; step < *method_.local_steps; ++step) {
        scorer.pull(population.trials, population.trial_costs, population.idle);
        steps::MoveToPulls move = scorer.move(population.trials, population.idle);
        move.round = &population.state->round;
        move.random = {seed + step, Purpose::relocation};
        engine_.for_each({move});
      }
      scorer.score(population.trials, population.trial_costs, population.idle);
    };
    return landscape;
  }

  /// Part of each budget is kept back for the polish.
  SearchOptions search_options(std::uint64_t seed, std::int64_t budget, double deadline) const {
    const std::int64_t kept = method_.polish ? std::min<std::int64_t>(budget / 10, 1000) : 0;
    SearchOptions options{
        .limits = {generation_limit(method_), budget - kept, method_.patience},
        .seed = seed,
    };
    if (deadline == 0) return options;
    const double end = deadline - (method_.polish ? 0.1 * (deadline - engine_.seconds()) : 0);
    options.time_share = end / deadline;
    if (options.limits.generations == no_limit && budget == no_limit) options.deadline = end;
    return options;
  }

  Result finish(const SearchRun& search, std::int64_t budget, std::uint64_t seed) {
    const SoftRule& rule = scoring_.rule;
    const Centers best = search.best();
    const Polished polished =
        method_.polish ? polish(engine_, best, scoring_, budget, seed) : Polished{};
    Result result = result_with_no_empty_cluster(
        engine_, std::string{kind_of(method_.algorithm).name}, best, rule, with_distances_);
    result.iterations = search.history().back().iteration;
    result.evaluations = search.evaluations() + polished.evaluations;
    result.converged = method_.polish ? polished.converged : search.converged();

    std::vector<HistoryEntry> history = search.history();
    if (polished.evaluations > 0) {
      history.push_back({result.iterations + 1, result.evaluations, 0, engine_.seconds()});
    }
    set_search_history(result, engine_, rule, std::move(history));
    result.objective_before_polish =
        ends_with_kmeans(method_) ? result.objective : result.history[result.iterations].objective;
    return result;
  }

  Engine& engine_;
  const PopulationSearch& method_;
  bool with_distances_;
  std::vector<double> given_;
  Landscape box_;
  ScorerOptions scoring_;
};

}  // namespace

Result fit_method(Engine& engine, const PopulationSearch& given, const Settings& settings) {
  const PopulationSearch method = with_defaults(given);
  std::optional<CollapseRisk> risk;
  if (method.fitness == Fitness::fcm) risk.emplace(engine);
  const double m =
      risk && method.fuzziness == 0 ? risk->fuzziness(method.fuzziness_rule) : method.fuzziness;
  PopulationFit fit{engine, method, rule_of(*method.fitness, m), settings.distances};

  const Random seeds{settings.seed, Purpose::restart};
  Result best;
  std::int64_t evaluations = 0;
  std::int64_t restart = 0;
  for (; restart < method.n_init; ++restart) {
    const double share = static_cast<double>(restart + 1) / static_cast<double>(method.n_init);
    engine.set_time_limit(method.max_seconds);
    if (restart > 0 && engine.must_stop()) break;
    Result result = fit.run(seeds.bits(0, 0, restart), share * method.max_seconds);
    evaluations += result.evaluations;
    if (restart == 0 || result.objective < best.objective) best = std::move(result);
  }
  best.evaluations = evaluations;
  best.n_init = restart;
  best.interrupted = engine.interrupted();
  if (risk) risk->warn(best);
  return best;
}

}  // namespace covey
