#include "kernels/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "kernels/steps/portable.hpp"

namespace covey {

struct Threads::Arena {
  tbb::task_arena arena;
};

Threads::Threads(int wanted) {
  const auto allowed = static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  count_ = wanted > 0 ? std::min(wanted, allowed) : allowed;
}

Threads::~Threads() = default;

void Threads::for_ranges(std::int64_t size, std::int64_t grain, const Body& body) const {
  const std::int64_t ranges = ceil_div(size, grain);
  const auto run = [&](std::int64_t range, int worker) {
    body(range * grain, std::min(size, (range + 1) * grain), worker);
  };
  if (ranges <= 1 || count_ == 1) {
    for (std::int64_t range = 0; range < ranges; ++range) run(range, 0);
    return;
  }
  if (!arena_) arena_ = std::make_unique<Arena>(Arena{tbb::task_arena{count_}});
  arena_->arena.execute([&] {
    tbb::parallel_for(std::int64_t{0}, ranges, [&](std::int64_t range) {
      run(range, tbb::this_task_arena::current_thread_index());
    });
  });
}

}  // namespace covey
