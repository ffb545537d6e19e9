#include "host/methods/medoids/medoid_seeding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "covey/error.hpp"
#include "host/methods/pairs/central_rows.hpp"
#include "host/methods/partition.hpp"

namespace covey {
namespace {

constexpr MedoidSet::Move addition = MedoidSet::Move::addition;

bool wants_another(MedoidSet& set, std::int64_t k) {
  set.engine().report({"seeding", set.size(), k});
  return set.size() < k && set.total() > 0 && !set.engine().must_stop(0, seeding_share);
}

void add(MedoidSet& set, std::int64_t row) {
  set.place(static_cast<std::int32_t>(set.size()), row);
}

/// Greedy k-means++, with the metric's own costs.
void seed_plus_plus(MedoidSet& set, std::int64_t k, Random random, std::int64_t restart) {
  const RowList& members = set.members();
  std::vector<double> weights;
  for (const std::int64_t row : members.numbers()) {
    weights.push_back(set.engine().data().rows().weight(row));
  }
  add(set, members[draw_by_cost(weights, 1, random, restart * k)[0]]);
  const std::int64_t trials = 2 + static_cast<std::int64_t>(std::log(k));
  while (wants_another(set, k)) {
    RowNumbers drawn = draw_by_cost(set.costs(), trials, random, restart * k + set.size());
    for (std::int64_t& place : drawn) place = members[place];
    add(set, std::ranges::max(set.price(addition, drawn), {}, &Offer::gain).row);
  }
}

/// The member that would gain most, the first on a tie. Gains only shrink as medoids are added, so
/// `bounds` from earlier calls spare most members a new price.
Offer best_addition(MedoidSet& set, std::vector<double>& bounds) {
  const RowList& members = set.members();
  RowNumbers order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::int64_t place) { return std::pair{-bounds[place], place}; });
  Offer best;
  for (std::int64_t first = 0; first < members.size(); first += MedoidSet::block) {
    const double to_beat = static_cast<double>(best.gain - set.noise()) * set.unit();
    if (bounds[order[first]] < to_beat || set.engine().must_stop(0, seeding_share)) break;
    RowNumbers rows(std::min(MedoidSet::block, members.size() - first));
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = members[order[first + i]];
    std::int64_t at = first;
    for (const Offer& offer : set.price(addition, rows)) {
      bounds[order[at++]] = static_cast<double>(offer.gain + set.noise()) * set.unit();
      if (std::pair{offer.gain, -offer.row} > std::pair{best.gain, -best.row}) best = offer;
    }
  }
  return best;
}

/// BUILD (Kaufman and Rousseeuw, 1990).
void build(MedoidSet& set, std::int64_t k) {
  Engine& engine = set.engine();
  const RowList& members = set.members();
  const Array<double> totals = sum_over_targets(
      engine, "seeding", seeding_share,
      {engine.data().dissimilarity(), members.set(), members.set(), /*queries_are_columns=*/true});
  if (totals.empty()) return;
  add(set, members[std::ranges::min_element(totals) - totals.begin()]);
  std::vector<double> bounds(members.size(), HUGE_VAL);
  while (wants_another(set, k)) {
    const Offer best = best_addition(set, bounds);
    if (best.gain == 0) return;
    add(set, best.row);
  }
}

RowNumbers with_random_rows(RowNumbers chosen, RowNumbers members, std::int64_t k,
                            Uniforms uniforms) {
  const std::unordered_set<std::int64_t> taken{chosen.begin(), chosen.end()};
  std::erase_if(members, [&](std::int64_t row) { return taken.contains(row); });
  for (; std::ssize(chosen) < k && !members.empty(); members.pop_back()) {
    std::swap(members[uniforms.below(std::ssize(members))], members.back());
    chosen.push_back(members.back());
  }
  chosen.resize(k, chosen.back());
  return chosen;
}

}  // namespace

void seed_medoids(MedoidSet& set, MedoidSeeding seeding, std::int64_t k, std::uint64_t seed,
                  std::int64_t restart) {
  set.reset(seeding == MedoidSeeding::park_jun ? central_rows(set.engine(), set.members(), k)
                                               : RowNumbers{});
  const Random random{seed, Purpose::medoids};
  if (seeding == MedoidSeeding::kmeans_plus_plus) seed_plus_plus(set, k, random, restart);
  if (seeding == MedoidSeeding::build) build(set, k);
  if (set.size() == k) return;
  set.reset(with_random_rows(set.medoids(), set.members().numbers(), k, {random, 1, restart, 0}));
}

RowNumbers find_rows(Engine& engine, const MatrixView& centers) {
  const Rows& rows = engine.data().rows();
  const std::vector<double> given = engine.data().prepare_centers(centers);
  const Buffer<double> values = engine.upload(given);
  const Centers starts{values.data(), {1, centers.rows, rows.d}};
  const auto labels = engine.allocate<std::int32_t>(rows.n);
  engine.reserve({.shape = starts.shape});
  engine.assign({.centers = starts, .labels = labels.data()});
  const Partition nearest = best_partition(engine, starts, labels, /*with_distances=*/true);

  RowNumbers found(centers.rows, -1);
  for (std::int64_t row = 0; row < rows.n; ++row) {
    std::int64_t& best = found[nearest.labels[row]];
    if (rows.weight(row) == 0) continue;
    if (best < 0 || nearest.distances[row] < nearest.distances[best]) best = row;
  }
  for (std::int64_t c = 0; c < centers.rows; ++c) {
    // A copy may have passed through float32, or through text with as few digits.
    const double* const center = &given[c * rows.d];
    const double slack = 0x1p-36 * std::inner_product(center, center + rows.d, center, 0.0);
    if (found[c] >= 0 && nearest.distances[found[c]] <= slack) continue;
    throw DataError{{
        .place = fmt::format("the starting centres, row {}", c),
        .cause = "it repeats an earlier one, or is not a row of the data with a positive weight",
        .remedy =
            "medoids are rows: give k different ones, as the centers.csv of a medoid fit does",
    }};
  }
  return found;
}

}  // namespace covey
