#include "kernels/cpu/sum_deltas.hpp"

#include <algorithm>

namespace covey::cpu {
namespace {

constexpr std::int64_t words_a_line = 8;
constexpr std::int64_t most_private_words = std::int64_t{1} << 18;

}  // namespace

SumDeltas::SumDeltas(Backend& backend, const ClusterSums& layout, std::int64_t clusters,
                     int workers)
    : clusters_(clusters),
      padded_d_(round_up(layout.d, words_a_line)),
      values_word_(round_up(head_word + layout.value_word(0, 0), words_a_line)),
      record_words_(values_word_ + layout.value_grid.limbs * padded_d_),
      shared_(workers > 1 && clusters * record_words_ > most_private_words),
      copies_(shared_ ? 1 : workers),
      words_(backend, copies_ * clusters * record_words_) {
  backend.fill(words_.data(), 0, words_.bytes());
}

void SumDeltas::flush_into(const ClusterSums& sums, std::int64_t clusters,
                           const Threads& threads) const {
  const auto add = [](const std::int64_t* from, std::int64_t count, std::int64_t* to) {
    std::transform(from, from + count, to, to, std::plus{});
  };
  const std::int64_t grain = ceil_div(65536, copies_ * record_words_);
  threads.for_ranges(clusters, grain, [&](std::int64_t begin, std::int64_t end, int) {
    for (std::int64_t cluster = begin; cluster < end; ++cluster) {
      for (int copy = 0; copy < copies_; ++copy) {
        std::int64_t* delta = words(copy, cluster);
        if (delta[touched_word] == 0) continue;
        std::int64_t* record = sums.record(cluster);
        add(delta + head_word, sums.value_word(0, 0), record);
        for (int limb = 0; limb < sums.value_grid.limbs; ++limb) {
          add(delta + values_word_ + limb * padded_d_, sums.d, record + sums.value_word(limb, 0));
        }
        std::fill_n(delta, record_words_, 0);
      }
    }
  });
}

}  // namespace covey::cpu
