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

template <class T>
T* as(double* memory) {
  return reinterpret_cast<T*>(memory);
}

/// Rounds a row to int16 in units of a 32000th of its length, so that no product overflows, and
/// writes its lowered norm and, `tile_queries` further on, its unit.
///
/// Rounding moves a row by at most e = sqrt(d) / 64000 of its length, and so an expansion by
/// (2e + e^2) of the two norms. That comes off each norm, and 2^-19 for the float32 steps.
HWY_INLINE void round_row(float* row, double norm, std::int64_t d, FeaturePair* out, float* facts) {
  if (!(norm < 0x1p100)) {
    // Every query is within 1 of the origin, and so at least 2^49 from this row.
    facts[0] = 0x1p97F;
    facts[tile_queries] = 0;
    std::fill_n(out, ceil_div(d, 2), 0);
    return;
  }
  const double bound = std::max(norm, 0x1p-60);
  const double unit = std::sqrt(bound) / 32000;
  facts[0] = static_cast<float>(norm - (2.1 / 64000 * std::sqrt(d) + 0x1p-19) * bound);
  facts[tile_queries] = static_cast<float>(unit);
  if (double_lanes == 1) row[d] = 0;  // wider vectors have padded an odd row already
  const FloatVec factor = hn::Set(Floats{}, static_cast<float>(1 / unit));
  const hn::Rebind<std::int16_t, Ints> shorts;
  for (std::int64_t f = 0; f < round_up(d, 2); f += int_lanes) {
    const IntVec rounded = hn::NearestInt(hn::Mul(hn::LoadU(Floats{}, row + f), factor));
    hn::StoreU(hn::DemoteTo(shorts, rounded), shorts, reinterpret_cast<std::int16_t*>(out) + f);
  }
}

/// In values of type T.
template <class T>
std::int64_t row_length(std::int64_t d) {
  return std::is_same_v<T, double> ? d : ceil_div(d, 2);
}

template <class T>
using Norm = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class From, class To>
HWY_NOINLINE void load_rows(const Task& task, const TileRule& rule, const RowSet& rows,
                            std::int64_t padded, To* values, Norm<To>* norms) {
  constexpr std::int64_t ahead = 4;
  const RowReader<From> reader{task};
  for (std::int64_t i = 0; i < padded; ++i, values += row_length<To>(rule.d)) {
    if (i + ahead < rows.count) reader.prefetch(rows[i + ahead]);
    const From* const row = reader.read(rows[std::min(i, rows.count - 1)]);
    if constexpr (std::is_same_v<To, double>) {
      norms[i] = convert_row(row, rule, values);
    } else {
      float* const centered = as<float>(task.scratch.widened.data());
      round_row(centered, convert_row(row, rule, centered), rule.d, values, norms + i);
    }
  }
}

template <class To>
void load_as(const Task& task, const TileRule& rule, const RowSet& rows, std::int64_t padded,
             To* values, Norm<To>* norms) {
  if (task.rows.dtype == DType::float32) {
    load_rows<float>(task, rule, rows, padded, values, norms);
  } else {
    load_rows<double>(task, rule, rows, padded, values, norms);
  }
}

void load_block(const Task& task, const TileRule& rule, const PackedBlock& out,
                std::int64_t padded) {
  if (rule.arithmetic == TileArithmetic::floors) {
    load_as(task, rule, out.rows, padded, as<FeaturePair>(out.values), as<float>(out.norms));
  } else {
    load_as(task, rule, out.rows, padded, out.values, out.norms);
  }
}

/// Panels of [row length, width].
template <class T>
void load_panels(const Task& task, const TileRule& rule, const PackedBlock& out, double* spare,
                 std::int64_t width) {
  const std::int64_t length = row_length<T>(rule.d);
  const std::int64_t padded = round_up(out.rows.count, std::max(width, query_multiple));
  for (std::int64_t first = 0; first < padded; first += lanes_of<T>) {
    const RowSet some = out.rows.slice(std::min(first, out.rows.count - 1), lanes_of<T>);
    load_as(task, rule, some, lanes_of<T>, as<T>(spare), as<Norm<T>>(out.norms) + first);
    const std::int64_t lane = first & (width - 1);
    T* const panel = as<T>(out.values) + (first - lane) * length + lane;
    visit_columns(Lanes<T>{}, as<T>(spare), length, length,
                  [&](std::int64_t f, hn::Vec<Lanes<T>> column)
                      HWY_ATTR { hn::StoreU(column, Lanes<T>{}, panel + f * width); });
  }
}

void load_across(const Task& task, const TileRule& rule, const PackedBlock& out, double* spare) {
  if (rule.arithmetic == TileArithmetic::floors) {
    load_panels<FeaturePair>(task, rule, out, spare, product_vectors * int_lanes);
  } else {
    const std::int64_t vectors = rule.arithmetic == TileArithmetic::exact ? 1 : product_vectors;
    load_panels<double>(task, rule, out, spare, vectors * double_lanes);
  }
}

