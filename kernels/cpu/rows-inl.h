// Reading rows into vectors.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Ints = hn::CappedTag<std::int32_t, max_lanes>;
using Floats = hn::Rebind<float, Ints>;
using Doubles = hn::CappedTag<double, distance_lanes>;
using Longs = hn::Rebind<std::int64_t, Doubles>;
using IntVec = hn::Vec<Ints>;
using FloatVec = hn::Vec<Floats>;
using DoubleVec = hn::Vec<Doubles>;

constexpr std::int64_t int_lanes = hn::MaxLanes(Ints{});
constexpr std::int64_t double_lanes = hn::MaxLanes(Doubles{});

/// Highway 1.0's Iota would write them to memory one by one, and then wait to load them.
HWY_INLINE IntVec numbers_from(std::int64_t first) {
  return hn::Add(hn::Iota(Ints{}, 0), hn::Set(Ints{}, static_cast<std::int32_t>(first)));
}

/// Bit i is lane i.
template <class Tag>
HWY_INLINE std::uint32_t mask_bits(Tag tag, hn::Mask<Tag> mask) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (hn::MaxLanes(Tag{}) >= 8) return mask.raw;
#endif
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(tag, mask, bytes);
  return bytes[0] | std::uint32_t{bytes[1]} << 8;
}

#if HWY_TARGET == HWY_AVX2
/// By mask: the numbers of its set bits, a byte each.
constexpr auto set_bits = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned mask = 1; mask < table.size(); ++mask) {
    table[mask] = table[mask & (mask - 1)] << 8 | std::countr_zero(mask);
  }
  return table;
}();
#endif

/// Writes the lanes whose bits are set, and perhaps a whole vector, to `list`. Returns their
/// number. Highway 1.0's Compress copies its table on every call with AVX2.
HWY_INLINE std::int64_t list_lanes(IntVec lanes, std::uint32_t bits, std::int32_t* list) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // On AMD processors, compressing to memory is microcoded, and the zeroing form waits for the
  // last.
  lanes.raw = _mm512_mask_compress_epi32(lanes.raw, static_cast<__mmask16>(bits), lanes.raw);
#elif HWY_TARGET == HWY_AVX2
  lanes.raw =
      _mm256_permutevar8x32_epi32(lanes.raw, _mm256_cvtepu8_epi32(_mm_loadu_si64(&set_bits[bits])));
#else
  const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(bits)};
  lanes = hn::CompressBits(lanes, bytes);
#endif
  hn::StoreU(lanes, Ints{}, list);
  return std::popcount(bits);
}

HWY_INLINE std::int64_t list_lanes(IntVec lanes, hn::Mask<Ints> chosen, std::int32_t* list) {
  return list_lanes(lanes, mask_bits(Ints{}, chosen), list);
}

/// A bit for each row of a task. Marking all rows before listing any keeps loads from waiting on
/// stores whose addresses are not yet known.
class RowMarks {
 public:
  /// test(at) gives the mask of the vector of rows from `at` on, which may run past `count`.
  template <class Test>
  HWY_INLINE RowMarks(std::int64_t count, Test test) : size_(ceil_div(count, 64)) {
    for (std::int64_t word = 0; word < size_; ++word) {
      const std::int64_t rows = std::min<std::int64_t>(64, count - 64 * word);
      std::uint64_t bits = 0;
      HWY_UNROLL(8)
      for (std::int64_t lane = 0; lane < 64; lane += int_lanes) {
        if (lane < rows) bits |= std::uint64_t{mask_bits(Ints{}, test(64 * word + lane))} << lane;
      }
      words_[word] = bits & ~std::uint64_t{0} >> (64 - rows);
    }
  }

  std::int64_t count() const {
    std::int64_t marked = 0;
    for (std::int64_t word = 0; word < size_; ++word) marked += std::popcount(words_[word]);
    return marked;
  }

  /// Calls visit(at, bits, marked rows before it) for vectors that cover the marked rows.
  template <class Visit>
  HWY_INLINE std::int64_t for_vectors(Visit visit) const {
    std::int64_t before = 0;
    for (std::int64_t word = 0; word < size_; ++word) {
      const std::uint64_t bits = words_[word];
      if (bits == 0) continue;
      HWY_UNROLL(8)
      for (std::int64_t lane = 0; lane < 64; lane += int_lanes) {
        const std::uint32_t own = bits >> lane & ((1U << int_lanes) - 1);
        visit(64 * word + lane, own, before);
        before += std::popcount(own);
      }
    }
    return before;
  }

  /// Writes the marked rows, and perhaps a vector more. Returns their number.
  HWY_INLINE std::int64_t list(std::int32_t* out) const {
    return for_vectors([&](std::int64_t at, std::uint32_t bits, std::int64_t before)
                           HWY_ATTR { list_lanes(numbers_from(at), bits, out + before); });
  }

 private:
  std::int64_t size_;
  std::uint64_t words_[max_task_rows / 64];
};

