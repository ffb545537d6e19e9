// Short ways to fit and to compare fits.
#pragma once

#include <gmock/gmock.h>

#include <vector>

#include "covey/covey.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/samples.hpp"

namespace covey::testing {

using Doubles = std::vector<double>;
using Labels = std::vector<std::int32_t>;
using Sizes = std::vector<std::int64_t>;

/// Two plain groups: at k = 2 the centres are 1 and 11, and the objective is 4.
inline Doubles two_groups() {
  return {0, 1, 2, 10, 11, 12};
}

Result fit_from(const MatrixView& rows, const MatrixView& starts, const Settings& settings,
                KMeans method = {});

Doubles sorted_centers(const Result& result);

/// Everything but the times and the device, to the bit.
void expect_same_fit(const Result& got, const Result& want);

/// The message of the error of this type that `call` throws, or a failure.
template <class Failure, class Call>
std::string error_of(Call call) {
  try {
    call();
  } catch (const Failure& failure) {
    return failure.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

}  // namespace covey::testing
