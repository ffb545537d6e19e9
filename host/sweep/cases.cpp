#include "host/sweep/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "covey/error.hpp"
#include "host/options/plans.hpp"
#include "host/options/text_bindings.hpp"
#include "host/options/value.hpp"
#include "host/options/words.hpp"
#include "host/sweep/variants.hpp"
#include "host/sweep/yardstick.hpp"

namespace covey {
namespace {

constexpr double max_runs = 1'000'000;

std::vector<std::uint64_t> parse_seeds(const Words& words, const std::string& place) {
  const auto number = [&](std::string_view text) {
    return std::get<std::int64_t>(parse_value(option_named("seed"), text, place));
  };
  std::vector<std::uint64_t> seeds;
  for (const std::string& word : words) {
    const std::size_t dots = word.find("..");
    const std::uint64_t first = number(word.substr(0, dots));
    const std::uint64_t last = dots == std::string::npos ? first : number(word.substr(dots + 2));
    if (last < first) {
      throw ConfigError{{.place = place,
                         .cause = "the range " + in_quotes(word) + " is empty",
                         .remedy = "put the lower seed first"}};
    }
    check_count(static_cast<double>(seeds.size() + (last - first) + 1), max_runs, "seeds");
    for (std::uint64_t seed = first; seed <= last; ++seed) seeds.push_back(seed);
  }
  if (seeds.empty() || std::set(seeds.begin(), seeds.end()).size() < seeds.size()) {
    throw ConfigError{{.place = place,
                       .cause = seeds.empty() ? "there is no seed" : "a seed appears twice",
                       .remedy = "list each seed once"}};
  }
  return seeds;
}

/// Reads the top level and the output. Returns what is left of them for the runs.
Config plan_whole(SweepPlan& plan, const SweepConfig& sweep, const Config& flags) {
  Config given = sweep.shared;
  given.override_with(flags);
  if (given.has_any_of(Block::detect)) {
    throw ConfigError{{.cause = "a sweep does not detect anomalies",
                       .remedy = "run covey detect for each setting"}};
  }
  Binder binder{given};
  const SweepOptions options = bind_sweep(binder);
  std::uint64_t seed = 0;
  binder("seed", seed);
  binder("out", plan.output.folder);
  binder("overwrite", plan.output.overwrite);
  // The same folder each time, or running the config again could not resume.
  if (plan.output.folder.empty()) plan.output.folder = "runs/" + sweep.title;
  const Given* const seeds = given.find("seeds");
  const bool is_overridden = flags.find("seed") != nullptr && flags.find("seeds") == nullptr;
  plan.seeds = seeds == nullptr || is_overridden ? std::vector{seed}
                                                 : parse_seeds(options.seeds, seeds->place);
  plan.rank_by = options.rank_by;
  plan.success_tolerance = options.success_tolerance;

  Config rest;
  for (const auto& [name, value] : given.entries()) {
    const Option& option = option_named(name);
    if (std::ranges::count(binder.settings(), &option, &Setting::option) > 0) continue;
    if (name == "label_table" || name == "top_terms") continue;  // they only shape files
    if (option.block == Block::output && is_sweep(sweep, flags)) {
      throw ConfigError{{.place = value.place,
                         .cause = fmt::format("a sweep keeps no labels, and takes no {}", name),
                         .remedy = "remove it, and fit the settings that you want the rows of"}};
    }
    if (option.block == Block::top || option.block == Block::output) rest.set(option, value);
  }
  ask_for_ranked_score(rest, given.find("rank_by"));
  return rest;
}

bool is_generated(const Config& config) {
  return config.has_any_of(Block::generate) && config.find("path") == nullptr;
}

/// Leaves out of `settings`, which are meant for every data set, what this kind cannot take.
Config suited_to(const Config& dataset, const Config& settings) {
  const bool is_file = dataset.find("path") != nullptr;
  Config suited;
  for (const auto& [name, given] : settings.entries()) {
    const Option& option = option_named(name);
    const bool is_for_files = (option.block == Block::data && name != "dtype") || name == "one_hot";
    if (is_for_files ? is_generated(dataset) : option.block == Block::generate && is_file) continue;
    suited.set(option, given);
  }
  return suited;
}

Config data_settings(const Config& config) {
  Config data = only(config, Block::data);
  data.override_with(only(config, Block::generate));
  return data;
}

std::vector<DatasetEntry> complete_datasets(const SweepConfig& sweep, const Config& flags) {
  const Given* const path = flags.find("path");
  if (path != nullptr && sweep.datasets.size() > 1) {
    throw ConfigError{{.place = path->place,
                       .cause = "one path cannot stand for several data sets",
                       .remedy = "change the paths in the config"}};
  }
  std::vector<DatasetEntry> datasets = sweep.datasets;
  std::set<std::string> names;
  for (DatasetEntry& entry : datasets) {
    Config config = suited_to(entry.config, data_settings(sweep.shared));
    config.override_with(entry.config);
    config.override_with(path != nullptr ? data_settings(flags)
                                         : suited_to(config, data_settings(flags)));
    entry.config = std::move(config);
    if (const Given* k = flags.find("k")) entry.ks = {*k};
    if (entry.name.empty()) {
      const Given* const file = entry.config.find("path");
      const bool has_name = file != nullptr && !std::get<Words>(file->value).empty();
      entry.name =
          has_name ? std::filesystem::path{std::get<Words>(file->value)[0]}.stem() : "generated";
    }
    if (!names.insert(entry.name).second) {
      throw ConfigError{{.place = entry.place,
                         .cause = "another data set is named " + in_quotes(entry.name),
                         .remedy = R"(give each its own "name")"}};
    }
  }
  return datasets;
}

/// For each variant, the settings that tell it from others of its label. k belongs to the problem.
std::vector<Words> distinctions(const Variants& variants) {
  std::map<std::string, std::vector<const Variant*>> by_label;
  for (const Variant& variant : variants) by_label[variant.label].push_back(&variant);
  std::vector<Words> words(variants.size());
  for (const auto& [label, namesakes] : by_label) {
    Options options = differing(namesakes);
    std::erase(options, &option_named("k"));
    for (const Variant* variant : namesakes) {
      words[variant - variants.data()] = assignments(variant->config, options);
    }
  }
  return words;
}

std::string titled(const std::string& name, const Words& details) {
  return details.empty() ? name : fmt::format("{} ({})", name, join(details, ", "));
}

/// Holds a method that counts no evaluations of its own to the budget, by its iterations.
void cap_iterations(Config& config, const FitPlan& fit, std::int64_t budget) {
  const auto value_of = [&](const char* name, std::int64_t fallback) {
    const auto found = std::ranges::find(fit.resolved, &option_named(name), &Setting::option);
    const auto* const value =
        found == fit.resolved.end() ? nullptr : std::get_if<std::int64_t>(&found->value);
    return value == nullptr ? fallback : *value;
  };
  if (budget == 0 || takes(*fit.method, option_named("max_evaluations"))) return;
  constexpr std::int64_t most_automatic_restarts = 10;
  constexpr std::int64_t iterations_worth_beside = 2;  // the start, and the last labels
  const std::int64_t given_restarts = value_of("n_init", 1);
  const std::int64_t restarts = given_restarts == 0 ? most_automatic_restarts : given_restarts;
  // A generation on a Pareto front makes a child for each member, and then scores it.
  const std::int64_t passes = fit.method->has_front ? 2 * value_of("population", 1) : 1;
  const std::int64_t cap =
      std::max<std::int64_t>(1, budget / restarts / passes - iterations_worth_beside);
  if (cap < value_of("max_iter", 0)) config.set(option_named("max_iter"), {cap});
}

class Planner {
 public:
  Planner(const SweepConfig& sweep, const Config& flags)
      : plan_{.title = sweep.title},
        for_all_(plan_whole(plan_, sweep, flags)),
        datasets_(complete_datasets(sweep, flags)),
        algorithms_(algorithm_variants(sweep, flags)),
        preprocess_(block_variants(sweep.preprocess, Block::preprocess, sweep.shared, flags)),
        compute_(block_variants(sweep.compute, Block::compute, sweep.shared, flags)),
        varied_compute_(differing(compute_)) {
    Config general = sweep.shared;
    general.override_with(sweep.budget);
    general.override_with(flags);
    Binder{general}("max_evaluations", plan_.max_evaluations);
    plan_.yardstick = settle_yardstick(algorithms_, general.find("fitness"), plan_.warnings);
    measure_texts_by_cosine();
    distinctions_ = distinctions(algorithms_);
    check_size();
    choose_columns();
  }

