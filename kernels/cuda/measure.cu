#include "kernels/cuda/measure.hpp"

#include <cmath>

#include "kernels/cuda/block_sums.cuh"
#include "kernels/cuda/exact.cuh"

namespace covey::cuda {
namespace {

constexpr int threads = 512;

/// Of a cluster's ExactSum, a block keeps these limbs around the usual distance, and then its size.
constexpr int kept_limbs = 8;
constexpr int kept_words = kept_limbs + 1;

// Measure. Digits outside the kept limbs, and all of them if `sums` is empty, go straight to global
// memory. Reads each row once for each set.
template <int Lanes>
__global__ void __launch_bounds__(threads)
    measure_kernel(PlainRows rows, Measure call, BlockSums sums, int first_limb) {
  for (std::int64_t set = blockIdx.y; set < call.centers.shape.sets; set += gridDim.y) {
    ExactSum* within = call.within + set * call.centers.shape.k;
    std::int64_t* sizes = call.sizes + set * call.centers.shape.k;
    sums.clear();
    __syncthreads();
    for_each_in_groups<Lanes>(rows.n, [&](bool active, std::int64_t row) {
      const int label = call.labels[set * rows.n + row];
      const double distance = exact_distance<Lanes>(rows[row], call.centers.at(set, label), rows.d);
      if (!active || lane_in_warp() % Lanes != 0) return;
      if (call.distances != nullptr) call.distances[set * rows.n + row] = distance;
      ExactSum::grid().split(rows.weight(row) * distance, [&](int limb, std::int64_t digit) {
        if (sums.count > 0 && limb >= first_limb && limb < first_limb + kept_limbs) {
          sums.add(label * kept_words + limb - first_limb, digit);
        } else {
          atomic_add(&within[label].limb[limb], digit);
        }
      });
      if (sums.count > 0) {
        sums.add(label * kept_words + kept_limbs, 1);
      } else {
        atomic_add(&sizes[label], 1);
      }
    });
    __syncthreads();
    sums.flush([&](int i) {
      const int label = i / kept_words;
      const int word = i % kept_words;
      return word == kept_limbs ? &sizes[label] : &within[label].limb[first_limb + word];
    });
    __syncthreads();
  }
}

// AdoptCandidate. Reads `closer`, and only those rows that have the winner's bit.
template <int Lanes>
__global__ void __launch_bounds__(threads) adopt_kernel(PlainRows rows, AdoptCandidate call) {
  WarpQueue<int> chosen{shared_memory<int>() + warp_in_block() * 2 * warp_size};
  for (std::int64_t set = blockIdx.y; set < call.candidates.shape.sets; set += gridDim.y) {
    const int winner = call.winners[set];
    const auto adopt = [&](bool active, int row) {
      const double distance =
          exact_distance<Lanes>(rows[row], call.candidates.at(set, winner), rows.d);
      if (active && lane_in_warp() % Lanes == 0) call.nearest[set * rows.n + row] = distance;
    };
    for_each_in_groups<1>(rows.n, [&](bool active, std::int64_t row) {
      chosen.push(active && (call.closer == nullptr ||
                             (call.closer[set * rows.n + row] >> winner & 1) != 0),
                  static_cast<int>(row));
      chosen.drain<Lanes>(false, adopt);
    });
    chosen.drain<Lanes>(true, adopt);
  }
}

}  // namespace

void measure(const Device& device, ResidentRows& rows, const Measure& call) {
  const Shape& shape = call.centers.shape;
  SharedLayout shared;
  BlockSums sums;
  if (shape.k * kept_words * 8 <= device.max_shared_bytes() / 2) {
    sums = BlockSums::take(shared, shape.k * kept_words);
  }
  const int usual_limb = (-2 * std::ilogb(rows.frame().scale) - least_exponent) / digit_bits;
  const int first_limb = std::clamp(usual_limb - kept_limbs / 2, 0, ExactSum::limbs - kept_limbs);

  const bool narrow = shape.d <= narrow_features;
  const dim3 grid(device.blocks_for(rows.plain().n * (narrow ? 1 : distance_lanes), threads),
                  std::min(shape.sets, max_grid_y));
  launch(narrow ? measure_kernel<1> : measure_kernel<distance_lanes>, grid, threads, shared.bytes(),
         device.stream(), rows.plain(), call, sums, first_limb);
}

void adopt_candidate(const Device& device, const PlainRows& rows, const AdoptCandidate& call) {
  const dim3 grid(device.blocks_for(rows.n, threads),
                  std::min(call.candidates.shape.sets, max_grid_y));
  launch(rows.d <= narrow_features ? adopt_kernel<1> : adopt_kernel<distance_lanes>, grid, threads,
         sizeof(int) * 2 * threads, device.stream(), rows, call);
}

}  // namespace covey::cuda
