// The alternatives in one list of a sweep, with grids spelt out and flags applied.
#pragma once

#include <string>
#include <vector>

#include "host/options/methods.hpp"
#include "host/options/sweep_config.hpp"

namespace covey {

struct Variant {
  Config config;
  std::string place;
  /// For algorithms only.
  std::string label;
  const Method* method = nullptr;
};

using Variants = std::vector<Variant>;
using Options = std::vector<const Option*>;

/// Throws ConfigError if a sweep would have more than `limit` of something.
void check_count(double count, double limit, std::string_view what);

inline constexpr double max_cases = 100'000;

/// Each has the shared settings, the budget and the flags that its method takes. Throws
/// ConfigError.
Variants algorithm_variants(const SweepConfig& sweep, const Config& flags);

/// For `preprocess` or `compute`. Entries that the flags make equal become one.
Variants block_variants(const std::vector<Config>& entries, Block block, const Config& shared,
                        const Config& flags);

/// What `config` sets in one block.
Config only(const Config& config, Block block);

bool takes(const Method& method, const Option& option);

/// The options that these variants do not all set to the same value, in the order of the table.
Options differing(const std::vector<const Variant*>& variants);
Options differing(const Variants& variants);

/// Such as {"population=20", "polish=false"}, for those of `options` that `config` sets.
Words assignments(const Config& config, const Options& options);

}  // namespace covey
