#include "kernels/cpu/screen.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace covey::cpu {
namespace {

/// Rows spread evenly over the data.
class Sample {
 public:
  Sample(const Rows& rows, std::int64_t size) : rows_(rows), size_(std::min(size, rows.n)) {}

  std::int64_t size() const { return size_; }
  RowOf operator[](std::int64_t i) const { return {rows_, i * rows_.n / size_}; }

  std::vector<double> distances_to(const std::vector<double>& point) const {
    std::vector<double> distances(size_);
    for (std::int64_t i = 0; i < size_; ++i) {
      distances[i] = std::sqrt(squared_distance((*this)[i], point, rows_.d));
    }
    return distances;
  }

 private:
  Rows rows_;
  std::int64_t size_;
};

double quantile(std::vector<double>& values, double share) {
  const auto rank = static_cast<std::int64_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

/// A radius that holds nearly all rows, yet that a few wild ones cannot inflate.
double reach(std::vector<double> distances) {
  const double farthest = quantile(distances, 1);
  const double with_tail = 1.02 * farthest + 0.75 * (farthest - quantile(distances, 0.5));
  const double bulk = quantile(distances, 0.98);
  return bulk > 0 ? std::min(with_tail, 16 * bulk) : with_tail;
}

std::vector<double> rough_median(const Rows& rows) {
  const Sample sample{rows, rows.n < 1024 ? 5 : 15};
  std::vector<double> median(rows.d);
  std::vector<double> column(sample.size());
  for (std::int64_t f = 0; f < rows.d; ++f) {
    for (std::int64_t i = 0; i < sample.size(); ++i) column[i] = sample[i][f];
    median[f] = quantile(column, 0.5);
  }
  return median;
}

std::vector<double> mean_without_outliers(const Rows& rows) {
  const Sample sample{rows, std::clamp<std::int64_t>(rows.n / 16, 16, 256)};
  const std::vector<double> distances = sample.distances_to(rough_median(rows));
  const double limit = reach(distances);
  std::vector<double> mean(rows.d);
  double count = 0;
  for (std::int64_t i = 0; i < sample.size(); ++i) {
    if (distances[i] > limit) continue;
    const RowOf row = sample[i];
    for (std::int64_t f = 0; f < rows.d; ++f) mean[f] += row[f];
    ++count;
  }
  for (double& value : mean) value = round_to(rows.dtype, value / count);
  return mean;
}

double round_to_integer(double value) {
  constexpr double shifter = 0x1.8p52;
  return (value + shifter) - shifter;
}

}  // namespace

Frame choose_frame(const Rows& rows) {
  Frame frame{.origin = mean_without_outliers(rows)};
  const std::int64_t affordable = std::clamp<std::int64_t>(65536 / rows.d, 256, 2048);
  const Sample sample{rows, std::clamp<std::int64_t>(rows.n / 8, 32, affordable)};
  const double radius = reach(sample.distances_to(frame.origin));
  // Half a unit a feature, and what float32 loses in forming (x - origin) * scale.
  frame.row_error = static_cast<float>(0.5 * std::sqrt(rows.d) + 0.01);
  // The cap keeps the scale finite, and the screen's unit far above where squares underflow.
  const double largest_scale = rows.dtype == DType::float32 ? 0x1p120 : 0x1p450;
  const double room = screen_radius - frame.row_error - 1;
  frame.scale = round_to(rows.dtype, radius > 0 ? std::min(room / radius, largest_scale) : 1);

  frame.origin.resize(rows.d + max_lanes);
  for (std::int64_t f = 0; f < max_lanes; ++f) frame.origin[rows.d + f] = frame.origin[f];
  if (rows.dtype == DType::float32) {
    frame.origin_float.assign(frame.origin.begin(), frame.origin.end());
  }
  return frame;
}

ScreenRows::ScreenRows(Backend& backend, const Rows& rows, std::int64_t task_rows, int workers)
    : rows_(round_up(rows.n, max_tile_rows)),
      pairs_(ceil_div(rows.d, 2)),
      task_rows_(task_rows),
      keeps_all_(rows_ <= workers * task_rows),
      tiles_(backend, std::min(rows_, workers * task_rows) * pairs_),
      norms_(backend, std::min(rows_, workers * task_rows)) {}

void ScreenRows::keep_if_room(Backend& backend, const MemoryBudget& budget, std::int64_t later) {
  if (keeps_all_ || !budget.has_room(rows_ * (4 * pairs_ + 4) + later)) return;
  tiles_ = {backend, rows_ * pairs_};
  norms_ = {backend, rows_};
  keeps_all_ = true;
}

PackedRows ScreenRows::place_for(const Task& task, std::int64_t row_words) const {
  const std::int64_t first = keeps_all_ ? task.begin : task.worker * task_rows_;
  return {.tiles = tiles_.data() + first * row_words, .norms = norms_.data() + first};
}

CenterPacker::CenterPacker(Backend& backend, const Shape& largest) {
  const std::int64_t slots = largest.sets * round_up(largest.k, panel_centers);
  panels_ = {backend, slots * ceil_div(largest.d, 2)};
  biases_ = {backend, slots};
  pulled_in_ = {backend, largest.centers()};
  lengths_ = {backend, largest.centers()};
  errors_ = {backend, largest.centers()};
}

const std::vector<PackedSet>& CenterPacker::pack(const Frame& frame, const Centers& centers,
                                                 const Threads& threads) {
  const Shape shape = centers.shape;
  const std::int64_t pairs = ceil_div(shape.d, 2);
  const std::int64_t slots = round_up(shape.k, panel_centers);
  const std::int64_t grain = round_up(ceil_div(16384, shape.d), panel_centers);
  double* lengths = lengths_.data();
  double* errors = errors_.data();

  threads.for_ranges(shape.centers(), grain, [&](std::int64_t begin, std::int64_t end, int) {
    for (std::int64_t c = begin; c < end; ++c) {
      lengths[c] =
          frame.scale * std::sqrt(squared_distance(centers.at(0, c), frame.origin, shape.d));
      pulled_in_.data()[c] = lengths[c] > screen_radius ? 1 : 0;
    }
  });

  sets_.resize(shape.sets);
  for (std::int64_t set = 0; set < shape.sets; ++set) {
    const double longest =
        *std::max_element(lengths + set * shape.k, lengths + (set + 1) * shape.k);
    sets_[set] = {
        .k = shape.k,
        .panels = panels_.data() + set * slots * pairs,
        .biases = biases_.data() + set * slots,
        .pulled_in = longest > screen_radius ? pulled_in_.data() + set * shape.k : nullptr,
        .magnify = static_cast<float>(screen_radius / std::clamp(longest, 128.0, screen_radius)),
        .radius = static_cast<float>(std::min(longest, screen_radius)),
    };
  }

  const auto pack_center = [&](std::int64_t slot) {
    const std::int64_t set = slot / slots;
    const std::int64_t index = slot % slots;
    const std::int64_t lane = slot % panel_centers;
    FeaturePair* out = panels_.data() + (slot - lane) * pairs + lane;
    if (index >= shape.k) {  // padding, which no row can prefer
      for (std::int64_t pair = 0; pair < pairs; ++pair) out[pair * panel_centers] = 0;
      biases_.data()[slot] = std::numeric_limits<std::int32_t>::max();
      return;
    }
    const std::int64_t c = set * shape.k + index;
    const double magnify = sets_[set].magnify;
    const double factor = frame.scale * magnify * std::min(1.0, screen_radius / lengths[c]);
    const double* center = centers.at(0, c);
    double norm = 0;
    double error = 0;
    const auto negated = [&](std::int64_t f) {
      const double exact = f < shape.d ? (frame.origin[f] - center[f]) * factor : 0;
      const double rounded = round_to_integer(exact);
      norm += rounded * rounded;
      error += (exact - rounded) * (exact - rounded);
      return std::uint32_t{static_cast<std::uint16_t>(static_cast<std::int16_t>(rounded))};
    };
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
      const std::uint32_t low = negated(2 * pair);
      out[pair * panel_centers] = static_cast<FeaturePair>(low | negated(2 * pair + 1) << 16);
    }
    biases_.data()[slot] = static_cast<std::int32_t>(round_to_integer(norm / (2 * magnify)));
    errors[c] = std::sqrt(error) / magnify;
  };
  threads.for_ranges(shape.sets * slots, grain, [&](std::int64_t begin, std::int64_t end, int) {
    for (std::int64_t slot = begin; slot < end; ++slot) pack_center(slot);
  });

  for (std::int64_t set = 0; set < shape.sets; ++set) {
    const double error = *std::max_element(errors + set * shape.k, errors + (set + 1) * shape.k);
    sets_[set].error = static_cast<float>(error + 0x1p-10);
    sets_[set].radius += sets_[set].error;
  }
  return sets_;
}

}  // namespace covey::cpu
