// Packing rows for the screen, and its micro-kernel. Rows lie across lanes, so that finding each
// row's best centres needs no shuffles.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// As many vectors of rows as leave registers for a panel's scores: 32 with AVX-512, else 16.
constexpr int tile_vectors = int_lanes == 16 ? 4 : 2;
constexpr std::int64_t tile_rows = tile_vectors * int_lanes;

/// sums + a.low * b.low + a.high * b.high, on the int16 halves of each lane.
HWY_INLINE IntVec add_pair_products(IntVec sums, IntVec a, IntVec b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
  // Highway 1.0 neither has VNNI nor enables its intrinsics, though its target requires it.
  asm("vpdpwssd %2, %1, %0" : "+v"(sums.raw) : "v"(a.raw), "v"(b.raw));
  return sums;
#elif HWY_TARGET == HWY_AVX3
  // With the intrinsic, g++ copies every sum between registers in each round.
  asm("vpaddd %1, %0, %0" : "+v"(sums.raw) : "v"(_mm512_madd_epi16(a.raw, b.raw)));
  return sums;
#elif HWY_TARGET == HWY_AVX2
  asm("vpaddd %1, %0, %0" : "+x"(sums.raw) : "x"(_mm256_madd_epi16(a.raw, b.raw)));
  return sums;
#else
  const auto low = [](IntVec pair) HWY_ATTR { return hn::ShiftRight<16>(hn::ShiftLeft<16>(pair)); };
  const IntVec products =
      hn::Add(hn::Mul(low(a), low(b)), hn::Mul(hn::ShiftRight<16>(a), hn::ShiftRight<16>(b)));
  return hn::Add(sums, products);
#endif
}

template <int Vectors>
using PanelScores = IntVec[panel_centers][Vectors];

/// Scores the first vectors of a tile against the panel that starts at centre `first`.
/// The tile's pairs lie `stride` apart.
template <int Vectors>
HWY_INLINE void score_panel(const FeaturePair* tile, const PackedSet& centers, std::int64_t first,
                            std::int64_t pairs, PanelScores<Vectors>& scores,
                            std::int64_t stride = tile_rows) {
  const FeaturePair* panel = centers.panels + first * pairs;
  for (int c = 0; c < panel_centers; ++c) {
    for (int v = 0; v < Vectors; ++v) scores[c][v] = hn::Set(Ints{}, centers.biases[first + c]);
  }
  const FeaturePair* const end = tile + pairs * stride;
  do {
    IntVec rows[Vectors];
    for (int v = 0; v < Vectors; ++v) rows[v] = hn::Load(Ints{}, tile + v * int_lanes);
    for (int c = 0; c < panel_centers; ++c) {
      const IntVec center = hn::Set(Ints{}, panel[c]);
      for (int v = 0; v < Vectors; ++v) {
        scores[c][v] = add_pair_products(scores[c][v], rows[v], center);
      }
    }
    tile += stride;
    panel += panel_centers;
  } while (tile != end);
}

/// Rounds `count` values of consecutive rows into the frame, saturating.
template <class T>
HWY_INLINE void round_values(const T* values, std::int64_t count, std::int64_t d,
                             const Frame& frame, std::int16_t* out) {
  const hn::CappedTag<T, 64 / sizeof(T)> tag;
  const hn::Rebind<std::int32_t, decltype(tag)> ints;
  const hn::Rebind<std::int16_t, decltype(tag)> shorts;
  const auto lanes = static_cast<std::int64_t>(hn::Lanes(tag));
  const auto scale = hn::Set(tag, static_cast<T>(frame.scale));
  const auto edge = hn::Set(tag, 32767);
  const auto scaled = [&](std::int64_t i, const T* origin) HWY_ATTR {
    const auto centered = hn::Sub(hn::LoadU(tag, values + i), hn::LoadU(tag, origin));
    return hn::Clamp(hn::Mul(centered, scale), hn::Neg(edge), edge);
  };
  const std::int64_t advance = lanes % d;
  for (std::int64_t i = 0, feature = 0; i < count; i += lanes) {
    hn::Vec<decltype(ints)> rounded;
    if constexpr (std::is_same_v<T, float>) {
      rounded = hn::NearestInt(scaled(i, frame.origin_float.data() + feature));
    } else {
      rounded = hn::DemoteTo(ints, hn::Round(scaled(i, frame.origin.data() + feature)));
    }
    hn::StoreU(hn::DemoteTo(shorts, rounded), shorts, out + i);
    feature += advance;
    if (feature >= d) feature -= d;
  }
}

/// Finds the squared lengths of a tile's rows, and blanks those outside the ball.
HWY_INLINE void measure_tile(FeaturePair* tile, std::int64_t pairs, const Frame& frame,
                             float* norms) {
  const auto room = static_cast<float>(screen_radius - frame.row_error - 0.5);
  for (std::int64_t lane = 0; lane < tile_rows; lane += int_lanes) {
    // Each term is below 2^31 and the sum is capped far below that, so nothing wraps.
    const hn::RebindToUnsigned<Ints> unsigned_ints;
    const auto cap = hn::Set(unsigned_ints, 1U << 30);
    auto sum = hn::Zero(unsigned_ints);
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
      const IntVec value = hn::Load(Ints{}, tile + pair * tile_rows + lane);
      const IntVec square = add_pair_products(hn::Zero(Ints{}), value, value);
      sum = hn::Min(hn::Add(sum, hn::BitCast(unsigned_ints, square)), cap);
    }
    const FloatVec norm = hn::ConvertTo(Floats{}, hn::BitCast(Ints{}, sum));
    const auto outside = hn::Gt(norm, hn::Set(Floats{}, room * room));
    hn::Store(hn::IfThenElse(outside, hn::Inf(Floats{}), norm), Floats{}, norms + lane);
    if (hn::AllFalse(Floats{}, outside)) continue;
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
      FeaturePair* at = tile + pair * tile_rows + lane;
      hn::Store(hn::IfThenZeroElse(hn::RebindMask(Ints{}, outside), hn::Load(Ints{}, at)), Ints{},
                at);
    }
  }
}

template <class T>
void pack_rows(const Task& task, const Frame& frame, PackedRows out) {
  const std::int64_t d = task.rows.d;
  const std::int64_t pairs = ceil_div(d, 2);
  const RowReader<T> reader{task};
  std::int16_t* rounded = task.scratch.rounded.data();
  for (std::int64_t first = task.begin; first < task.end; first += tile_rows) {
    const std::int64_t count = std::min(tile_rows, task.end - first);
    round_values(reader.read(first, count), count * d, d, frame, rounded);
    std::fill(rounded + count * d, rounded + tile_rows * d + 1, 0);
    for (std::int64_t pair = 0; pair < pairs; ++pair) {
      const FeaturePair kept = 2 * pair + 1 < d ? -1 : 0xffff;
      for (std::int64_t row = 0; row < tile_rows; ++row) {
        FeaturePair both = 0;
        std::memcpy(&both, rounded + row * d + 2 * pair, sizeof both);
        out.tiles[pair * tile_rows + row] = both & kept;
      }
    }
    measure_tile(out.tiles, pairs, frame, out.norms);
    out.tiles += pairs * tile_rows;
    out.norms += tile_rows;
  }
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
