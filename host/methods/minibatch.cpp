// Mini-batch k-means (Sculley, 2010): each centre is the running mean of all rows ever given to it.
#include "host/methods/minibatch.hpp"
#include "kernels/steps/random.hpp"

#include <algorithm>
#include <numeric>

#include "host/engine/checks.hpp"
#include "host/engine/excerpt.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/kmeans.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/scorer.hpp"
#include "host/methods/soft_result.hpp"

namespace covey {
namespace {

class RunningMeans {
 public:
  /// `counts` may be empty, for centres that have had no rows yet.
  RunningMeans(std::vector<double> centers, std::vector<double> counts, std::int64_t k)
      : shape_{1, k, std::ssize(centers) / k},
        means_(std::move(centers)),
        counts_(std::move(counts)) {
    counts_.resize(k);
  }

  /// Moves the centres by one batch, and returns its cost before that. If it `relocates`, centres
  /// that have never had a row then move onto its rows, drawn by cost.
  double take(Engine& batch, bool relocates, std::uint64_t seed) {
    const auto [one, k, d] = shape_;
    const Buffer<double> values = upload_to(batch);
    const Centers centers{values.data(), shape_};
    ClusterSums sums = batch.sum_layout();
    batch.reserve({.shape = shape_, .sums = sums});
    const auto words = batch.zeros<std::int64_t>(k * sums.record_words());
    const auto tally = batch.zeros<AssignTally>(1);
    const auto labels = batch.allocate<std::int32_t>(batch.rows().n);
    batch.fill_bytes(labels, 0xff);
    sums.words = words.data();
    batch.assign({centers, labels.data(), sums, tally.data()});
    const Partition partition = best_partition(batch, centers, labels, relocates);

    const Array<std::int64_t> on_host = batch.on_host(words);
    sums.words = on_host.data();
    std::vector<std::int64_t> unused;
    for (std::int64_t c = 0; c < k; ++c) {
      const double weight = sums.weight(c).rounded();
      counts_[c] += weight;
      if (counts_[c] == 0) unused.push_back(c);
      for (std::int64_t f = 0; f < d && weight > 0; ++f) {
        double& mean = means_[c * d + f];
        mean = std::lerp(mean, sums.mean(c, f), weight / counts_[c]);
      }
    }
    if (relocates && partition.cost > 0 && !unused.empty())
      relocate(batch, unused, partition, seed);
    return partition.cost;
  }

  Result result(Engine& engine, bool with_distances) const {
    const Buffer<double> values = upload_to(engine);
    Result result =
        soft_result(engine, "minibatch-kmeans", {values.data(), shape_}, {}, {}, with_distances);
    result.model.counts = counts_;
    return result;
  }

 private:
  Buffer<double> upload_to(Engine& engine) const {
    std::vector<double> centers = means_;
    for (std::int64_t c = 0; c < shape_.k; ++c) {
      center_form(engine).impose(&centers[c * shape_.d], shape_.d);
    }
    return engine.upload(centers);
  }

  void relocate(Engine& batch, const std::vector<std::int64_t>& unused, const Partition& partition,
                std::uint64_t seed) {
    const Rows& rows = batch.data().rows();
    for (std::int64_t row = 0; row < rows.n; ++row) partition.distances[row] *= rows.weight(row);
    const WeightedDraws by_cost{{.n = rows.n, .weights = partition.distances.data()}};
    const FetchedRows drawn =
        batch.fetch(by_cost.draw(std::ssize(unused), {seed, Purpose::relocation}, 0));
    for (std::int64_t i = 0; i < drawn.size(); ++i) {
      for (std::int64_t f = 0; f < rows.d; ++f) means_[unused[i] * rows.d + f] = drawn.at(i, f);
    }
  }

