// The option table, as Python reads and fills it.
#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <tuple>
#include <vector>

#include "host/options/config.hpp"

namespace covey::python {

/// An option's name, the text that would follow its flag, and the parameter that gave it.
using Flag = std::tuple<std::string, std::string, std::string>;

/// Throws ConfigError for an unknown name or a wrong value.
Config config_of(const std::vector<Flag>& flags);

/// The same, in the form that plan_fit and plan_predict take when the rows are already in memory.
Config config_for_array(const std::vector<Flag>& flags);

void bind_options(nanobind::module_& module);

}  // namespace covey::python
