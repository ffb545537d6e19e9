#include "kernels/cuda/tensor_screen.hpp"

#include <algorithm>

#include "kernels/cuda/apply_verdicts.hpp"
#include "kernels/cuda/half_pack.hpp"
#include "kernels/switches.hpp"

namespace covey::cuda {
namespace {

/// Each set needs scratch for each row, so a large batch goes a few sets at a time.
std::int64_t sets_together(std::int64_t n, const Shape& shape) {
  constexpr std::int64_t scratch_rows = 1 << 21;
  return std::clamp<std::int64_t>(scratch_rows / std::max(n, shape.k), 1,
                                  std::min(shape.sets, max_grid_y));
}

/// Points the arrays of `passes` into `memory`, unless that is null, and returns their bytes.
std::int64_t lay_out(std::int64_t n, const Shape& shape, bool keeps_bounds, std::byte* memory,
                     HalfPasses& passes) {
  std::int64_t bytes = 0;
  const auto place = [&]<class T>(T*& array, std::int64_t count) {
    constexpr std::int64_t cache_line = 128;
    if (memory != nullptr) array = reinterpret_cast<T*>(memory + bytes);
    bytes += round_up(count * std::int64_t{sizeof(T)}, cache_line);
  };
  const std::int64_t sets = sets_together(n, shape);
  const std::int64_t steps = half_steps(shape.d);
  const std::int64_t centers = sets * round_up(shape.k, panel_centers);
  // These are cleared together, up to the start of the biases.
  place(passes.half_centers.largest, sets);
  place(passes.open_counts, sets);
  place(passes.hard.counts, sets);
  place(passes.bounds.largest_drifts, sets);
  place(passes.bounds.is_listed, sets);
  place(passes.bounds.pending.counts, sets);
  place(passes.half_centers.biases, centers);
  place(passes.half_centers.lengths, centers);
  place(passes.half_centers.values, centers * steps * 2);
  place(passes.open, sets * n);
  place(passes.hard.rows, sets * n);
  // The screen is done with the one list before the other is begun.
  passes.bounds.pending.rows = passes.hard.rows;
  place(passes.verdicts, (keeps_bounds ? shape.sets : sets) * n);
  if (!keeps_bounds) return bytes;
  place(passes.bounds.drifts, sets * shape.k);
  place(passes.bounds.last_centers, shape.values());
  place(passes.bounds.slacks, shape.sets * n);
  return bytes;
}

/// Whether the screen fits beside what a method will allocate.
bool has_room(const Device& device, std::int64_t n, const Workload& workload, bool keeps_bounds,
              bool has_copy) {
  const Shape& shape = workload.shape;
  const std::int64_t center_words =
      workload.sums.record_words() + 2 * shape.d + ExactSum::limbs + 8;
  const std::int64_t still_to_come = 16 * shape.sets * n + 8 * shape.centers() * center_words +
                                     (has_copy ? 0 : HalfCopy::bytes_for(n, shape.d));
  HalfPasses unplaced;
  return device.has_room(lay_out(n, shape, keeps_bounds, nullptr, unplaced) + still_to_come);
}

double products_a_multiprocessor(const Device& device, std::int64_t n, const Shape& shape) {
  return static_cast<double>(n) * static_cast<double>(shape.values()) / device.multiprocessors();
}

}  // namespace

bool TensorScreen::is_possible(const Device& device, const Shape& shape) {
  return device.capability() >= COVEY_OLDEST_TENSOR_ARCHITECTURE &&
         device.max_shared_bytes() >= half_pass_shared_bytes() && shape.d > narrow_features &&
         shape.d <= max_half_features && shape.k <= max_half_centers;
}

bool TensorScreen::suits_warpgroups(const Device& device, const Shape& shape) {
  // Later cards have other instructions. A warpgroup always scores a whole group of centres.
  return device.capability() == 90 && half_steps(shape.d) >= least_warpgroup_steps &&
         shape.k > group_centers / 2 && !is_disabled(Extension::wgmma);
}

bool TensorScreen::is_worthwhile(const Device& device, std::int64_t n, const Workload& workload,
                                 bool has_copy) {
  const Shape& shape = workload.shape;
  // Below these, the float32 screen waits for memory, is done before the further launches are, or
  // is done before the float16 copy is.
  constexpr std::int64_t least_values = 256;
  constexpr double least_products_a_multiprocessor = 1 << 20;
  constexpr std::int64_t least_centers_for_one_pass = 64;
  if (shape.k < 2 || shape.k * shape.d <= least_values ||
      products_a_multiprocessor(device, n, shape) < least_products_a_multiprocessor ||
      (!workload.many_passes && shape.centers() < least_centers_for_one_pass)) {
    return false;
  }
  return has_room(device, n, workload, /*keeps_bounds=*/false, has_copy);
}

bool TensorScreen::wants_bounds(const Device& device, std::int64_t n, const Workload& workload) {
  // Below this, a screen of all rows is done about as soon as the bounds' three launches are.
  constexpr double least_products_a_multiprocessor = 1 << 26;
  return workload.many_passes && workload.sums.d > 0 &&
         products_a_multiprocessor(device, n, workload.shape) >= least_products_a_multiprocessor &&
         has_room(device, n, workload, /*keeps_bounds=*/true, /*has_copy=*/true);
}

TensorScreen::TensorScreen(Device& device, ResidentRows& rows, const HalfRows& half_rows,
                           FloatScreen& fallback, const Shape& largest, bool keeps_bounds,
                           Multiplier multiplier)
    : device_(device),
      rows_(rows),
      fallback_(fallback),
      largest_(largest),
      sets_together_(sets_together(rows.plain().n, largest)),
      passes_{.multiplier = multiplier, .rows = rows.plain(), .half_rows = half_rows} {
  const std::int64_t n = rows.plain().n;
  const std::int64_t bytes = lay_out(n, largest, keeps_bounds, nullptr, passes_);
  lay_out(n, largest, keeps_bounds, memory_.reserve(device, bytes), passes_);
  if (keeps_bounds) {
    // The verdicts and all that follows them.
    auto* kept = reinterpret_cast<std::byte*>(passes_.verdicts);
    device.fill(kept, 0, memory_.data() + bytes - kept);
  }
}

void TensorScreen::assign(const Assign& call) {
  const Shape& shape = call.centers.shape;
  const std::int64_t n = rows_.plain().n;
  float* slacks = passes_.bounds.slacks;
  const bool uses_bounds =
      slacks != nullptr && keeps_sums(call) && shape.k == largest_.k && shape.sets <= largest_.sets;
  // Such a call overwrites the verdicts that the slacks speak of.
  if (slacks != nullptr && keeps_sums(call) && !uses_bounds) {
    device_.fill(slacks, 0, largest_.sets * n * std::int64_t{sizeof(float)});
  }
  for (std::int64_t first = 0; first < shape.sets; first += sets_together_) {
    HalfPasses passes = passes_;
    Assign& part = passes.call = call;
    part.centers.values = call.centers.at(first, 0);
    part.centers.shape.sets = std::min(sets_together_, shape.sets - first);
    part.labels += first * n;
    if (keeps_sums(call)) {
      part.sums.words = call.sums.record(first * shape.k);
      part.tallies += first;
    } else {
      passes.verdicts = part.labels;
    }
    passes.bounds.slacks = uses_bounds ? slacks + first * n : nullptr;
    if (uses_bounds) {
      passes.verdicts += first * n;
      passes.bounds.last_centers += first * shape.k * shape.d;
    }
    assign_together(passes);
  }
}

void TensorScreen::assign_together(HalfPasses passes) {
  const Assign& call = passes.call;
  passes.half_centers.padded_k = static_cast<int>(round_up(call.centers.shape.k, panel_centers));
  device_.fill(memory_.data(), 0,
               reinterpret_cast<std::byte*>(passes.half_centers.biases) - memory_.data());
  pack_half_centers(device_, call.centers, rows_.frame(), passes.half_rows.steps,
                    passes.half_centers);
  if (passes.bounds.slacks != nullptr) {
    advance_bounds(device_, passes.rows.n, rows_.frame(), call, passes.verdicts, passes.bounds);
  }
  run_half_passes(device_, passes);
  if (keeps_sums(call)) apply_verdicts(device_, rows_.plain(), call, passes.verdicts);
  fallback_.assign(call, passes.hard);
}

}  // namespace covey::cuda
