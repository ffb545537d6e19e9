// The primitive that reduces the distances between two lists of rows without storing them. All
// pointers are in back-end memory, and a "place" is a position in a list. Unless a comment says
// otherwise, every back end gives the same bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <variant>

#include "kernels/steps/dissimilarity.hpp"
#include "kernels/steps/rows.hpp"

namespace covey {

/// The rows listed[first, first + count), or without a list those with these numbers.
struct RowSet {
  const std::int64_t* listed = nullptr;
  std::int64_t count = 0;
  std::int64_t first = 0;

  COVEY_HD std::int64_t operator[](std::int64_t place) const {
    return listed != nullptr ? listed[first + place] : first + place;
  }
  /// Ends early where the set does.
  COVEY_HD RowSet slice(std::int64_t from, std::int64_t most) const {
    return {listed, most < count - from ? most : count - from, first + from};
  }
};

/// Each query meets every target, of which there is at least one.
struct Pairs {
  /// Any kind but `mixed`.
  Dissimilarity metric;
  RowSet queries;
  RowSet targets;
  /// A given matrix need not be symmetric. It is read at [query, target], or else the other way.
  bool queries_are_columns = false;

  /// Rounding may have left an entry of a given matrix just below zero.
  COVEY_HD static double entry(double value) { return value > 0 ? value : 0; }

  COVEY_HD double given(const Rows& rows, std::int64_t query, std::int64_t target) const {
    return entry(queries_are_columns ? rows.at(targets[target], queries[query])
                                     : rows.at(queries[query], targets[target]));
  }
};

/// exp(-x) for x >= 0, to about 1e-13, by operations that round alike everywhere. 0 from 200 on.
COVEY_HD double exp_of_minus(double x) {
  constexpr double limit = 200;
  constexpr double rounder = 0x1.8p52;
  const double within = x < limit ? x : limit;
  const double coded = within * -0x1.71547652b82fep0 + rounder;
  const double r = (rounder - coded) * 0x1.62e42fefa39efp-1 - within;
  const double square = r * r;
  const double even =
      1 + square * (1. / 2 +
                    square * (1. / 24 + square * (1. / 720 + square * (1. / 40320 +
                                                                       square * (1. / 3628800)))));
  const double odd =
      1 + square *
              (1. / 6 +
               square * (1. / 120 +
                         square * (1. / 5040 + square * (1. / 362880 + square * (1. / 39916800)))));
  const auto power = same_bits<double>((same_bits<std::uint64_t>(coded) + 1023) << 52);
  return (even + r * odd) * power * (x < limit ? 1.0 : 0.0);
}

// The next four reductions are folds. A query's running value starts as open(query). For each
// target in order, it gets add(..., term(weight(rows, target), distance), running), and then
// close(...) if the target ends a run.

/// Each query's `count` nearest targets, the earliest on a tie.
struct NearestTargets {
  std::int64_t count = 1;
  /// -1 finds the farthest instead, and negates their distances.
  double sign = 1;
  /// Out [count, stride], nearest first. Past the last target they are infinite and -1.
  double* distances = nullptr;
  std::int32_t* places = nullptr;
  std::int64_t stride = 0;

  COVEY_HD double open(std::int64_t query) const {
    for (std::int64_t rank = 0; rank < count; ++rank) {
      distances[rank * stride + query] = HUGE_VAL;
      places[rank * stride + query] = -1;
    }
    return HUGE_VAL;
  }
  COVEY_HD double weight(const Rows&, const RowSet&, std::int64_t) const { return sign; }
  COVEY_HD static double term(double weight, double distance) { return weight * distance; }
  COVEY_HD void add(std::int64_t query, std::int64_t target, double term, double& worst) const {
    if (term >= worst) return;
    const std::int64_t last = (count - 1) * stride + query;
    std::int64_t at = last;
    for (; at != query && term < distances[at - stride]; at -= stride) {
      distances[at] = distances[at - stride];
      places[at] = places[at - stride];
    }
    distances[at] = term;
    places[at] = static_cast<std::int32_t>(target);
    worst = distances[last];
  }
  COVEY_HD static bool ends_run(std::int64_t, std::int64_t) { return false; }
  COVEY_HD static void close(std::int64_t, std::int64_t, double&) {}
};

/// For each query, the sum of weight x distance.
struct TargetSums {
  double* sums = nullptr;  ///< out [queries]
  /// [targets], in place of the rows' weights, or null.
  const double* factors = nullptr;

  COVEY_HD static double open(std::int64_t) { return 0; }
  COVEY_HD double weight(const Rows& rows, const RowSet& targets, std::int64_t target) const {
    return factors != nullptr ? factors[target] : rows.weight(targets[target]);
  }
  COVEY_HD static double term(double weight, double distance) { return weight * distance; }
  COVEY_HD static void add(std::int64_t, std::int64_t, double term, double& sum) { sum += term; }
  COVEY_HD static bool ends_run(std::int64_t target, std::int64_t targets) {
    return target + 1 == targets;
  }
  COVEY_HD void close(std::int64_t query, std::int64_t, double& sum) const { sums[query] = sum; }
};

/// The same of weight x exp(-rate x distance).
struct GaussianSums : TargetSums {
  double rate = 1;

