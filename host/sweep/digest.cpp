#include "host/sweep/digest.hpp"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace covey {

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

Digest digest_of(const MatrixView& matrix) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  const auto add = [&](const void* bytes, std::size_t size) {
    XXH3_128bits_update(&state, bytes, size);
  };
  const std::int64_t size = size_of(matrix.dtype);
  const bool by_column = matrix.col_stride != 1 && matrix.row_stride == 1;
  const std::string shape =
      fmt::format("{} {} {} {} {}", matrix.rows, matrix.cols, static_cast<int>(matrix.dtype),
                  by_column, matrix.is_sparse());
  add(shape.data(), shape.size());
  if (matrix.is_sparse()) {
    add(matrix.sparse.starts, (matrix.rows + 1) * sizeof *matrix.sparse.starts);
    add(matrix.sparse.columns, matrix.stored() * sizeof *matrix.sparse.columns);
    add(matrix.data, matrix.stored() * size);
  } else {
    // In lines along whichever axis lies together in memory, and else cell by cell.
    const std::int64_t height = by_column ? matrix.rows : 1;
    const std::int64_t width = matrix.col_stride == 1 ? matrix.cols : 1;
    for (std::int64_t row = 0; row < matrix.rows; row += height) {
      for (std::int64_t col = 0; col < matrix.cols; col += width) {
        const std::int64_t at = row * matrix.row_stride + col * matrix.col_stride;
        add(static_cast<const char*>(matrix.data) + at * size, height * width * size);
      }
    }
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(&state);
  return {hash.high64, hash.low64};
}

std::string to_hex(const Digest& digest) {
  return fmt::format("{:016x}{:016x}", digest[0], digest[1]);
}

}  // namespace covey