  Shape shape_;
  std::vector<double> means_;
  std::vector<double> counts_;
};

struct Start {
  std::vector<double> centers;
  std::int64_t n_init = 1;
};

/// The given centres, or else the best of `n_init` seedings of the sample.
Start start_for(Engine& whole, Engine& sample, const MiniBatchKMeans& method, std::uint64_t seed) {
  if (method.centers) return {whole.data().prepare_centers(*method.centers)};
  const KMeans seeding{.k = method.k,
                       .init = method.init,
                       .n_init = method.n_init,
                       .max_iter = 0,
                       .tol = 0,
                       .max_seconds = method.max_seconds};
  const Result seeded = fit_method(sample, seeding, {.seed = seed});
  return {to_doubles(seeded.model.centers), seeded.n_init};
}

std::int64_t seeding_rows(const MiniBatchKMeans& method) {
  return 3 * std::max(method.batch_size, method.k);
}

}  // namespace

void check_options(const MiniBatchKMeans& method, const MatrixView& rows) {
  check_k(method.k, method.centers, rows);
  check_range("n_init", static_cast<double>(method.n_init), 0, 1e6);
  check_range("batch_size", static_cast<double>(method.batch_size), 1, 1e8);
  check_range("max_iter", static_cast<double>(method.max_iter), 0, 1e9);
  check_range("patience", static_cast<double>(method.patience), 0, unbounded);
  check_range("max_seconds", method.max_seconds, 0, unbounded);
}

JobSize job_size(const MiniBatchKMeans& method, const MatrixView& rows) {
  // A fit seldom draws more rows than there are.
  return job_of_passes(2, method.k, rows);
}

Result fit_method(Engine& engine, const MiniBatchKMeans& method, const Settings& settings) {
  engine.set_time_limit(method.max_seconds);
  const Rows& rows = engine.data().rows();
  const std::int64_t size = std::min(method.batch_size, rows.n);
  const WeightedDraws by_weight{rows};
  const Random random{settings.seed, Purpose::sample};
  std::optional<Excerpt> sample;
  if (!method.centers && seeding_rows(method) < rows.n) {
    sample.emplace(engine, by_weight.draw(seeding_rows(method), random, 0));
  }
  const Start start = start_for(engine, sample ? sample->engine() : engine, method, settings.seed);
  RunningMeans means{start.centers, {}, method.k};
  sample.reset();

  const double total_weight = rows.weights != nullptr
                                  ? std::accumulate(rows.weights, rows.weights + rows.n, 0.0)
                                  : static_cast<double>(rows.n);
  const double share = static_cast<double>(size) / static_cast<double>(rows.n);
  std::vector<HistoryEntry> history;
  std::int64_t batches = 0;
  std::int64_t record_batch = 0;
  double record = unbounded;
  double smoothed = 0;
  const auto stalled = [&] {
    return method.patience > 0 && batches - record_batch >= method.patience;
  };
  const auto step = [&] {
    if (stalled()) return;
    Excerpt batch{engine, by_weight.draw(size, random, batches + 1)};
    const double cost = means.take(batch.engine(), batches % 10 == 9, random.bits(1, batches, 0)) *
                        total_weight / static_cast<double>(size);
    smoothed = std::lerp(smoothed, cost, batches == 0 ? 1 : std::min(1.0, 2 * share));
    history.push_back(
        {batches, ceil_div((batches + 1) * size, rows.n), smoothed, engine.seconds()});
    ++batches;
    if (smoothed >= record) return;
    record = smoothed;
    record_batch = batches;
  };
  engine.iterate({.stage = "mini-batches",
                  .max_iterations = ceil_div(method.max_iter * rows.n, size),
                  .iteration = step,
                  .finished = stalled,
                  .time_share = 0.8});

  Result result = means.result(engine, settings.distances);
  result.iterations = batches;
  result.converged = stalled();
  result.n_init = start.n_init;
  result.evaluations = ceil_div(batches * size, rows.n) + 1;
  history.push_back({batches, result.evaluations, 0, engine.seconds()});
  set_history(result, engine, {}, std::move(history));
  warn_of_empty_clusters(result, std::ranges::count(result.sizes, 0));
  return result;
}

Result take_batch(Engine& engine, const MiniBatchKMeans& method, const Model* earlier,
                  const Settings& settings) {
  RunningMeans means =
      earlier != nullptr
          ? RunningMeans{to_doubles(earlier->centers), earlier->counts, earlier->centers.rows()}
          : RunningMeans{start_for(engine, engine, method, settings.seed).centers, {}, method.k};
  // A centre moves only once the batches so far have had ten rows for each centre.
  const bool relocates =
      earlier != nullptr && std::accumulate(earlier->counts.begin(), earlier->counts.end(), 0.0) >=
                                10 * static_cast<double>(earlier->centers.rows());
  means.take(engine, relocates, settings.seed);
  Result result = means.result(engine, settings.distances);
  result.iterations = 1;
  result.evaluations = 2;
  set_history(result, engine, {}, {});
  return result;
}

}  // namespace covey
