#include "host/methods/scores/choose_k.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "covey/error.hpp"
#include "host/engine/checks.hpp"
#include "host/engine/excerpt.hpp"
#include "host/engine/scaling.hpp"
#include "host/methods/common_options.hpp"
#include "host/methods/constrained/rival_learning.hpp"
#include "host/methods/metrics/names.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/scores/geometry.hpp"
#include "host/methods/scores/internal.hpp"
#include "host/methods/scores/range_fits.hpp"
#include "host/methods/scores/verdict.hpp"
#include "host/methods/tiles.hpp"

namespace covey {
namespace {

constexpr std::int64_t first_k_max = 20;
constexpr std::int64_t most_unasked_k = 160;
constexpr std::int64_t most_k = 10'000;

std::int64_t first_top(const KRange& range, std::int64_t n) {
  const auto root = static_cast<std::int64_t>(std::sqrt(n));
  if (range.k_max > 0) return range.k_max;
  return std::min(std::max(std::min(first_k_max, root), 2 * range.k_min), n - 1);
}

class Chooser {
 public:
  Chooser(Engine& engine, const KRange& range, std::uint64_t seed)
      : engine_(engine),
        range_(range),
        seed_(seed),
        sampled_(sample_evenly(engine.data().rows(),
                               range.score_sample > 0 ? range.score_sample : engine.rows().n,
                               {seed, Purpose::scores})),
        sample_(engine, sampled_, weights_of(engine.data().rows(), sampled_)),
        fits_(engine, range.k_min, range.n_init, seed),
        gaps_(sample_.engine(), range.n_references, seed),
        single_(descend_from(engine, grand_mean(engine), 0)) {}

  KChoice choose() {
    std::int64_t top = first_top(range_, engine_.rows().n);
    const std::int64_t limit = std::min(most_unasked_k, std::ssize(sampled_) / 2);
    for (judge_up_to(top); range_.k_max == 0 && top < limit && may_lie_beyond(top);) {
      judge_up_to(top = std::min(2 * top, limit));
    }
    if (!engine_.must_stop()) {
      const RivalLearning rivals{.k = fits_.k_max()};
      const std::int64_t left =
          std::ssize(learn_with_rivals(engine_, rivals, seed_)) / engine_.rows().d;
      choice_.criteria.push_back({.name = "rpcl", .best_k = left});
    }
    conclude(top);
    const Partition& best = choice_.best_k == 1 ? single_ : fits_.at(choice_.best_k);
    choice_.centers = unscaled_centers(best);
    choice_.sample_rows = std::ssize(sampled_);
    choice_.device = engine_.device();
    choice_.seconds = engine_.seconds();
    return std::move(choice_);
  }

 private:
  void judge_up_to(std::int64_t top) {
    fits_.extend_to(top);
    std::vector<std::int64_t> gap_ks{1};
    std::vector<double> gap_costs{cost_on_sample(single_)};
    choice_.ks.clear();
    choice_.objectives.clear();
    for (std::int64_t k = range_.k_min; k <= fits_.k_max(); ++k) {
      choice_.ks.push_back(k);
      choice_.objectives.push_back(engine_.data().cost(fits_.at(k).cost));
      const auto i = static_cast<std::size_t>(k - range_.k_min);
      if (i >= scored_.size() || scored_[i].cost != fits_.at(k).cost) {
        if (i > 0 && engine_.must_stop(0, 0.75)) continue;
        scored_.resize(std::max(scored_.size(), i + 1));
        evidence_.scores.resize(scored_.size(), ScoreValues(std::size(scores_by_k)));
        evidence_.scores[i] = scores_of(fits_.at(k));
        scored_[i] = {fits_.at(k).cost, cost_on_sample(fits_.at(k))};
        engine_.report({"scoring each k", k - range_.k_min + 1, fits_.k_max() - range_.k_min + 1});
      }
      gap_ks.push_back(k);
      gap_costs.push_back(scored_[i].cost_on_sample);
    }
    const bool has_gap = gap_ks.size() > choice_.ks.size() && gap_costs[0] > 0;
    evidence_.gaps = has_gap ? gaps_.at(gap_ks, gap_costs) : std::vector<Gaps::Gap>{};
    give_verdict(evidence_, choice_);
  }

  ScoreValues scores_of(const Partition& fit) {
    const Buffer<double> values = engine_.upload(values_of(fit));
    const Centers centers{values.data(), {1, std::ssize(fit.sizes), engine_.rows().d}};
    engine_.reserve({.shape = centers.shape});
    const Array<std::int32_t> labels = engine_.on_host(label_rows(engine_, centers));
    Geometry geometry{engine_, with_weight(engine_.data().rows(), labels),
                      ScoreOptions{}.fuzziness};
    ScoreValues found;
    for (const Score score : scores_by_k) {
      found.push_back(score == Score::silhouette
                          ? mean_silhouette(sample_.engine(), labels_of(labels, sampled_))
                          : geometry(score));
    }
    return found;
  }

  /// The reference sets are fitted, so the sample must be too.
  double cost_on_sample(const Partition& fit) {
    if (std::ssize(sampled_) == engine_.rows().n) return fit.cost;
    const double tolerance = 1e-6 * single_.cost / static_cast<double>(engine_.rows().n);
    return descend_from(sample_.engine(), values_of(fit), tolerance).cost;
  }