/// Some processors add in other units than they multiply in. Taking b x 1 from a gives the same
/// bits as a - b, and evens out their work.
template <Kind Metric>
HWY_INLINE DoubleVec term_of(DoubleVec a, DoubleVec b, bool multiplies) {
  if constexpr (Metric == Kind::mismatches) {
    return hn::IfThenZeroElse(hn::Eq(a, b), hn::Set(Doubles{}, 1));
  }
  const DoubleVec difference =
      multiplies ? hn::NegMulAdd(b, hn::Set(Doubles{}, 1), a) : hn::Sub(a, b);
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
        sums[t][i] = hn::Add(sums[t][i], term_of<Metric>(queries, target, i % 2 == 1));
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

/// Calls take(target, first query, products) for a panel and `product_targets` rows of this length.
template <class T, class Take>
HWY_INLINE void multiply(const T* panel, const T* targets, std::int64_t length, Take take) {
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
    HWY_UNROLL(6)
    for (int t = 0; t < product_targets; ++t) {
      const Vec target = hn::Set(tag, targets[t * length + f]);
      HWY_UNROLL(4)
      for (int v = 0; v < product_vectors; ++v) {
        if constexpr (std::is_same_v<T, double>) {
          sums[t][v] = hn::MulAdd(target, queries[v], sums[t][v]);
        } else {
          sums[t][v] = add_pair_products(sums[t][v], target, queries[v]);
        }
      }
    }
    panel += product_vectors * lanes_of<T>;
  } while (++f < length);
  HWY_UNROLL(6)
  for (int t = 0; t < product_targets; ++t) {
    HWY_UNROLL(4)
    for (int v = 0; v < product_vectors; ++v) take(t, v * lanes_of<T>, sums[t][v]);
  }
}

/// Writes the lowered |x|^2 + |y|^2 - 2 x.y of rounded rows.
HWY_NOINLINE HWY_FLATTEN void expand_rounded(const FeaturePair* panel, const float* query_facts,
                                             const FeaturePair* targets, const float* target_facts,
                                             std::int64_t length, float* HWY_RESTRICT out) {
  const Floats tag;
  multiply(panel, targets, length, [&](int t, std::int64_t q, IntVec products) HWY_ATTR {
    const FloatVec norms = hn::Add(hn::Set(tag, target_facts[t]), hn::LoadU(tag, query_facts + q));
    const FloatVec units = hn::Mul(hn::Set(tag, 2 * target_facts[tile_queries + t]),
                                   hn::LoadU(tag, query_facts + tile_queries + q));
    hn::StoreU(hn::NegMulAdd(units, hn::ConvertTo(tag, products), norms), tag,
               out + t * tile_queries + q);
  });
}

HWY_NOINLINE void floor_tile(const TileRule& rule, const PackedBlock& queries,
                             const PackedBlock& targets, double* tile) {
  constexpr std::int64_t width = product_vectors * int_lanes;
  const Floats tag;
  const std::int64_t length = row_length<FeaturePair>(rule.d);
  const bool takes_root = rule.kind == Kind::euclidean;
  const DoubleVec unit =
      hn::Set(Doubles{}, 1 / (takes_root ? rule.scale : rule.scale * rule.scale));
  HWY_ALIGN float found[product_targets * tile_queries];
  for (std::int64_t q = 0; q < queries.rows.count; q += width) {
    for (std::int64_t t = 0; t < targets.rows.count; t += product_targets) {
      expand_rounded(as<FeaturePair>(queries.values) + q * length, as<float>(queries.norms) + q,
                     as<FeaturePair>(targets.values) + t * length, as<float>(targets.norms) + t,
                     length, found);
      for (std::int64_t row = 0; row < product_targets; ++row) {
        float* const values = found + row * tile_queries;
        for (std::int64_t i = 0; i < width; i += int_lanes) {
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

/// Writes |x|^2 + |y|^2 - 2 x.y. Returns whether any is below `cancelling` times its two norms.
HWY_NOINLINE HWY_FLATTEN bool expand(const double* panel, const double* query_norms,
                                     const double* targets, const double* target_norms,
                                     std::int64_t d, double cancelling, double* HWY_RESTRICT out) {
  const Doubles tag;
  DoubleVec least = hn::Zero(tag);
  multiply(panel, targets, d, [&](int t, std::int64_t q, DoubleVec products) HWY_ATTR {
    const DoubleVec norms = hn::Add(hn::Set(tag, target_norms[t]), load_doubles(query_norms + q));
    const DoubleVec squared = hn::NegMulAdd(hn::Set(tag, 2), products, norms);
    hn::StoreU(squared, tag, out + t * tile_queries + q);
    least = hn::Min(least, hn::NegMulAdd(hn::Set(tag, cancelling), norms, squared));
  });
  return !hn::AllFalse(tag, hn::Lt(least, hn::Zero(tag)));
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
      if (expand(queries.values + q * d, queries.norms + q, targets.values + t * d,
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

void measure_pairs(const Rows& rows, const TileRule& rule, const PackedBlock& queries,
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
