#pragma once

#include <atomic>
#include <cstdint>

#include "kernels/buffer.hpp"
#include "kernels/threads.hpp"

namespace covey::cpu {

/// What one assignment changes in the cluster sums, in records padded to whole vectors. Each worker
/// has a copy of its own while that is small; otherwise all share one and lock a cluster at a time,
/// which is cheap beside scoring so many centres.
class SumDeltas {
 public:
  SumDeltas(Backend& backend, const ClusterSums& layout, std::int64_t clusters, int workers);

  /// Where one worker's records lie.
  struct Records {
    std::int64_t* words;
    std::int64_t record_words;
    std::int64_t values_word;
    std::int64_t padded_d;
    bool shared;
  };

  /// One cluster's record, held for one worker.
  class Record {
   public:
    Record(const Records& records, std::int64_t cluster)
        : records_(records), words_(records.words + cluster * records.record_words) {
      while (records.shared && lock().exchange(1, std::memory_order_acquire) != 0) {
      }
      words_[touched_word] = 1;
    }
    Record(const Record&) = delete;
    Record& operator=(const Record&) = delete;
    ~Record() {
      if (records_.shared) lock().store(0, std::memory_order_release);
    }

    /// Indexed as the words of a ClusterSums record that come before the values.
    std::int64_t* head() const { return words_ + head_word; }
    /// [limb][padded feature]
    std::int64_t* values() const { return words_ + records_.values_word; }

   private:
    std::atomic_ref<std::int64_t> lock() const { return std::atomic_ref{words_[lock_word]}; }

    const Records& records_;
    std::int64_t* words_;
  };

  Records records(int worker) const {
    return {words(shared_ ? 0 : worker, 0), record_words_, values_word_, padded_d_, shared_};
  }

  /// Adds the changes to the first `clusters` records of `sums`, and forgets them.
  void flush_into(const ClusterSums& sums, std::int64_t clusters, const Threads& threads) const;

 private:
  static constexpr std::int64_t lock_word = 0;
  static constexpr std::int64_t touched_word = 1;
  static constexpr std::int64_t head_word = 2;

  std::int64_t* words(int copy, std::int64_t cluster) const {
    return words_.data() + (copy * clusters_ + cluster) * record_words_;
  }

  std::int64_t clusters_;
  std::int64_t padded_d_;
  std::int64_t values_word_;
  std::int64_t record_words_;
  bool shared_;
  int copies_;
  Buffer<std::int64_t> words_;
};

}  // namespace covey::cpu
