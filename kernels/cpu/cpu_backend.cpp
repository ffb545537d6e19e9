#include "kernels/cpu/cpu_backend.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>

#include "kernels/cpu/labeller.hpp"
#include "kernels/cpu/pair_reducer.hpp"
#include "kernels/host_backend.hpp"
#include "kernels/steps/mass.hpp"
#include "kernels/steps/step.hpp"

namespace covey {
namespace cpu {
namespace {

class CpuBackend final : public HostBackend {
 public:
  CpuBackend(const BackendOptions& options, const Kernels& kernels)
      : HostBackend(options), kernels_(kernels), threads_(options.threads) {}

  std::string name() const override { return "cpu"; }

  void fill(void* target, std::uint8_t byte, std::int64_t bytes) override {
    threads_.for_ranges(bytes, 2 << 20, [&](std::int64_t begin, std::int64_t end, int) {
      HostBackend::fill(static_cast<char*>(target) + begin, byte, end - begin);
    });
  }

  Rows bind(const Rows& host_rows) override {
    HostBackend::bind(host_rows);
    workers_.emplace(*this, rows(), threads_);
    return rows();
  }

  Magnitudes survey() override {
    const Magnitudes none{.largest = 0, .smallest = std::numeric_limits<double>::infinity()};
    const auto both = [](const Magnitudes& a, const Magnitudes& b) {
      return Magnitudes{std::max(a.largest, b.largest), std::min(a.smallest, b.smallest)};
    };
    std::vector<Magnitudes> found(threads_.count(), none);
    workers_->for_tasks(1, [&](const Task& task) {
      found[task.worker] = both(found[task.worker], kernels_.survey(task));
    });
    return std::reduce(found.begin(), found.end(), none, both);
  }

  void reserve(const Workload& workload) override {
    soft_.reset();
    if (workload.soft_shape.sets > 0) {
      soft_.emplace(*this, workload.soft_shape, rows().n, threads_.count());
    }
    if (!labeller_) labeller_.emplace(*this, *workers_, kernels_);
    labeller_->reserve(*this, budget(), workload);
  }

  void assign(const Assign& call) override { labeller_->assign(call); }

  void soft_assign(const SoftAssign& call) override {
    soft_->run(call, rows(), kernels_.soft_assign, threads_, workers_->scratch());
  }

  void measure(const Measure& call) override {
    const std::int64_t k = call.centers.shape.k;
    // Workers add to copies of their own while those are small, and otherwise atomically.
    const bool shared = k > 4096;
    std::vector<ExactSum> within(shared ? 0 : threads_.count() * k);
    std::vector<std::int64_t> sizes(shared ? 0 : threads_.count() * padded(k));
    for (std::int64_t set = 0; set < call.centers.shape.sets; ++set) {
      const std::int32_t* labels = call.labels + set * rows().n;
      workers_->for_tasks(8, [&](const Task& task) {
        double* distances = call.distances != nullptr ? call.distances + set * rows().n + task.begin
                                                      : task.scratch.distances.data();
        kernels_.measure(task, call.centers.at(set, 0), labels, distances);
        for (std::int64_t row = task.begin; row < task.end; ++row) {
          const double cost = task.rows.weight(row) * *distances++;
          if (shared) {
            call.within[set * k + labels[row]].add_atomically(cost);
            atomic_add(&call.sizes[set * k + labels[row]], 1);
          } else {
            within[task.worker * k + labels[row]].add(cost);
            ++sizes[task.worker * padded(k) + labels[row]];
          }
        }
      });
      for (std::int64_t i = 0; i < std::ssize(within); ++i) {
        call.within[set * k + i % k].add(std::exchange(within[i], {}));
        call.sizes[set * k + i % k] += std::exchange(sizes[i / k * padded(k) + i % k], 0);
      }
    }
  }

  void pairwise(const Pairwise& call) override {
    const std::int64_t k = call.centers.shape.k;
    const std::int64_t grain = round_up(ceil_div(1 << 20, k * (rows().d + 16)), 6);
    const DistancePanels panels{call.centers, labeller_->frame().origin};
    threads_.for_ranges(call.count, grain, [&](std::int64_t begin, std::int64_t end, int worker) {
      kernels_.pairwise(workers_->task(call.first + begin, call.first + end, worker), panels,
                        call.out + begin * k);
    });
  }

