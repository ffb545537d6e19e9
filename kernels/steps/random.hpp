#pragma once

#include <Random123/philox.h>

#include <cstdint>

#include "kernels/steps/portable.hpp"

namespace covey {

/// Each use of random numbers has a stream of its own. Results depend on these values.
enum class Purpose : std::uint8_t {
  kmeans_plus_plus = 1,
  forgy = 2,
  generate = 3,
  restart = 4,
  search = 5,
  relocation = 6,
  sample = 7,
  kmeans_parallel = 8,
  train_rows = 9,
  medoids = 10,
  categories = 11,
  pareto = 12,
  memetic = 13,
  breathing = 14,
  seeding = 15,
  scores = 16,
  gap = 17,
  rival_learning = 18,
  ensemble = 19,
  density = 20,
};

/// Counter-based random numbers (Philox 4x32-10): a pure function of the key and the counters, so
/// no result depends on threads or device.
struct Random {
  std::uint64_t seed = 0;
  Purpose purpose = Purpose::generate;

  /// `set` may use 24 bits and `round` 32.
  COVEY_HD philox4x32_ctr_t words(std::int64_t set, std::int64_t round, std::int64_t index) const {
    const philox4x32_key_t key{{low(seed), low(seed >> 32)}};
    const philox4x32_ctr_t counter{
        {low(index), low(index >> 32), low(round), low(set) << 8 | static_cast<unsigned>(purpose)}};
    return philox4x32_R(10, counter, key);
  }

  COVEY_HD std::uint64_t bits(std::int64_t set, std::int64_t round, std::int64_t index) const {
    const philox4x32_ctr_t drawn = words(set, round, index);
    return std::uint64_t{drawn.v[1]} << 32 | drawn.v[0];
  }

  /// In [0, 1).
  COVEY_HD double uniform(std::int64_t set, std::int64_t round, std::int64_t index) const {
    return static_cast<double>(bits(set, round, index) >> 11) * 0x1p-53;
  }

 private:
  COVEY_HD static std::uint32_t low(std::uint64_t value) {
    return static_cast<std::uint32_t>(value);
  }
};

/// Uniform numbers of 32 bits for one item of a set, four to each call of Philox. After 2^24 they
/// run on into the next item's.
class Uniforms {
 public:
  COVEY_HD Uniforms(Random random, std::int64_t set, std::int64_t round, std::int64_t item)
      : random_(random), set_(set), round_(round), drawn_(item << 24) {}

  /// In [0, 1).
  COVEY_HD double next() {
    if (drawn_ % 4 == 0) words_ = random_.words(set_, round_, drawn_);
    ++drawn_;
    const std::uint32_t word = words_.v[0];
    // Shifted, since an index that varies would put the words in a GPU's local memory.
    words_ = {{words_.v[1], words_.v[2], words_.v[3], 0}};
    return word * 0x1p-32;
  }

  COVEY_HD std::int64_t below(std::int64_t count) {
    return static_cast<std::int64_t>(next() * static_cast<double>(count));
  }

 private:
  Random random_;
  std::int64_t set_;
  std::int64_t round_;
  std::int64_t drawn_;
  philox4x32_ctr_t words_{};
};

/// Maps 64 random bits to [0, count).
COVEY_HD std::int64_t pick_below(std::uint64_t bits, std::int64_t count) {
  return static_cast<std::int64_t>(multiply_high(bits, static_cast<std::uint64_t>(count)));
}

}  // namespace covey
