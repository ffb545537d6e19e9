#include "host/methods/metrics/metric_lloyd.hpp"

#include <algorithm>

#include "host/methods/partition.hpp"
#include "kernels/steps/metric_lloyd_steps.hpp"
#include "kernels/steps/metric_steps.hpp"

namespace covey {
namespace {

ClusterSums layout_for(const Engine& engine, const OrderedFeatures& features) {
  ClusterSums layout = engine.sum_layout();
  layout.d = features.mean_features().size();
  return layout;
}

/// Without its memory. A part has rows enough to be worth its record.
PartTotals totals_for(const Engine& engine, const OrderedFeatures& features, std::int64_t k) {
  const std::int64_t words =
      PartTotals::first_cluster_word + k * layout_for(engine, features).record_words();
  const std::int64_t parts =
      std::clamp<std::int64_t>(engine.rows().n / std::max<std::int64_t>(512, 2 * words), 1, 4096);
  return {nullptr, parts, words};
}

class MetricPasses : public LloydPasses {
 public:
  MetricPasses(Engine& engine, const OrderedFeatures& features, const Dissimilarity& metric,
               const Shape& shape, std::int32_t* labels)
      : engine_(engine),
        features_(features),
        metric_(metric),
        labels_(labels),
        ordered_(features.rows()),
        layout_(layout_for(engine, features)),
        totals_(totals_for(engine, features, shape.k)),
        grouped_(engine.allocate<double>(CenterGroups{.shape = shape}.size())),
        least_(engine.allocate<double>(shape.sets * engine.rows().n)),
        counted_(engine.allocate<std::int32_t>(shape.sets * engine.rows().n)),
        part_words_(engine.zeros<std::int64_t>(shape.sets * totals_.parts * totals_.record_words)),
        costs_(engine.zeros<ExactSum>(shape.sets)),
        weights_(engine.allocate<std::int64_t>(shape.centers() * ordered_.piece_count *
                                               ordered_.words())),
        scratch_(engine.allocate<std::int64_t>(shape.values() * ordered_.words())) {
    static_assert(no_label == -1);
    engine.fill_bytes(counted_, 0xff);
    totals_.words = part_words_.data();
    ordered_.weights = weights_.data();
  }

  /// As many sets as fit in 40 bytes a row, or 32 MB.
  static std::int64_t most_sets(const Engine& engine, const OrderedFeatures& features,
                                std::int64_t k) {
    const Rows& rows = engine.rows();
    const OrderedRows& ordered = features.rows();
    const PartTotals totals = totals_for(engine, features, k);
    const std::int64_t words = 3 * rows.n + (totals.parts + 1) * totals.record_words +
                               k * (ordered.piece_count + 4 * rows.d) * ordered.words();
    return std::max<std::int64_t>(std::max<std::int64_t>(40 * rows.n, 32 << 20) / (8 * words), 1);
  }

  ClusterSums sum_layout() const override { return layout_; }

  void iterate(const Lloyd& lloyd) override {
    const MetricCosts costs{engine_.rows(), metric_, {grouped_.data(), lloyd.centers.shape}};
    engine_.for_each({steps::GroupCenters{lloyd.centers, costs.centers},
                      steps::LabelByMetric{costs, lloyd.tallies, labels_, least_.data()}});
    total(lloyd, 0);
    engine_.for_each({steps::CloseAssignment{lloyd}});
    move_centers(lloyd, 0);
  }

  Array<double> costs(const Lloyd& /*one*/, std::int64_t set) override {
    return engine_.download(least_.data() + set * engine_.rows().n, engine_.rows().n);
  }

  void refill(const Lloyd& one, std::int64_t set,
              const std::vector<steps::Refill>& refills) override {
    for (const steps::Refill& refill : refills) {
      engine_.upload(labels_ + set * engine_.rows().n + refill.row, &refill.label, 1);
    }
    total(one, set);
    move_centers(one, set);
  }

