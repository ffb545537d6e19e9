#include "host/methods/memetic/evolution.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "host/methods/memetic/breathing.hpp"
#include "host/methods/memetic/parents.hpp"
#include "host/methods/memetic/progress.hpp"

namespace covey {
namespace {

/// A search with a budget ends once this many populations in a row have only matched the best.
constexpr std::int64_t agreements_needed = 4;
/// A matching takes up to k^3 steps, so above this k, Crossover::mixed always merges.
constexpr std::int64_t largest_match = 512;
/// Each member has this many for its children's mutations.
constexpr std::int64_t far_rows = 32;

class Evolution {
 public:
  Evolution(Improver& improver, const Memetic& method, std::uint64_t seed)
      : improver_(improver),
        method_(method),
        seed_(seed),
        d_(improver.engine().rows().d),
        small_clusters_(improver.has_small_clusters(method.k)),
        // Large clusters creep for long and are stopped short, so one optimum has many costs.
        effort_(small_clusters_ ? Effort{.tol = 1e-9, .moves = Effort::one_round} : Effort{}),
        resolution_(small_clusters_ ? 1e-7 : 5e-5) {}

  Evolved run(const std::vector<double>& given) {
    const bool has_budget = method_.max_seconds > 0 || method_.max_evaluations > 0;
    const bool until_agreed = method_.n_init == 0 && has_budget;
    std::int64_t populations = 0;
    std::int64_t agreements = 0;
    do {
      const Solution earlier = champion_.best;
      populate(populations == 0 ? given : std::vector<double>{}, populations);
      champion_.converged = breed_until_stalled();
      if (populations++ == 0 || members_.empty()) continue;
      if (are_alike(members_.front().cost, earlier.cost)) {
        ++agreements;
        continue;
      }
      // Each may have the better centres somewhere.
      admit({earlier});
      champion_.converged = breed_until_stalled();
      if (is_gain(champion_.best.cost, earlier.cost)) agreements = 0;
    } while (!is_solved() && improver_.can_spend(2) &&
             (until_agreed ? agreements < agreements_needed : populations < method_.n_init));
    return {std::move(champion_), std::move(members_), populations};
  }

 private:
  bool are_alike(double a, double b) const {
    return std::abs(a - b) <= resolution_ * std::min(a, b);
  }
  bool is_gain(double cost, double before) const {
    return cost < before && !are_alike(cost, before);
  }
  bool is_solved() const { return method_.k == 1 || champion_.best.cost == 0; }

  void improve(std::span<Solution> solutions) {
    effort_.far_rows = far_rows;
    improver_.improve(solutions, effort_);
  }

  void populate(const std::vector<double>& given, std::int64_t number) {
    members_.clear();
    const auto add = [&](std::vector<Solution> starts) {
      improve(starts);
      admit(std::move(starts));
    };
    const auto seeds = [&](std::int64_t first, std::int64_t count) {
      return improver_.seed(count, method_.k, method_.init,
                            Random{seed_, Purpose::restart}.bits(0, 0, number), first);
    };
    // One goes ahead, and breathes, so that even a short time limit sees a good fit.
    const std::int64_t ahead = number == 0 ? 1 : 0;
    if (number == 0) add(given.empty() ? seeds(0, 1) : std::vector<Solution>{{given}});
    if (number == 0 && improver_.rule().kind == SoftKind::squared && method_.k > 1) {
      Champion breathed;
      breathed.book(members_.front(), improver_);
      breathe(improver_, {.k = method_.k}, members_.front(), breathed, {seed_, Purpose::breathing});
      add({breathed.best});
    }
    if (method_.k > 1 && improver_.can_spend(2)) add(seeds(ahead, method_.population - ahead));
    champion_.book(members_.empty() ? champion_.best : members_.front(), improver_);
  }

  /// Keeps the best of old and new, and no two of a cost.
  void admit(std::vector<Solution> newcomers) {
    for (Solution& one : newcomers) {
      if (std::isfinite(one.cost) || members_.empty()) members_.push_back(std::move(one));
    }
    std::ranges::sort(members_, {},
                      [](const Solution& one) { return std::tie(one.cost, one.centers); });
    const auto clones = std::ranges::unique(
        members_, [&](double a, double b) { return are_alike(a, b); }, &Solution::cost);
    members_.erase(clones.begin(), clones.end());
    if (std::ssize(members_) > method_.population) members_.resize(method_.population);
    if (!small_clusters_ && !members_.empty())
      effort_ = improver_.until_gain_below(resolution_ / 5, members_.front());
  }

