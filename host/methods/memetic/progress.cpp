#include "host/methods/memetic/progress.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

namespace covey {

Settings as_one_stage(Settings settings, std::string_view stage) {
  if (!settings.compute.on_progress) return settings;
  settings.compute.on_progress =
      [show = std::move(settings.compute.on_progress),
       latest = std::make_shared<Progress>(Progress{stage, 0, 1})](const Progress& progress) {
        if (progress.stage == latest->stage) *latest = progress;
        show(*latest);
      };
  return settings;
}

void report_progress(const Engine& engine, std::string_view stage, std::int64_t done,
                     std::int64_t total) {
  if (engine.time_limit() > 0) {
    total = static_cast<std::int64_t>(std::min(std::ceil(engine.time_limit()), 1e9));
    done = std::min(static_cast<std::int64_t>(engine.seconds()), total);
  }
  engine.report({stage, done, total});
}

}  // namespace covey
