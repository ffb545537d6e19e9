#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/primitives.hpp"
#include "kernels/step_ref.hpp"

namespace covey {

struct PairReduce;

/// The largest calls that will follow, so that a back end can make its scratch space beforehand.
struct Workload {
  Shape shape;
  /// For Draw and TryCandidates, in each set; 0 if there is no such seeding.
  std::int64_t candidates = 0;
  /// The layout that Assign will get; `d` is 0 if it will get no sums.
  ClusterSums sums;
  /// Whether the rows are read often enough to be worth a screening copy.
  bool many_passes = false;
  /// The largest batch for SoftAssign, with no sets if there is none, and whether it gets sums.
  Shape soft_shape{.sets = 0};
  bool soft_sums = false;
};

/// One device with one matrix of rows on it. Calls take effect in order, but may return before they
/// have run: only `survey` and `download` wait. After `reserve`, the primitives of that workload
/// neither allocate nor wait. One thread at a time may use a back end.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// "reference", "cpu" or "cuda".
  virtual std::string name() const = 0;
  /// Whether its memory is the host's, and its calls are done when they return.
  virtual bool is_host() const = 0;
  /// The GPU that it works on, or -1.
  virtual int gpu() const { return -1; }
  /// What the user should know, such as a fast path that was turned off.
  virtual std::vector<std::string> warnings() const { return {}; }

  /// Uninitialised. Throws ResourceError past the memory limit.
  virtual std::shared_ptr<void> allocate(std::int64_t bytes) = 0;
  virtual void fill(void* target, std::uint8_t byte, std::int64_t bytes) = 0;
  /// `source` may be reused as soon as this returns.
  virtual void upload(void* target, const void* source, std::int64_t bytes) = 0;
  virtual void download(void* target, const void* source, std::int64_t bytes) = 0;

  /// Takes rows in host memory or on `gpu()`, which outlive the back end, and returns the same
  /// values as Steps can read them. Called once, before any primitive.
  virtual Rows bind(const Rows& rows) = 0;
  virtual Magnitudes survey() = 0;
  /// Called once the rows are known to be finite, and again for any other workload.
  virtual void reserve(const Workload& workload) = 0;

  virtual void assign(const Assign& call) = 0;
  virtual void soft_assign(const SoftAssign& call) = 0;
  virtual void measure(const Measure& call) = 0;
  /// Not for use inside an iteration: it may allocate.
  virtual void pairwise(const Pairwise& call) = 0;
  /// Needs no `reserve`, and may allocate and wait. Returns false if it was abandoned.
  virtual bool pair_reduce(const PairReduce& call) = 0;
  virtual void draw(const Draw& call) = 0;
  virtual void try_candidates(const TryCandidates& call) = 0;
  virtual void adopt_candidate(const AdoptCandidate& call) = 0;
  /// Runs the steps one after another; a back end may fuse them.
  void for_each(std::initializer_list<StepRef> steps);

  /// Returns a quicker way to queue the calls that `work` makes, or nothing. It may call `work`,
  /// but those calls have no effect. The result lasts until the next `reserve`.
  virtual std::function<void()> record(const std::function<void()>& /*work*/) { return {}; }

 protected:
  /// For a back end that is a layer over another.
  static void run_on(Backend& other, const Step* steps, std::size_t count) {
    other.run_in_order(steps, count);
  }

 private:
  virtual void run_in_order(const Step* steps, std::size_t count) = 0;
};

struct BackendOptions {
  /// 0 takes every core.
  int threads = 0;
  /// Bytes, the rows included. 0 takes what is free.
  std::int64_t memory_limit = 0;
  int gpu_index = 0;
  /// The part of the limit that the caller holds already.
  std::int64_t bytes_held = 0;
};

}  // namespace covey
