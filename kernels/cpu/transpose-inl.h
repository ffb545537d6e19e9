// Moving between rows in memory and rows across lanes, with shuffles that stay within 16 bytes.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Lanes in 16 bytes.
template <class Tag>
constexpr int block_lanes = std::min(hn::MaxLanes(Tag{}), 16 / sizeof(hn::TFromD<Tag>));

/// Block b of the result comes from `values + b * stride`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const hn::TFromD<Tag>* values,
                                    [[maybe_unused]] std::int64_t stride) {
#if HWY_TARGET != HWY_SCALAR
  constexpr std::int64_t blocks = hn::MaxLanes(Tag{}) / block_lanes<Tag>;
  if constexpr (blocks > 1) {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, values + blocks / 2 * stride, stride),
                       load_blocks(half, values, stride));
  }
#endif
  return hn::LoadU(tag, values);
}

/// Transposes the square of blocks at each position of the vectors.
template <class Tag>
HWY_INLINE void transpose_blocks([[maybe_unused]] Tag tag,
                                 [[maybe_unused]] hn::Vec<Tag> (&square)[block_lanes<Tag>]) {
#if HWY_TARGET != HWY_SCALAR
  constexpr int side = block_lanes<Tag>;
  for (int round = 1; round < side; round *= 2) {
    hn::Vec<Tag> next[side];
    for (int i = 0; i < side / 2; ++i) {
      next[2 * i] = hn::InterleaveLower(tag, square[i], square[i + side / 2]);
      next[2 * i + 1] = hn::InterleaveUpper(tag, square[i], square[i + side / 2]);
    }
    for (int i = 0; i < side; ++i) square[i] = next[i];
  }
#endif
}

/// Calls take(f, column) for each column of a vector of rows that lie `stride` apart. It reads up
/// to 12 bytes past a row's end.
template <class Tag, class Take>
HWY_INLINE void visit_columns(Tag tag, const hn::TFromD<Tag>* rows, std::int64_t stride,
                              std::int64_t columns, Take take) {
  constexpr int side = block_lanes<Tag>;
  for (std::int64_t first = 0; first < columns; first += side) {
    hn::Vec<Tag> square[side];
    for (int i = 0; i < side; ++i) {
      square[i] = load_blocks(tag, rows + i * stride + first, side * stride);
    }
    transpose_blocks(tag, square);
    for (int i = 0; i < side; ++i) {
      if (first + i < columns) take(first + i, square[i]);
    }
  }
}

/// Adds the lanes of each vector of `square` to totals[i]; `square` is used up.
template <class Tag>
HWY_INLINE void add_lane_sums(Tag tag, hn::Vec<Tag> (&square)[block_lanes<Tag>], double* totals) {
  constexpr int side = block_lanes<Tag>;
  transpose_blocks(tag, square);
  for (int i = 1; i < side; ++i) square[0] = hn::Add(square[0], square[i]);
  const auto sums = fold_to<side>(tag, square[0]);
  hn::TFromD<Tag> lanes[side];
  hn::StoreU(sums, hn::DFromV<decltype(sums)>{}, lanes);
  for (int i = 0; i < side; ++i) totals[i] += lanes[i];
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
