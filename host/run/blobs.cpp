#include "host/run/blobs.hpp"

#include <Random123/philox.h>

#include <Random123/MicroURNG.hpp>
#include <algorithm>
#include <boost/random/normal_distribution.hpp>
#include <memory>
#include <numbers>
#include <numeric>

#include "kernels/host_memory.hpp"
#include "kernels/memory_budget.hpp"
#include "kernels/steps/random.hpp"

namespace covey {
namespace {

__extension__ using Wide = unsigned __int128;

void require_memory(double bytes, std::int64_t limit) {
  MemoryBudget{"generated data", limit, host_memory_bytes()}.require(
      static_cast<std::int64_t>(std::min(bytes, 0x1p62)));
}

Matrix centers_of(const BlobOptions& options) {
  constexpr double half_width = 10;
  require_memory(8 * static_cast<double>(options.k * options.dims), 0);
  const Matrix centers{DType::float64, options.k, options.dims};
  const Random random{.seed = options.seed, .purpose = Purpose::generate};
  for (std::int64_t c = 0; c < options.k; ++c) {
    for (std::int64_t f = 0; f < options.dims; ++f) {
      centers.set(c, f,
                  options.centers.empty() ? half_width * (2 * random.uniform(0, f, c) - 1)
                                          : options.centers[c][f]);
    }
  }
  return centers;
}

// Steps of the golden ratio spread any run of rows evenly over the places, and a step that shares
// no factor with their number visits each once.
std::int64_t golden_step(std::int64_t places) {
  auto step = static_cast<std::int64_t>(static_cast<double>(places) / std::numbers::phi);
  while (std::gcd(step, places) != 1) ++step;
  return step;
}

// A row's own stream. No other use of the seed has a round of all ones.
r123::MicroURNG<r123::Philox4x32> noise_bits(std::uint64_t seed, std::uint64_t row) {
  const auto low = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  return {{{low(row), low(row >> 32), ~0U, 0}}, {{low(seed), low(seed >> 32)}}};
}

// The clusters' numbers in the order of their names, as a CategoryColumn has them.
std::vector<std::int32_t> name_levels(std::int64_t k, std::vector<std::string>& levels) {
  for (std::int64_t cluster = 0; cluster < k; ++cluster) levels.push_back(std::to_string(cluster));
  std::ranges::sort(levels);
  std::vector<std::int32_t> code_of(k);
  for (std::int32_t code = 0; code < k; ++code) code_of[std::stoi(levels[code])] = code;
  return code_of;
}

}  // namespace

Blobs::Blobs(const BlobOptions& options)
    : options_(options), centers_(centers_of(options)), step_(golden_step(options.rows)) {
  for (const double size : options.sizes) {
    ends_.push_back((ends_.empty() ? 0 : ends_.back()) + static_cast<std::int64_t>(size));
  }
}

std::int32_t Blobs::cluster_of(std::int64_t row) const {
  const auto place = static_cast<std::int64_t>(static_cast<Wide>(row) * step_ % options_.rows);
  if (ends_.empty()) {
    return static_cast<std::int32_t>(static_cast<Wide>(place) * options_.k / options_.rows);
  }
  return static_cast<std::int32_t>(std::ranges::upper_bound(ends_, place) - ends_.begin());
}

void Blobs::fill(std::int64_t begin, std::int64_t end, const Matrix& matrix,
                 std::int64_t at) const {
  // In float, one Philox call gives four draws.
  boost::random::normal_distribution<float> normal;
  const std::int64_t dims = options_.dims;
  for (std::int64_t row = begin; row < end; ++row, ++at) {
    const std::int32_t cluster = cluster_of(row);
    const double spread = options_.spreads[options_.spreads.size() == 1 ? 0 : cluster];
    const double* const center = centers_.data<double>() + cluster * dims;
    auto bits = noise_bits(options_.seed, row);
    for (std::int64_t f = 0; f < dims; ++f) matrix.set(at, f, center[f] + spread * normal(bits));
  }
}

Schema Blobs::schema() const {
  Schema schema{.named = false};
  for (std::int64_t f = 1; f <= options_.dims; ++f) {
    schema.columns.push_back({.name = 'x' + std::to_string(f)});
  }
  return schema;
}

Dataset generate_dataset(const BlobOptions& options, const ReadOptions& read,
                         const Threads& threads) {
  const DType dtype = read.dtype.value_or(DType::float64);
  const std::int64_t row_bytes = options.dims * size_of(dtype) + std::int64_t{sizeof(std::int32_t)};
  require_memory(static_cast<double>(options.rows) * static_cast<double>(row_bytes),
                 read.memory_limit);
  const Blobs blobs{options};
  const auto matrix = std::make_shared<Matrix>(dtype, options.rows, options.dims);
  CategoryColumn truth{.name = Blobs::truth_name, .codes = Array<std::int32_t>(options.rows)};
  const std::vector<std::int32_t> code_of = name_levels(options.k, truth.levels);
  threads.for_ranges(options.rows, ceil_div(1 << 16, options.dims),
                     [&](std::int64_t begin, std::int64_t end, int) {
                       blobs.fill(begin, end, *matrix, begin);
                       for (std::int64_t row = begin; row < end; ++row) {
                         truth.codes[row] = code_of[blobs.cluster_of(row)];
                       }
                     });
  const Schema schema = blobs.schema();
  return {.matrix = *matrix,
          .storage = matrix,
          .features = schema.feature_names(),
          .schema = schema,
          .rows_read = options.rows,
          .truth = std::move(truth)};
}

}  // namespace covey
