// What sets clusters apart.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "host/report/clustering.hpp"

namespace covey {

/// A numeric feature, or having one level of a column of categories.
struct Trait {
  std::string name;
  bool is_share = false;
  /// Over all rows, by weight.
  double mean = 0;
  double deviation = 0;
  /// One for each cluster that was asked for. It is NaN for one of no weight.
  std::vector<double> means;
};

/// At most `limit`, among them those in which each of these clusters stands out most.
std::vector<Trait> telling_traits(const Clustering& fit, std::span<const std::int64_t> clusters,
                                  std::size_t limit, const Threads& threads);

}  // namespace covey
