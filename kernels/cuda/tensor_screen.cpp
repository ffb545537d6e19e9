#include "kernels/cuda/tensor_screen.hpp"

#include <algorithm>

#include "kernels/cuda/apply_verdicts.hpp"
#include "kernels/cuda/half_pack.hpp"

namespace covey::cuda {
namespace {

/// Each set needs scratch for each row, so a large batch goes a few sets at a time.
std::int64_t sets_together(std::int64_t n, const Shape& shape) {
  constexpr std::int64_t scratch_rows = 1 << 21;
  return std::clamp<std::int64_t>(scratch_rows / std::max(n, shape.k), 1,
                                  std::min(shape.sets, max_grid_y));
}

/// Points the arrays of `passes` into `memory`, unless that is null, and returns their bytes.
std::int64_t lay_out(std::int64_t n, const Shape& shape, std::byte* memory, HalfPasses& passes) {
  std::int64_t bytes = 0;
  const auto place = [&]<class T>(T*& array, std::int64_t count) {
    constexpr std::int64_t cache_line = 128;
    if (memory != nullptr) array = reinterpret_cast<T*>(memory + bytes);
    bytes += round_up(count * std::int64_t{sizeof(T)}, cache_line);
  };
  const std::int64_t sets = sets_together(n, shape);
  const std::int64_t steps = passes.half_rows.steps = half_steps(shape.d);
  const std::int64_t centers = sets * round_up(shape.k, panel_centers);
  // These three are cleared together, up to the start of the fourth.
  place(passes.half_centers.largest, sets);
  place(passes.open_counts, sets);
  place(passes.hard.counts, sets);
  place(passes.half_centers.biases, centers);
  place(passes.half_centers.lengths, centers);
  place(passes.half_centers.values, centers * steps * 2);
  place(passes.half_rows.quads, n * steps * HalfRows::quads_per_step);
  place(passes.half_rows.norms, n);
  place(passes.verdicts, sets * n);
  place(passes.open, sets * n);
  place(passes.hard.rows, sets * n);
  return bytes;
}

}  // namespace

bool TensorScreen::is_possible(const Device& device, const Shape& shape) {
  return device.capability() >= COVEY_OLDEST_TENSOR_ARCHITECTURE &&
         device.max_shared_bytes() >= half_pass_shared_bytes() && shape.d > narrow_features &&
         shape.d <= max_half_features && shape.k <= max_half_centers;
}

bool TensorScreen::is_worthwhile(const Device& device, std::int64_t n, const Workload& workload) {
  const Shape& shape = workload.shape;
  // Below these, the float32 screen waits for memory, is done before the further launches are, or
  // is done before the float16 copy is.
  constexpr std::int64_t least_values = 256;
  constexpr double least_products_a_multiprocessor = 1 << 20;
  constexpr std::int64_t least_centers_for_one_pass = 64;
  if (shape.k < 2 || shape.k * shape.d <= least_values ||
      static_cast<double>(n) * static_cast<double>(shape.values()) <
          least_products_a_multiprocessor * device.multiprocessors() ||
      (!workload.many_passes && shape.centers() < least_centers_for_one_pass)) {
    return false;
  }
  const std::int64_t center_words =
      workload.sums.record_words() + 2 * shape.d + ExactSum::limbs + 8;
  const std::int64_t still_to_come = 16 * shape.sets * n + 8 * shape.centers() * center_words;
  HalfPasses unplaced;
  return device.has_room(lay_out(n, shape, nullptr, unplaced) + still_to_come);
}

TensorScreen::TensorScreen(Device& device, ResidentRows& rows, FloatScreen& fallback,
                           const Shape& largest)
    : device_(device),
      rows_(rows),
      fallback_(fallback),
      max_k_(largest.k),
      sets_together_(sets_together(rows.plain().n, largest)),
      passes_{.rows = rows.plain()} {
  const std::int64_t n = rows.plain().n;
  lay_out(n, largest, memory_.reserve(device, lay_out(n, largest, nullptr, passes_)), passes_);
  pack_half_rows(device, rows.plain(), rows.frame(), passes_.half_rows);
}

void TensorScreen::assign(const Assign& call) {
  const Shape& shape = call.centers.shape;
  for (std::int64_t first = 0; first < shape.sets; first += sets_together_) {
    Assign part = call;
    part.centers.values = call.centers.at(first, 0);
    part.centers.shape.sets = std::min(sets_together_, shape.sets - first);
    part.labels += first * rows_.plain().n;
    if (keeps_sums(call)) {
      part.sums.words = call.sums.record(first * shape.k);
      part.tallies += first;
    }
    assign_together(part);
  }
}

void TensorScreen::assign_together(const Assign& call) {
  HalfPasses passes = passes_;
  passes.call = call;
  passes.half_centers.padded_k = static_cast<int>(round_up(call.centers.shape.k, panel_centers));
  if (!keeps_sums(call)) passes.verdicts = call.labels;

  device_.fill(memory_.data(), 0,
               reinterpret_cast<std::byte*>(passes.half_centers.biases) - memory_.data());
  pack_half_centers(device_, call.centers, rows_.frame(), passes.half_rows.steps,
                    passes.half_centers);
  run_half_passes(device_, passes);
  if (keeps_sums(call)) apply_verdicts(device_, rows_.plain(), call, passes.verdicts);
  fallback_.assign(call, passes.hard);
}

}  // namespace covey::cuda
