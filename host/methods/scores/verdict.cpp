#include "host/methods/scores/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace covey {
namespace {

std::optional<double> if_finite(double value) {
  return std::isfinite(value) ? std::optional{value} : std::nullopt;
}

Criterion picking(std::string_view name, ScoreValues values, double sign, const KChoice& choice) {
  Criterion criterion{std::string{name}, std::move(values)};
  double best = -HUGE_VAL;
  for (std::size_t i = 0; i < choice.ks.size(); ++i) {
    const std::optional<double>& value = criterion.values[i];
    if (!value || sign * *value <= best) continue;
    best = sign * *value;
    criterion.best_k = choice.ks[i];
  }
  return criterion;
}

/// How far ln J lies below the line that joins its ends, with both axes scaled to [0, 1].
Criterion elbow(const KChoice& choice) {
  const std::vector<double>& objectives = choice.objectives;
  const double fall = std::log(objectives.front() / objectives.back());
  ScoreValues depths(objectives.size());
  for (std::size_t i = 0; i < depths.size() && depths.size() > 2 && std::isfinite(fall); ++i) {
    const double along = static_cast<double>(i) / static_cast<double>(depths.size() - 1);
    depths[i] = if_finite(std::log(objectives.front() / objectives[i]) / fall - along);
  }
  return picking("elbow", std::move(depths), 1, choice);
}

bool shows_clusters(std::span<const Gaps::Gap> gaps) {
  // The rows' own fits are searched harder than the reference sets', which is worth a few percent.
  constexpr double least_gain = 0.05;
  return std::ranges::any_of(gaps, [&](const Gaps::Gap& gap) {
    return gap.value - gaps[0].value > least_gain + 2 * std::hypot(gap.error, gaps[0].error);
  });
}

/// The least k whose gap is within an error of the next one's. Where clusters lie evenly, the gap
/// is flat until k nears their number, so a k must first be clearly better than one cluster.
Criterion gap_criterion(std::span<const Gaps::Gap> gaps, KChoice& choice) {
  Criterion criterion{.name = "gap", .values = ScoreValues(choice.ks.size()), .votes = true};
  for (std::size_t i = 1; i < gaps.size(); ++i) {
    const Gaps::Gap pair[] = {gaps[0], gaps[i]};
    criterion.values[i - 1] = if_finite(gaps[i].value);
    choice.gap_errors.push_back(gaps[i].error);
    const bool levels_off =
        i + 1 == gaps.size() || !(gaps[i].value < gaps[i + 1].value - gaps[i + 1].error);
    if (!criterion.best_k && levels_off && shows_clusters(pair))
      criterion.best_k = choice.ks[i - 1];
  }
  choice.has_clusters = gaps.empty() || shows_clusters(gaps);
  if (!choice.has_clusters) criterion.best_k = 1;
  return criterion;
}

const Criterion& named(const KChoice& choice, std::string_view name) {
  return *std::ranges::find(choice.criteria, name, &Criterion::name);
}

/// The partition entropy checks the choice of the mixed F statistic.
std::string entropy_check(const KChoice& choice) {
  const std::optional<std::int64_t> k = named(choice, "mixed_f").best_k;
  if (!k) return {};
  const ScoreValues& entropy = named(choice, "partition_entropy").values;
  const std::int64_t at = *k - choice.ks.front();
  const bool is_least = (at == 0 || entropy[at] <= entropy[at - 1]) &&
                        (at + 1 == std::ssize(entropy) || entropy[at] <= entropy[at + 1]);
  return fmt::format("; mixed_f picks {}, where the partition entropy has {} local minimum", *k,
                     is_least ? "a" : "no");
}

void count_votes(KChoice& choice) {
  const ScoreValues& silhouettes = named(choice, "silhouette").values;
  std::pair<int, std::optional<double>> best{-1, {}};
  for (std::size_t i = 0; i < choice.ks.size(); ++i) {
    std::string voters;
    int votes = 0;
    for (const Criterion& criterion : choice.criteria) {
      if (!criterion.votes || criterion.best_k != choice.ks[i]) continue;
      voters += (votes++ > 0 ? ", " : "") + criterion.name;
    }
    if (std::pair{votes, silhouettes[i]} <= best) continue;
    best = {votes, silhouettes[i]};
    choice.best_k = choice.ks[i];
    choice.reason = votes == 0 ? "no criterion is defined"
                               : fmt::format("{} of the 5 voting criteria {} it ({})", votes,
                                             votes == 1 ? "picks" : "pick", voters);
  }
  choice.reason += entropy_check(choice);
}

}  // namespace

void give_verdict(const KEvidence& evidence, KChoice& choice) {
  choice.criteria = {elbow(choice)};
  choice.gap_errors.clear();
  for (std::size_t s = 0; s < std::size(scores_by_k); ++s) {
    const Score score = scores_by_k[s];
    ScoreValues values(choice.ks.size());
    for (std::size_t i = 0; i < evidence.scores.size(); ++i) values[i] = evidence.scores[i][s];
    const bool more_is_better =
        score == Score::silhouette || score == Score::calinski_harabasz || score == Score::mixed_f;
    choice.criteria.push_back(picking(score_names()[static_cast<int>(score)], std::move(values),
                                      more_is_better ? 1 : -1, choice));
    choice.criteria.back().votes = score != Score::mixed_f && score != Score::partition_entropy;
  }
  choice.criteria.push_back(gap_criterion(evidence.gaps, choice));
  count_votes(choice);
}

}  // namespace covey
