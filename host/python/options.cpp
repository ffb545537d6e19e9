#include "host/python/options.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "covey/error.hpp"
#include "host/options/plans.hpp"
#include "host/options/value.hpp"
#include "host/options/words.hpp"

namespace covey::python {
namespace {

namespace nb = nanobind;

const Option& known_option(const std::string& name) {
  Words names;
  for (const Option& option : option_table()) {
    if (option.name == name) return option;
    names.emplace_back(option.name);
  }
  throw ConfigError{{.cause = in_quotes(name) + " is not an option",
                     .remedy = "did you mean " + nearest_name(name, names) + '?'}};
}

const char* python_type(Type type) {
  if (type == Type::boolean) return "bool";
  if (type == Type::integer) return "int";
  if (type == Type::bytes) return "int | str";
  return type == Type::number ? "float" : "str";
}

// The options that concern rows in memory, and that no estimator fixes.
std::vector<Setting> settings_of(const Method& method) {
  std::vector<Setting> settings = default_settings(Command::fit, method);
  std::erase_if(settings, [](const Setting& setting) {
    const Option& option = *setting.option;
    return option.block == Block::data || option.block == Block::output ||
           option.name == "one_hot" || option.name.starts_with("score") ||
           option.name == "algorithm";
  });
  return settings;
}

}  // namespace

Config config_of(const std::vector<Flag>& flags) {
  Config config;
  for (const auto& [name, text, parameter] : flags) {
    const Option& option = known_option(name);
    try {
      config.add_flag(option, text);
    } catch (const ConfigError& error) {
      throw ConfigError{{parameter, error.problem().cause, error.problem().remedy}};
    }
    config.set(option, {.value = config.find(name)->value, .place = parameter});
  }
  return config;
}

Config config_for_array(const std::vector<Flag>& flags) {
  Config config = config_of(flags);
  config.set(option_named("path"), {.value = Words{"array"}});  // a plan opens nothing
  return config;
}

void bind_options(nb::module_& module) {
  nb::class_<Setting>(module, "Setting")
      .def_prop_ro("name", [](const Setting& setting) { return setting.option->name; })
      .def_prop_ro("help", [](const Setting& setting) { return setting.option->help; })
      .def_prop_ro("zero", [](const Setting& setting) { return setting.option->zero; })
      .def_prop_ro("word", [](const Setting& setting) { return setting.option->word; })
      .def_prop_ro("type", [](const Setting& setting) { return python_type(setting.option->type); })
      .def_ro("choices", &Setting::choices)
      .def_prop_ro("default", [](const Setting& setting) -> Value {
        if (is_zero_word(*setting.option, setting.value)) return std::string{setting.option->zero};
        return setting.value == Value{""} ? Value{} : setting.value;
      });
  module.def("methods", [] {
    nb::dict by_name;
    for (const Method& method : methods()) {
      by_name[nb::cast(method.name)] = nb::make_tuple(method.help, settings_of(method));
    }
    return by_name;
  });
  nb::class_<Compute>(module, "Compute")
      .def("__init__", [](Compute* compute, const std::vector<Flag>& flags) {
        new (compute) Compute{plan_predict(config_for_array(flags)).compute};
      });
}

}  // namespace covey::python
