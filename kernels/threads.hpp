#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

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

  using Adder = std::function<void(std::int64_t begin, std::int64_t end, int worker, double* sums)>;

  /// Covers [0, size) with ranges of at most `grain`, each of which adds to `words` sums. The order
  /// of all additions depends on `size` and `grain` alone.
  std::vector<double> sum_ranges(std::int64_t size, std::int64_t grain, std::int64_t words,
                                 const Adder& add) const;

 private:
  struct Arena;
  Arena& arena() const;

  int count_;
  mutable std::unique_ptr<Arena> arena_;
};

}  // namespace covey
