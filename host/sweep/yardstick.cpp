#include "host/sweep/yardstick.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"
#include "covey/scores.hpp"
#include "host/options/words.hpp"

namespace covey {
namespace {

const Words measures_of_every_run{"common_objective", "evaluations", "seconds"};

/// The value that all who set the option agree on, or null.
const Given* agreed(const Variants& algorithms, std::string_view name, bool all_must_set) {
  const Given* first = nullptr;
  for (const Variant& variant : algorithms) {
    const Given* const own = variant.config.find(name);
    if (own == nullptr && all_must_set && takes(*variant.method, option_named(name)))
      return nullptr;
    if (own != nullptr && first != nullptr && own->value != first->value) return nullptr;
    if (first == nullptr) first = own;
  }
  return first;
}

}  // namespace

FitnessOptions settle_yardstick(Variants& algorithms, const Given* general, Words& warnings) {
  const Option& option = option_named("fitness");
  if (general == nullptr) general = agreed(algorithms, "fitness", /*all_must_set=*/false);
  const Given fitness = general != nullptr ? *general : Given{std::string{"sse"}};
  bool is_unfair = false;
  for (Variant& variant : algorithms) {
    if (!takes(*variant.method, option)) continue;
    if (variant.config.find("fitness") == nullptr) variant.config.set(option, fitness);
    is_unfair |= variant.config.find("fitness")->value != fitness.value;
  }
  if (is_unfair) {
    warnings.push_back(fmt::format(
        "the searches differ in their fitness, but the common objective is {} for all of them",
        std::get<std::string>(fitness.value)));
  }

  Config chosen;
  chosen.set(option, fitness);
  const Given* const fuzziness = agreed(algorithms, "fuzziness", /*all_must_set=*/false);
  const double* const m = fuzziness != nullptr ? std::get_if<double>(&fuzziness->value) : nullptr;
  if (m != nullptr && *m > 1) chosen.set(option_named("fuzziness"), *fuzziness);
  FitnessOptions yardstick;
  Binder binder{chosen};
  bind_fitness_options(binder, yardstick);
  if (const Given* metric = agreed(algorithms, "metric", /*all_must_set=*/true)) {
    // A name that is no metric is refused where the method is bound.
    for (const Metric known : point_metrics) {
      if (metric->value == Value{std::string{name_of(known)}}) yardstick.metric = known;
    }
  }
  return yardstick;
}

void ask_for_ranked_score(Config& config, const Given* rank_by) {
  if (rank_by == nullptr) return;
  const auto& name = std::get<std::string>(rank_by->value);
  if (std::ranges::count(measures_of_every_run, name) > 0) return;
  const auto score = std::ranges::find(score_names(), name);
  if (score == score_names().end()) {
    Words valid = measures_of_every_run;
    valid.insert(valid.end(), score_names().begin(), score_names().end());
    throw ConfigError{{.place = rank_by->place,
                       .cause = "rank_by cannot be " + in_quotes(name),
                       .remedy = suggest(name, valid)}};
  }
  const Given* const asked = config.find("scores");
  // Those that need the truth are the default.
  if (asked == nullptr && needs_truth(static_cast<Score>(score - score_names().begin()))) return;
  Words names = asked != nullptr ? std::get<Words>(asked->value) : Words{};
  std::erase(names, "none");
  if (std::ranges::count(names, name) == 0) names.push_back(name);
  config.set(option_named("scores"), {names, (asked != nullptr ? asked : rank_by)->place});
}

bool is_higher_better(std::string_view measure) {
  const Words lower_scores{"davies_bouldin", "ray_turi", "xie_beni", "partition_entropy"};
  return std::ranges::count(measures_of_every_run, measure) +
             std::ranges::count(lower_scores, measure) ==
         0;
}

}  // namespace covey