  static std::vector<double> values_of(const Partition& fit) {
    return {fit.centers.begin(), fit.centers.end()};
  }

  Matrix unscaled_centers(const Partition& fit) const {
    const Rows& rows = engine_.rows();
    const Matrix centers{rows.dtype, std::ssize(fit.sizes), rows.d};
    for (std::int64_t i = 0; i < std::ssize(fit.centers); ++i) {
      centers.set(i / rows.d, i % rows.d, fit.centers[i]);
    }
    return unscale(centers, engine_.data().scaling());
  }

  /// Whether the best k, or the pick of two voters, is in the last tenth of the range.
  bool may_lie_beyond(std::int64_t top) const {
    if (fits_.k_max() < top || fits_.at(top).cost == 0 || engine_.must_stop(0, 0.4)) return false;
    const auto is_near = [&](std::int64_t k) { return 10 * k >= 9 * top; };
    if (!choice_.has_clusters) return false;
    return is_near(choice_.best_k) ||
           std::ranges::count_if(choice_.criteria, [&](const Criterion& c) {
             return c.votes && is_near(c.best_k.value_or(0));
           }) >= 2;
  }

  void conclude(std::int64_t top) {
    const std::int64_t last = fits_.k_max();
    std::vector<std::string>& warnings = choice_.warnings = engine_.warnings();
    if (single_.cost == 0) {
      choice_.has_clusters = false;
      choice_.best_k = 1;
      choice_.reason = "all rows are equal";
    } else if (!choice_.has_clusters) {
      choice_.reason = fmt::format(
          "the data shows no clusters: at no k from {} to {} does it fit clearly better than "
          "uniform rows do (gap statistic)",
          range_.k_min, last);
      warnings.push_back(
          fmt::format("no clusters were found. If you must split the rows, the other criteria "
                      "favour k = {}; if "
                      "you expect more than {} clusters, widen the range",
                      std::exchange(choice_.best_k, 1), last));
    } else if (fits_.at(last).cost == 0 && choice_.best_k == last) {
      const std::int64_t distinct = last - std::ranges::count(fits_.at(last).sizes, 0);
      choice_.reason = fmt::format("there are only {} distinct rows", distinct);
      warnings.push_back(fmt::format(
          "the {} distinct rows each make a cluster, which any criterion takes for perfect. If "
          "they "
          "are ratings or categories, that shows no structure; judge a range that ends below {}",
          distinct, distinct));
    } else if (choice_.best_k == last || (choice_.best_k == range_.k_min && range_.k_min > 2)) {
      warnings.push_back(fmt::format(
          "k = {} is at an end of the range, so a better one may lie beyond it", choice_.best_k));
    }
    if (engine_.must_stop() || (last < top && fits_.at(last).cost > 0) ||
        (evidence_.gaps.empty() && single_.cost > 0)) {
      warnings.push_back(fmt::format(
          "it was cut short at k = {} of {}, and criteria that have no value were not reached",
          last, top));
    }
  }

  struct Scored {
    double cost = -1;
    double cost_on_sample = 0;
  };

  Engine& engine_;
  KRange range_;
  std::uint64_t seed_;
  std::vector<std::int64_t> sampled_;
  Excerpt sample_;
  RangeFits fits_;
  Gaps gaps_;
  Partition single_;
  /// For each k, the fit that `evidence_` is of.
  std::vector<Scored> scored_;
  KEvidence evidence_;
  KChoice choice_;
};

}  // namespace

void check_options(const KRange& range, const MatrixView& rows) {
  check_metric(range.metric);
  check_range("k_min", static_cast<double>(range.k_min), 2, most_k);
  if (range.k_max != 0) {
    check_range("k_max", static_cast<double>(range.k_max), static_cast<double>(range.k_min),
                most_k);
  }
  check_range("n_init", static_cast<double>(range.n_init), 0, 1e6);
  check_range("n_references", static_cast<double>(range.n_references), 2, 1000);
  check_range("max_seconds", range.max_seconds, 0, unbounded);
  const std::int64_t top = std::max(range.k_min, range.k_max);
  if (top >= rows.rows) {
    throw ConfigError{
        {.place = "k",
         .cause = fmt::format("{} rows are too few to judge {} clusters", rows.rows, top),
         .remedy = "end the range below the number of rows"}};
  }
  if (range.score_sample == 0 || range.score_sample > first_top(range, rows.rows)) return;
  throw ConfigError{{.place = "score_sample",
                     .cause = fmt::format("{} rows are too few for the range", range.score_sample),
                     .remedy = "raise it to many times the largest k"}};
}

JobSize job_size(const KRange& range, const MatrixView& rows) {
  const std::int64_t top = first_top(range, rows.rows);
  return job_of_passes(100 * static_cast<double>(top - range.k_min + 1), (range.k_min + top) / 2,
                       rows);
}

KChoice choose_k(Engine& engine, const KRange& range, std::uint64_t seed) {
  engine.set_time_limit(range.max_seconds);
  return Chooser{engine, range, seed}.choose();
}

}  // namespace covey