/// Adds a vector's halves until this many lanes are left.
template <std::size_t Lanes, class Tag>
HWY_INLINE auto fold_to([[maybe_unused]] Tag tag, hn::Vec<Tag> sums) {
  if constexpr (hn::MaxLanes(Tag{}) <= Lanes) {
    return sums;
  } else {
#if HWY_TARGET != HWY_SCALAR
    const hn::Half<Tag> half;
    return fold_to<Lanes>(half, hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
#endif
  }
}

template <class Tag>
HWY_INLINE double fold_halves(Tag tag, hn::Vec<Tag> sums) {
  return hn::GetLane(fold_to<1>(tag, sums));
}

HWY_INLINE DoubleVec load_doubles(const double* values) {
  return hn::LoadU(Doubles{}, values);
}

HWY_INLINE DoubleVec load_doubles(const float* values) {
  return hn::PromoteTo(Doubles{}, hn::LoadU(hn::Rebind<float, Doubles>{}, values));
}

/// Gives rows as contiguous values that a vector load may run past: in place where the array allows
/// it, and otherwise through scratch memory, which the next call reuses.
template <class T>
class RowReader {
 public:
  explicit RowReader(const Task& task)
      : rows_(task.rows),
        data_(static_cast<const T*>(rows_.data)),
        d_(rows_.d),
        in_place_(rows_.is_plain() && size_of(rows_.dtype) == sizeof(T)
                      ? rows_.n - ceil_div(overread_bytes, d_ * sizeof(T))
                      : 0),
        row_bytes_(rows_.row_stride * size_of(rows_.storage())),
        // The last vector that is loaded may reach into a further line.
        prefetched_bytes_(
            rows_.column_stride == 1
                ? std::min(round_up(d_, double_lanes) * size_of(rows_.storage()) - 1, 512L)
                : 0),
        scratch_(reinterpret_cast<T*>(task.scratch.loaded.data())) {}

  /// At most `max_tile_rows` rows.
  HWY_INLINE const T* read(std::int64_t first, std::int64_t count = 1) const {
    return HWY_LIKELY(first + count <= in_place_) ? data_ + first * d_ : load(first, count);
  }

  HWY_INLINE void prefetch(std::int64_t row) const {
    const char* start = static_cast<const char*>(rows_.data) + row * row_bytes_;
    for (std::int64_t at = prefetched_bytes_; at > 0; at -= 64) hwy::Prefetch(start + at);
    hwy::Prefetch(start);
  }

 private:
  HWY_NOINLINE HWY_FLATTEN const T* load(std::int64_t first, std::int64_t count) const {
    using enum DType;
    const DType storage = rows_.storage();
    if (storage == float16) return load_from<float16>(first, count);
    if (storage == bfloat16) return load_from<bfloat16>(first, count);
    if (storage == uint8) return load_from<uint8>(first, count);
    return storage == float32 ? load_from<float32>(first, count) : load_from<float64>(first, count);
  }

  template <DType Stored>
  HWY_INLINE const T* load_from(std::int64_t first, std::int64_t count) const {
    // Constants in a copy let the compiler vectorise Rows::at.
    Rows rows = rows_;
    rows.dtype = center_type(Stored);
    rows.narrow = Stored;
    T* HWY_RESTRICT out = scratch_;
    for (std::int64_t row = first; row < first + count; ++row, out += rows.d) {
      for (std::int64_t f = 0; f < rows.d; ++f) out[f] = static_cast<T>(rows.at(row, f));
    }
    return scratch_;
  }

  const Rows& rows_;
  const T* data_;
  std::int64_t d_;
  std::int64_t in_place_;
  std::int64_t row_bytes_;
  std::int64_t prefetched_bytes_;
  T* scratch_;
};

/// Calls the kernel that is written for the rows' type.
template <auto ForFloat, auto ForDouble, class... Args>
auto by_type(const Task& task, Args... args) {
  return task.rows.dtype == DType::float32 ? ForFloat(task, args...) : ForDouble(task, args...);
}

/// Calls visit(offset, values) for the rows at these offsets from the task's first.
template <class T, class Visit>
HWY_INLINE void visit_listed(const Task& task, const std::int32_t* offsets, std::int64_t count,
                             Visit visit) {
  const RowReader<T> reader{task};
  const std::int64_t begin = task.begin;
  // How many rows ahead of their use they are fetched.
  const std::int64_t prefetch_distance = task.rows.d <= 16 ? 48 : 12;
  for (std::int64_t i = 0; i < std::min(count, prefetch_distance); ++i) {
    reader.prefetch(begin + offsets[i]);
  }
  for (std::int64_t i = 0; i < count; ++i) {
    if (i + prefetch_distance < count) reader.prefetch(begin + offsets[i + prefetch_distance]);
    visit(offsets[i], reader.read(begin + offsets[i]));
  }
}

template <class T>
Magnitudes survey(const Task& task) {
  // Magnitudes order as their bits do, with NaN above infinity.
  using Bits = hwy::MakeSigned<T>;
  const hn::CappedTag<T, 64 / sizeof(T)> values;
  const hn::RebindToSigned<decltype(values)> bits;
  const auto infinity = same_bits<Bits>(std::numeric_limits<T>::infinity());
  auto largest = hn::Zero(bits);
  auto smallest = hn::Set(bits, infinity);
  const RowReader<T> reader{task};
  for (std::int64_t first = task.begin; first < task.end; first += max_tile_rows) {
    const std::int64_t rows = std::min(max_tile_rows, task.end - first);
    const T* block = reader.read(first, rows);
    const std::int64_t count = rows * task.rows.d;
    for (std::int64_t i = 0; i < count; i += hn::Lanes(values)) {
      auto size = hn::BitCast(bits, hn::Abs(hn::LoadU(values, block + i)));
      if (count - i < static_cast<std::int64_t>(hn::Lanes(values))) {
        size = hn::IfThenElseZero(hn::FirstN(bits, count - i), size);
      }
      largest = hn::Max(largest, size);
      smallest = hn::IfThenElse(hn::Eq(size, hn::Zero(bits)), smallest, hn::Min(smallest, size));
    }
  }
  return {.largest = same_bits<T>(std::min(infinity, hn::GetLane(hn::MaxOfLanes(bits, largest)))),
          .smallest = same_bits<T>(hn::GetLane(hn::MinOfLanes(bits, smallest)))};
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
