#include "kernels/cuda/soft_assigner.hpp"

#include <utility>

#include "kernels/cuda/soft_pass.hpp"
#include "kernels/cuda/soft_sources.cuh"

namespace covey::cuda {
namespace {

constexpr int threads = 256;
constexpr std::int64_t warps_a_multiprocessor = 16;
/// The most doubles in the partial sums, and in a block's products.
constexpr std::int64_t most_words = 1 << 23;

template <class T>
__global__ void pack_soft_centers_kernel(const __grid_constant__ SoftJob job) {
  const auto [sets, k, d] = job.call.centers.shape;
  const std::int64_t set_values = job.chunks() * d * soft_side;
  for (std::int64_t i = thread_in_grid(); i < sets * set_values; i += threads_in_grid()) {
    const std::int64_t center = i % set_values / (d * soft_side) * soft_side + i % soft_side;
    const double value =
        job.call.centers.at(i / set_values, smaller(center, k - 1))[i / soft_side % d];
    static_cast<T*>(job.packed)[i] = static_cast<T>(value * job.call.arithmetic.value_scale);
  }
}

// Writes `padded` vectors, of which those past `count` are zero, and their squared lengths.
template <class T>
__global__ void center_vectors_kernel(PlainRows source, std::int64_t first, std::int64_t count,
                                      std::int64_t padded, const double* origin, double scale,
                                      T* values, T* lengths) {
  for_each_in_groups<warp_size>(padded, [&](bool, std::int64_t i) {
    T length = 0;
    for (int f = lane_in_warp(); f < source.d; f += warp_size) {
      const auto value = static_cast<T>(i < count ? (source[first + i][f] - origin[f]) * scale : 0);
      values[i * source.d + f] = value;
      length = fma(value, value, length);
    }
    length = sum_lanes(length);
    if (lane_in_warp() == 0) lengths[i] = length;
  });
}

template <class T>
__global__ void add_pulled_kernel(const __grid_constant__ SoftJob job, double* totals) {
  for (std::int64_t i = thread_in_grid(); i < job.call.centers.shape.values();
       i += threads_in_grid()) {
    const double pulled = static_cast<const T*>(job.products.pulled)[i] * job.pulled_unit();
    totals[i] = job.first_row == 0 ? pulled : totals[i] + pulled;
  }
}

// Adds up the parts, `Lanes` threads to a word, and leaves them zero for the next call.
template <int Lanes>
__global__ void merge_parts_kernel(const __grid_constant__ SoftJob job) {
  const SoftAssign& call = job.call;
  const std::int64_t words = job.set_words();
  for_each_in_groups<Lanes>(call.centers.shape.sets * words, [&](bool active, std::int64_t i) {
    const std::int64_t set = i / words;
    const std::int64_t word = i % words;
    const bool wanted = active && !job.is_idle(set);
    double total = 0;
    for (int part = lane_in_warp() % Lanes; wanted && part < job.parts; part += Lanes) {
      total += job.partial(part, set)[word];
      job.partial(part, set)[word] = 0;
    }
    total = sum_lanes<Lanes>(total);
    if (!wanted || lane_in_warp() % Lanes != 0) return;
    if (word == 0) {
      call.costs[set] = total;
    } else {
      const std::int64_t cluster = set * call.centers.shape.k + (word - 1) / job.record_words;
      call.sums.record(cluster)[(word - 1) % job.record_words] = total;
    }
  });
}

__global__ void uncenter_sums_kernel(const __grid_constant__ SoftJob job, const double* totals) {
  const auto [sets, k, d] = job.call.centers.shape;
  for (std::int64_t i = thread_in_grid(); i < sets * k * d; i += threads_in_grid()) {
    if (job.is_idle(i / d / k)) continue;
    double* record = job.call.sums.record(i / d);
    record[SoftSums::values + i % d] = fma(record[SoftSums::pull], job.origin[i % d], totals[i]);
  }
}

void merge_parts(const Device& device, const SoftJob& job) {
  const std::int64_t words = job.call.centers.shape.sets * job.set_words();
  const bool many = job.parts >= 4 * warp_size;
  launch(many ? merge_parts_kernel<warp_size> : merge_parts_kernel<4>,
         device.blocks_for(words * (many ? warp_size : 4), threads), threads, 0, device.stream(),
         job);
}

}  // namespace

SoftAssigner::SoftAssigner(Device& device, ResidentRows& rows, const Shape& shape, bool with_sums)
    : device_(device), rows_(rows) {
  // Below this, the products' trips through memory cost more than their halved arithmetic saves.
  if (shape.d >= 32 && shape.k >= 32 && shape.k * shape.d >= 4096 && Blas::is_installed()) {
    reserve_products(shape);
  }
  if (!blas_) scratch_.reserve(device, shape.sets * round_up(shape.k, soft_side) * shape.d);
  const std::int64_t record = SoftSums::values + (blas_ ? 0 : shape.d);
  const std::int64_t words = shape.sets * (1 + (with_sums ? shape.k * record : 0));
  const std::int64_t parts = std::clamp<std::int64_t>(
      std::min(ceil_div(rows.plain().n, soft_tile_rows), most_words / words), 1,
      warps_a_multiprocessor * device.multiprocessors());
  device.fill(partials_.reserve(device, parts * words), 0, 8 * parts * words);
}

void SoftAssigner::reserve_products(const Shape& shape) {
  block_rows_ = round_up(std::min(rows_.plain().n, ceil_div(most_words, shape.centers() + shape.d)),
                         soft_tile_rows);
  const std::int64_t centers = round_up(shape.centers(), 2);
  const std::int64_t words = block_rows_ * (shape.d + 1 + centers) + centers * (2 * shape.d + 1);
  if (!device_.has_room(8 * (words + shape.values() + most_words))) return;
  double* next = scratch_.reserve(device_, words);
  const auto take = [&](std::int64_t count) { return std::exchange(next, next + count); };
  products_ = {.rows = take(block_rows_ * shape.d),
               .row_lengths = take(block_rows_),
               .centers = take(centers * shape.d),
               .center_lengths = take(centers),
               .matrix = take(centers * block_rows_),
               .pulled = take(centers * shape.d)};
  pulled_totals_.reserve(device_, shape.values());
  blas_.emplace(device_.stream());
}

void SoftAssigner::run(const SoftAssign& call) {
  const Shape& shape = call.centers.shape;
  SoftJob job{.rows = rows_.plain(), .call = call, .partials = partials_.data()};
  if (call.sums.words != nullptr) job.record_words = SoftSums::values + (blas_ ? 0 : shape.d);
  const std::int64_t warps = warps_a_multiprocessor * device_.multiprocessors();
  const std::int64_t tiles = ceil_div(blas_ ? block_rows_ : job.rows.n, soft_tile_rows);
  job.parts = static_cast<int>(std::clamp<std::int64_t>(
      std::min(tiles, partials_.size() / (shape.sets * job.set_words())), 1, warps));
  job.groups = static_cast<int>(std::min(shape.sets, ceil_div(warps, job.parts)));
  const bool narrow = call.arithmetic.dtype == DType::float32;
  if (blas_) {
    narrow ? run_by_products<float>(job) : run_by_products<double>(job);
  } else {
    narrow ? run_directly<float>(job) : run_directly<double>(job);
  }
}

template <class T>
void SoftAssigner::run_directly(SoftJob job) {
  job.packed = scratch_.data();
  job.row_count = job.rows.n;
  launch(pack_soft_centers_kernel<T>, device_.blocks_for(job.call.centers.shape.values(), threads),
         threads, 0, device_.stream(), job);
  run_soft_pass(device_, job);
  merge_parts(device_, job);
}

template <class T>
void SoftAssigner::run_by_products(SoftJob job) {
  const Shape& shape = job.call.centers.shape;
  const DType dtype = job.call.arithmetic.dtype;
  const auto centers = static_cast<int>(shape.centers());
  const int d = job.rows.d;
  const unsigned value_blocks = device_.blocks_for(shape.values(), threads);
  job.products = products_;
  job.origin = rows_.frame().origin;
  const auto center = [&](const PlainRows& source, std::int64_t first, std::int64_t count,
                          std::int64_t padded, void* values, void* lengths) {
    launch(center_vectors_kernel<T>, device_.blocks_for(padded * warp_size, threads), threads, 0,
           device_.stream(), source, first, count, padded, job.origin,
           job.call.arithmetic.value_scale, static_cast<T*>(values), static_cast<T*>(lengths));
  };
  center({.data = job.call.centers.values, .d = d}, 0, centers, centers, products_.centers,
         products_.center_lengths);
  for (job.first_row = 0; job.first_row < job.rows.n; job.first_row += block_rows_) {
    job.row_count = std::min(block_rows_, job.rows.n - job.first_row);
    const auto padded = static_cast<int>(round_up(job.row_count, soft_tile_rows));
    job.products.stride = padded;
    center(job.rows, job.first_row, job.row_count, padded, products_.rows, products_.row_lengths);
    blas_->multiply(
        {dtype, products_.centers, products_.rows, products_.matrix, centers, padded, d});
    run_soft_pass(device_, job);
    if (job.record_words == 0) continue;
    blas_->multiply({dtype, products_.matrix, products_.rows, products_.pulled, centers, d, padded,
                     /*transposes_b=*/false});
    launch(add_pulled_kernel<T>, value_blocks, threads, 0, device_.stream(), job,
           pulled_totals_.data());
  }
  merge_parts(device_, job);
  if (job.record_words == 0) return;
  launch(uncenter_sums_kernel, value_blocks, threads, 0, device_.stream(), job,
         pulled_totals_.data());
}

}  // namespace covey::cuda
