#include "host/engine/gpu_matrix.hpp"

#include <algorithm>

#include "kernels/cuda/cuda_backend.hpp"
#include "kernels/steps/matrix_steps.hpp"
#include "kernels/steps/row_means.hpp"
#include "kernels/steps/row_steps.hpp"

namespace covey {
namespace {

/// Enough to fill a large card.
constexpr std::int64_t most_items = 1 << 17;
/// Columns that need much scratch each go this many at a time.
constexpr std::int64_t strip_columns = 256;

std::int64_t parts_of(const Rows& rows) {
  constexpr std::int64_t least_rows = 16;
  return std::min(ceil_div(rows.n, least_rows), ceil_div(most_items, rows.d));
}

Rows strip_of(Rows rows, std::int64_t first) {
  rows.data = rows.address(0, first);
  rows.d = std::min(strip_columns, rows.d - first);
  return rows;
}

}  // namespace

template <class T>
Buffer<T> GpuMatrix::upload(std::span<const T> values) {
  if (values.empty()) return {};
  Buffer<T> buffer{*backend_, std::ssize(values)};
  backend_->upload(buffer.data(), values.data(), buffer.bytes());
  return buffer;
}

template <class T>
Buffer<T> GpuMatrix::zeros(std::int64_t size) {
  Buffer<T> buffer{*backend_, size};
  backend_->fill(buffer.data(), 0, buffer.bytes());
  return buffer;
}

template <class T>
Array<T> GpuMatrix::result_of(StepRef step, const Buffer<T>& out) {
  backend_->for_each({step});
  Array<T> values(out.size());
  backend_->download(values.data(), out.data(), out.bytes());
  return values;
}

GpuMatrix::GpuMatrix(const MatrixView& matrix, std::span<const double> weights)
    : backend_(make_cuda_backend({.gpu_index = matrix.gpu})),
      weights_(upload(weights)),
      rows_(rows_of(matrix)) {
  rows_.weights = weights_.data();
}

std::optional<GpuMatrix::Cell> GpuMatrix::first_beyond(double limit) {
  const Buffer<std::int64_t> found{*backend_, std::min(rows_.n * rows_.d, most_items)};
  const std::int64_t place = std::ranges::min(
      result_of(steps::FindBeyond{rows_, limit, found.size(), found.data()}, found));
  if (place >= rows_.n * rows_.d) return std::nullopt;
  Cell cell{.row = place / rows_.d, .col = place % rows_.d};
  const Array<std::byte> bytes(size_of(rows_.storage()));
  backend_->download(bytes.data(), rows_.address(cell.row, cell.col), std::ssize(bytes));
  cell.value = element(bytes.data(), rows_.storage(), 0);
  return cell;
}

std::vector<GpuMatrix::Range> GpuMatrix::column_ranges() {
  const std::int64_t items = parts_of(rows_) * rows_.d;
  const Buffer<double> ends{*backend_, 2 * items};
  const Array<double> found =
      result_of(steps::FindRanges{rows_, parts_of(rows_), ends.data(), ends.data() + items}, ends);
  std::vector<Range> ranges(rows_.d, {HUGE_VAL, -HUGE_VAL});
  for (std::int64_t i = 0; i < items; ++i) {
    Range& range = ranges[i % rows_.d];
    range = {std::min(range.min, found[i]), std::max(range.max, found[items + i])};
  }
  return ranges;
}

std::vector<DoubleDouble> GpuMatrix::column_sums(std::span<const ColumnTerm> terms) {
  const Buffer<ColumnTerm> all_terms = upload(terms);
  std::vector<DoubleDouble> totals;
  for (std::int64_t first = 0; first < rows_.d; first += strip_columns) {
    const Rows strip = strip_of(rows_, first);
    const std::int64_t parts = parts_of(strip);
    const std::int64_t copies = std::min(parts, 4 * strip_columns / strip.d);
    const auto sums = zeros<ExactSum>(copies * strip.d);
    const Array<ExactSum> found = result_of(
        steps::SumColumns{strip, parts, all_terms.data() + first, copies, sums.data()}, sums);
    for (std::int64_t i = strip.d; i < sums.size(); ++i) found[i % strip.d].add(found[i]);
    for (std::int64_t col = 0; col < strip.d; ++col) totals.push_back(found[col].total());
  }
  return totals;
}

std::vector<double> GpuMatrix::at_ranks(std::span<const std::int64_t> ranks) {
  constexpr std::int64_t buckets = steps::CountKeyBytes::buckets;
  const std::int64_t searches = std::ssize(ranks);
  std::vector<double> values;
  for (std::int64_t first = 0; first < rows_.d; first += strip_columns) {
    const Rows strip = strip_of(rows_, first);
    std::vector<std::uint64_t> keys(strip.d * searches);
    std::vector<std::int64_t> left(keys.size());
    for (std::size_t i = 0; i < left.size(); ++i) left[i] = ranks[i % searches];
    for (int shift = 56; shift >= 0; shift -= 8) {
      const auto prefixes = upload<std::uint64_t>(keys);
      const auto counts = zeros<std::int64_t>(prefixes.size() * buckets);
      const Array<std::int64_t> found =
          result_of(steps::CountKeyBytes{strip, parts_of(strip), searches, shift, prefixes.data(),
                                         counts.data()},
                    counts);
      for (std::size_t i = 0; i < keys.size(); ++i) {
        std::uint64_t byte = 0;
        for (; byte + 1 < buckets && left[i] >= found[i * buckets + byte]; ++byte) {
          left[i] -= found[i * buckets + byte];
        }
        keys[i] |= byte << shift;
      }
    }
    for (const std::uint64_t key : keys) values.push_back(number_of(key));
  }
  return values;
}

template <class OneStep>
Array<double> GpuMatrix::of_each_row(std::span<const double> shift, std::span<const double> factor,
                                     std::span<const double> row_shift) {
  const Buffer<double> row_shifts = upload(row_shift);
  const Buffer<double> shifts = upload(shift);
  const Buffer<double> factors = upload(factor);
  Rows scaled = rows_;
  scaled.shift = shifts.data();
  scaled.factor = factors.data();
  scaled.row_shift = row_shifts.data();
  const Buffer<double> out{*backend_, rows_.n};
  return result_of(OneStep{scaled, out.data()}, out);
}

Array<double> GpuMatrix::row_means(std::span<const double> shift, std::span<const double> factor) {
  return of_each_row<steps::RowMeans>(shift, factor, {});
}

Array<double> GpuMatrix::inverse_lengths(std::span<const double> shift,
                                         std::span<const double> factor,
                                         std::span<const double> row_shift) {
  return of_each_row<steps::InverseLengths>(shift, factor, row_shift);
}

HostCopy GpuMatrix::download() {
  constexpr std::int64_t block_bytes = 32 << 20;
  const std::int64_t row_bytes = rows_.d * size_of(rows_.storage());
  const std::int64_t block_rows = std::min(rows_.n, ceil_div(block_bytes, row_bytes));
  const Array<std::byte> memory(rows_.n * row_bytes);
  const Buffer<std::byte> packed{*backend_, block_rows * row_bytes};
  for (std::int64_t first = 0; first < rows_.n; first += block_rows) {
    Rows block = rows_;
    block.data = rows_.address(first, 0);
    block.n = std::min(block_rows, rows_.n - first);
    const steps::PackRows pack{block, packed.data()};
    backend_->for_each({pack});
    backend_->download(&memory[first * row_bytes], packed.data(), block.n * row_bytes);
  }
  return {memory, {memory.data(), rows_.storage(), rows_.n, rows_.d}};
}

}  // namespace covey
