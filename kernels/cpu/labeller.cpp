#include "kernels/cpu/labeller.hpp"

#include <algorithm>
#include <atomic>

namespace covey::cpu {
namespace {

/// Whether a row's scores cost several times what keeping its bounds does.
bool bounds_pay_for(const Shape& shape) {
  return shape.k * (ceil_div(shape.d, 2) + 4) >= 200;
}

}  // namespace

/// One Assign. Doing a task twice does no harm, since only changed labels move rows.
struct Labeller::Pass {
  Pass(Labeller& labeller, const Assign& assign)
      : owner(labeller),
        call(assign),
        sets(assign.centers.shape.sets),
        keeps_sums(assign.sums.words != nullptr),
        tallies(keeps_sums ? labeller.workers_.count() * sets : 0) {}

  bool is_idle(std::int64_t set) const { return keeps_sums && call.tallies[set].idle != 0; }

  std::vector<SetBounds> advance_bounds() const {
    std::vector<SetBounds> bounds(sets);
    if (!keeps_sums || !owner.bounds_ || !owner.bounds_->serves(call.centers.shape)) return bounds;
    for (std::int64_t set = 0; set < sets; ++set) {
      if (is_idle(set)) continue;
      bounds[set] =
          owner.bounds_->advance(call.centers, set, owner.frame_.scale, owner.workers_.threads());
    }
    return bounds;
  }

  static std::int32_t* place_for_labels(const Task& task, const SetBounds& bounds) {
    return bounds.labels != nullptr ? bounds.labels + task.begin : task.scratch.labels.data();
  }

  void deliver(const Task& task, std::int64_t set, const std::int32_t* labels) {
    if (keeps_sums) {
      owner.kernels_.move_rows(task, call, set, labels, *owner.deltas_,
                               tallies[task.worker * sets + set]);
    } else {
      std::copy_n(labels, task.end - task.begin, call.labels + set * task.rows.n + task.begin);
    }
  }

