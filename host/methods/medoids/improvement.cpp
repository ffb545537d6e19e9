#include "host/methods/medoids/improvement.hpp"

#include <algorithm>
#include <utility>

namespace covey {
namespace {

constexpr MedoidSet::Move swap = MedoidSet::Move::swap;

/// How an iteration ended.
enum class Outcome : std::uint8_t { goes_on, converged, stopped };

class Improver {
 public:
  Improver(MedoidSet& set, double closing_seconds)
      : set_(set),
        engine_(set.engine()),
        members_(set.members()),
        closing_seconds_(closing_seconds),
        last_look_(engine_.seconds()) {}

  /// FasterPAM, a block of candidates at a time. It ends after a whole cycle with no swap.
  Outcome swap_eagerly() {
    for (std::int64_t first = 0; first < members_.size(); first += MedoidSet::block) {
      if (must_stop(first)) return Outcome::stopped;
      idle_blocks_ = take_offers(set_.price_block(swap, first)) ? 0 : idle_blocks_ + 1;
      if (idle_blocks_ * MedoidSet::block >= members_.size()) return Outcome::converged;
    }
    return Outcome::goes_on;
  }

  /// The SWAP of classic PAM.
  Outcome swap_best() {
    Offer best{.gain = set_.noise()};
    std::int64_t first = 0;
    for (; first < members_.size() && !must_stop(first); first += MedoidSet::block) {
      for (const Offer& offer : set_.price_block(swap, first)) {
        if (offer.gain > best.gain) best = offer;
      }
    }
    const bool gains = best.gain > set_.noise();
    if (gains) set_.place(best.slot, best.row);
    if (first < members_.size()) return Outcome::stopped;
    return gains ? Outcome::goes_on : Outcome::converged;
  }

  /// Park and Jun: each medoid becomes the member of least total distance to its cluster.
  Outcome move_within_clusters() {
    const Array<std::int32_t> labels = set_.labels();
    const RowNumbers places = in_order_of_label(labels, set_.size());
    RowNumbers rows = places;
    for (std::int64_t& place : rows) place = members_[place];
    const RowList sorted{engine_, std::move(rows)};
    const std::vector<bool> changed = changed_clusters(labels);
    const std::vector<double>& costs = set_.costs();

    RowNumbers medoids = set_.medoids();
    bool stopped = false;
    for (std::int64_t first = 0, end = 0; first < sorted.size() && !stopped; first = end) {
      const std::int32_t label = labels[places[first]];
      // In the order of the totals below, so that the present medoid ties with itself.
      double present = 0;
      while (end < sorted.size() && labels[places[end]] == label) present += costs[places[end++]];
      if (!changed[label]) continue;
      const RowSet cluster = sorted.set().slice(first, end - first);
      const double share =
          1 - (engine_.time_limit() > 0 ? closing_seconds_ / engine_.time_limit() : 0);
      const Array<double> totals = sum_over_targets(
          engine_, "medoids", share,
          {engine_.data().dissimilarity(), cluster, cluster, /*queries_are_columns=*/true});
      stopped = totals.empty();
      const double* const least = std::ranges::min_element(totals);
      if (!stopped && *least < present) medoids[label] = sorted[first + (least - totals.begin())];
    }
    const bool moved = medoids != set_.medoids();
    if (moved) set_.reset(std::move(medoids));
    if (stopped) return Outcome::stopped;
    return moved ? Outcome::goes_on : Outcome::converged;
  }

 private:
  /// Expects the work until the next look to take as long as that since the last.
  bool must_stop(std::int64_t done) {
    engine_.report({"swaps", done, members_.size()});
    const double now = engine_.seconds();
    return engine_.must_stop(now - std::exchange(last_look_, now) + closing_seconds_);
  }

  /// Makes the best swap, and then prices the next few offers again, until none is left. Returns
  /// whether it made any.
  bool take_offers(std::vector<Offer> fresh) {
    RowNumbers waiting;  // the best last
    bool swapped = false;
    for (std::int64_t count = SwapGains::few;; count *= 2) {
      std::erase_if(fresh, [&](const Offer& offer) { return offer.gain <= set_.noise(); });
      if (!fresh.empty()) {
        std::ranges::sort(fresh, {},
                          [](const Offer& offer) { return std::pair{offer.gain, -offer.row}; });
        set_.place(fresh.back().slot, fresh.back().row);
        fresh.pop_back();
        for (const Offer& offer : fresh) waiting.push_back(offer.row);
        swapped = true;
        count = SwapGains::few;
      }
      if (waiting.empty() || engine_.must_stop(closing_seconds_)) return swapped;
      const auto rest = waiting.end() - std::min(count, std::ssize(waiting));
      fresh = set_.price(swap, {rest, waiting.end()});
      waiting.erase(rest, waiting.end());
    }
  }

  /// A cluster that has the same rows as last time has the same best medoid.
  std::vector<bool> changed_clusters(const Array<std::int32_t>& labels) {
    std::vector<bool> changed(set_.size(), last_labels_.empty());
    for (std::size_t place = 0; place < last_labels_.size(); ++place) {
      if (labels[place] != last_labels_[place]) {
        changed[labels[place]] = changed[last_labels_[place]] = true;
      }
    }
    last_labels_ = labels;
    return changed;
  }

  MedoidSet& set_;
  Engine& engine_;
  const RowList& members_;
  double closing_seconds_;
  double last_look_;
  std::int64_t idle_blocks_ = 0;
  Array<std::int32_t> last_labels_;
};

}  // namespace

MedoidRun improve(MedoidSet& set, const KMedoids& method, double closing_seconds) {
  Improver improver{set, closing_seconds};
  const auto iterate = [&] {
    if (method.algorithm == MedoidAlgorithm::park_jun) return improver.move_within_clusters();
    return method.variant == PamVariant::faster ? improver.swap_eagerly() : improver.swap_best();
  };
  MedoidRun run;
  Outcome outcome = Outcome::goes_on;
  for (std::int64_t iteration = 0;; ++iteration) {
    run.history.push_back({iteration, set.evaluations(), set.total(), set.engine().seconds()});
    if (set.total() == 0) outcome = Outcome::converged;
    if (outcome != Outcome::goes_on || iteration == method.max_iter) break;
    outcome = iterate();
  }
  run.medoids = set.medoids();
  run.converged = outcome == Outcome::converged;
  return run;
}

}  // namespace covey
