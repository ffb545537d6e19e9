#include "host/methods/memetic/improver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/methods/descent.hpp"
#include "host/methods/hartigan.hpp"
#include "host/methods/runners_up.hpp"
#include "host/methods/starts.hpp"
#include "kernels/steps/seeding_steps.hpp"

namespace covey {
namespace {

double weight_of(const Rows& rows) {
  if (rows.weights == nullptr) return static_cast<double>(rows.n);
  return std::accumulate(rows.weights, rows.weights + rows.n, 0.0);
}

std::vector<double> without_least_useful(const Centers& set, const double* utilities,
                                         std::int64_t count) {
  const auto [one, k, d] = set.shape;
  std::vector<std::int64_t> order(k);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::int64_t c) { return std::pair{utilities[c], c}; });
  enum class Fate : std::uint8_t { open, shielded, dropped };
  std::vector<Fate> fates(k, Fate::open);
  for (const std::int64_t c : order) {
    if (fates[c] == Fate::shielded) continue;
    fates[c] = Fate::dropped;
    if (--count == 0) break;
    std::int64_t nearest = 0;
    double least = HUGE_VAL;
    for (std::int64_t other = 0; other < k; ++other) {
      if (fates[other] == Fate::dropped) continue;
      const double distance = squared_distance(set.at(0, c), set.at(0, other), d);
      if (distance >= least) continue;
      least = distance;
      nearest = other;
    }
    fates[nearest] = Fate::shielded;
  }
  std::vector<double> kept;
  for (std::int64_t c = 0; c < k; ++c) {
    if (fates[c] != Fate::dropped) kept.insert(kept.end(), set.at(0, c), set.at(0, c + 1));
  }
  return kept;
}

}  // namespace

/// Some solutions, in the engine's memory.
struct Improver::Batch {
  Batch(Engine& engine, std::span<Solution> some, std::int64_t k)
      : solutions(some), centers{.shape = {std::ssize(some), k, engine.rows().d}} {
    std::vector<double> joined;
    joined.reserve(centers.shape.values());
    for (const Solution& one : some)
      joined.insert(joined.end(), one.centers.begin(), one.centers.end());
    values = engine.upload(joined);
    centers.values = values.data();
  }

  void read_back(Engine& engine) const {
    const Array<double> reached = engine.on_host(values);
    for (const double* next = reached.data(); Solution& one : solutions) {
      std::copy_n(next, one.centers.size(), one.centers.begin());
      next += one.centers.size();
    }
  }

  std::span<Solution> solutions;
  Centers centers;
  Buffer<double> values;
  Buffer<std::int32_t> labels;
};

Improver::Improver(Engine& engine, const SoftRule& rule, std::int64_t budget, Random random)
    : engine_(engine),
      rule_(rule),
      random_(random),
      total_weight_(weight_of(engine.data().rows())),
      budget_(budget) {}

bool Improver::can_spend(std::int64_t passes) const {
  return passes <= budget_ - evaluations_ &&
         !engine_.must_stop(static_cast<double>(passes) * pass_seconds_ + closing_seconds());
}

Effort Improver::until_gain_below(double share, const Solution& like) const {
  if (!std::isfinite(like.cost)) return {.tol = share};
  // A step gains at least each cluster's weight times its squared shift.
  const std::int64_t k = std::ssize(like.centers) / engine_.rows().d;
  return {.max_shift = share * mean_cost(like) * static_cast<double>(k), .tol = share};
}

std::vector<Solution> Improver::seed(std::int64_t count, std::int64_t k, Seeding init,
                                     std::uint64_t seed, std::int64_t first) {
  const std::int64_t d = engine_.rows().d;
  const std::int64_t batch = batch_sets(engine_, k);
  std::vector<Solution> solutions;
  for (std::int64_t done = 0; done < count; done += batch) {
    const Shape shape{std::min(batch, count - done), k, d};
    const auto values = engine_.allocate<double>(shape.values());
    seed_centers(engine_, {values.data(), shape},
                 {.method = init, .seed = seed, .first_set = first + done}, {.shape = shape});
    const Array<double> seeds = engine_.on_host(values);
    for (const double* set = seeds.data(); set != seeds.data() + values.size(); set += k * d) {
      solutions.push_back({{set, set + k * d}});
    }
  }
  return solutions;
}

