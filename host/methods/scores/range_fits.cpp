#include "host/methods/scores/range_fits.hpp"

#include <algorithm>
#include <cmath>

#include "host/methods/common_options.hpp"
#include "host/methods/lloyd.hpp"
#include "host/methods/spread.hpp"
#include "host/methods/starts.hpp"
#include "kernels/steps/random.hpp"

namespace covey {
namespace {

Workload workload_of(const Engine& engine, const Shape& shape) {
  return {.shape = shape, .sums = engine.sum_layout(), .many_passes = true};
}

Partition best_descent(Engine& engine, const Centers& centers, double max_shift) {
  const auto labels = engine.allocate<std::int32_t>(centers.shape.sets * engine.rows().n);
  run_lloyd(engine, centers, labels, {KMeans{}.max_iter, max_shift});
  return best_partition(engine, centers, labels, false);
}

void keep_better(Partition& best, Partition other) {
  other.labels = {};
  if (best.centers.empty() || other.cost < best.cost) best = std::move(other);
}

/// With a twin for the first centre. Lloyd finds the twin empty, and moves it to the farthest row.
std::vector<double> with_one_more(const Partition& fit, std::int64_t d) {
  std::vector<double> centers(fit.centers.begin(), fit.centers.end());
  centers.insert(centers.end(), fit.centers.begin(), fit.centers.begin() + d);
  return centers;
}

/// With the two clusters joined whose union raises the objective least.
std::vector<double> with_one_fewer(const Partition& fit, std::int64_t d) {
  const std::int64_t k = std::ssize(fit.sizes);
  const auto size = [&](std::int64_t c) { return static_cast<double>(fit.sizes[c] + 1); };
  std::tuple<double, std::int64_t, std::int64_t> cheapest{HUGE_VAL, 0, 1};
  for (std::int64_t a = 0; a < k; ++a) {
    for (std::int64_t b = a + 1; b < k; ++b) {
      const double apart = squared_distance(&fit.centers[a * d], &fit.centers[b * d], d);
      cheapest = std::min(cheapest, {apart * size(a) * size(b) / (size(a) + size(b)), a, b});
    }
  }
  const auto [rise, a, b] = cheapest;
  std::vector<double> centers(fit.centers.begin(), fit.centers.end());
  const auto smaller = centers.begin() + (size(a) < size(b) ? a : b) * d;
  centers.erase(smaller, smaller + d);
  return centers;
}

}  // namespace

Partition descend_from(Engine& engine, const std::vector<double>& centers, double max_shift) {
  const std::int64_t d = engine.rows().d;
  const Shape shape{1, std::ssize(centers) / d, d};
  const Buffer<double> values = engine.upload(centers);
  engine.reserve(workload_of(engine, shape));
  return best_descent(engine, {values.data(), shape}, max_shift);
}

RangeFits::RangeFits(Engine& engine, std::int64_t k_min, std::int64_t n_init, std::uint64_t seed)
    : engine_(engine),
      k_min_(k_min),
      n_init_(n_init),
      seed_(seed),
      max_shift_(KMeans{}.tol * trimmed_variance(engine)) {}

void RangeFits::extend_to(std::int64_t last) {
  const std::int64_t settled = k_max();
  for (std::int64_t k = settled + 1; k <= last; ++k) {
    if (!fits_.empty() && (fits_.back().cost == 0 || engine_.must_stop(0, 0.4))) break;
    fits_.push_back(fit_at(k));
    engine_.report({.stage = "fitting each k", .done = k - k_min_ + 1, .total = last - k_min_ + 1});
  }
  for (std::int64_t k = k_max(); k > k_min_ && !engine_.must_stop(0, 0.5); --k) {
    Partition& below = fits_[k - 1 - k_min_];
    const double before = below.cost;
    keep_better(below, descend_from(engine_, with_one_fewer(at(k), engine_.rows().d), max_shift_));
    if (k <= settled && below.cost == before) break;
  }
}

Partition RangeFits::fit_at(std::int64_t k) {
  const Rows& rows = engine_.rows();
  const std::int64_t n_init =
      k == 1 ? 1 : restarts(KMeans{.k = k, .n_init = n_init_}, rows.n, rows.d);
  const std::int64_t batch = std::min(n_init, batch_sets(engine_, k));
  Partition best;
  for (std::int64_t first = 0; first < n_init; first += batch) {
    const Shape shape{std::min(batch, n_init - first), k, rows.d};
    const auto values = engine_.allocate<double>(shape.values());
    const Centers centers{values.data(), shape};
    seed_centers(engine_, centers,
                 {.seed = Random{seed_, Purpose::restart}.bits(0, 2, k), .first_set = first},
                 workload_of(engine_, shape));
    keep_better(best, best_descent(engine_, centers, max_shift_));
  }
  if (k > k_min_) {
    keep_better(best, descend_from(engine_, with_one_more(at(k - 1), rows.d), max_shift_));
  }
  return best;
}

}  // namespace covey