  SweepPlan plan() && {
    const Options varied = differing(preprocess_);
    for (const DatasetEntry& dataset : datasets_) {
      const std::size_t first = plan_.cases.size();
      const auto by_k = group_by_k(dataset);
      for (const Variant& preprocess : preprocess_) {
        for (const auto& [k, members] : by_k) {
          Words details = assignments(preprocess.config, varied);
          if (by_k.size() > 1 && k > 0) details.push_back(fmt::format("k={}", k));
          add_problem(dataset, preprocess, k, members, titled(dataset.name, details));
        }
      }
      if (dataset.best_known && plan_.cases[first].problem != plan_.cases.back().problem) {
        throw ConfigError{{.place = dataset.place + "/best_known",
                           .cause = "one value cannot hold for several k or ways to preprocess",
                           .remedy = "remove it, or list the data set once for each"}};
      }
    }
    plan_.inputs.assign(inputs_.begin(), inputs_.end());
    return std::move(plan_);
  }

 private:
  /// That is their metric unless another is named.
  void measure_texts_by_cosine() {
    const auto texts = std::ranges::count_if(
        datasets_, [](const DatasetEntry& entry) { return reads_documents(entry.config); });
    const auto is_cosine = [](const Variant& variant) {
      const Given* const metric = variant.config.find("metric");
      return metric == nullptr || metric->value == Value{std::string{"cosine"}};
    };
    if (texts == 0 || !std::ranges::all_of(algorithms_, is_cosine)) return;
    if (texts == std::ssize(datasets_)) plan_.yardstick.metric = Metric::cosine;
    if (plan_.yardstick.metric == Metric::cosine) return;
    throw ConfigError{{.cause = "texts are fitted by cosine and the other data sets are not, but a "
                                "sweep has one common objective",
                       .remedy = "give every algorithm a metric, or sweep the texts on their own"}};
  }

