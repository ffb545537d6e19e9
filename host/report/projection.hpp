#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "host/engine/prepared_rows.hpp"
#include "host/report/clustering.hpp"

namespace covey {

using Point = std::array<double, 2>;

/// Puts rows and centres in a plane. Two numeric features are shown as they are, and one against
/// the cluster. Any more are seen as the fit saw them, along their first two principal components.
class Projection {
 public:
  Projection(const Clustering& fit, const Threads& threads);

  const std::array<std::string, 2>& axis_titles() const { return titles_; }
  Point of_row(std::int64_t row) const;
  Point of_center(std::int64_t cluster) const;

 private:
  /// A feature's value, or whether it has one level.
  struct Coordinate {
    std::int64_t feature = 0;
    std::int64_t level = -1;
    double mean = 0;
    Point loading{};

    double at(double value) const {
      return level < 0 ? value : static_cast<double>(value == static_cast<double>(level));
    }
  };

  void find_components();

  template <class Values>
  Point project(Values value_of) const;

  const Clustering& fit_;
  PreparedRows rows_;
  Matrix own_centers_;
  /// Empty where the features are shown as they are.
  std::vector<Coordinate> coordinates_;
  /// Where a row of zeros lies.
  Point origin_{};
  std::array<std::string, 2> titles_;
};

/// Row `index` of `count` that are spread over `rows`, with no period that the data could share.
std::int64_t spread_row(std::int64_t index, std::int64_t count, std::int64_t rows);

/// Columns with more levels than this are left out of the figures.
inline constexpr std::int64_t most_levels_drawn = 100;

}  // namespace covey
