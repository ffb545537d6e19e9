#include "host/options/score_plans.hpp"

#include <algorithm>

#include "covey/error.hpp"
#include "host/options/shared_bindings.hpp"
#include "host/options/words.hpp"

namespace covey {
namespace {

void bind_rows(Binder& option, const Config& config, ReadOptions& read, Settings& settings) {
  bind_file(option, read);
  bind_features(option, read);
  bind_scale(option, settings.scale);
  option("seed", settings.seed);
  bind_compute(option, config, settings.compute, read);
}

}  // namespace

void bind_scores(Binder& option, const Config& config, ScoreRequest& request) {
  std::optional<Words> asked;
  option("scores", asked);
  option("score_sample", request.sample);
  if (!asked) return;
  Words known{score_names().begin(), score_names().end()};
  std::vector<Score>& scores = request.scores.emplace();
  for (std::string name : *asked) {
    std::ranges::replace(name, '-', '_');
    request.takes_all = request.takes_all || name == "all";
    if (name == "all" || name == "none") continue;
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) {
      known.insert(known.end(), {"all", "none"});
      throw ConfigError{{.place = config.find("scores")->place,
                         .cause = in_quotes(name) + " is not a score",
                         .remedy = suggest(name, known)}};
    }
    const auto score = static_cast<Score>(found - known.begin());
    if (std::ranges::count(scores, score) == 0) scores.push_back(score);
  }
}

ScorePlan bind_score(Binder& option, const Config& config) {
  ScorePlan plan;
  bind_rows(option, config, plan.read, plan.settings);
  option("labels", plan.labels);
  bind_metric(option, plan.options.metric, point_metrics);
  if (option.number_or_word("fuzziness", plan.options.fuzziness)) plan.options.fuzziness = 0;
  bind_scores(option, config, plan.request);
  if (plan.options.metric == Metric::hamming) plan.read.categories = Categories::text;
  return plan;
}

ChoicePlan bind_choice(Binder& option, const Config& config) {
  ChoicePlan plan;
  bind_rows(option, config, plan.read, plan.settings);
  KRange& range = plan.range;
  option.range("k_range", range.k_min, range.k_max);
  bind_metric(option, range.metric);
  option("n_init", range.n_init);
  option("n_references", range.n_references);
  option("score_sample", range.score_sample);
  option("max_seconds", range.max_seconds);
  option("out", plan.output.folder);
  option("overwrite", plan.output.overwrite);
  return plan;
}

ScorePlan plan_score(const Config& config) {
  Binder binder{config};
  ScorePlan plan = bind_score(binder, config);
  reject_unbound(config, binder, "score");
  require_data(plan.read);
  return plan;
}

ChoicePlan plan_choice(const Config& config) {
  Binder binder{config};
  ChoicePlan plan = bind_choice(binder, config);
  reject_unbound(config, binder, "choose-k");
  require_data(plan.read);
  return plan;
}

}  // namespace covey
