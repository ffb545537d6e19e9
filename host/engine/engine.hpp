#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "covey/settings.hpp"
#include "host/engine/fetched_rows.hpp"
#include "host/engine/gpu_matrix.hpp"
#include "host/engine/prepared_rows.hpp"
#include "kernels/buffer.hpp"

namespace covey {

using Clock = std::chrono::steady_clock;

/// A loop whose iterations the engine may queue several at a time.
struct Loop {
  std::string_view stage;
  std::int64_t max_iterations = 0;
  /// Queues one iteration, without waiting. It may be called after the work is done.
  std::function<void()> iteration;
  /// Called after each burst. It waits for the queue, by downloading, and says whether to stop.
  std::function<bool()> finished;
  /// The loop ends early once this share of the time limit is spent.
  double time_share = 1;
  /// What the first iteration is expected to take, if that is known.
  double first_seconds = 0;
  /// The time to keep, in iterations, for labelling and measuring every row afterwards.
  double closing_iterations = 3;
  /// Whether `iteration` makes the very same calls each time and does nothing else, so that a
  /// device may record them once and replay them. Whatever varies must then live in back-end
  /// memory.
  bool replayable = false;
};

/// What methods run on. It hides which device that is, and owns what they should not see: checking
/// the rows, queueing, the time limit, interruption and progress.
class Engine {
 public:
  /// Throws DataError if the rows cannot be used. `data` must outlive the engine.
  Engine(std::unique_ptr<Backend> backend, const PreparedRows& data, Compute compute,
         Clock::time_point start = Clock::now());

  const PreparedRows& data() const { return data_; }
  /// The rows as Steps read them.
  const Rows& rows() const { return rows_; }
  const Magnitudes& magnitudes() const { return magnitudes_; }
  /// With no memory yet.
  ClusterSums sum_layout() const;
  std::string device() const { return backend_->name(); }
  int gpu() const { return backend_->gpu(); }
  const Compute& compute() const { return compute_; }
  std::vector<std::string> warnings() const { return backend_->warnings(); }

  template <class T>
  Buffer<T> allocate(std::int64_t size) {
    return {*backend_, size};
  }

  template <class T>
  void fill_bytes(const Buffer<T>& buffer, std::uint8_t byte) {
    backend_->fill(buffer.data(), byte, buffer.bytes());
  }

  template <class T>
  Buffer<T> zeros(std::int64_t size) {
    Buffer<T> buffer = allocate<T>(size);
    fill_bytes(buffer, 0);
    return buffer;
  }

  template <class T>
  void upload(T* target, const T* source, std::int64_t count) {
    backend_->upload(target, source, count * sizeof(T));
  }

  template <class T>
  Buffer<T> upload(const std::vector<T>& values) {
    Buffer<T> buffer = allocate<T>(std::ssize(values));
    upload(buffer.data(), values.data(), buffer.size());
    return buffer;
  }

  template <class T>
  Array<T> download(const T* source, std::int64_t count) {
    Array<T> values(count);
    backend_->download(values.data(), source, count * sizeof(T));
    return values;
  }

  /// The buffer's present contents on the host: the same memory, if it is there already.
  template <class T>
  Array<T> on_host(const Buffer<T>& buffer) {
    return backend_->is_host() ? Array<T>(buffer.memory(), buffer.size())
                               : download(buffer.data(), buffer.size());
  }

  /// It waits, if the rows are on a GPU. The result must not outlive the engine.
  FetchedRows fetch(std::vector<std::int64_t> numbers);

  void reserve(const Workload& workload) { backend_->reserve(workload); }
  void assign(const Assign& call) { backend_->assign(call); }
  void soft_assign(const SoftAssign& call) { backend_->soft_assign(call); }
  void measure(const Measure& call) { backend_->measure(call); }
  void pairwise(const Pairwise& call) { backend_->pairwise(call); }
  bool pair_reduce(const PairReduce& call) { return backend_->pair_reduce(call); }
  void draw(const Draw& call) { backend_->draw(call); }
  void try_candidates(const TryCandidates& call) { backend_->try_candidates(call); }
  void adopt_candidate(const AdoptCandidate& call) { backend_->adopt_candidate(call); }
  void for_each(std::initializer_list<StepRef> steps) { backend_->for_each(steps); }

  /// Returns false if the time limit or an interruption cut the loop short.
  bool iterate(const Loop& loop);
  void report(const Progress& progress) const;

  /// Counted from the engine's start; 0 sets none.
  void set_time_limit(double seconds) { time_limit_ = seconds; }
  double time_limit() const { return time_limit_; }
  Clock::time_point start() const { return start_; }
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  double upload_seconds() const { return upload_seconds_; }
  bool interrupted() const { return compute_.interrupt != nullptr && *compute_.interrupt; }
  /// Whether to stop now, so that `seconds_needed` more end within that share of the time limit.
  bool must_stop(double seconds_needed = 0, double time_share = 1) const;

 private:
  /// Of rows on a GPU that the back end does not work on.
  HostCopy download_;
  std::unique_ptr<Backend> backend_;
  const PreparedRows& data_;
  Compute compute_;
  Clock::time_point start_;
  double time_limit_ = 0;
  double upload_seconds_ = 0;
  /// As the back end was given them, and as it returned them.
  Rows given_;
  Rows rows_;
  Magnitudes magnitudes_;
};

}  // namespace covey
