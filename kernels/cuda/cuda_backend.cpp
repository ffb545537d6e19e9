#include "kernels/cuda/cuda_backend.hpp"

#include <fmt/core.h>

#include <optional>
#include <utility>

#include "kernels/cuda/draw.hpp"
#include "kernels/cuda/measure.hpp"
#include "kernels/cuda/pair_reducer.hpp"
#include "kernels/cuda/pairwise.hpp"
#include "kernels/cuda/path_checks.hpp"
#include "kernels/cuda/replay.hpp"
#include "kernels/cuda/run_steps.hpp"
#include "kernels/cuda/screen_choice.hpp"
#include "kernels/cuda/soft_assigner.hpp"
#include "kernels/cuda/survey.hpp"
#include "kernels/cuda/tensor_screen.hpp"
#include "kernels/cuda/transfers.hpp"

namespace covey {
namespace cuda {
namespace {

/// The rows on the card, and what each primitive keeps for them.
struct Bound {
  Bound(Device& device, const Rows& given)
      : rows(device, given),
        survey(device, rows.plain()),
        float_screen(device, rows),
        drawer(device, rows.plain()),
        distances(device, rows) {}

  ResidentRows rows;
  Survey survey;
  FloatScreen float_screen;
  std::optional<HalfCopy> half_copy;
  std::optional<TensorScreen> tensor_screen;
  std::optional<SoftAssigner> soft;
  RowDrawer drawer;
  DistanceMatrix distances;
  DeviceArray<std::int64_t> pair_sums;
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(const BackendOptions& options, Screen screen, std::int64_t expected_k)
      : device_(options), screen_(screen), expected_k_(expected_k) {}

  std::string name() const override { return "cuda"; }
  bool is_host() const override { return false; }
  int gpu() const override { return device_.index(); }
  std::vector<std::string> warnings() const override { return warnings_; }

  std::shared_ptr<void> allocate(std::int64_t bytes) override { return device().allocate(bytes); }
  void fill(void* target, std::uint8_t byte, std::int64_t bytes) override {
    device().fill(target, byte, bytes);
  }
  void upload(void* target, const void* source, std::int64_t bytes) override {
    cuda::upload(device(), target, source, bytes);
  }
  void download(void* target, const void* source, std::int64_t bytes) override {
    cuda::download(device(), target, source, bytes);
  }

  Rows bind(const Rows& rows) override {
    bound_ = std::make_unique<Bound>(device(), rows);
    Bound& state = *bound_;
    state.rows.load([&](std::int64_t ready) {
      state.survey.advance(ready);
      // Only the first stretch asks, and only if more are to come.
      const Workload expected{.shape = {1, std::exchange(expected_k_, 0), rows.d},
                              .many_passes = true};
      if (expected.shape.k > 0 && ready < rows.n && takes_tensor_screen(expected)) {
        state.half_copy.emplace(device_, state.rows);
      }
      if (state.half_copy) state.half_copy->advance(ready);
    });
    return state.rows.for_steps();
  }

  Magnitudes survey() override { return bound().survey.finish(); }

  void reserve(const Workload& workload) override {
    Bound& state = bound();
    const Shape& shape = workload.shape;
    state.tensor_screen.reset();
    state.rows.frame();
    state.float_screen.reserve({shape.sets, std::max(shape.k, workload.candidates), shape.d});
    if (workload.candidates > 0) state.drawer.reserve(shape.sets);
    state.soft.reset();
    if (workload.soft_shape.sets > 0) {
      state.soft.emplace(device_, state.rows, workload.soft_shape, workload.soft_sums);
    }
    if (!takes_tensor_screen(workload)) {
      state.half_copy.reset();
      return;
    }
    const std::int64_t n = state.rows.plain().n;
    if (!state.half_copy) state.half_copy.emplace(device_, state.rows);
    state.half_copy->advance(n);
    const bool keeps_bounds = screen_ == Screen::automatic
                                  ? TensorScreen::wants_bounds(device_, n, workload)
                                  : screen_ != Screen::unbounded_tensor;
    state.tensor_screen.emplace(device_, state.rows, state.half_copy->rows(), state.float_screen,
                                shape, keeps_bounds, multiplier_for(shape));
  }

