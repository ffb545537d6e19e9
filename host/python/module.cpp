// covey._core, which the package's Python files wrap. covey/_core.pyi declares its names.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "covey/error.hpp"
#include "host/cli/program.hpp"
#include "host/python/arrays.hpp"
#include "host/python/column_table.hpp"
#include "host/python/detection.hpp"
#include "host/python/fitting.hpp"
#include "host/python/model.hpp"
#include "host/python/options.hpp"
#include "host/python/scoring.hpp"
#include "host/python/watch.hpp"
#include "host/run/run.hpp"
#include "host/run/scoring.hpp"
#include "host/sweep/sweep.hpp"

namespace covey::python {
namespace {

void raise_as(const char* kind, const Error& error) {
  const nb::object exception =
      nb::module_::import_("covey._errors").attr("exception_for")(kind, nb::bytes{error.what()});
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const ConfigError& error) {
    raise_as("config", error);
  } catch (const DataError& error) {
    raise_as("data", error);
  } catch (const ResourceError& error) {
    raise_as(error.problem().place.ends_with("memory") ? "memory" : "resource", error);
  }
}

std::string result_of(SweepConfig config, const Config& flags, bool is_dry, const RunHooks& hooks) {
  if (is_dry) return list_runs(config, flags, hooks).json;
  if (is_sweep(config, flags)) return run_sweep(config, flags, hooks).json;
  config.shared.override_with(flags);
  if (config.shared.find("k_range") != nullptr)
    return report_json(run_choose_k(config.shared, hooks));
  return report_json(run_fit(config.shared, hooks));
}

nb::bytes run_config(const ConfigText& text, const std::vector<Flag>& flags, bool is_dry,
                     bool verbose) {
  const Config overrides = config_of(flags);
  Watch watch{verbose};
  const Compute followed = watch.follow({});
  const RunHooks hooks{
      .on_progress = followed.on_progress, .interrupt = followed.interrupt, .on_fit_start = [&] {
        watch.report({.stage = "fitting"});
        watch.throw_if_interrupted();
      }};
  const auto work = [&] { return result_of(parse_sweep_config(text), overrides, is_dry, hooks); };
  return nb::bytes{watch.run(work).c_str()};
}

// The words are bytes, since a path need not be UTF-8.
int run_program(const std::vector<nb::bytes>& arguments) {
  Words words;
  for (const nb::bytes& argument : arguments) words.emplace_back(argument.c_str(), argument.size());
  const nb::gil_scoped_release released;
  return cli::run_program(words);
}

}  // namespace

NB_MODULE(_core, module) {
  module.attr("version") = COVEY_VERSION;
  nb::set_leak_warnings(false);  // whatever a daemon thread holds at exit would count
  nb::register_exception_translator(translate);
  bind_arrays(module);
  bind_column_table(module);
  bind_options(module);
  bind_model(module);
  bind_fitting(module);
  bind_detection(module);
  bind_scoring(module);
  module.def("run_file", [](const std::filesystem::path& file, const std::vector<Flag>& flags,
                            bool is_dry, bool verbose) {
    return run_config(read_config_text(file), flags, is_dry, verbose);
  });
  module.def("run_json",
             [](const std::string& json, const std::vector<Flag>& flags, bool is_dry,
                bool verbose) { return run_config({json, "config"}, flags, is_dry, verbose); });
  module.def("run_program", run_program);
}

}  // namespace covey::python
