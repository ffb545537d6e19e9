// The int8 screen's micro-kernels. Each multiplies a group of rows, out of the block that
// `take_block` was given, by one panel of centres. Centres' codes are stored plus `center_bias`.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

constexpr int panel_vectors = int_lanes == 16 ? 4 : 2;
constexpr std::int64_t panel_slots = panel_vectors * int_lanes;

template <bool HasVnni>
class VectorProducts {
 public:
  static constexpr int group_rows = vector_group_rows;
  /// Without VNNI, two products must fit 16 bits.
  static constexpr int center_bias = HasVnni ? 128 : 64;

  VectorProducts(std::int64_t words, FeatureQuad* /*scratch*/) : words_(words) {}

  HWY_INLINE void take_block(const FeatureQuad* const* rows, std::int64_t /*count*/) {
    block_ = rows;
  }

  HWY_INLINE void multiply(std::int64_t first, const CodeNote* notes, const FeatureQuad* panel,
                           IntVec (&sums)[group_rows][panel_vectors]) const {
    const FeatureQuad* rows[group_rows];
    HWY_UNROLL(6)
    for (int r = 0; r < group_rows; ++r) {
      rows[r] = block_[first + r];
      const IntVec offset = hn::Set(Ints{}, -center_bias * notes[r].total);
      HWY_UNROLL(4)
      for (int v = 0; v < panel_vectors; ++v) sums[r][v] = offset;
    }
    const std::int64_t words = words_;
    std::int64_t word = 0;
    do {
      IntVec centers[panel_vectors];
      for (int v = 0; v < panel_vectors; ++v) centers[v] = hn::Load(Ints{}, panel + v * int_lanes);
      HWY_UNROLL(6)
      for (int r = 0; r < group_rows; ++r) {
        const IntVec row = hn::Set(Ints{}, rows[r][word]);
        HWY_UNROLL(2)
        for (int v = 0; v < panel_vectors; v += 2) {
          const auto [low, high] = add_products({sums[r][v].raw, sums[r][v + 1].raw},
                                                {centers[v].raw, centers[v + 1].raw}, row.raw);
          sums[r][v].raw = low;
          sums[r][v + 1].raw = high;
        }
      }
      panel += panel_slots;
    } while (++word < words);
  }

 private:
  struct Two {
    decltype(IntVec::raw) low;
    decltype(IntVec::raw) high;
  };

  /// Adds the dot products of each lane's four unsigned bytes with the row's four signed ones.
  HWY_INLINE static Two add_products(Two sums, Two centers, decltype(IntVec::raw) row) {
    auto low = sums.low;
    auto high = sums.high;
    if constexpr (!HasVnni) {
      // All 16 registers are in use, which the compiler does not manage unaided.
      alignas(32) static constexpr std::int16_t ones[16] = {1, 1, 1, 1, 1, 1, 1, 1,
                                                            1, 1, 1, 1, 1, 1, 1, 1};
      decltype(row) pairs;
      asm("vpmaddubsw %3, %4, %2; vpmaddubsw %3, %5, %3; vpmaddwd %6, %2, %2; vpmaddwd %6, %3, %3;"
          "vpaddd %2, %0, %0; vpaddd %3, %1, %1"
          : "+x"(low), "+x"(high), "=&x"(pairs), "+x"(row)
          : "x"(centers.low), "x"(centers.high), "m"(ones));
    } else if constexpr (HWY_TARGET == HWY_AVX2) {
      asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(low) : "x"(centers.low), "x"(row));
      asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(high) : "x"(centers.high), "x"(row));
    } else {
      asm("vpdpbusd %2, %1, %0" : "+v"(low) : "v"(centers.low), "v"(row));
      asm("vpdpbusd %2, %1, %0" : "+v"(high) : "v"(centers.high), "v"(row));
    }
    return {low, high};
  }

  std::int64_t words_;
  const FeatureQuad* const* block_ = nullptr;
};

#if HWY_TARGET == HWY_AVX3_DL
/// A tile's rows must lie evenly apart, so a block is gathered first. They are padded with zeros,
/// which cancel whatever follows a panel.
class TileProducts {
 public:
  static constexpr int group_rows = Tiles::rows;
  static constexpr int center_bias = VectorProducts<true>::center_bias;
  static_assert(Tiles::slots == panel_slots);

  TileProducts(std::int64_t words, FeatureQuad* scratch)
      : words_(words), padded_words_(round_up(words, Tiles::step_words)), block_(scratch) {}

  HWY_INLINE void take_block(const FeatureQuad* const* rows, std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i) {
      for (std::int64_t word = 0; word < words_; word += int_lanes) {
        const auto real = hn::FirstN(Ints{}, std::min(words_ - word, int_lanes));
        hn::StoreU(hn::MaskedLoad(real, Ints{}, rows[i] + word), Ints{},
                   block_ + i * padded_words_ + word);
      }
    }
  }

  HWY_INLINE void multiply(std::int64_t first, const CodeNote* notes, const FeatureQuad* panel,
                           IntVec (&sums)[group_rows][panel_vectors]) const {
    tiles_.multiply(block_ + first * padded_words_, panel, padded_words_, sums);
    for (int r = 0; r < group_rows; ++r) {
      for (IntVec& sum : sums[r]) sum = hn::Sub(sum, hn::Set(Ints{}, center_bias * notes[r].total));
    }
  }

 private:
  Tiles tiles_;
  std::int64_t words_;
  std::int64_t padded_words_;
  FeatureQuad* block_;
};

/// On bytes of every value, and rows that end within a tile.
bool tiles_match_vectors() {
  using Vectors = VectorProducts<true>;
  constexpr std::int64_t words = 37;
  constexpr std::int64_t padded_words = round_up(words, Tiles::step_words);
  HWY_ALIGN FeatureQuad panel[padded_words * panel_slots];
  FeatureQuad scratch[Tiles::rows * padded_words];
  std::minstd_rand random;
  for (FeatureQuad& quad : panel) quad = static_cast<FeatureQuad>(random() << 16 ^ random());
  const FeatureQuad* rows[Tiles::rows];
  CodeNote notes[Tiles::rows];
  for (int r = 0; r < Tiles::rows; ++r) {
    rows[r] = panel + 131L * r;
    notes[r] = {.total = r};
  }
  TileProducts tiles{words, scratch};
  Vectors vectors{words, nullptr};
  tiles.take_block(rows, Tiles::rows);
  vectors.take_block(rows, Tiles::rows);
  IntVec got[Tiles::rows][panel_vectors];
  tiles.multiply(0, notes, panel, got);
  for (int first = 0; first + Vectors::group_rows <= Tiles::rows; ++first) {
    IntVec want[Vectors::group_rows][panel_vectors];
    vectors.multiply(first, notes + first, panel, want);
    if (std::memcmp(want, got + first, sizeof want) != 0) return false;
  }
  return true;
}
#endif

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
