#include "host/sweep/variants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "covey/error.hpp"
#include "host/options/plans.hpp"
#include "host/options/value.hpp"

namespace covey {
namespace {

const Method& method_of(const Config& config) {
  Words names;
  for (const Method& method : methods()) names.emplace_back(method.name);
  return methods()[Binder{config}.choose("algorithm", names.front(), names).value_or(0)];
}

/// A flag takes the place of an axis.
std::vector<Axis> open_axes(const AlgorithmEntry& entry, const Config& flags) {
  std::vector<Axis> axes = entry.grid;
  std::erase_if(axes, [&](const Axis& axis) { return flags.find(axis.option->name) != nullptr; });
  return axes;
}

std::vector<Config> combinations(const Config& fixed, const std::vector<Axis>& axes) {
  std::vector<Config> all{fixed};
  for (const Axis& axis : axes) {
    std::vector<Config> longer;
    for (const Config& config : all) {
      for (const Given& value : axis.values) longer.emplace_back(config).set(*axis.option, value);
    }
    all = std::move(longer);
  }
  return all;
}

Variants spell_out(const SweepConfig& sweep, const Config& flags) {
  const Given* const shared_name = sweep.shared.find("algorithm");
  Variants variants;
  for (const AlgorithmEntry& entry : sweep.algorithms) {
    const std::vector<Axis> axes = open_axes(entry, flags);
    double count = 1;
    for (const Axis& axis : axes) count *= static_cast<double>(axis.values.size());
    check_count(static_cast<double>(variants.size()) + count, max_cases, "settings to try");
    for (Config& config : combinations(entry.config, axes)) {
      if (shared_name != nullptr && config.find("algorithm") == nullptr) {
        config.set(option_named("algorithm"), *shared_name);
      }
      const Method& method = method_of(config);
      variants.push_back({std::move(config), entry.place,
                          entry.label.empty() ? std::string{method.name} : entry.label, &method});
    }
  }
  return variants;
}

/// --algorithm may name a method that no entry has.
void add_named_method(Variants& variants, const Config& flags) {
  const Given* const name = flags.find("algorithm");
  if (name == nullptr) return;
  const Method& method = method_of(flags);
  if (std::ranges::count(variants, &method, &Variant::method) > 0) return;
  variants.push_back({{}, name->place, std::string{method.name}, &method});
}

enum class Claim : std::uint8_t { yields, excludes, overrides };

/// Gives each setting to the variants whose method takes it. `claim` says what happens where a
/// variant sets it too.
void share_out(Variants& variants, const Config& settings, Claim claim) {
  for (const auto& [name, given] : settings.entries()) {
    const Option& option = option_named(name);
    if (name == "algorithm") continue;
    bool is_taken = false;
    for (Variant& variant : variants) {
      if (!takes(*variant.method, option)) continue;
      is_taken = true;
      const Given* const own = variant.config.find(name);
      if (own != nullptr && claim == Claim::excludes && own->value != given.value) {
        throw ConfigError{{.place = own->place,
                           .cause = fmt::format("the budget gives every algorithm one {}", name),
                           .remedy = "remove it here, or from the budget"}};
      }
      if (own == nullptr || claim == Claim::overrides) variant.config.set(option, given);
    }
    // The common objective needs no search to take its fitness, and budgets reach further.
    if (is_taken || name == "fitness" || std::ranges::count(budget_keys(), name) > 0) continue;
    throw ConfigError{{.place = given.place,
                       .cause = fmt::format("no algorithm of the sweep takes {}", name),
                       .remedy = "remove it"}};
  }
}

}  // namespace

void check_count(double count, double limit, std::string_view what) {
  if (count <= limit) return;
  throw ConfigError{
      {.cause = fmt::format("the sweep has {} {}, and at most {} are allowed", count, what, limit),
       .remedy = "shorten its lists, or split it into several"}};
}

Config only(const Config& config, Block block) {
  Config part;
  for (const auto& [name, given] : config.entries()) {
    if (const Option& option = option_named(name); option.block == block) part.set(option, given);
  }
  return part;
}

bool takes(const Method& method, const Option& option) {
  static const auto pairs = [] {
    std::set<std::pair<const Method*, const Option*>> all;
    for (const Method& each : methods()) {
      for (const Setting& setting : default_settings(Command::run, each)) {
        all.emplace(&each, setting.option);
      }
    }
    return all;
  }();
  return pairs.contains({&method, &option});
}

Variants algorithm_variants(const SweepConfig& sweep, const Config& flags) {
  Variants variants = spell_out(sweep, flags);
  add_named_method(variants, flags);
  share_out(variants, sweep.budget, Claim::excludes);
  share_out(variants, only(sweep.shared, Block::algorithm), Claim::yields);
  if (flags.find("algorithm") != nullptr) {
    const Method& named = method_of(flags);
    std::erase_if(variants, [&](const Variant& variant) { return variant.method != &named; });
  }
  share_out(variants, only(flags, Block::algorithm), Claim::overrides);
  for (Variant& variant : variants) {
    variant.config.set(option_named("algorithm"),
                       {std::string{variant.method->name}, variant.place});
  }
  return variants;
}

Variants block_variants(const std::vector<Config>& entries, Block block, const Config& shared,
                        const Config& flags) {
  Options all;
  for (const Option& option : option_table()) {
    if (option.block == block) all.push_back(&option);
  }
  Variants variants;
  std::set<Words> seen;
  for (const Config& entry : entries) {
    Config config = only(shared, block);
    config.override_with(entry);
    config.override_with(only(flags, block));
    if (seen.insert(assignments(config, all)).second) variants.push_back({std::move(config)});
  }
  return variants;
}

Options differing(const std::vector<const Variant*>& variants) {
  struct Uses {
    const Value* first = nullptr;
    std::size_t agreeing = 0;
  };
  std::map<std::string_view, Uses> by_name;
  for (const Variant* variant : variants) {
    for (const auto& [name, given] : variant->config.entries()) {
      Uses& uses = by_name.try_emplace(name, Uses{&given.value}).first->second;
      uses.agreeing += given.value == *uses.first;
    }
  }
  Options options;
  for (const auto& [name, uses] : by_name) {
    const Option& option = option_named(name);
    const auto takers = std::ranges::count_if(variants, [&](const Variant* variant) {
      return variant->method == nullptr || takes(*variant->method, option);
    });
    if (std::cmp_less(uses.agreeing, takers)) options.push_back(&option);
  }
  std::ranges::sort(options);  // the table is one array
  return options;
}

Options differing(const Variants& variants) {
  std::vector<const Variant*> all;
  for (const Variant& variant : variants) all.push_back(&variant);
  return differing(all);
}

Words assignments(const Config& config, const Options& options) {
  Words words;
  for (const Option* option : options) {
    if (const Given* given = config.find(option->name)) {
      words.push_back(fmt::format("{}={}", option->name, format_value(*option, given->value)));
    }
  }
  return words;
}

}  // namespace covey
