#include "kernels/reference/reference_backend.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/host_backend.hpp"
#include "kernels/reference/reference_pairs.hpp"
#include "kernels/steps/mass.hpp"
#include "kernels/steps/step.hpp"

namespace covey {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class ReferenceBackend final : public HostBackend {
 public:
  using HostBackend::HostBackend;

  std::string name() const override { return "reference"; }
  void reserve(const Workload& /*workload*/) override {}

  Magnitudes survey() override {
    Magnitudes found{.largest = 0, .smallest = infinity};
    for (std::int64_t row = 0; row < rows().n; ++row) {
      for (std::int64_t f = 0; f < rows().d; ++f) {
        const double size = std::abs(rows().at(row, f));
        found.largest = std::isnan(size) ? infinity : std::max(found.largest, size);
        if (size > 0) found.smallest = std::min(found.smallest, size);
      }
    }
    return found;
  }

  void assign(const Assign& call) override {
    const Shape& shape = call.centers.shape;
    const bool keeps_sums = call.sums.words != nullptr;
    for (std::int64_t set = 0; set < shape.sets; ++set) {
      if (keeps_sums && call.tallies[set].idle != 0) continue;
      for (std::int64_t row = 0; row < rows().n; ++row) {
        std::int32_t& label = call.labels[set * rows().n + row];
        const std::int32_t nearest = nearest_center(row, call.centers, set);
        if (keeps_sums && nearest != label) move_row(call, set, row, label, nearest);
        label = nearest;
      }
    }
  }

  void soft_assign(const SoftAssign& call) override {
    const Shape& shape = call.centers.shape;
    for (std::int64_t set = 0; set < shape.sets; ++set) {
      if (call.idle != nullptr && call.idle[set] != 0) continue;
      call.costs[set] = 0;
      if (call.sums.words != nullptr) {
        std::fill_n(call.sums.record(set * shape.k), shape.k * call.sums.record_words(), 0);
      }
      for (std::int64_t row = 0; row < rows().n; ++row) {
        if (call.rule.kind == SoftKind::fuzzy) {
          share_among_centers(call, set, row);
        } else {
          give_to_nearest(call, set, row);
        }
      }
    }
  }

  void measure(const Measure& call) override {
    const Shape& shape = call.centers.shape;
    for (std::int64_t set = 0; set < shape.sets; ++set) {
      for (std::int64_t row = 0; row < rows().n; ++row) {
        const std::int32_t label = call.labels[set * rows().n + row];
        const double cost = distance(row, call.centers.at(set, label));
        if (call.distances != nullptr) call.distances[set * rows().n + row] = cost;
        call.within[set * shape.k + label].add(rows().weight(row) * cost);
        ++call.sizes[set * shape.k + label];
      }
    }
  }

  void pairwise(const Pairwise& call) override {
    run(steps::ExactDistances{rows(), call.centers, call.first, call.count, call.out});
  }

  bool pair_reduce(const PairReduce& call) override { return reduce_pairs_plainly(rows(), call); }

  void draw(const Draw& call) override {
    const std::int64_t n = rows().n;
    for (std::int64_t set = 0; set < call.sets; ++set) {
      const auto cost = [&](std::int64_t row) {
        return rows().weight(row) * (call.nearest != nullptr ? call.nearest[set * n + row] : 1);
      };
      double peak = 0;
      for (std::int64_t row = 0; row < n; ++row) peak = std::max(peak, cost(row));
      call.peaks[set] = peak;
      const MassScale scale{peak};
      std::int64_t total = 0;
      for (std::int64_t row = 0; row < n; ++row) total += scale.mass(cost(row));
      for (std::int64_t i = set * call.count; i < (set + 1) * call.count; ++i) {
        std::int64_t row = -1;
        std::int64_t left = total > 0 ? pick_below(call.bits[i], total) : -1;
        while (left >= 0) left -= scale.mass(cost(++row));
        call.drawn[i] = row;
      }
    }
  }

  void try_candidates(const TryCandidates& call) override {
    const Shape& shape = call.candidates.shape;
    std::fill_n(call.gains, shape.centers(), 0);
    for (std::int64_t set = 0; set < shape.sets; ++set) {
      const MassScale scale{call.peaks[set]};
      for (std::int64_t row = 0; row < rows().n; ++row) {
        const double weight = rows().weight(row);
        const double nearest = call.nearest[set * rows().n + row];
        std::uint32_t closer = 0;
        for (std::int64_t trial = 0; trial < shape.k; ++trial) {
          const double cost = distance(row, call.candidates.at(set, trial));
          if (cost >= nearest) continue;
          closer |= 1U << trial;
          call.gains[set * shape.k + trial] +=
              scale.mass(weight * nearest) - scale.mass(weight * cost);
        }
        call.closer[set * rows().n + row] = closer;
      }
    }
  }