  bool pair_reduce(const PairReduce& call) override {
    if (!pairs_) pairs_.emplace(*this, *workers_, kernels_.instructions);
    return pairs_->run(call);
  }

  void draw(const Draw& call) override {
    const std::int64_t length = workers_->task_rows(0);
    std::vector<double> peaks(ceil_div(rows().n, length));
    std::vector<std::int64_t> masses(peaks.size());
    for (std::int64_t set = 0; set < call.sets; ++set) {
      const double* nearest = call.nearest != nullptr ? call.nearest + set * rows().n : nullptr;
      workers_->for_tasks(0, [&](const Task& task) {
        peaks[task.begin / length] = kernels_.peak_cost(task, nearest);
      });
      const double peak = call.peaks[set] = std::ranges::max(peaks);
      workers_->for_tasks(0, [&](const Task& task) {
        masses[task.begin / length] = kernels_.total_mass(task, nearest, peak);
      });
      std::inclusive_scan(masses.begin(), masses.end(), masses.begin());
      for (std::int64_t i = set * call.count; i < (set + 1) * call.count; ++i) {
        call.drawn[i] = -1;
        if (masses.back() == 0) continue;
        const std::int64_t target = pick_below(call.bits[i], masses.back());
        const std::int64_t task = std::ranges::upper_bound(masses, target) - masses.begin();
        call.drawn[i] =
            row_at_mass(task * length, target - (task > 0 ? masses[task - 1] : 0), nearest, peak);
      }
    }
  }

  void try_candidates(const TryCandidates& call) override { labeller_->try_candidates(call); }

  void adopt_candidate(const AdoptCandidate& call) override {
    workers_->for_tasks(call.candidates.shape.sets, [&](const Task& task) {
      for (std::int64_t set = 0; set < call.candidates.shape.sets; ++set) {
        kernels_.adopt_candidate(task, call, set);
      }
    });
  }

  void run_in_order(const Step* steps, std::size_t count) override {
    for (const Step& step : std::span{steps, count}) {
      const auto [size, cost] = std::visit([](const auto& one) { return extent(one); }, step);
      threads_.for_ranges(
          size, ceil_div(8192, cost),
          [&](std::int64_t begin, std::int64_t end, int) { kernels_.run_step(step, begin, end); });
    }
  }

 private:
  template <class OneStep>
  static std::pair<std::int64_t, std::int64_t> extent(const OneStep& step) {
    if constexpr (requires { step.cost(); }) return {step.size(), step.cost()};
    return {step.size(), 1};
  }

  /// Far enough apart that two workers' counts share no cache line.
  static std::int64_t padded(std::int64_t k) { return k + 16; }

  /// The first row from `row` on whose running total of mass exceeds `left`.
  std::int64_t row_at_mass(std::int64_t row, std::int64_t left, const double* nearest,
                           double peak) const {
    for (constexpr std::int64_t stride = 64;; row += stride) {
      const Task span = workers_->task(row, std::min(row + stride, rows().n), 0);
      const std::int64_t mass = kernels_.total_mass(span, nearest, peak);
      if (left < mass) break;
      left -= mass;
    }
    const MassScale scale{peak};
    for (;; ++row) {
      left -= scale.mass(rows().weight(row) * (nearest != nullptr ? nearest[row] : 1));
      if (left < 0) return row;
    }
  }

  const Kernels& kernels_;
  Threads threads_;
  std::optional<Workers> workers_;
  std::optional<Labeller> labeller_;
  std::optional<SoftAssigner> soft_;
  std::optional<PairReducer> pairs_;
};

}  // namespace
}  // namespace cpu

std::vector<std::string> cpu_instruction_sets() {
  std::vector<std::string> names;
  for (const cpu::Kernels& kernels : cpu::available_kernels()) {
    names.emplace_back(kernels.instructions);
  }
  return names;
}

std::unique_ptr<Backend> make_cpu_backend(const BackendOptions& options,
                                          const std::string& instructions) {
  for (const cpu::Kernels& kernels : cpu::available_kernels()) {
    if (instructions.empty() || instructions == kernels.instructions) {
      return std::make_unique<cpu::CpuBackend>(options, kernels);
    }
  }
  throw std::invalid_argument{"this processor has no kernels for " + instructions};
}

}  // namespace covey
