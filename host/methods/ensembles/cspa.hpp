// The cluster-based similarity partition (Strehl and Ghosh, 2002), by a spectral cut. The rows'
// similarities have low rank, so their eigenvectors follow from a matrix of the members' clusters.
#pragma once

#include "host/methods/ensembles/members.hpp"

namespace covey {

struct Embedding {
  std::vector<double> eigenvalues;
  /// For each row, its entries in those eigenvectors, scaled to unit length.
  Matrix points;
};

/// At most k of the leading eigenpairs of the normalised similarities: none whose value is 0.
Embedding embed(const Members& members, std::int64_t k, std::span<const double> weights,
                const Threads& threads);

Labelling cspa(Engine& engine, const Members& members, std::int64_t k, std::uint64_t seed,
               const Threads& threads);

}  // namespace covey