  void adopt_candidate(const AdoptCandidate& call) override {
    for (std::int64_t set = 0; set < call.candidates.shape.sets; ++set) {
      const std::int32_t winner = call.winners[set];
      for (std::int64_t row = 0; row < rows().n; ++row) {
        const std::int64_t i = set * rows().n + row;
        if (call.closer == nullptr || (call.closer[i] >> winner & 1) != 0) {
          call.nearest[i] = distance(row, call.candidates.at(set, winner));
        }
      }
    }
  }

  void run_in_order(const Step* steps, std::size_t count) override {
    for (const Step& step : std::span{steps, count})
      std::visit([](const auto& chosen) { run(chosen); }, step);
  }

 private:
  template <class OneStep>
  static void run(const OneStep& step) {
    for (std::int64_t i = 0; i < step.size(); ++i) step(i);
  }

  double distance(std::int64_t row, const double* center) const {
    return squared_distance(RowOf{rows(), row}, center, rows().d);
  }

  std::int32_t nearest_center(std::int64_t row, const Centers& centers, std::int64_t set) const {
    std::int32_t nearest = 0;
    double least = infinity;
    for (std::int32_t center = 0; center < centers.shape.k; ++center) {
      const double cost = distance(row, centers.at(set, center));
      if (cost < least) {
        least = cost;
        nearest = center;
      }
    }
    return nearest;
  }

  struct Terms {
    double pull = 0;
    double share = 0;
    double cost = 0;
    double resting = 0;
  };

  void add_terms(const SoftAssign& call, std::int64_t set, std::int64_t center, std::int64_t row,
                 const Terms& terms) const {
    const double weight = rows().weight(row);
    call.costs[set] += weight * terms.cost;
    if (call.sums.words == nullptr) return;
    double* record = call.sums.record(set * call.centers.shape.k + center);
    record[SoftSums::pull] += weight * terms.pull;
    record[SoftSums::share] += weight * terms.share;
    record[SoftSums::cost] += weight * terms.cost;
    record[SoftSums::resting] += weight * terms.resting;
    for (std::int64_t f = 0; f < rows().d; ++f) {
      record[SoftSums::values + f] += weight * terms.pull * rows().at(row, f);
    }
  }

  void give_to_nearest(const SoftAssign& call, std::int64_t set, std::int64_t row) const {
    const std::int32_t nearest = nearest_center(row, call.centers, set);
    Terms terms{.pull = 1, .share = 1, .cost = distance(row, call.centers.at(set, nearest))};
    if (call.rule.kind == SoftKind::distance) {
      terms.cost = std::sqrt(terms.cost);
      terms.pull = terms.cost > 0 ? 1 / terms.cost : 0;
      terms.resting = terms.cost > 0 ? 0 : 1;
    }
    add_terms(call, set, nearest, row, terms);
  }

  void share_among_centers(const SoftAssign& call, std::int64_t set, std::int64_t row) const {
    const std::int64_t k = call.centers.shape.k;
    std::vector<double> costs(k);
    for (std::int64_t c = 0; c < k; ++c) {
      costs[c] = distance(row, call.centers.at(set, c));
      if (call.penalties != nullptr) costs[c] *= call.penalties[set * k + c];
    }
    const double least = std::ranges::min(costs);
    double total = 0;
    for (const double cost : costs) total += call.rule.closeness(cost, least);
    for (std::int64_t c = 0; c < k; ++c) {
      const double membership = call.rule.closeness(costs[c], least) / total;
      add_terms(call, set, c, row,
                {.pull = std::pow(membership, call.rule.m_center),
                 .share = membership,
                 .cost = std::pow(membership, call.rule.m_objective) * costs[c]});
    }
  }

  void move_row(const Assign& call, std::int64_t set, std::int64_t row, std::int32_t from,
                std::int32_t to) const {
    const double weight = rows().weight(row);
    if (weight == 0) return;
    const std::int64_t first = set * call.centers.shape.k;
    call.sums.move_row(rows(), row, from == no_label ? -1 : first + from, first + to);
    AssignTally& tally = call.tallies[set];
    ++tally.moved;
    if (from == no_label) return;
    tally.gain.add(weight * (distance(row, call.centers.at(set, from)) -
                             distance(row, call.centers.at(set, to))));
  }
};

}  // namespace

std::unique_ptr<Backend> make_reference_backend(const BackendOptions& options) {
  return std::make_unique<ReferenceBackend>(options);
}

}  // namespace covey
