// The plans of `score` and `choose-k`.
#pragma once

#include "covey/scores.hpp"
#include "host/options/plans.hpp"

namespace covey {

struct ScorePlan {
  ReadOptions read;
  std::string labels;
  ScoreRequest request;
  ScoreOptions options;
  Settings settings;
};

struct ChoicePlan {
  ReadOptions read;
  KRange range;
  Settings settings;
  OutputOptions output;
};

void bind_scores(Binder& option, const Config& config, ScoreRequest& request);
ScorePlan bind_score(Binder& option, const Config& config);
ChoicePlan bind_choice(Binder& option, const Config& config);

/// `labels` may be empty, where they are in memory.
ScorePlan plan_score(const Config& config);
ChoicePlan plan_choice(const Config& config);

}  // namespace covey