bool Improver::for_batches(std::span<Solution> solutions, std::int64_t least_passes,
                           const std::function<void(Batch&)>& visit) {
  while (!solutions.empty()) {
    if (evaluations_ > 0 && !can_spend(least_passes)) return false;
    const std::int64_t k = std::ssize(solutions.front().centers) / engine_.rows().d;
    std::int64_t sets = std::min(std::ssize(solutions), batch_sets(engine_, k));
    while (sets > 1 && !can_spend(sets * least_passes)) sets /= 2;
    Batch batch{engine_, solutions.first(sets), k};
    visit(batch);
    solutions = solutions.subspan(sets);
  }
  return true;
}

void Improver::run_kmeans(Batch& batch, const Effort& effort, std::int64_t passes_kept) {
  const Shape& shape = batch.centers.shape;
  engine_.reserve({.shape = shape,
                   .candidates = effort.far_rows,
                   .sums = engine_.sum_layout(),
                   .many_passes = true});
  batch.labels = engine_.allocate<std::int32_t>(shape.sets * engine_.rows().n);
  const auto passes_left = [&] { return (budget_ - evaluations_) / shape.sets - passes_kept; };
  const auto run = [&](bool with_moves) {
    const LloydOptions options{std::min(effort.max_iter, passes_left() - 1), effort.max_shift,
                               // Centres that are about to be dropped may as well be empty.
                               passes_kept > 0 ? EmptyAction::keep : EmptyAction::relocate};
    const double started = engine_.seconds();
    const std::vector<LloydOutcome> outcomes =
        with_moves ? run_hartigan(engine_, batch.centers, batch.labels, options)
                   : run_lloyd(engine_, batch.centers, batch.labels, options);
    pass_seconds_ =
        (outcomes.front().passes.front().seconds - started) / static_cast<double>(shape.sets);
    for (std::int64_t set = 0; set < shape.sets; ++set) {
      evaluations_ += std::ssize(outcomes[set].passes);
      batch.solutions[set].converged = outcomes[set].converged;
    }
  };
  const Effort::Moves moves = engine_.data().is_angular() ? Effort::none : effort.moves;
  run(moves == Effort::all);
  if (moves != Effort::one_round || !can_spend(4 * shape.sets)) return;
  evaluations_ += shape.sets;
  std::vector<char> unsettled;
  for (const Solution& one : batch.solutions) unsettled.push_back(one.converged ? 0 : 1);
  const std::vector<char> moved = move_single_rows(engine_, batch.centers, batch.labels, unsettled);
  if (std::ranges::count(moved, 1) > 0) run(false);
}

void Improver::draw_far_rows(Batch& batch, const Buffer<double>& distances, std::int64_t count) {
  const auto [sets, k, d] = batch.centers.shape;
  const auto bits = engine_.allocate<std::uint64_t>(sets * count);
  const auto peaks = engine_.allocate<double>(sets);
  const auto drawn = engine_.allocate<std::int64_t>(sets * count);
  engine_.for_each({steps::DrawBits{random_, 0, sets, evaluations_, count, bits.data()}});
  engine_.draw({sets, count, distances.data(), bits.data(), peaks.data(), drawn.data()});
  const Array<std::int64_t> numbers = engine_.on_host(drawn);
  for (std::int64_t set = 0; set < sets; ++set) {
    if (numbers[set * count] < 0) continue;  // every row lies on a centre
    const FetchedRows rows = engine_.fetch({&numbers[set * count], &numbers[set * count] + count});
    std::vector<double>& values = batch.solutions[set].far_rows;
    values.resize(count * d);
    for (std::int64_t i = 0; i < count * d; ++i) values[i] = rows.at(i / d, i % d);
  }
}

