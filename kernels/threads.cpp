#include "kernels/threads.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>

#include "kernels/steps/portable.hpp"

namespace covey {

namespace {

/// The body of a TBB reduction.
struct PartialSums {
  PartialSums(std::int64_t words, const Threads::Adder& adder) : sums(words), add(adder) {}
  PartialSums(PartialSums& left, tbb::split /*unused*/) : sums(left.sums.size()), add(left.add) {}

  void operator()(const tbb::blocked_range<std::int64_t>& range) {
    add(range.begin(), range.end(), tbb::this_task_arena::current_thread_index(), sums.data());
  }
  void join(const PartialSums& right) {
    std::ranges::transform(sums, right.sums, sums.begin(), std::plus{});
  }

  std::vector<double> sums;
  const Threads::Adder& add;
};

}  // namespace

struct Threads::Arena {
  tbb::task_arena arena;
};

Threads::Threads(int wanted) {
  const auto allowed = static_cast<int>(
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  count_ = wanted > 0 ? std::min(wanted, allowed) : allowed;
}

Threads::~Threads() = default;

Threads::Arena& Threads::arena() const {
  if (!arena_) arena_ = std::make_unique<Arena>(Arena{tbb::task_arena{count_}});
  return *arena_;
}

void Threads::for_ranges(std::int64_t size, std::int64_t grain, const Body& body) const {
  const std::int64_t ranges = ceil_div(size, grain);
  const auto run = [&](std::int64_t range, int worker) {
    body(range * grain, std::min(size, (range + 1) * grain), worker);
  };
  if (ranges <= 1 || count_ == 1) {
    for (std::int64_t range = 0; range < ranges; ++range) run(range, 0);
    return;
  }
  arena().arena.execute([&] {
    tbb::parallel_for(std::int64_t{0}, ranges, [&](std::int64_t range) {
      run(range, tbb::this_task_arena::current_thread_index());
    });
  });
}

std::vector<double> Threads::sum_ranges(std::int64_t size, std::int64_t grain, std::int64_t words,
                                        const Adder& add) const {
  PartialSums total{words, add};
  if (size <= grain) {
    add(0, size, 0, total.sums.data());
  } else {
    arena().arena.execute([&] {
      tbb::parallel_deterministic_reduce(tbb::blocked_range<std::int64_t>(0, size, grain), total);
    });
  }
  return std::move(total.sums);
}

}  // namespace covey