  void check_size() const {
    const auto with_own_k = std::ranges::count_if(
        algorithms_, [](const Variant& variant) { return variant.config.find("k") != nullptr; });
    double cases = 0;
    for (const DatasetEntry& dataset : datasets_) {
      const std::int64_t ks = std::max<std::int64_t>(1, std::ssize(dataset.ks));
      cases += static_cast<double>(with_own_k + ks * (std::ssize(algorithms_) - with_own_k));
    }
    cases *= static_cast<double>(preprocess_.size()) * static_cast<double>(compute_.size());
    check_count(cases, max_cases, "settings to try");
    check_count(cases * static_cast<double>(plan_.seeds.size()), max_runs, "runs");
  }

  void choose_columns() {
    plan_.columns = {&option_named("k")};
    for (const Options& options :
         {differing(preprocess_), differing(algorithms_), varied_compute_}) {
      for (const Option* option : options) {
        if (option->name != "k" && option->name != "algorithm") plan_.columns.push_back(option);
      }
    }
  }

  /// An algorithm's own k wins over the data set's. Those that have neither are under 0.
  std::map<std::int64_t, std::vector<std::size_t>> group_by_k(const DatasetEntry& dataset) const {
    std::map<std::int64_t, std::vector<std::size_t>> by_k;
    for (std::size_t i = 0; i < algorithms_.size(); ++i) {
      const Given* const own = algorithms_[i].config.find("k");
      for (const Given& k : own != nullptr ? std::vector{*own} : dataset.ks) {
        by_k[std::get<std::int64_t>(k.value)].push_back(i);
      }
      if (own == nullptr && dataset.ks.empty()) by_k[0].push_back(i);
    }
    return by_k;
  }

  void add_problem(const DatasetEntry& dataset, const Variant& preprocess, std::int64_t k,
                   const std::vector<std::size_t>& members, const std::string& problem) {
    Config base = for_all_;
    base.override_with(dataset.config);
    base.override_with(suited_to(dataset.config, preprocess.config));
    std::set<std::string> contenders;
    for (const std::size_t member : members) {
      const Variant& algorithm = algorithms_[member];
      for (const Variant& compute : compute_) {
        Words details = distinctions_[member];
        std::ranges::move(assignments(compute.config, varied_compute_),
                          std::back_inserter(details));
        Case next{.config = base,
                  .dataset = dataset.name,
                  .algorithm = algorithm.label,
                  .method = std::string{algorithm.method->name},
                  .problem = problem,
                  .contender = titled(algorithm.label, details),
                  .best_known = dataset.best_known};
        if (!contenders.insert(next.contender).second) {
          throw ConfigError{{.place = algorithm.place,
                             .cause = fmt::format("{} would run twice on {}",
                                                  in_quotes(next.contender), in_quotes(problem)),
                             .remedy = "remove what is repeated"}};
        }
        if (k > 0 && takes(*algorithm.method, option_named("k"))) {
          next.config.set(option_named("k"), {k, dataset.place + "/k"});
        }
        next.config.override_with(algorithm.config);
        next.config.override_with(compute.config);
        check_and_add(std::move(next), dataset.place);
      }
    }
  }

  void check_and_add(Case next, const std::string& place) {
    FitPlan fit;
    try {
      fit = plan_fit(next.config);
    } catch (const ConfigError& error) {
      if (!error.problem().place.empty()) throw;
      throw ConfigError{{place, error.problem().cause, error.problem().remedy}};
    }
    cap_iterations(next.config, fit, plan_.max_evaluations);
    for (const Option* column : plan_.columns) {
      const auto found = std::ranges::find(fit.resolved, column, &Setting::option);
      const Given* const given = next.config.find(column->name);
      const bool is_default = found != fit.resolved.end() && !column->required;
      next.settings.push_back(given != nullptr ? given->value
                              : is_default     ? found->value
                                               : Value{});
    }
    inputs_.insert(fit.read.paths.begin(), fit.read.paths.end());
    inputs_.insert(fit.member_files.begin(), fit.member_files.end());
    if (!fit.init_file.empty()) inputs_.insert(fit.init_file);
    plan_.cases.push_back(std::move(next));
  }

  SweepPlan plan_;
  Config for_all_;
  std::vector<DatasetEntry> datasets_;
  Variants algorithms_;
  Variants preprocess_;
  Variants compute_;
  Options varied_compute_;
  std::vector<Words> distinctions_;
  std::set<std::string> inputs_;
};

}  // namespace

bool SweepPlan::varies(std::string_view option) const {
  return std::ranges::count(columns, option, &Option::name) > 0;
}

SweepPlan plan_sweep(const SweepConfig& config, const Config& flags) {
  return Planner{config, flags}.plan();
}

}  // namespace covey