void Improver::measure(Batch& batch, std::int64_t far_rows) {
  const auto distances =
      far_rows > 0 ? engine_.allocate<double>(batch.labels.size()) : Buffer<double>{};
  const std::int64_t k = batch.centers.shape.k;
  const auto within = engine_.zeros<ExactSum>(batch.centers.shape.centers());
  const auto sizes = engine_.zeros<std::int64_t>(within.size());
  engine_.measure(
      {batch.centers, batch.labels.data(), distances.data(), within.data(), sizes.data()});
  const Array<ExactSum> sums = engine_.on_host(within);
  for (const ExactSum* sum = sums.data(); Solution& one : batch.solutions) {
    ExactSum total{};
    one.within.resize(k);
    for (double& cost : one.within) {
      cost = sum->value();
      total.add(*sum++);
    }
    one.cost = total.value();
  }
  if (far_rows > 0) draw_far_rows(batch, distances, far_rows);
}

void Improver::descend_by_rule(Batch& batch, const Effort& effort) {
  const Shape& shape = batch.centers.shape;
  const Scorer scorer{engine_,
                      {.rule = rule_,
                       .shape = shape,
                       .takes_steps = true,
                       .reach = reach_of(batch.solutions.front().centers)}};
  const std::int64_t passes = (budget_ - evaluations_) / shape.sets;
  const bool labels = effort.far_rows > 0 && passes > 1;
  const std::vector<DescentOutcome> outcomes =
      descend(engine_, scorer, batch.centers,
              {.max_iter = std::min(effort.max_iter, passes - (labels ? 2 : 1)),
               .tol = std::max(effort.tol, scorer.dtype() == DType::float32 ? 1e-7 : 1e-11),
               .relocation = evaluations_,
               .stage = "local steps"});
  evaluations_ += passes_of(outcomes);
  if (labels) {
    engine_.reserve({.shape = shape, .candidates = effort.far_rows});
    batch.labels = engine_.allocate<std::int32_t>(shape.sets * engine_.rows().n);
    engine_.assign({.centers = batch.centers, .labels = batch.labels.data()});
    evaluations_ += shape.sets;
    measure(batch, effort.far_rows);
  }
  for (std::size_t set = 0; set < outcomes.size(); ++set) {
    const std::vector<HistoryEntry>& history = outcomes[set].history;
    batch.solutions[set].cost = history.empty() ? HUGE_VAL : history.back().objective;
    batch.solutions[set].converged = outcomes[set].converged;
  }
}

void Improver::improve(std::span<Solution> solutions, const Effort& effort) {
  for_batches(solutions, 2, [&](Batch& batch) {
    if (rule_.kind == SoftKind::squared) {
      run_kmeans(batch, effort);
      measure(batch, effort.far_rows);
    } else {
      descend_by_rule(batch, effort);
    }
    batch.read_back(engine_);
  });
}

bool Improver::drop_centers(std::span<Solution> solutions, std::int64_t count,
                            const Effort& lloyd) {
  return for_batches(solutions, 3, [&](Batch& batch) {
    run_kmeans(batch, lloyd, 1);
    const Array<double> values = engine_.on_host(batch.values);
    const Centers reached{values.data(), batch.centers.shape};
    const std::vector<double> utilities = utilities_of(engine_, reached, batch.labels.data());
    const auto [sets, k, d] = reached.shape;
    evaluations_ += sets;
    for (std::int64_t set = 0; set < sets; ++set) {
      batch.solutions[set] = {
          without_least_useful({reached.at(set, 0), {1, k, d}}, &utilities[set * k], count)};
    }
  });
}

}  // namespace covey
