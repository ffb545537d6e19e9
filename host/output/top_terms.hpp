// What a fit of texts adds to its results.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "covey/result.hpp"

namespace covey {

inline constexpr const char* terms_name = "terms.csv";

struct WeightedTerm {
  std::string term;
  double weight = 0;
};

/// By cluster, heaviest first.
using TopTerms = std::vector<std::vector<WeightedTerm>>;

/// Each centre's `count` heaviest terms, or as many as have any weight.
TopTerms top_terms(const MatrixView& centers, const std::vector<std::string>& terms,
                   std::int64_t count);

std::string terms_csv(const TopTerms& clusters);

/// The mean, over the clusters that have rows, of their rows' mean distance to the centre (Cui and
/// Potok's ADVDC). `weights` may be empty, and the result must hold its distances.
double advdc(const Result& result, std::span<const double> weights);

}  // namespace covey
