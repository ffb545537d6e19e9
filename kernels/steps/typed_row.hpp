#pragma once

#include <cstdint>

#include "kernels/steps/rows.hpp"

namespace covey {

/// Returns visit(the row, indexed like an array). On a CPU a plain row comes as a pointer, so that
/// loops over it vectorise.
template <class Visit>
COVEY_HD auto with_row(const Rows& rows, std::int64_t row, Visit visit) {
#ifndef __CUDA_ARCH__
  if (rows.is_plain() && rows.dtype == DType::float32) {
    return visit(static_cast<const float*>(rows.data) + row * rows.d);
  }
  if (rows.is_plain()) return visit(static_cast<const double*>(rows.data) + row * rows.d);
#endif
  return visit(RowOf{rows, row});
}

}  // namespace covey