  void assign(const Assign& call) override {
    Bound& state = bound();
    if (state.tensor_screen && state.tensor_screen->serves(call.centers.shape)) {
      state.tensor_screen->assign(call);
    } else {
      state.float_screen.assign(call);
    }
  }

  void soft_assign(const SoftAssign& call) override { bound().soft->run(call); }
  void measure(const Measure& call) override { cuda::measure(device_, bound().rows, call); }
  void pairwise(const Pairwise& call) override { bound().distances.compute(call); }
  bool pair_reduce(const PairReduce& call) override {
    return reduce_pairs(device_, bound().rows.for_steps(), call, bound_->pair_sums);
  }
  void draw(const Draw& call) override { bound().drawer.draw(call); }
  void try_candidates(const TryCandidates& call) override {
    bound().float_screen.try_candidates(call);
  }
  void adopt_candidate(const AdoptCandidate& call) override {
    cuda::adopt_candidate(device_, bound().rows.plain(), call);
  }
  void run_in_order(const Step* steps, std::size_t count) override {
    run_steps(device(), {steps, count});
  }

  std::function<void()> record(const std::function<void()>& work) override {
    const std::function<void()> replay = record_graph(device().stream(), work);
    if (!replay) return {};
    return [this, replay] {
      device_.select();
      replay();
    };
  }

 private:
  /// Every call selects the card, since the caller may use others from the same thread.
  Device& device() {
    device_.select();
    return device_;
  }
  Bound& bound() {
    device_.select();
    return *bound_;
  }

  bool takes_tensor_screen(const Workload& workload) {
    const std::int64_t n = bound_->rows.plain().n;
    if (screen_ == Screen::float32 || n == 0) return false;
    if (!TensorScreen::is_possible(device_, workload.shape)) return false;
    if (screen_ != Screen::automatic) return true;
    if (!TensorScreen::is_worthwhile(device_, n, workload, bound_->half_copy.has_value()))
      return false;
    const PathCheck check = check_tensor_path_once(device_.index(), workload.shape.d);
    if (check.passed) return true;
    screen_ = Screen::float32;
    warnings_.push_back(
        fmt::format("the GPU's tensor cores failed their check ({}), so the slower float32 kernels "
                    "were used; run `covey devices --check`",
                    check.detail));
    return false;
  }

  Multiplier multiplier_for(const Shape& shape) {
    if (screen_ == Screen::warpgroup_tensor) return Multiplier::paired_warpgroups;
    if (screen_ == Screen::warp_tensor || wgmma_failed_ ||
        !TensorScreen::suits_warpgroups(device_, shape)) {
      return Multiplier::warps;
    }
    if (screen_ != Screen::automatic) return Multiplier::warpgroups;
    const PathCheck check = check_warpgroup_path_once(device_.index(), shape.d);
    if (check.passed) return Multiplier::warpgroups;
    wgmma_failed_ = true;
    warnings_.push_back(
        fmt::format("the GPU's wgmma kernels failed their check ({}), so those of older cards were "
                    "used; run `covey devices --check`",
                    check.detail));
    return Multiplier::warps;
  }

  Device device_;
  Screen screen_;
  std::int64_t expected_k_;
  bool wgmma_failed_ = false;
  std::unique_ptr<Bound> bound_;
  std::vector<std::string> warnings_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const BackendOptions& options, Screen screen,
                                      std::int64_t expected_k) {
  return std::make_unique<CudaBackend>(options, screen, expected_k);
}

}  // namespace cuda

std::unique_ptr<Backend> make_cuda_backend(const BackendOptions& options, std::int64_t expected_k) {
  return cuda::make_backend(options, cuda::Screen::automatic, expected_k);
}

}  // namespace covey
