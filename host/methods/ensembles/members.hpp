#pragma once

#include <vector>

#include "covey/ensemble.hpp"
#include "host/engine/engine.hpp"
#include "host/methods/eigenpairs.hpp"
#include "host/methods/scores/contingency.hpp"

namespace covey {

using Members = std::vector<Labelling>;

/// The most clusters that an ensemble's members may have between them.
inline constexpr std::int64_t max_member_clusters = 12'000;

/// The members' clusters, numbered one member after another.
class MemberClusters {
 public:
  /// Throws DataError past `max_member_clusters`.
  explicit MemberClusters(const Members& members);

  std::int32_t count() const { return firsts_.back(); }
  std::int64_t rows() const { return std::ssize(members_[0].labels); }

  /// Calls visit(cluster) for each member that labels the row.
  template <class Visit>
  void of_row(std::int64_t row, Visit visit) const {
    for (std::size_t m = 0; m < members_.size(); ++m) {
      const std::int32_t label = members_[m].labels[row];
      if (label >= 0) visit(firsts_[m] + label);
    }
  }

  /// The weight that each two clusters share, where it is not 0, on and above the diagonal.
  std::vector<MatrixEntry> shared_weights(std::span<const double> weights,
                                          const Threads& threads) const;

 private:
  const Members& members_;
  std::vector<std::int32_t> firsts_{0};
};

/// The user's members. Throws DataError unless they are whole numbers, one for each row.
Members given_members(const MatrixView& columns, std::int64_t rows);

struct MemberKs {
  std::int64_t least = 0;
  std::int64_t most = 0;

  /// The k of the member with this number.
  std::int64_t draw(std::uint64_t seed, std::int64_t member) const;
};

MemberKs member_ks(const Ensemble& method, std::int64_t rows);

/// Short k-means fits of all rows.
Members kmeans_members(Engine& engine, const Ensemble& method, std::uint64_t seed);

/// k-means, average linkage and PAM in turn, each on a sample whose nearest row labels the others.
Members mixed_members(Engine& engine, const Ensemble& method, std::uint64_t seed);

}  // namespace covey
