#include "host/methods/ensembles/members.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "covey/error.hpp"
#include "host/engine/excerpt.hpp"
#include "host/methods/ensembles/linkage.hpp"
#include "host/methods/kmeans.hpp"
#include "host/methods/medoids/medoids.hpp"
#include "host/methods/partition.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/tiles.hpp"

namespace covey {
namespace {

std::uint64_t seed_of_member(std::uint64_t seed, std::int64_t member) {
  return Random{seed, Purpose::ensemble}.bits(0, 1, member);
}

Array<std::int32_t> cluster_sample(Excerpt& sample, std::span<const double> weights,
                                   std::int64_t member, std::int64_t k, std::uint64_t seed) {
  Engine& engine = sample.engine();
  const double seconds = engine.time_limit() / 2;
  if (member % 3 == 0) {
    return fit_method(engine, KMeans{.k = k, .n_init = 1, .max_seconds = seconds}, {seed}).labels;
  }
  if (member % 3 == 1) return average_linkage(engine, k);
  Excerpt points{engine, sample.values(), {weights.begin(), weights.end()}, Metric::euclidean};
  return fit_method(points.engine(), KMedoids{.k = k, .n_init = 1, .max_seconds = seconds}, {seed})
      .labels;
}

}  // namespace

MemberClusters::MemberClusters(const Members& members) : members_(members) {
  std::int64_t total = 0;
  for (const Labelling& member : members) {
    total += member.count;
    firsts_.push_back(static_cast<std::int32_t>(total));
  }
  if (total <= max_member_clusters) return;
  throw DataError{{.place = "the members",
                   .cause = fmt::format("they have {} clusters between them, past the limit of {}",
                                        total, max_member_clusters),
                   .remedy = "use fewer members, or members with fewer clusters"}};
}

std::vector<MatrixEntry> MemberClusters::shared_weights(std::span<const double> weights,
                                                        const Threads& threads) const {
  const std::int64_t m = std::ssize(members_);
  std::vector<std::vector<Overlap>> tables(m * m);
  threads.for_ranges(m * m, ceil_div(1 << 17, rows()), [&](std::int64_t i, std::int64_t end, int) {
    for (; i < end; ++i) {
      if (i / m <= i % m) tables[i] = overlaps(members_[i / m], members_[i % m], weights);
    }
  });
  std::vector<MatrixEntry> entries;
  for (std::int64_t i = 0; i < m * m; ++i) {
    for (const auto& [a, b, weight] : tables[i]) {
      entries.push_back({firsts_[i / m] + a, firsts_[i % m] + b, weight});
    }
  }
  return entries;
}

Members given_members(const MatrixView& columns, std::int64_t rows) {
  if (columns.rows != rows || columns.cols < 1 || columns.gpu >= 0) {
    throw DataError{{
        .place = "the members",
        .cause = fmt::format("they are {} x {}, for {} rows", columns.rows, columns.cols, rows),
        .remedy = "give, in host memory, a column for each member with a label for each row",
    }};
  }
  Members members;
  std::vector<std::int32_t> labels(rows);
  for (std::int64_t member = 0; member < columns.cols; ++member) {
    for (std::int64_t row = 0; row < rows; ++row) {
      const double label = columns(row, member);
      if (!(std::abs(label) < 0x1p31) || label != std::floor(label)) {
        throw DataError{{.place = fmt::format("member {}, row {}", member, row),
                         .cause = fmt::format("{} is not a label", label),
                         .remedy = "give whole numbers, and -1 for a row that has none"}};
      }
      labels[row] = static_cast<std::int32_t>(label);
    }
    members.push_back(renumbered(labels));
    if (members.back().count > 0) continue;
    throw DataError{{.place = fmt::format("member {}", member),
                     .cause = "it labels no row",
                     .remedy = "leave it out"}};
  }
  return members;
}

std::int64_t MemberKs::draw(std::uint64_t seed, std::int64_t member) const {
  return least + pick_below(Random{seed, Purpose::ensemble}.bits(0, 0, member), most - least + 1);
}

MemberKs member_ks(const Ensemble& method, std::int64_t rows) {
  const bool follows_k = method.k && (method.algorithm != Consensus::mdsce || *method.k > 10);
  MemberKs ks = follows_k ? MemberKs{*method.k, 2 * *method.k} : MemberKs{5, 20};
  if (method.member_k_min > 0) ks = {method.member_k_min, std::max(ks.most, method.member_k_min)};
  if (method.member_k_max > 0) ks.most = method.member_k_max;
  ks.most = std::min(ks.most, rows);
  ks.least = std::min(ks.least, ks.most);
  return ks;
}

Members kmeans_members(Engine& engine, const Ensemble& method, std::uint64_t seed) {
  const MemberKs ks = member_ks(method, engine.rows().n);
  Members members;
  for (std::int64_t i = 0; i < method.n_members && (i == 0 || !engine.must_stop(0, 0.5)); ++i) {
    const KMeans member{.k = ks.draw(seed, i),
                        .n_init = 1,
                        .max_iter = 10,
                        .tol = 0,
                        .max_seconds = method.max_seconds};
    members.push_back(renumbered(fit_method(engine, member, {seed_of_member(seed, i)}).labels));
    engine.report({.stage = "members", .done = i + 1, .total = method.n_members});
  }
  return members;
}

Members mixed_members(Engine& engine, const Ensemble& method, std::uint64_t seed) {
  const Rows& rows = engine.data().rows();
  const MemberKs ks = member_ks(method, rows.n);
  const std::int64_t size =
      std::max(std::min<std::int64_t>(ceil_div(4 * rows.n, 5), 2000), ks.most);
  Members members;
  for (std::int64_t i = 0; i < method.population && (i == 0 || !engine.must_stop(0, 0.4)); ++i) {
    const std::uint64_t own_seed = seed_of_member(seed, i);
    const auto numbers = sample_evenly(rows, size, {own_seed, Purpose::ensemble});
    const std::vector<double> weights = weights_of(rows, numbers);
    Excerpt sample{engine, numbers, weights};
    const std::int64_t k = std::min(ks.draw(seed, i), std::ssize(numbers));
    const Array<std::int32_t> of_sample = cluster_sample(sample, weights, i, k, own_seed);

    const Buffer<double> values = engine.upload(to_doubles(sample.values()));
    const Centers sampled{values.data(), {1, std::ssize(numbers), rows.d}};
    engine.reserve({.shape = sampled.shape});
    const Array<std::int32_t> labels = engine.on_host(label_rows(engine, sampled));
    for (std::int32_t& label : labels) label = of_sample[label];
    members.push_back(renumbered(labels));
    engine.report({.stage = "members", .done = i + 1, .total = method.population});
  }
  return members;
}

}  // namespace covey
