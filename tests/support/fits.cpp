#include "tests/support/fits.hpp"

#include <algorithm>

namespace covey::testing {

Result fit_from(const MatrixView& rows, const MatrixView& starts, const Settings& settings,
                KMeans method) {
  method.k = starts.rows;
  method.centers = starts;
  return fit(rows, method, settings);
}

Doubles sorted_centers(const Result& result) {
  Doubles values = values_of(result.centers);
  std::ranges::sort(values);
  return values;
}

void expect_same_fit(const Result& got, const Result& want) {
  EXPECT_EQ(got.labels, want.labels);
  EXPECT_EQ(values_of(got.centers), values_of(want.centers));
  EXPECT_EQ(got.objective, want.objective);
  EXPECT_EQ(got.within, want.within);
  EXPECT_EQ(got.sizes, want.sizes);
  EXPECT_EQ(got.iterations, want.iterations);
  EXPECT_EQ(got.evaluations, want.evaluations);
  ASSERT_EQ(got.history.size(), want.history.size());
  for (std::size_t i = 0; i < got.history.size(); ++i) {
    EXPECT_EQ(got.history[i].objective, want.history[i].objective);
  }
}

}  // namespace covey::testing
