// Tiles of distances between two blocks of rows.

HWY_BEFORE_NAMESPACE();
namespace covey::cpu::HWY_NAMESPACE {
namespace {

using Kind = Dissimilarity::Kind;

template <class T>
using Lanes = hn::CappedTag<T, 64 / sizeof(T)>;
template <class T>
constexpr std::int64_t lanes_of = hn::MaxLanes(Lanes<T>{});

/// What the registers hold: targets of an exact tile, and vectors and targets of a product.
constexpr int exact_targets = double_lanes == 8 ? 3 : 1;
constexpr int product_vectors = double_lanes == 8 ? 4 : 2;
constexpr int product_targets = 6;

/// Returns the squared length, or 0 for exact tiles, whose values stay as they are.
template <class From, class To>
HWY_INLINE double convert_row(const From* HWY_RESTRICT row, const TileRule& rule,
                              To* HWY_RESTRICT out) {
  const Doubles tag;
  const std::int64_t d = rule.d;
  if (rule.arithmetic == TileArithmetic::exact) {
    for (std::int64_t f = 0; std::is_same_v<To, double> && f < d; f += double_lanes) {
      hn::StoreU(load_doubles(row + f), tag, reinterpret_cast<double*>(out) + f);
    }
    return 0;
  }
  const DoubleVec scale = hn::Set(tag, rule.scale);
  DoubleVec squares = hn::Zero(tag);
  for (std::int64_t f = 0; f < d; f += double_lanes) {
    DoubleVec value = hn::Mul(hn::Sub(load_doubles(row + f), load_doubles(rule.origin + f)), scale);
    if (d - f < double_lanes) value = hn::IfThenElseZero(hn::FirstN(tag, d - f), value);
    squares = hn::Add(squares, hn::Mul(value, value));
    if constexpr (std::is_same_v<To, double>) {
      hn::StoreU(value, tag, out + f);
    } else {
      const hn::Rebind<float, Doubles> narrow;
      hn::StoreU(hn::DemoteTo(narrow, value), narrow, out + f);
    }
  }
  return fold_halves(tag, squares);
}

/// A float32 product, with the rounding of its inputs, the sums and a root, errs by less than
/// (d + 16) 2^-24 of the two norms; twice that comes off each. The scale keeps queries within 1 in
/// every feature, so a row that would overflow is at least 2^49 from all of them.
HWY_INLINE float lowered_norm(double norm, std::int64_t d, float* values) {
  if (norm < 0x1p100) {
    return static_cast<float>(norm * (1 - static_cast<double>(d + 16) * 0x1p-23) - 0x1p-90);
  }
  std::fill_n(values, d, 0);
  return 0x1p97F;
}

template <class From, class To>
HWY_NOINLINE void load_rows(const Task& task, const TileRule& rule, const RowSet& rows,
                            std::int64_t padded, To* values, To* norms) {
  constexpr std::int64_t ahead = 4;
  const RowReader<From> reader{task};
  for (std::int64_t i = 0; i < padded; ++i, values += rule.d) {
    if (i + ahead < rows.count) reader.prefetch(rows[i + ahead]);
    const double norm = convert_row(reader.read(rows[std::min(i, rows.count - 1)]), rule, values);
    if constexpr (std::is_same_v<To, float>) {
      norms[i] = lowered_norm(norm, rule.d, values);
    } else {
      norms[i] = norm;
    }
  }
}

template <class To>
void load_as(const Task& task, const TileRule& rule, const RowSet& rows, std::int64_t padded,
             To* values, To* norms) {
  if (task.rows.dtype == DType::float32) {
    load_rows<float>(task, rule, rows, padded, values, norms);
  } else {
    load_rows<double>(task, rule, rows, padded, values, norms);
  }
}

template <class T>
T* as(double* memory) {
  return reinterpret_cast<T*>(memory);
}

void load_block(const Task& task, const TileRule& rule, const PackedBlock& out,
                std::int64_t padded) {
  if (rule.arithmetic == TileArithmetic::floors) {
    load_as(task, rule, out.rows, padded, as<float>(out.values), as<float>(out.norms));
  } else {
    load_as(task, rule, out.rows, padded, out.values, out.norms);
  }
}

/// Panels of [d, width].
template <class T>
void load_panels(const Task& task, const TileRule& rule, const PackedBlock& out, double* spare,
                 std::int64_t width) {
  const std::int64_t padded = round_up(out.rows.count, std::max(width, query_multiple));
  for (std::int64_t first = 0; first < padded; first += lanes_of<T>) {
    const RowSet some = out.rows.slice(std::min(first, out.rows.count - 1), lanes_of<T>);
    load_as(task, rule, some, lanes_of<T>, as<T>(spare), as<T>(out.norms) + first);
    const std::int64_t lane = first & (width - 1);
    T* const panel = as<T>(out.values) + (first - lane) * rule.d + lane;
    visit_columns(Lanes<T>{}, as<T>(spare), rule.d, rule.d,
                  [&](std::int64_t f, hn::Vec<Lanes<T>> column)
                      HWY_ATTR { hn::StoreU(column, Lanes<T>{}, panel + f * width); });
  }
}

void load_across(const Task& task, const TileRule& rule, const PackedBlock& out, double* spare) {
  if (rule.arithmetic == TileArithmetic::floors) {
    load_panels<float>(task, rule, out, spare, product_vectors * lanes_of<float>);
  } else {
    const std::int64_t vectors = rule.arithmetic == TileArithmetic::exact ? 1 : product_vectors;
    load_panels<double>(task, rule, out, spare, vectors * double_lanes);
  }
}

template <Kind Metric>
HWY_INLINE DoubleVec term_of(DoubleVec a, DoubleVec b) {
  if constexpr (Metric == Kind::mismatches) {
    return hn::IfThenZeroElse(hn::Eq(a, b), hn::Set(Doubles{}, 1));
  }
  const DoubleVec difference = hn::Sub(a, b);
  return Metric == Kind::manhattan ? hn::Abs(difference) : hn::Mul(difference, difference);
}

/// One vector of queries against `Targets` rows, in the order of Dissimilarity.
template <Kind Metric, int Targets>
HWY_INLINE void measure_exactly(const double* panel, const double* targets, std::int64_t d,
                                bool takes_root, double* out) {
  DoubleVec sums[Targets][distance_lanes];
  for (auto& of_target : sums) {
    for (DoubleVec& sum : of_target) sum = hn::Zero(Doubles{});
  }
  const auto add_features = [&](std::int64_t first, std::int64_t count) HWY_ATTR {
    HWY_UNROLL(8)
    for (int i = 0; i < distance_lanes; ++i) {
      if (i >= count) break;
      const DoubleVec queries = load_doubles(panel + (first + i) * double_lanes);
      for (int t = 0; t < Targets; ++t) {
        const DoubleVec target = hn::Set(Doubles{}, targets[t * d + first + i]);
        sums[t][i] = hn::Add(sums[t][i], term_of<Metric>(queries, target));
      }
    }
  };
  std::int64_t first = 0;
  for (; first + distance_lanes <= d; first += distance_lanes) add_features(first, distance_lanes);
  add_features(first, d - first);
  for (int t = 0; t < Targets; ++t) {
    const auto& lane = sums[t];
    const DoubleVec sum = hn::Add(hn::Add(hn::Add(lane[0], lane[4]), hn::Add(lane[2], lane[6])),
                                  hn::Add(hn::Add(lane[1], lane[5]), hn::Add(lane[3], lane[7])));
    hn::StoreU(takes_root ? hn::Sqrt(sum) : sum, Doubles{}, out + t * tile_queries);
  }
}

template <Kind Metric>
HWY_NOINLINE HWY_FLATTEN void exact_tile(const TileRule& rule, const PackedBlock& queries,
                                         const PackedBlock& targets, double* tile) {
  const std::int64_t d = rule.d;
  const std::int64_t count = targets.rows.count;
  const std::int64_t width = round_up(queries.rows.count, query_multiple);
  const bool takes_root = rule.kind == Kind::euclidean;
  for (std::int64_t q = 0; q < width; q += double_lanes) {
    const double* const panel = queries.values + q * d;
    if (exact_targets > 1 && count == 1) {
      measure_exactly<Metric, 1>(panel, targets.values, d, takes_root, tile + q);
      continue;
    }
    for (std::int64_t t = 0; t < count; t += exact_targets) {
      measure_exactly<Metric, exact_targets>(panel, targets.values + t * d, d, takes_root,
                                             tile + t * tile_queries + q);
    }
  }
}

/// Writes |x|^2 + |y|^2 - 2 x.y for a panel and `product_targets` rows. Returns whether any is
/// below `cancelling` times its two norms.
template <class T>
HWY_NOINLINE bool expand(const T* panel, const T* query_norms, const T* targets,
                         const T* target_norms, std::int64_t d, T cancelling, T* out) {
  const Lanes<T> tag;
  using Vec = hn::Vec<Lanes<T>>;
  Vec sums[product_targets][product_vectors];
  for (auto& of_target : sums) {
    for (Vec& sum : of_target) sum = hn::Zero(tag);
  }
  std::int64_t f = 0;
  do {
    Vec queries[product_vectors];
    for (int v = 0; v < product_vectors; ++v) queries[v] = hn::LoadU(tag, panel + v * lanes_of<T>);
    for (int t = 0; t < product_targets; ++t) {
      const Vec target = hn::Set(tag, targets[t * d + f]);
      for (int v = 0; v < product_vectors; ++v) {
        sums[t][v] = hn::MulAdd(target, queries[v], sums[t][v]);
      }
    }
    panel += product_vectors * lanes_of<T>;
  } while (++f < d);

  Vec least = hn::Zero(tag);
  HWY_UNROLL(6)
  for (int t = 0; t < product_targets; ++t) {
    HWY_UNROLL(4)
    for (int v = 0; v < product_vectors; ++v) {
      const Vec norms =
          hn::Add(hn::Set(tag, target_norms[t]), hn::LoadU(tag, query_norms + v * lanes_of<T>));
      const Vec squared = hn::NegMulAdd(hn::Set(tag, 2), sums[t][v], norms);
      hn::StoreU(squared, tag, out + t * tile_queries + v * lanes_of<T>);
      if constexpr (std::is_same_v<T, double>) {
        least = hn::Min(least, hn::NegMulAdd(hn::Set(tag, cancelling), norms, squared));
      }
    }
  }
  return !hn::AllFalse(tag, hn::Lt(least, hn::Zero(tag)));
}

HWY_NOINLINE void floor_tile(const TileRule& rule, const PackedBlock& queries,
                             const PackedBlock& targets, double* tile) {
  constexpr std::int64_t width = product_vectors * lanes_of<float>;
  const Lanes<float> tag;
  const std::int64_t d = rule.d;
  const bool takes_root = rule.kind == Kind::euclidean;
  const DoubleVec unit =
      hn::Set(Doubles{}, 1 / (takes_root ? rule.scale : rule.scale * rule.scale));
  HWY_ALIGN float found[product_targets * tile_queries];
  for (std::int64_t q = 0; q < queries.rows.count; q += width) {
    for (std::int64_t t = 0; t < targets.rows.count; t += product_targets) {
      expand(as<float>(queries.values) + q * d, as<float>(queries.norms) + q,
             as<float>(targets.values) + t * d, as<float>(targets.norms) + t, d, 0.0F, found);
      for (std::int64_t row = 0; row < product_targets; ++row) {
        float* const values = found + row * tile_queries;
        for (std::int64_t i = 0; i < width; i += lanes_of<float>) {
          const auto squared = hn::Max(hn::Load(tag, values + i), hn::Zero(tag));
          hn::Store(takes_root ? hn::Sqrt(squared) : squared, tag, values + i);
        }
        for (std::int64_t i = 0; i < width; i += double_lanes) {
          hn::StoreU(hn::Mul(load_doubles(values + i), unit), Doubles{},
                     tile + (t + row) * tile_queries + q + i);
        }
      }
    }
  }
}

/// Measures directly what cancelled in an expansion of `width` queries from `q` and targets from
/// `t`.
HWY_NOINLINE void mend(const Rows& rows, const PackedBlock& queries, const PackedBlock& targets,
                       std::int64_t q, std::int64_t t, std::int64_t width, double cancelling,
                       double* tile) {
  for (std::int64_t target = t; target < t + product_targets; ++target) {
    for (std::int64_t query = q; query < q + width; ++query) {
      double& squared = tile[target * tile_queries + query];
      if (squared > cancelling * (queries.norms[query] + targets.norms[target])) continue;
      const bool is_pair = query < queries.rows.count && target < targets.rows.count &&
                           queries.rows[query] != targets.rows[target];
      squared = is_pair ? squared_distance(RowOf{rows, queries.rows[query]},
                                           RowOf{rows, targets.rows[target]}, rows.d)
                        : 0;
    }
  }
}

HWY_NOINLINE void product_tile(const Rows& rows, const TileRule& rule, const PackedBlock& queries,
                               const PackedBlock& targets, double* tile) {
  constexpr std::int64_t width = product_vectors * double_lanes;
  const std::int64_t d = rule.d;
  // The expansion errs by less than (d + 8) 2^-52 of the two norms.
  const double cancelling = static_cast<double>(d + 8) * 0x1p-51 / GroupSums::tolerance;
  for (std::int64_t q = 0; q < round_up(queries.rows.count, query_multiple); q += width) {
    for (std::int64_t t = 0; t < targets.rows.count; t += product_targets) {
      double* const out = tile + t * tile_queries + q;
      if (expand<double>(queries.values + q * d, queries.norms + q, targets.values + t * d,
                         targets.norms + t, d, cancelling, out)) {
        mend(rows, queries, targets, q, t, width, cancelling, tile);
      }
      for (std::int64_t row = 0; rule.kind == Kind::euclidean && row < product_targets; ++row) {
        for (std::int64_t i = 0; i < width; i += double_lanes) {
          double* const at = out + row * tile_queries + i;
          hn::StoreU(hn::Sqrt(load_doubles(at)), Doubles{}, at);
        }
      }
    }
  }
}

void measure_tile(const Rows& rows, const TileRule& rule, const PackedBlock& queries,
                  const PackedBlock& targets, double* tile) {
  if (rule.arithmetic == TileArithmetic::floors) {
    floor_tile(rule, queries, targets, tile);
  } else if (rule.arithmetic == TileArithmetic::products) {
    product_tile(rows, rule, queries, targets, tile);
  } else if (rule.kind == Kind::manhattan) {
    exact_tile<Kind::manhattan>(rule, queries, targets, tile);
  } else if (rule.kind == Kind::mismatches) {
    exact_tile<Kind::mismatches>(rule, queries, targets, tile);
  } else {
    exact_tile<Kind::squared>(rule, queries, targets, tile);
  }
}

template <class T>
HWY_NOINLINE void read_given_as(const Rows& rows, const Pairs& pairs, const RowSet& next,
                                double* HWY_RESTRICT tile) {
  const T* const data = static_cast<const T*>(rows.data);
  const std::int64_t query_stride =
      pairs.queries_are_columns ? rows.column_stride : rows.row_stride;
  const std::int64_t stride = pairs.queries_are_columns ? rows.row_stride : rows.column_stride;
  const std::int64_t count = pairs.queries.count;
  const bool is_run = query_stride == 1 && pairs.queries.listed == nullptr;
  std::int64_t offsets[tile_queries];
  for (std::int64_t q = 0; q < count; ++q) offsets[q] = pairs.queries[q] * query_stride;
  for (std::int64_t t = 0; t < pairs.targets.count; ++t, tile += tile_queries) {
    const T* const line = data + pairs.targets[t] * stride;
    for (std::int64_t q = 0; t < next.count && q < count; q += is_run ? 64 / sizeof(T) : 1) {
      __builtin_prefetch(data + next[t] * stride + offsets[q], 0, 2);
    }
    if (is_run) {
      const T* const run = line + offsets[0];
      for (std::int64_t q = 0; q < count; ++q) tile[q] = Pairs::entry(run[q]);
    } else {
      for (std::int64_t q = 0; q < count; ++q) tile[q] = Pairs::entry(line[offsets[q]]);
    }
  }
}

void read_given(const Rows& rows, const Pairs& pairs, const RowSet& next, double* tile) {
  if (!rows.is_scaled() && rows.storage() == DType::float64) {
    read_given_as<double>(rows, pairs, next, tile);
  } else if (!rows.is_scaled() && rows.storage() == DType::float32) {
    read_given_as<float>(rows, pairs, next, tile);
  } else {
    for (std::int64_t t = 0; t < pairs.targets.count; ++t) {
      for (std::int64_t q = 0; q < pairs.queries.count; ++q) {
        tile[t * tile_queries + q] = pairs.given(rows, q, t);
      }
    }
  }
}

}  // namespace
}  // namespace covey::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