  Labeller& owner;
  const Assign& call;
  std::int64_t sets;
  bool keeps_sums;
  std::vector<AssignTally> tallies;
};

Labeller::Labeller(Backend& backend, const Workers& workers, const Kernels& kernels)
    : workers_(workers),
      kernels_(kernels),
      frame_(choose_frame(workers.rows())),
      screen_rows_(backend, workers.rows(), workers.longest_task(), workers.count()) {}

void Labeller::reserve(Backend& backend, const MemoryBudget& budget, const Workload& workload) {
  const Shape& shape = workload.shape;
  const std::int64_t n = workers_.rows().n;
  packer_.reset();
  byte_packer_.reset();
  bounds_.reset();
  gathered_ = {};
  deltas_.reset();
  packer_.emplace(backend, Shape{shape.sets, std::max(shape.k, workload.candidates), shape.d});
  if (!bytes_gave_up_ && BytePacker::pays_for(shape, kernels_.bytes)) {
    byte_packer_.emplace(backend, shape, kernels_.bytes, workers_.count());
  }
  if (workload.sums.d > 0)
    deltas_.emplace(backend, workload.sums, shape.centers(), workers_.count());
  if (!workload.many_passes) return;
  // What a fit allocates later comes first.
  const std::int64_t later = 24 * n;
  screen_rows_.keep_if_room(backend, budget, later);
  const std::int64_t words = workers_.count() * gathered_words(shape.d, workers_.longest_task());
  if (workload.sums.d > 0 && bounds_pay_for(shape) &&
      budget.has_room(Bounds::bytes_for(shape, n) + 4 * words + later)) {
    bounds_.emplace(backend, shape, n);
    gathered_ = {backend, words};
  }
}

void Labeller::assign(const Assign& call) {
  Pass pass{*this, call};
  if (!byte_packer_ || !byte_packer_->serves(call.centers.shape)) {
    assign_by_shorts(pass);
  } else if (!assign_by_bytes(pass)) {
    bytes_gave_up_ = true;
    byte_packer_.reset();
    if (bounds_) bounds_->forget();
    assign_by_shorts(pass);
  }
  if (!pass.keeps_sums) return;
  deltas_->flush_into(call.sums, call.centers.shape.centers(), workers_.threads());
  for (std::size_t i = 0; i < pass.tallies.size(); ++i) {
    call.tallies[i % pass.sets].moved += pass.tallies[i].moved;
    call.tallies[i % pass.sets].gain.add(pass.tallies[i].gain);
  }
}

bool Labeller::assign_by_bytes(Pass& pass) {
  const Centers& centers = pass.call.centers;
  // Centres that are packed outside a pass with bounds would no longer be those that drifts follow.
  if (bounds_ && !pass.keeps_sums) bounds_->forget();
  const std::vector<SetBounds> bounds = pass.advance_bounds();
  for (std::int64_t set = 0; set < pass.sets; ++set) {
    if (!pass.is_idle(set)) byte_packer_->pack(frame_, centers, set, bounds[set].drifts, workers_);
  }
  const bool coded = screen_rows_.begin_pass(RowLayout::bytes);
  std::atomic<bool> gave_up = false;
  workers_.for_tasks(centers.shape.centers(), [&](const Task& task) {
    if (gave_up) return;
    FeatureQuad* rows = screen_rows_.place_for(task, coded_words(centers.shape.d)).tiles;
    if (!coded) kernels_.bytes.code_rows(task, frame_, rows);
    for (std::int64_t set = 0; set < pass.sets && !gave_up; ++set) {
      if (pass.is_idle(set)) continue;
      std::int32_t* labels = Pass::place_for_labels(task, bounds[set]);
      const ByteJob job{frame_, rows,        byte_packer_->packed(set),          centers,
                        set,    bounds[set], byte_packer_->scratch(task.worker), labels};
      if (byte_packer_->label_rows(task, job)) {
        pass.deliver(task, set, labels);
      } else {
        gave_up = true;
      }
    }
  });
  return !gave_up;
}

template <class Body>
void Labeller::for_tiled_tasks(const Shape& shape, Body body) {
  const bool packed = screen_rows_.begin_pass(RowLayout::tiles);
  workers_.for_tasks(shape.centers(), [&](const Task& task) {
    const PackedRows rows = screen_rows_.place_for(task, ceil_div(shape.d, 2));
    if (!packed) kernels_.pack_rows(task, frame_, rows);
    body(task, rows);
  });
}

void Labeller::assign_by_shorts(Pass& pass) {
  const Centers& centers = pass.call.centers;
  const std::vector<SetBounds> bounds = pass.advance_bounds();
  const std::vector<PackedSet>& sets = packer_->pack(frame_, centers, workers_.threads());
  std::vector<std::int64_t> screened(bounds_ ? pass.sets : 0);
  for_tiled_tasks(centers.shape, [&](const Task& task, const PackedRows& rows) {
    for (std::int64_t set = 0; set < pass.sets; ++set) {
      if (pass.is_idle(set)) continue;
      std::int32_t* labels = Pass::place_for_labels(task, bounds[set]);
      FeaturePair* gathered = gathered_.data() + task.worker * gathered_.size() / workers_.count();
      const std::int64_t count =
          kernels_.label_rows(task, {frame_, rows, sets[set], set},
                              {centers, bounds[set], gathered, labels,
                               pass.call.labels + set * task.rows.n + task.begin});
      if (bounds[set].drifts != nullptr) atomic_add(&screened[set], count);
      pass.deliver(task, set, labels);
    }
  });
  // Where the bounds spare too few rows they rest, unless they cost next to nothing.
  const bool cheap = centers.shape.k * centers.shape.d >= 4096;
  for (std::size_t set = 0; set < screened.size() && !cheap; ++set) {
    if (10 * screened[set] > 9 * workers_.rows().n) bounds_->rest(set, 2);
  }
}

void Labeller::try_candidates(const TryCandidates& call) {
  const Shape& shape = call.candidates.shape;
  std::fill_n(call.gains, shape.centers(), 0);
  const std::vector<PackedSet>& sets = packer_->pack(frame_, call.candidates, workers_.threads());
  for_tiled_tasks(shape, [&](const Task& task, const PackedRows& rows) {
    for (std::int64_t set = 0; set < shape.sets; ++set) {
      std::int64_t gains[max_candidates] = {};
      kernels_.try_candidates(task, {frame_, rows, sets[set], set}, call, gains);
      for (std::int64_t trial = 0; trial < shape.k; ++trial) {
        atomic_add(&call.gains[set * shape.k + trial], gains[trial]);
      }
    }
  });
}

}  // namespace covey::cpu