  /// Returns false if a limit came first.
  bool breed_until_stalled() {
    std::int64_t barren = 0;
    for (std::int64_t done = 0; !is_solved(); ++done) {
      if (method_.patience > 0 && barren >= method_.patience) return true;
      if (done == method_.max_iter || members_.empty() || !improver_.can_spend(2)) return false;
      const double before = members_.front().cost;
      std::vector<Solution> children = make_children();
      if (children.empty()) return false;
      improve(children);
      admit(std::move(children));
      champion_.book(members_.front(), improver_);
      report_progress(improver_.engine(), memetic_stage, done + 1, method_.max_iter);
      barren = is_gain(members_.front().cost, before) ? 0 : barren + 1;
    }
    return true;
  }

  /// All of one generation are made the same way, so that they make one batch. There are none if
  /// time or passes ran out.
  std::vector<Solution> make_children() {
    // The improver draws item 0.
    Uniforms draws{{seed_, Purpose::memetic}, 0, ++generation_, 1};
    const std::int64_t k = method_.k;
    const bool alone = members_.size() == 1;
    const bool matches = method_.crossover == Crossover::mixed
                             ? k <= largest_match && draws.next() < 0.4
                             : method_.crossover == Crossover::match;
    // A whole merge is the greedier, and a local one the likelier to improve on a good parent.
    const std::int64_t donated =
        draws.next() < 0.3 ? k : static_cast<std::int64_t>(std::pow(k + 1, draws.next()));
    std::vector<Solution> children;
    std::vector<std::pair<std::int64_t, std::int64_t>> mutants;
    std::size_t largest = 0;
    for (std::int64_t i = 0; i < method_.offspring; ++i) {
      if (!improver_.can_spend(1)) return {};
      const std::int64_t first = tournament(draws, -1);
      const Parents parents{members_[first].centers,
                            members_[alone ? first : tournament(draws, first)].centers, d_};
      children.push_back({matches ? parents.matched(draws) : parents.pooled(donated, draws)});
      largest = std::max(largest, children.back().centers.size());
      if (alone || draws.next() < method_.mutation_rate) mutants.emplace_back(i, first);
    }
    for (Solution& child : children) {
      // Twins of its own centres fill it up, and are the first to go.
      for (std::size_t i = 0; child.centers.size() < largest; ++i)
        child.centers.push_back(child.centers[i]);
    }
    for (auto extra = static_cast<std::int64_t>(largest) / d_ - k; extra > 0; extra /= 2) {
      if (!improver_.drop_centers(children, extra - extra / 2, {.max_iter = 1})) return {};
    }
    for (const auto& [child, mother] : mutants) {
      const std::vector<double>& far = members_[mother].far_rows;
      if (far.empty()) continue;
      const double* row = &far[draws.below(std::ssize(far) / d_) * d_];
      std::copy_n(row, d_, &children[child].centers[draws.below(k) * d_]);
    }
    return children;
  }

  /// The members are in order, so the lower number wins.
  std::int64_t tournament(Uniforms& draws, std::int64_t barred) const {
    const std::int64_t count = std::ssize(members_) - (barred >= 0 ? 1 : 0);
    const std::int64_t one = draws.below(count);
    const std::int64_t winner = std::min(one, draws.below(count));
    return barred >= 0 && winner >= barred ? winner + 1 : winner;
  }

  Improver& improver_;
  const Memetic& method_;
  std::uint64_t seed_;
  std::int64_t d_;
  bool small_clusters_;
  Effort effort_;
  /// Costs that differ by at most this share count as equal.
  double resolution_;
  std::vector<Solution> members_;
  Champion champion_;
  std::int64_t generation_ = 0;
};

}  // namespace

Evolved evolve(Improver& improver, const Memetic& method, const std::vector<double>& given,
               std::uint64_t seed) {
  return Evolution{improver, method, seed}.run(given);
}

}  // namespace covey
