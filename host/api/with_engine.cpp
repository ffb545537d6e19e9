#include "host/api/with_engine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "covey/error.hpp"

namespace covey {

void require_something_to_fit(const Engine& engine) {
  const Rows& rows = engine.data().rows();
  if (!engine.data().directionless().empty() &&
      std::all_of(rows.weights, rows.weights + rows.n, [](double weight) { return weight == 0; })) {
    throw DataError{{.cause = engine.data().metric() == Metric::cosine
                                  ? "every row has length zero, so none has a cosine distance"
                                  : "every row is constant, so none has a correlation",
                     .remedy = "check the data, or use --metric sqeuclidean"}};
  }
  const double largest = engine.magnitudes().largest;
  if (largest > 0 && largest < 1 / max_magnitude) {
    throw DataError{{
        .cause = fmt::format("the largest value is {}, too small for distances to be told apart",
                             largest),
        .remedy = "use --scale standard",
    }};
  }
}

}  // namespace covey
