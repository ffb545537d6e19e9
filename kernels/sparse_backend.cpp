#include "kernels/sparse_backend.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <utility>

#include "kernels/buffer.hpp"
#include "kernels/sparse_matrix.hpp"
#include "kernels/steps/sparse_steps.hpp"

namespace covey {
namespace {

constexpr std::int64_t width = SparseDistances::width;

template <class T>
T* moved_on(T* array, std::int64_t elements) {
  return array != nullptr ? array + elements : nullptr;
}

class SparseBackend final : public Backend {
 public:
  explicit SparseBackend(std::unique_ptr<Backend> device) : device_(std::move(device)) {}

  std::string name() const override { return device_->name(); }
  bool is_host() const override { return device_->is_host(); }
  int gpu() const override { return device_->gpu(); }
  std::vector<std::string> warnings() const override { return device_->warnings(); }

  std::shared_ptr<void> allocate(std::int64_t bytes) override { return device_->allocate(bytes); }
  void fill(void* target, std::uint8_t byte, std::int64_t bytes) override {
    device_->fill(target, byte, bytes);
  }
  void upload(void* target, const void* source, std::int64_t bytes) override {
    device_->upload(target, source, bytes);
  }
  void download(void* target, const void* source, std::int64_t bytes) override {
    device_->download(target, source, bytes);
  }
  std::function<void()> record(const std::function<void()>& work) override {
    return device_->record(work);
  }

  Rows bind(const Rows& rows) override {
    given_ = rows;
    // The device's own rows are one column of zeros with the weights, which is all that Draw reads.
    blank_.assign(rows.n, 0);
    Rows blank = rows_of({blank_.data(), rows.n, 1});
    blank.weights = rows.weights;
    const double* const weights = device_->bind(blank).weights;
    rows_ = resident(rows);
    rows_.weights = weights;
    survey_on_host();
    return rows_;
  }

  Magnitudes survey() override {
    device_->survey();
    return magnitudes_;
  }

  void reserve(const Workload& workload) override {
    device_->reserve({.shape = {workload.shape.sets, 1, 1}, .candidates = workload.candidates});
    const auto [sets, k, d] = workload.shape;
    for (const Shape& shape : {workload.shape, {sets, workload.candidates, d}}) {
      if (shape.k > 0) distances_for({group_size(shape), shape.k, d});
    }
    if (workload.soft_sums) columns();
  }

  void assign(const Assign& call) override {
    AssignTally* const tallies = call.sums.words != nullptr ? call.tallies : nullptr;
    for_groups(call.centers, {.tallies = tallies}, [&](const auto& distances, std::int64_t set) {
      ClusterSums sums = call.sums;
      if (tallies != nullptr) sums.words = sums.record(set * distances.shape.k);
      for_each({steps::AssignSparse{distances, call.labels + set * rows_.n, sums,
                                    moved_on(tallies, set)}});
    });
  }

  void soft_assign(const SoftAssign& call) override {
    const std::int64_t k = call.centers.shape.k;
    const bool is_fuzzy = call.rule.kind == SoftKind::fuzzy;
    const std::int64_t runs = RowRun::count(rows_.n);
    const std::int64_t heads = runs * (k + 1) * SoftSums::values;
    const std::int64_t pulls = rows_.n * (is_fuzzy ? k : 1);
    const IdleSets all_idle{.flags = call.idle};
    const auto score = [&](const SparseDistances& distances, std::int64_t set) {
      const Shape& shape = distances.shape;
      const SparsePulls kept{at_least(heads_, shape.sets * heads),
                             at_least(pulls_, shape.sets * pulls),
                             at_least(labels_, shape.sets * rows_.n)};
      const IdleSets idle = all_idle.from(set);
      const SoftSums sums{moved_on(call.sums.words, set * k * call.sums.record_words()), shape.d};
      for_each(
          {steps::ScoreSparse{distances, call.rule, moved_on(call.penalties, set * k), idle, kept},
           steps::FoldSparseRuns{shape, runs, kept.heads, idle, call.costs + set, sums}});
      if (sums.words == nullptr) return;
      for_each({steps::PullSparseColumns{columns(), stored() / shape.d + 1, shape, is_fuzzy, idle,
                                         kept, sums}});
    };
    for_groups(call.centers, all_idle, score, heads + pulls);
  }

  void measure(const Measure& call) override {
    for_groups(call.centers, {}, [&](const SparseDistances& distances, std::int64_t set) {
      const std::int64_t cluster = set * distances.shape.k;
      for_each({steps::MeasureSparse{distances, call.labels + set * rows_.n,
                                     moved_on(call.distances, set * rows_.n), call.within + cluster,
                                     call.sizes + cluster}});
    });
  }

  void pairwise(const Pairwise& call) override {
    for_groups(call.centers, {}, [&](const SparseDistances& distances, std::int64_t /*set*/) {
      for_each({steps::TabulateSparse{distances, call.first, call.count, call.out}});
    });
  }

  bool pair_reduce(const PairReduce& /*call*/) override {
    throw std::logic_error{"sparse rows have no reduction over pairs"};
  }

  void draw(const Draw& call) override { device_->draw(call); }