  COVEY_HD double term(double weight, double distance) const {
    return weight * exp_of_minus(rate * distance);
  }
};

/// What a silhouette needs of each row's sums of weight x distance by group. Queries and targets
/// are one list, in order of group. Back ends agree to `tolerance`, relatively, and each gives the
/// same bits on any number of threads.
struct GroupSums {
  static constexpr double tolerance = 0x1p-33;

  const std::int32_t* groups = nullptr;  ///< [rows of the list]
  /// By group: its weight, and what is added to every sum over it.
  const double* totals = nullptr;
  const double* bases = nullptr;
  /// Out, by row of the list: the sum over its own group, and the least mean over another that has
  /// weight, or infinity.
  double* own = nullptr;
  double* other = nullptr;

  COVEY_HD double open(std::int64_t query) const {
    own[query] = bases[groups[query]];
    other[query] = HUGE_VAL;
    return 0;
  }
  COVEY_HD static double weight(const Rows& rows, const RowSet& targets, std::int64_t target) {
    return rows.weight(targets[target]);
  }
  COVEY_HD static double term(double weight, double distance) { return weight * distance; }
  COVEY_HD static void add(std::int64_t, std::int64_t, double term, double& sum) { sum += term; }
  COVEY_HD bool ends_run(std::int64_t target, std::int64_t targets) const {
    return target + 1 == targets || groups[target + 1] != groups[target];
  }
  COVEY_HD void close(std::int64_t query, std::int64_t target, double& sum) const {
    const std::int32_t group = groups[target];
    if (group == groups[query]) {
      own[query] += sum;
    } else if (totals[group] > 0) {
      const double mean = (sum + bases[group]) / totals[group];
      other[query] = mean < other[query] ? mean : other[query];
    }
    sum = 0;
  }
};

/// What the targets' total cost would fall by if a query took the place of one of their `k`
/// centres, or with a `k` of 0 joined them. A target costs weight x distance x `scale`, rounded to
/// a whole number and at most `ceiling`, so sums are exact in any order.
struct SwapGains {
  /// [targets]: the two least distances to a centre, and which centre is the nearest. With a `k`
  /// of 0, only the first is read.
  const double* nearest = nullptr;
  const double* second = nullptr;
  const std::int32_t* owners = nullptr;
  std::int64_t k = 0;
  double scale = 1;
  double ceiling = 0;
  /// Out [queries]: the largest fall and the first centre that gives it, or 0 and 0 if none is
  /// positive.
  std::int64_t* gains = nullptr;
  std::int32_t* leaving = nullptr;
  /// Out [targets, `few`], or null. A call with at most that many queries can keep its distances,
  /// which the winner will need.
  static constexpr std::int64_t few = 8;
  double* kept = nullptr;

  /// Added to a cost, this rounds it, and the bits of two such sums differ as the costs do.
  static constexpr double rounder = 0x1p52;

  /// One target's costs, with `rounder` added: now, and if its centre left for no other.
  struct Costs {
    double factor;
    double now;
    double orphaned;

    COVEY_HD double at(double distance) const { return distance * factor + rounder; }
    /// Whichever centre leaves.
    COVEY_HD std::int64_t gain(double cost) const { return units(now, cost < now ? cost : now); }
    /// If its own does.
    COVEY_HD std::int64_t loss(double cost) const {
      const double raised = cost > now ? cost : now;
      return units(raised < orphaned ? raised : orphaned, now);
    }
    COVEY_HD static std::int64_t units(double larger, double smaller) {
      return same_bits<std::int64_t>(larger) - same_bits<std::int64_t>(smaller);
    }
  };

  COVEY_HD Costs costs(std::int64_t target, double weight) const {
    const double factor = weight * scale;
    const auto capped = [&](double cost) { return (cost < ceiling ? cost : ceiling) + rounder; };
    const double now = capped(nearest[target] * factor);
    return {factor, now, k > 0 && factor > 0 ? capped(second[target] * factor) : now};
  }

  /// `gain` is a query's sum of gains, and loss(centre) its sum of losses over that one's targets.
  template <class Loss>
  COVEY_HD void conclude(std::int64_t query, std::int64_t gain, Loss loss) const {
    std::int64_t best = k > 0 ? 0 : gain;
    std::int32_t best_center = 0;
    for (std::int32_t center = 0; center < k; ++center) {
      const std::int64_t net = gain - loss(center);
      best_center = net > best ? center : best_center;
      best = net > best ? net : best;
    }
    gains[query] = best;
    leaving[query] = best_center;
  }

  /// Sets the finest grid on which sums over this many targets cannot overflow, and on which a
  /// target at the ceiling costs more than all do now, which is at most `total`.
  void set_grid(double total, std::int64_t targets) {
    constexpr int finest = 850;  // times any weight, still finite
    const int bits = std::min(50, 62 - static_cast<int>(std::bit_width<std::uint64_t>(targets)));
    ceiling = std::ldexp(1, bits);
    scale = std::ldexp(1, total > 0 ? std::min(bits - 2 - std::ilogb(total), finest) : 0);
  }
};

struct PairReduce {
  Pairs pairs;
  std::variant<NearestTargets, TargetSums, GaussianSums, GroupSums, SwapGains> reduction;
  /// May be empty. A long call passes it the share that is done now and then, on the calling
  /// thread, and is abandoned if it returns false.
  std::function<bool(double share)> proceed;

  bool goes_on(std::int64_t done, std::int64_t total) const {
    return done == 0 || !proceed || proceed(static_cast<double>(done) / static_cast<double>(total));
  }
};

}  // namespace covey
