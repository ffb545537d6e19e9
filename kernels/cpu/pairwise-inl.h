// Distance matrices as |x|^2 + |c|^2 - 2 x.c in float64. Entries that cancel are measured directly.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

constexpr int pair_rows = 6;
constexpr int pair_vectors = double_lanes == 8 ? 4 : 2;
constexpr std::int64_t pair_centers = pair_vectors * double_lanes;
using PairDistances = double[pair_rows][pair_centers];

/// From `pair_rows` centred rows to the centres from `first` on. Returns whether any distance is
/// below its floor, which is `cancelling` times its two norms.
HWY_NOINLINE bool expand_distances(const double* rows, const double* row_norms,
                                   const DistancePanels& panels, std::int64_t first,
                                   double cancelling, PairDistances& out) {
  constexpr std::int64_t width = DistancePanels::width;
  const std::int64_t d = panels.centers.shape.d;
  const double* values = &panels.values[(first - first % width) * d + first % width];
  DoubleVec sums[pair_rows][pair_vectors];
  for (auto& of_row : sums) {
    for (DoubleVec& sum : of_row) sum = hn::Zero(Doubles{});
  }
  std::int64_t f = 0;
  do {
    DoubleVec centers[pair_vectors];
    for (int v = 0; v < pair_vectors; ++v) centers[v] = load_doubles(values + v * double_lanes);
    for (int r = 0; r < pair_rows; ++r) {
      const DoubleVec row = hn::Set(Doubles{}, rows[r * d + f]);
      for (int v = 0; v < pair_vectors; ++v) sums[r][v] = hn::MulAdd(row, centers[v], sums[r][v]);
    }
    values += width;
  } while (++f < d);

  DoubleVec least = hn::Inf(Doubles{});
  for (int r = 0; r < pair_rows; ++r) {
    for (int v = 0; v < pair_vectors; ++v) {
      const DoubleVec norms = hn::Add(hn::Set(Doubles{}, row_norms[r]),
                                      load_doubles(&panels.norms[first + v * double_lanes]));
      const DoubleVec distance = hn::Add(norms, sums[r][v]);
      hn::StoreU(distance, Doubles{}, &out[r][v * double_lanes]);
      least = hn::Min(least, hn::NegMulAdd(hn::Set(Doubles{}, cancelling), norms, distance));
    }
  }
  return !hn::AllFalse(Doubles{}, hn::Lt(least, hn::Set(Doubles{}, 0x1p-900)));
}

template <class T>
void pairwise(const Task& task, const DistancePanels& panels, double* out) {
  const auto [sets, k, d] = panels.centers.shape;
  // The expansion errs by less than (d + 8) 2^-52 of the two norms.
  const double cancelling = static_cast<double>(d + 8) * 0x1p-51 / Pairwise::tolerance;
  const RowReader<T> reader{task};
  const ExactDistance distance{d};
  double* const rows = task.scratch.widened.data();
  for (std::int64_t begin = task.begin; begin < task.end; begin += pair_rows) {
    const std::int64_t count = std::min<std::int64_t>(pair_rows, task.end - begin);
    const T* const given = reader.read(begin, count);
    double norms[pair_rows];
    for (std::int64_t r = 0; r < pair_rows; ++r) {
      const T* row = given + std::min(r, count - 1) * d;
      for (std::int64_t f = 0; f < d; ++f) rows[r * d + f] = row[f] - panels.origin[f];
      norms[r] = distance(row, panels.origin);
    }
    for (std::int64_t first = 0; first < k; first += pair_centers) {
      PairDistances found;
      const bool doubtful = expand_distances(rows, norms, panels, first, cancelling, found);
      const std::int64_t centers = std::min(pair_centers, k - first);
      for (std::int64_t r = 0; r < count; ++r) {
        for (std::int64_t c = 0; doubtful && c < centers; ++c) {
          if (found[r][c] - cancelling * (norms[r] + panels.norms[first + c]) >= 0x1p-900) continue;
          found[r][c] = distance(given + r * d, panels.centers.at(0, first + c));
        }
        std::copy_n(found[r], centers, out + (begin - task.begin + r) * k + first);
      }
    }
  }
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
