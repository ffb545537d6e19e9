#include "kernels/cpu/byte_screen.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "kernels/cpu/amx.hpp"

namespace covey::cpu {
namespace {

/// The arrays of floats in a ByteSet, each as long as the slots.
constexpr std::int64_t terms = 5;

}  // namespace

BytePacker::BytePacker(Backend& backend, const Shape& shape, const ByteKernels& kernels,
                       int workers)
    : shape_(shape),
      kernels_(kernels),
      in_tiles_(kernels.label_rows_in_tiles != nullptr && tile_state() == TileState::passed),
      slots_(round_up(shape.k, kernels.panel_slots)),
      by_center_(backend, shape.centers() * coded_words(shape.d)),
      // Tiles and vectors read past the last of the codes and of the orders.
      by_slot_(backend, shape.sets * slots_ * ceil_div(shape.d, 4) +
                            std::int64_t{Tiles::step_words} * Tiles::slots),
      terms_(backend, shape.sets * terms * slots_),
      orders_(backend, shape.sets * 2 * shape.k + Tiles::slots),
      sets_(shape.sets) {
  // More rows share each load of a panel, but their scores must leave it room in the cache.
  const std::int64_t block_rows =
      round_up(vector_group_rows * std::clamp<std::int64_t>(8192 / slots_, 2, 4),
               in_tiles_ ? Tiles::rows : 1);
  const std::int64_t gathered_words =
      in_tiles_ ? block_rows * round_up(ceil_div(shape.d, 4), Tiles::step_words) : 0;
  const std::int64_t panels = slots_ / kernels.panel_slots;
  for (int worker = 0; worker < workers; ++worker) {
    scratch_.push_back({.block_rows = block_rows,
                        .scores = {backend, block_rows * (slots_ + max_lanes)},
                        .counts = {backend, panels + 2},
                        .candidates = {backend, slots_ + waiting_candidates + max_lanes},
                        .gathered = {backend, gathered_words}});
  }
}

bool BytePacker::pays_for(const Shape& shape, const ByteKernels& kernels) {
  if (kernels.panel_slots == 0) return false;
  return shape.d >= 32 && shape.k >= 48 && shape.k * shape.d >= 12'000 && shape.d <= 1 << 15 &&
         shape.k <= 1 << 18;
}

void BytePacker::pack(const Frame& frame, const Centers& centers, std::int64_t set,
                      const float* drifts, const Workers& workers) {
  const std::int64_t k = shape_.k;
  const std::int64_t d = shape_.d;
  const std::int64_t words = ceil_div(d, 4);
  const std::int64_t width = kernels_.panel_slots;
  FeatureQuad* by_center = by_center_.data() + set * k * coded_words(d);
  FeatureQuad* codes = by_slot_.data() + set * slots_ * words;
  float* steps = terms_.data() + set * terms * slots_;
  float* lengths = steps + slots_;
  float* errors = lengths + slots_;
  float* biases = errors + slots_;
  float* drift_from = biases + slots_;
  std::int32_t* order = orders_.data() + set * 2 * k;
  const std::int64_t panels = slots_ / width;
  sets_[set] = {panels, codes, steps, lengths, errors, biases, order, order + k, drift_from};

  std::iota(order, order + k, 0);
  if (drifts != nullptr) {
    std::sort(order, order + k, [&](auto a, auto b) { return drifts[a] > drifts[b]; });
    for (std::int64_t panel = 0; panel < panels; ++panel) {
      drift_from[panel] = drifts[order[panel * width]];
    }
    drift_from[panels] = 0;
  }
  const std::uint32_t lowering = (128 - kernels_.center_bias) * 0x01010101U;
  const auto pack_slot = [&](std::int64_t slot, int worker) {
    FeatureQuad* out = codes + slot / width * words * width + slot % width;
    if (slot >= k) {
      for (std::int64_t word = 0; word < words; ++word) out[word * width] = 0;
      steps[slot] = lengths[slot] = errors[slot] = 0;
      biases[slot] = padding_score;
      return;
    }
    const std::int32_t c = order[slot];
    order[k + c] = static_cast<std::int32_t>(slot);
    FeatureQuad* coded = by_center + c * coded_words(d);
    if (drifts == nullptr || drifts[c] > 0) {
      kernels_.code_center(workers.task(0, 0, worker), frame, centers.at(set, c), coded);
    }
    for (std::int64_t word = 0; word < words; ++word) {
      out[word * width] = static_cast<FeatureQuad>((coded[word] ^ 0x80808080U) - lowering);
    }
    CodeNote note{};
    std::memcpy(&note, coded + words, sizeof note);
    steps[slot] = note.step;
    lengths[slot] = note.length + note.error;
    errors[slot] = note.error;
    biases[slot] =
        note.step > 0 ? note.length * note.length * (0.5F - rounding_margin(d)) : far_score;
  };
  workers.threads().for_ranges(slots_, round_up(ceil_div(32768, d), width),
                               [&](std::int64_t begin, std::int64_t end, int worker) {
                                 for (auto slot = begin; slot < end; ++slot)
                                   pack_slot(slot, worker);
                               });
}

}  // namespace covey::cpu
