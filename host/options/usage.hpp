// What the help, the JSON Schema and the reference page say of each option.
#pragma once

#include <string>
#include <vector>

#include "host/options/plans.hpp"

namespace covey {

/// One option of one command, over all methods.
struct Usage {
  const Option* option = nullptr;
  Words choices;
  /// The methods that take it. Empty if all do.
  Words methods;
  /// Not set where there is no default, or where it differs by method.
  Value fallback;
  /// Such as "300", or "300 for kmeans, fcm; 100 for pso". Empty where there is no default.
  std::string fallback_text;
  bool required = false;
};

/// In the order of the option table.
std::vector<Usage> usage_of(Command command);

/// The text of docs/options.md.
std::string reference_page();

}  // namespace covey
