// Exact distances for rows of up to four features, a vector of rows at a time. That is quicker than
// finding out which rows need them.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

constexpr int narrow_features = 4;

/// Filled up with zeros, which change no distance.
struct NarrowPoint {
  double values[narrow_features] = {};

  NarrowPoint() = default;
  NarrowPoint(const double* point, std::int64_t d) { std::copy_n(point, d, values); }
};

struct NarrowRows {
  DoubleVec columns[narrow_features];

  HWY_INLINE DoubleVec distances_to(const NarrowPoint& point) const {
    const auto square = [&](int f) HWY_ATTR {
      const DoubleVec step = hn::Sub(columns[f], hn::Set(Doubles{}, point.values[f]));
      return hn::Mul(step, step);
    };
    return hn::Add(hn::Add(square(0), square(2)), hn::Add(square(1), square(3)));
  }
};

/// Calls visit(offset, rows) for the task's whole vectors of rows. Returns how many rows that is.
template <class T, class Visit>
HWY_INLINE std::int64_t visit_narrow(const Task& task, Visit visit) {
  const RowReader<T> reader{task};
  const std::int64_t d = task.rows.d;
  const std::int64_t begin = task.begin;
  const std::int64_t count = (task.end - begin) / double_lanes * double_lanes;
  for (std::int64_t offset = 0; offset < count; offset += double_lanes) {
    const T* values = reader.read(begin + offset, double_lanes);
    const char* ahead = reinterpret_cast<const char*>(values) + 2048;
    hwy::Prefetch(ahead);
    hwy::Prefetch(ahead + 64);
    NarrowRows rows;
    visit_columns(hn::Rebind<T, Doubles>{}, values, d, narrow_features,
                  [&](std::int64_t f, auto column) HWY_ATTR {
                    if constexpr (std::is_same_v<T, float>) {
                      rows.columns[f] = hn::PromoteTo(Doubles{}, column);
                    } else {
                      rows.columns[f] = column;
                    }
                    if (f >= d) rows.columns[f] = hn::Zero(Doubles{});
                  });
    visit(offset, rows);
  }
  return count;
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