  void try_candidates(const TryCandidates& call) override {
    fill(call.gains, 0, call.candidates.shape.centers() * std::int64_t{sizeof *call.gains});
    for_groups(call.candidates, {}, [&](const SparseDistances& distances, std::int64_t set) {
      for_each(
          {steps::TrySparse{distances, call.nearest + set * rows_.n, call.peaks + set,
                            call.closer + set * rows_.n, call.gains + set * distances.shape.k}});
    });
  }

  void adopt_candidate(const AdoptCandidate& call) override {
    for_groups(call.candidates, {}, [&](const SparseDistances& distances, std::int64_t set) {
      for_each(
          {steps::AdoptSparse{distances, call.winners + set, moved_on(call.closer, set * rows_.n),
                              call.nearest + set * rows_.n}});
    });
  }

 private:
  void run_in_order(const Step* steps, std::size_t count) override {
    run_on(*device_, steps, count);
  }

  std::int64_t stored() const { return given_.sparse.starts[given_.n]; }

  /// The host reads the array in place, and its block, never touched, only counts towards the
  /// limit.
  template <class T>
  const T* resident(const T* array, std::int64_t size) {
    if (array == nullptr || size == 0) return array;
    const Buffer<T> block{*device_, size};
    blocks_.push_back(block.memory());
    if (is_host()) return array;
    upload(block.data(), array, block.bytes());
    return block.data();
  }

  Rows resident(Rows rows) {
    rows.data = resident(static_cast<const char*>(rows.data), stored() * size_of(rows.storage()));
    rows.sparse = {resident(rows.sparse.starts, rows.n + 1),
                   resident(rows.sparse.columns, stored())};
    rows.row_factor = resident(rows.row_factor, rows.n);
    return rows;
  }

  void survey_on_host() {
    std::vector<double> squares(given_.n);
    Magnitudes found{.largest = 0, .smallest = HUGE_VAL};
    for (std::int64_t row = 0; row < given_.n; ++row) {
      double sum = 0;
      given_.for_stored(row, [&](std::int64_t /*feature*/, double value) {
        sum += value * value;
        found.largest = std::max(found.largest, std::abs(value));
        if (value != 0) found.smallest = std::min(found.smallest, std::abs(value));
      });
      if (std::isnan(sum)) found.largest = HUGE_VAL;
      squares[row] = sum;
    }
    magnitudes_ = found;
    upload(at_least(row_squares_, given_.n), squares.data(), std::ssize(squares) * 8);
  }

  const Rows& columns() {
    if (!columns_) {
      transposed_ = sparse_transpose(given_);
      columns_ = resident(rows_of(transposed_));
      if (!is_host()) transposed_ = {};
    }
    return *columns_;
  }

  /// A Workload does not say all that the scratch space depends on. So it may still grow in the
  /// first iteration of a loop, which is never recorded.
  template <class T>
  T* at_least(Buffer<T>& buffer, std::int64_t size) {
    if (buffer.size() < size) {
      buffer = {};
      buffer = {*device_, size};
    }
    return buffer.data();
  }

  /// As many sets as stay in a CPU's cache, or as keep a GPU busy.
  std::int64_t group_size(const Shape& shape, std::int64_t more_a_set = 0) const {
    const std::int64_t room = is_host() ? 1 << 18 : 1 << 25;
    return std::clamp<std::int64_t>(room / (round_up(shape.k, width) * shape.d + more_a_set), 1,
                                    std::max<std::int64_t>(shape.sets, 1));
  }

  SparseDistances distances_for(const Shape& shape) {
    const std::int64_t lanes = shape.sets * round_up(shape.k, width);
    return {.rows = rows_,
            .row_squares = row_squares_.data(),
            .shape = shape,
            .values = at_least(panels_, lanes * shape.d),
            .squares = at_least(center_squares_, lanes),
            .row_length = stored() / rows_.n + 1};
  }

  /// Calls pass(distances, first set) for groups of sets that cover the batch.
  template <class Pass>
  void for_groups(const Centers& centers, const IdleSets& idle, Pass pass,
                  std::int64_t more_a_set = 0) {
    const auto [sets, k, d] = centers.shape;
    const std::int64_t group = group_size(centers.shape, more_a_set);
    for (std::int64_t set = 0; set < sets; set += group) {
      const SparseDistances distances = distances_for({std::min(group, sets - set), k, d});
      for_each({steps::TransposeCenters{distances, centers.at(set, 0), idle.from(set)},
                steps::SquarePanels{distances, idle.from(set)}});
      pass(distances, set);
    }
  }

  std::vector<float> blank_;
  std::unique_ptr<Backend> device_;
  /// On the host, and as Steps read them.
  Rows given_;
  Rows rows_;
  Magnitudes magnitudes_;
  Matrix transposed_;
  std::optional<Rows> columns_;
  std::vector<std::shared_ptr<void>> blocks_;
  Buffer<double> row_squares_;
  Buffer<double> panels_;
  Buffer<DoubleDouble> center_squares_;
  Buffer<double> heads_;
  Buffer<double> pulls_;
  Buffer<std::int32_t> labels_;
};

}  // namespace

std::unique_ptr<Backend> make_sparse_backend(std::unique_ptr<Backend> device) {
  return std::make_unique<SparseBackend>(std::move(device));
}

}  // namespace covey