  /// The set of least cost, the first on a tie.
  Partition best_partition(const Centers& centers) {
    const Array<ExactSum> sums = engine_.on_host(costs_);
    const std::int64_t set = std::ranges::min_element(sums, {}, &ExactSum::value) - sums.begin();
    const std::int64_t n = engine_.rows().n;
    Partition best = partition_of(
        engine_, engine_.download(centers.at(set, 0), centers.shape.k * centers.shape.d),
        engine_.download(labels_ + set * n, n), engine_.download(least_.data() + set * n, n));
    best.set = set;
    return best;
  }

 private:
  /// `lloyd` holds the sets from `first` on.
  void total(const Lloyd& lloyd, std::int64_t first) {
    const std::int64_t at = first * engine_.rows().n;
    PartTotals totals = totals_;
    totals.words = totals_.record(first, 0);
    engine_.for_each({steps::TotalParts{engine_.rows(), lloyd.centers.shape.sets, lloyd.tallies,
                                        labels_ + at, least_.data() + at, counted_.data() + at,
                                        layout_, features_.mean_features().data(), totals},
                      steps::JoinParts{lloyd, totals, costs_.data() + first}});
  }

  void move_centers(const Lloyd& lloyd, std::int64_t first) {
    const std::int32_t* const labels = labels_ + first * engine_.rows().n;
    engine_.for_each({steps::WeighPieces{ordered_, lloyd.centers.shape, lloyd.tallies, labels},
                      steps::FindCenters{ordered_, lloyd, labels, scratch_.data()},
                      steps::AdoptCenters{lloyd, ordered_.plans}, steps::CloseIteration{lloyd}});
  }

  Engine& engine_;
  const OrderedFeatures& features_;
  Dissimilarity metric_;
  std::int32_t* labels_;
  OrderedRows ordered_;
  ClusterSums layout_;
  PartTotals totals_;
  Buffer<double> grouped_;
  Buffer<double> least_;
  Buffer<std::int32_t> counted_;
  Buffer<std::int64_t> part_words_;
  Buffer<ExactSum> costs_;
  Buffer<std::int64_t> weights_;
  Buffer<std::int64_t> scratch_;
};

}  // namespace

Result fit_by_metric(Engine& engine, const OrderedFeatures& features, const MetricFit& fit) {
  const Rows& rows = engine.rows();
  const std::int64_t batch = std::min(fit.n_init, MetricPasses::most_sets(engine, features, fit.k));
  Partition best;
  LloydOutcome best_outcome;
  std::int64_t evaluations = 0;
  double batch_seconds = 0;
  for (std::int64_t first = 0; first < fit.n_init; first += batch) {
    if (first > 0 && engine.must_stop(batch_seconds)) break;
    const double started = engine.seconds();
    const Shape shape{std::min(batch, fit.n_init - first), fit.k, rows.d};
    const auto values = engine.allocate<double>(shape.values());
    const Centers centers{values.data(), shape};
    fit.seed(centers, first);
    const auto labels = engine.allocate<std::int32_t>(shape.sets * rows.n);
    MetricPasses passes{engine, features, fit.metric, shape, labels.data()};
    std::vector<LloydOutcome> outcomes = run_lloyd(engine, centers, labels, fit.lloyd, passes);
    for (const LloydOutcome& outcome : outcomes) evaluations += std::ssize(outcome.passes);
    Partition partition = passes.best_partition(centers);
    if (first == 0 || partition.cost < best.cost) {
      best_outcome = std::move(outcomes[partition.set]);
      best = std::move(partition);
    }
    batch_seconds = engine.seconds() - started;
  }

  if (!fit.with_distances) best.distances = {};
  Result result = make_result(engine, fit.algorithm, best);
  result.iterations = best_outcome.iterations;
  result.converged = best_outcome.converged;
  result.history = history_of(best_outcome, result.objective, engine.data());
  result.evaluations = evaluations;
  result.n_init = fit.n_init;
  warn_of_empty_clusters(result, best_outcome.empty_clusters);
  return result;
}

}  // namespace covey
