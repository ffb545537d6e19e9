#include "host/methods/medoids/medoids.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/medoids/improvement.hpp"
#include "host/methods/medoids/medoid_result.hpp"
#include "host/methods/medoids/medoid_seeding.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/methods/sampling.hpp"

namespace covey {
namespace {

MedoidSeeding seeding_of(const KMedoids& method) {
  if (method.init != MedoidSeeding::automatic) return method.init;
  if (method.algorithm == MedoidAlgorithm::park_jun) return MedoidSeeding::park_jun;
  return method.variant == PamVariant::classic ? MedoidSeeding::build
                                               : MedoidSeeding::kmeans_plus_plus;
}

/// The rows among which one search looks.
std::int64_t searched_rows(const KMedoids& method, std::int64_t n) {
  if (method.algorithm != MedoidAlgorithm::clara) return n;
  return std::min(n, method.sample_size > 0 ? method.sample_size : 80 + 4 * method.k);
}

/// By the number of rows alone, so that points and their matrix give the same fit.
std::int64_t restarts_for(const KMedoids& method, std::int64_t searched) {
  const MedoidSeeding seeding = seeding_of(method);
  if (method.centers || seeding == MedoidSeeding::build || seeding == MedoidSeeding::park_jun) {
    return 1;
  }
  if (method.n_init > 0) return method.n_init;
  return std::clamp<std::int64_t>(40'000'000 / searched / searched, 1, 10);
}

class MedoidFit {
 public:
  MedoidFit(Engine& engine, const KMedoids& method, const Settings& settings)
      : engine_(engine),
        method_(method),
        seed_(settings.seed),
        start_(method.centers ? find_rows(engine, *method.centers) : RowNumbers{}),
        pool_(engine, settings.train_rows > 0
                          ? sample_evenly(engine.data().rows(), settings.train_rows,
                                          {settings.seed, Purpose::train_rows})
                          : weighted_rows(engine)),
        restarts_(restarts_for(method, searched_rows(method, pool_.size()))) {}

  Result run(const Settings& settings) {
    MedoidRun best =
        method_.algorithm == MedoidAlgorithm::clara ? search_samples() : search(pool_, 0);
    if (!method_.centers) std::ranges::sort(best.medoids);
    constexpr std::array names{"pam", "clara", "park-jun"};
    Result result = medoid_result(engine_, names.at(static_cast<std::size_t>(method_.algorithm)),
                                  std::move(best.medoids), settings.distances);
    const PreparedRows& data = engine_.data();
    const bool is_sample = settings.train_rows > 0 && settings.train_rows < data.rows().n;
    result.history = std::move(best.history);
    for (HistoryEntry& entry : result.history) {
      entry.objective = data.cost(entry.objective) + (is_sample ? 0 : data.directionless_weight());
    }
    result.iterations = result.history.back().iteration;
    result.converged = best.converged;
    result.evaluations = evaluations_;
    result.n_init = restarts_;
    if (is_sample) result.train_rows = pool_.size();
    return result;
  }

 private:
  /// The best of the restarts, the first on a tie.
  MedoidRun search(const RowList& members, std::int64_t sample) {
    MedoidSet set{engine_, members, method_.k};
    MedoidRun best;
    for (std::int64_t restart = 0; restart < restarts_; ++restart) {
      if (restart > 0 && (best.cost() == 0 || engine_.must_stop(0, seeding_share))) break;
      const double before = engine_.seconds();
      if (start_.empty() || sample > 0) {
        seed_medoids(set, seeding_of(method_), method_.k, seed_, sample * restarts_ + restart);
      } else {
        set.reset(start_);
      }
      // Seeding measured at least k distances for each member, as labelling will for each row.
      const double closing =
          std::min((engine_.seconds() - before) * static_cast<double>(engine_.rows().n) /
                       static_cast<double>(members.size()),
                   engine_.time_limit() / 10);
      MedoidRun run = improve(set, method_, closing);
      if (restart == 0 || run.cost() < best.cost()) best = std::move(run);
    }
    evaluations_ += ceil_div(set.evaluations() * members.size(), pool_.size());
    return best;
  }

