// `squared_distance` in vectors, to the same bits.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

/// Distances between points of one length. Loads may run past the end of either point.
class ExactDistance {
 public:
  explicit ExactDistance(std::int64_t d) : whole_((d - 1) / distance_lanes * distance_lanes) {
    for (int part = 0; part < parts; ++part) {
      const std::int64_t left = std::max<std::int64_t>(d - whole_ - part * double_lanes, 0);
      tail_[part] = hn::FirstN(Doubles{}, left);
    }
    tail_parts_ = ceil_div(d - whole_, double_lanes);
  }

  template <class T>
  HWY_INLINE double operator()(const T* row, const double* center) const {
    DoubleVec sums[parts];
    for (DoubleVec& sum : sums) sum = hn::Zero(Doubles{});
    const auto difference = [&](std::int64_t f) HWY_ATTR {
      return hn::Sub(load_doubles(row + f), load_doubles(center + f));
    };
    for (std::int64_t first = 0; first < whole_; first += distance_lanes) {
      for (int part = 0; part < parts; ++part) {
        const DoubleVec step = difference(first + part * double_lanes);
        sums[part] = hn::Add(sums[part], hn::Mul(step, step));
      }
    }
    for (int part = 0; part < parts; ++part) {
      if (part > 0 && part >= tail_parts_) break;
      const DoubleVec step =
          hn::IfThenElseZero(tail_[part], difference(whole_ + part * double_lanes));
      sums[part] = hn::Add(sums[part], hn::Mul(step, step));
    }
    for (int width = parts / 2; width > 0; width /= 2) {
      for (int part = 0; part < width; ++part) sums[part] = hn::Add(sums[part], sums[part + width]);
    }
    return fold_halves(Doubles{}, sums[0]);
  }

 private:
  static constexpr int parts = distance_lanes / double_lanes;

  hn::Mask<Doubles> tail_[parts];
  std::int64_t whole_;
  std::int64_t tail_parts_;
};

/// The distances from one point to a vector of others, which lie as [feature][stride].
HWY_INLINE DoubleVec distances_across_lanes(const double* point, const double* others,
                                            std::int64_t stride, std::int64_t d) {
  DoubleVec sums[distance_lanes];
  for (DoubleVec& sum : sums) sum = hn::Zero(Doubles{});
  for (std::int64_t first = 0; first < d; first += distance_lanes) {
    HWY_UNROLL(8)
    for (int i = 0; i < distance_lanes; ++i) {
      if (first + i >= d) break;
      const DoubleVec step = hn::Sub(load_doubles(others + (first + i) * stride),
                                     hn::Set(Doubles{}, point[first + i]));
      sums[i] = hn::Add(sums[i], hn::Mul(step, step));
    }
  }
  for (int width = distance_lanes / 2; width > 0; width /= 2) {
    for (int i = 0; i < width; ++i) sums[i] = hn::Add(sums[i], sums[i + width]);
  }
  return sums[0];
}

/// Lays a row into one lane of [feature][double_lanes].
template <class T>
HWY_INLINE void put_in_lane(const T* row, std::int64_t d, std::int64_t lane, double* lanes) {
  for (std::int64_t f = 0; f < d; ++f) lanes[f * double_lanes + lane] = row[f];
}

template <class T>
void measure(const Task& task, const double* centers, const std::int32_t* labels, double* out) {
  const std::int64_t d = task.rows.d;
  const RowReader<T> reader{task};
  const ExactDistance distance{d};
  for (std::int64_t row = task.begin; row < task.end; ++row) {
    *out++ = distance(reader.read(row), centers + labels[row] * d);
  }
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
