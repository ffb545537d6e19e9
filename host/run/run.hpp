// Whole commands: a config goes in, files and a report come out. All throw ConfigError, DataError
// or ResourceError, and then leave no file behind.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>

#include "covey/settings.hpp"
#include "host/options/config.hpp"
#include "host/output/report.hpp"

namespace covey {

/// How a front end follows a run. Each member may be empty.
struct RunHooks {
  /// A stage whose length is not known has a total of 0.
  std::function<void(const Progress&)> on_progress;
  /// Ends a fit early. Its best result so far is then written as usual.
  const std::atomic<bool>* interrupt = nullptr;
  /// Called once the rows are read. Before that, `interrupt` has no effect.
  std::function<void()> on_fit_start;

  void report(const Progress& progress) const {
    if (on_progress) on_progress(progress);
  }
};

Report run_fit(const Config& config, const RunHooks& hooks = {});

/// `model` is a model file or the folder of a fit.
Report run_predict(const std::filesystem::path& model, const Config& config,
                   const RunHooks& hooks = {});

Generated run_generate(const Config& config, const RunHooks& hooks = {});

}  // namespace covey
