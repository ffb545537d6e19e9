// Rounding points to int8.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Writes (point - origin) x scale as float32, and zeros up to a whole vector.
template <class T>
HWY_INLINE void into_frame(const T* point, std::int64_t d, const Frame& frame, float* out) {
  const hn::CappedTag<T, 64 / sizeof(T)> tag;
  const auto scale = hn::Set(tag, static_cast<T>(frame.scale));
  const auto scaled = [&](std::int64_t f, const T* origin) HWY_ATTR {
    const auto centered = hn::Sub(hn::LoadU(tag, point + f), hn::LoadU(tag, origin + f));
    return hn::IfThenElseZero(hn::FirstN(tag, std::min<std::int64_t>(d - f, max_lanes)),
                              hn::Mul(centered, scale));
  };
  hn::Store(hn::Zero(Floats{}), Floats{}, out + round_up(d, int_lanes) - int_lanes);
  for (std::int64_t f = 0; f < d; f += hn::Lanes(tag)) {
    if constexpr (std::is_same_v<T, float>) {
      hn::Store(scaled(f, frame.origin_float.data()), tag, out + f);
    } else {
      const hn::Rebind<float, decltype(tag)> narrow;
      hn::Store(hn::DemoteTo(narrow, scaled(f, frame.origin.data())), narrow, out + f);
    }
  }
}

/// Writes a point's codes, up to `top` in size, and its note. Beyond the squared length `far`, all
/// of it is 0.
template <class T>
HWY_INLINE void code_point(const Task& task, const Frame& frame, const T* point, float far,
                           float top, FeatureQuad* out) {
  const std::int64_t d = task.rows.d;
  auto* values = reinterpret_cast<float*>(task.scratch.widened.data());
  into_frame(point, d, frame, values);
  constexpr float tiny = 0x1p-20F;  // covers what underflows
  FloatVec largest = hn::Set(Floats{}, tiny);
  FloatVec squares = hn::Zero(Floats{});
  for (std::int64_t f = 0; f < d; f += int_lanes) {
    const FloatVec value = hn::Load(Floats{}, values + f);
    largest = hn::Max(largest, hn::Abs(value));
    squares = hn::MulAdd(value, value, squares);
  }
  const float norm = hn::GetLane(hn::SumOfLanes(Floats{}, squares));
  if (norm > far) {
    std::fill_n(out, coded_words(d), 0);
    return;
  }

  const FloatVec step = hn::Mul(hn::MaxOfLanes(Floats{}, largest), hn::Set(Floats{}, 1 / top));
  const FloatVec inverse = hn::Div(hn::Set(Floats{}, 1), step);
  const hn::Rebind<std::int8_t, Ints> bytes;
  FloatVec residuals = hn::Zero(Floats{});
  IntVec total = hn::Zero(Ints{});
  for (std::int64_t f = 0; f < d; f += int_lanes) {
    const FloatVec value = hn::Load(Floats{}, values + f);
    const IntVec code = hn::NearestInt(hn::Mul(value, inverse));
    const FloatVec residual = hn::NegMulAdd(hn::ConvertTo(Floats{}, code), step, value);
    residuals = hn::MulAdd(residual, residual, residuals);
    total = hn::Add(total, code);
    // The last store may run into the note.
    hn::StoreU(hn::DemoteTo(bytes, code), bytes, reinterpret_cast<std::int8_t*>(out) + f);
  }
  const float margin = rounding_margin(d);
  const float length = std::sqrt(norm);
  const float residual = std::sqrt(hn::GetLane(hn::SumOfLanes(Floats{}, residuals)));
  const CodeNote note{.step = hn::GetLane(step),
                      .length = length,
                      .error = residual * (1 + 2 * margin) + margin * length + tiny,
                      .total = hn::GetLane(hn::SumOfLanes(Ints{}, total))};
  std::memcpy(out + ceil_div(d, 4), &note, sizeof note);
}

template <class T>
void code_rows(const Task& task, const Frame& frame, FeatureQuad* out) {
  const RowReader<T> reader{task};
  for (std::int64_t row = task.begin; row < task.end; ++row, out += coded_words(task.rows.d)) {
    code_point(task, frame, reader.read(row), far_row, 127, out);
  }
}

template <int Bias>
void code_center(const Task& task, const Frame& frame, const double* center, FeatureQuad* out) {
  code_point(task, frame, center, far_center, Bias - 1, out);
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
