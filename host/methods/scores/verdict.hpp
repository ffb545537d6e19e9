#pragma once

#include <span>

#include "covey/scores.hpp"
#include "host/methods/scores/gap.hpp"

namespace covey {

/// What was measured at each of KChoice::ks.
struct KEvidence {
  /// For each k, in the order of `scores_by_k`.
  std::vector<ScoreValues> scores;
  /// At k = 1 and then at each k. Empty if there was no time.
  std::vector<Gaps::Gap> gaps;
};

inline constexpr Score scores_by_k[] = {Score::silhouette,     Score::calinski_harabasz,
                                        Score::davies_bouldin, Score::ray_turi,
                                        Score::mixed_f,        Score::partition_entropy};

/// Fills in the criteria, the best k and its reason. `ks` and `objectives` must be set.
void give_verdict(const KEvidence& evidence, KChoice& choice);

}  // namespace covey
