#include "host/methods/constrained/balancer.hpp"

#include <algorithm>
#include <cmath>

#include "host/methods/partition.hpp"
#include "host/methods/sampling.hpp"
#include "host/methods/tiles.hpp"

namespace covey {
namespace {

constexpr std::int64_t thinning = 8;
constexpr int patient_rounds = 12;

double farthest_move(const std::vector<double>& from, const std::vector<double>& to) {
  std::vector<double> moves(from.size());
  std::ranges::transform(to, from, moves.begin(), std::minus{});
  return std::ranges::max(moves) - std::ranges::min(moves);
}

}  // namespace

Balancer::Balancer(Engine& engine, std::int64_t k, SizeBounds bounds)
    : engine_(engine),
      bounds_(bounds),
      prices_(k),
      ones_(engine.upload(penalties_of({}, 0, k))),
      alternatives_(
          engine.allocate<Alternative>(std::max<std::int64_t>(engine.rows().n, 1 << 17))) {
  const Rows& rows = engine.data().rows();
  engine.reserve({.shape = {1, k, rows.d}});
  const std::int64_t counted = rows.n - std::ranges::count(weights_of(rows), 0.0);
  const std::int64_t size = counted / thinning;
  if (size < 8 * k + 256) return;
  const std::vector<std::int64_t> numbers = sample_evenly(rows, size, {0, Purpose::sample});
  sample_ = std::make_unique<Excerpt>(engine, numbers, weights_of(rows, numbers));
  const SizeBounds thinned{bounds.least * size / counted, ceil_div(bounds.most * size, counted)};
  of_sample_ = std::make_unique<Balancer>(sample_->engine(), k, thinned);
}

void Balancer::label(const std::vector<double>& centers, const Buffer<std::int32_t>& labels) {
  const Rows& rows = engine_.data().rows();
  const Buffer<double> values = engine_.upload(centers);
  const Centers set{values.data(), {1, std::ssize(prices_), rows.d}};
  if (reach_ == 0) set_first_reach(set);
  const std::vector<double> before = prices_;
  const bool samples = sample_ && change_ > 2 * refinement_;
  if (samples) take_prices_from_sample(centers);
  const std::vector<double> start = prices_;
  for (int round = 0;; ++round) {
    const Array<Alternative> alternatives = label_at_prices(set, labels);
    const Array<std::int32_t> chosen = engine_.download(labels.data(), rows.n);
    std::vector<std::int64_t> sizes(prices_.size());
    for (std::int64_t row = 0; row < rows.n; ++row)
      sizes[chosen[row]] += rows.weight(row) > 0 ? 1 : 0;
    if (transport({chosen, std::move(sizes), alternatives, reach_}, bounds_, prices_)) {
      engine_.upload(labels.data(), chosen.data(), rows.n);
      break;
    }
    // A far cluster needs a far price, which a short reach would take for ever to get to.
    const std::int64_t count = std::ssize(alternatives);
    const bool is_crowded = 3 * count > alternatives_.size();
    if (is_crowded && round < patient_rounds) continue;
    if (is_crowded) alternatives_ = engine_.allocate<Alternative>(4 * count);
    reach_ *= round < patient_rounds ? 2 : 4;
  }
  change_ = farthest_move(before, prices_);
  const double last_stage = farthest_move(start, prices_);
  if (samples) refinement_ = last_stage;
  reach_ = std::max(std::min(1.5 * last_stage, reach_), least_reach_);
}

void Balancer::set_first_reach(const Centers& centers) {
  const double cost = best_partition(engine_, centers, label_rows(engine_, centers), false).cost;
  const double largest = engine_.magnitudes().largest;
  least_reach_ = cost > 0 ? 0x1p-12 * cost / static_cast<double>(engine_.rows().n)
                          : (largest > 0 ? 0x1p-40 * largest * largest : 1);
  reach_ = (sample_ ? 128 : 1024) * least_reach_;
}

void Balancer::take_prices_from_sample(const std::vector<double>& centers) {
  Engine& small = sample_->engine();
  of_sample_->label(centers, small.allocate<std::int32_t>(small.rows().n));
  prices_ = of_sample_->prices_;
}

Array<Alternative> Balancer::label_at_prices(const Centers& centers,
                                             const Buffer<std::int32_t>& labels) {
  const Buffer<double> prices = engine_.upload(prices_);
  for (std::int64_t before = 0;;) {
    const auto found = engine_.zeros<std::int64_t>(1);
    for_tiles(engine_, centers, ones_,
              [&](std::int64_t first, const DistanceTile& tile, const Buffer<double>&) {
                engine_.for_each({steps::LabelWithPrices{
                    tile, engine_.rows(), centers, first, prices.data(), reach_, labels.data(),
                    alternatives_.data(), alternatives_.size(), found.data()}});
              });
    const std::int64_t count = engine_.on_host(found)[0];
    if (count <= alternatives_.size()) return engine_.download(alternatives_.data(), count);
    // A shorter reach sheds no ties.
    if (before > 0 && 10 * count > 9 * before) {
      alternatives_ = engine_.allocate<Alternative>(4 * count);
    } else {
      reach_ /= 2;
      before = count;
    }
  }
}

}  // namespace covey
