#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace covey {

/// A fixed number of host threads. None is started until there is work for two.
class Threads {
 public:
  /// 0, or more than the machine has, takes every core.
  explicit Threads(int wanted = 0);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  int count() const { return count_; }

  /// `worker` is below count(), and no two calls that run at once share it.
  using Body = std::function<void(std::int64_t begin, std::int64_t end, int worker)>;

  /// Covers [0, size) with ranges that start at multiples of `grain` and are at most that long.
  void for_ranges(std::int64_t size, std::int64_t grain, const Body& body) const;

 private:
  struct Arena;
  int count_;
  mutable std::unique_ptr<Arena> arena_;
};

}  // namespace covey
