// Rows of any type and layout, on the host and on a GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "covey/matrix.hpp"

namespace covey::testing {

enum class Layout : std::uint8_t { row_major, misaligned, padded, column_major, reversed };

/// The same bytes in both places. The emulated GPU faults if the host reads its copy.
struct TwinRows {
  /// For a narrow type, the values are cut to fit it.
  TwinRows(const MatrixView& values, DType dtype, Layout layout = Layout::row_major, int gpu = 0);

  Array<std::byte> host_memory;
  std::shared_ptr<void> gpu_memory;
  MatrixView on_host;
  MatrixView on_gpu;
};

}  // namespace covey::testing