  /// CLARA. Its iterations are its samples, after the first.
  MedoidRun search_samples() {
    MedoidRun best{.medoids = start_, .converged = true};
    double least = start_.empty() ? HUGE_VAL : cost_on_pool(start_);
    double sample_seconds = 0;
    for (std::int64_t sample = 0; sample < method_.n_samples; ++sample) {
      if (sample > 0 && engine_.must_stop(2 * sample_seconds)) {
        best.converged = false;
        break;
      }
      const double before = engine_.seconds();
      MedoidRun run = search({engine_, sample_with(best.medoids, sample)}, sample);
      best.converged = best.converged && run.converged;
      if (const double cost = cost_on_pool(run.medoids); cost < least) {
        least = cost;
        best.medoids = std::move(run.medoids);
      }
      best.history.push_back({sample, evaluations_, least, engine_.seconds()});
      engine_.report({"samples", sample + 1, method_.n_samples});
      sample_seconds = engine_.seconds() - before;
    }
    return best;
  }

  RowNumbers sample_with(RowNumbers medoids, std::int64_t sample) const {
    std::ranges::sort(medoids);
    medoids.erase(std::unique(medoids.begin(), medoids.end()), medoids.end());
    RowNumbers others;
    others.reserve(pool_.size());
    std::ranges::set_difference(pool_.numbers(), medoids, std::back_inserter(others));
    const std::int64_t wanted = searched_rows(method_, pool_.size()) - std::ssize(medoids);
    const Random random{Random{seed_, Purpose::medoids}.bits(2, sample, 0), Purpose::sample};
    RowNumbers rows = std::move(medoids);
    for (const std::int64_t place :
         sample_evenly({.n = std::ssize(others)}, std::max<std::int64_t>(wanted, 0), random)) {
      rows.push_back(others[place]);
    }
    std::ranges::sort(rows);
    return rows;
  }

  double cost_on_pool(const RowNumbers& medoids) {
    const RowList targets{engine_, medoids};
    const NearestBuffers nearest{engine_, 1, pool_.size()};
    engine_.pair_reduce(
        {{engine_.data().dissimilarity(), pool_.set(), targets.set()}, nearest.out});
    ++evaluations_;
    const Array<double> distances = engine_.on_host(nearest.distances);
    DoubleDouble total;
    for (std::int64_t place = 0; place < pool_.size(); ++place) {
      total.add(engine_.data().rows().weight(pool_[place]) * distances[place]);
    }
    return total.rounded();
  }

  Engine& engine_;
  const KMedoids& method_;
  std::uint64_t seed_;
  RowNumbers start_;
  /// The rows that are fitted.
  RowList pool_;
  std::int64_t restarts_;
  std::int64_t evaluations_ = 0;
};

}  // namespace

void check_options(const KMedoids& method, const MatrixView& rows) {
  check_metric(method.metric, point_metrics);
  if (method.metric == Metric::precomputed) check_square(rows);
  check_k(method.k, method.centers, rows);
  check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e18);
  check_range("max_seconds", method.max_seconds, 0, unbounded);
  check_range("n_samples", static_cast<double>(method.n_samples), 1, 1e6);
  if (method.sample_size != 0 && method.sample_size < method.k) {
    throw ConfigError{
        {.place = "sample_size",
         .cause = fmt::format("{} rows are too few for {} medoids", method.sample_size, method.k),
         .remedy = "raise it to several times k"}};
  }
}

JobSize job_size(const KMedoids& method, const MatrixView& rows) {
  const bool is_clara = method.algorithm == MedoidAlgorithm::clara;
  const std::int64_t searched = searched_rows(method, rows.rows);
  const auto samples = static_cast<double>(is_clara ? method.n_samples : 1);
  const double passes =
      samples * static_cast<double>(restarts_for(method, searched)) *
      static_cast<double>(method.variant == PamVariant::classic ? method.k + 2 : 3);
  const std::int64_t d = method.metric == Metric::precomputed ? 0 : rows.cols;
  // A pair costs several times what a row does at a screened centre of k-means.
  constexpr double slower = 4;
  return {.row_bytes = job_of_passes(0, method.k, rows).row_bytes,
          .products = slower * (passes * products_a_pass(searched, searched, d) +
                                samples * products_a_pass(method.k, rows.rows, d)),
          .rows_gpu = rows.gpu};
}

Result fit_method(Engine& engine, const KMedoids& method, const Settings& settings) {
  engine.set_time_limit(method.max_seconds);
  check_given_distances(engine);
  return MedoidFit{engine, method, settings}.run(settings);
}

}  // namespace covey
