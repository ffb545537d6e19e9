#include "host/methods/medoids/medoid_set.hpp"

#include <algorithm>
#include <utility>

namespace covey {

MedoidSet::MedoidSet(Engine& engine, const RowList& members, std::int64_t k)
    : engine_(engine),
      members_(members),
      k_(k),
      listed_medoids_(engine.allocate<std::int64_t>(k)),
      nearest_(engine, 2, members.size()),
      found_(engine, 2, members.size()),
      lost_(engine.allocate<std::int64_t>(1 + 2 * members.size())),
      queries_(engine.allocate<std::int64_t>(block)),
      gains_(engine.allocate<std::int64_t>(block)),
      leaving_(engine.allocate<std::int32_t>(block)),
      kept_(engine.allocate<double>(members.size() * SwapGains::few)) {}

void MedoidSet::find_nearest(RowSet queries, RowSet medoids, const NearestTargets& out) {
  engine_.pair_reduce({{engine_.data().dissimilarity(), queries, medoids}, out});
}

steps::TwoNearest MedoidSet::two_nearest() const {
  return {members_.size(), nearest_.distances.data(), nearest_.places.data()};
}

void MedoidSet::reset(RowNumbers rows) {
  medoids_ = std::move(rows);
  costs_.clear();
  if (medoids_.empty()) return;
  engine_.upload(listed_medoids_.data(), medoids_.data(), size());
  find_nearest(members_.set(), {listed_medoids_.data(), size()}, nearest_.out);
  rows_priced_ += size();
}

void MedoidSet::place(std::int32_t slot, std::int64_t row) {
  if (medoids_.empty()) return reset({row});
  const bool replaces = slot < size();
  medoids_.resize(std::max<std::int64_t>(size(), slot + 1));
  medoids_[slot] = row;
  costs_.clear();
  engine_.upload(listed_medoids_.data() + slot, &row, 1);
  const std::int64_t column = std::ranges::find(kept_rows_, row) - kept_rows_.begin();
  const bool is_kept = column < std::ssize(kept_rows_);
  if (!is_kept) {
    NearestTargets fresh = found_.out;
    fresh.count = 1;
    find_nearest(members_.set(), {.count = 1, .first = row}, fresh);
    ++rows_priced_;
  }

  const std::int64_t none = 0;
  engine_.upload(lost_.data(), &none, 1);
  std::int64_t* const lost_places = lost_.data() + 1;
  std::int64_t* const lost_rows = lost_places + members_.size();
  engine_.for_each({steps::AdmitMedoid{
      two_nearest(), slot, is_kept ? kept_.data() + column : found_.distances.data(),
      is_kept ? SwapGains::few : 1, members_.set().listed, lost_.data(), lost_places, lost_rows}});
  const std::int64_t lost = replaces ? engine_.download(lost_.data(), 1)[0] : 0;
  if (lost == 0) return;
  NearestTargets again = found_.out;
  again.stride = lost;
  find_nearest({lost_rows, lost}, {listed_medoids_.data(), size()}, again);
  engine_.for_each({steps::RestoreTwoNearest{
      {lost, again.distances, again.places}, lost_places, two_nearest()}});
}

const std::vector<double>& MedoidSet::costs() {
  if (!costs_.empty()) return costs_;
  const Rows& rows = engine_.data().rows();
  const Array<double> distances = engine_.on_host(nearest_.distances);
  costs_.resize(members_.size());
  DoubleDouble total;
  for (std::int64_t place = 0; place < members_.size(); ++place) {
    costs_[place] = rows.weight(members_[place]) * distances[place];
    total.add(costs_[place]);
  }
  total_ = total.rounded();
  return costs_;
}

double MedoidSet::total() {
  costs();
  return total_;
}

Array<std::int32_t> MedoidSet::labels() const {
  return engine_.download(nearest_.places.data(), members_.size());
}

std::vector<Offer> MedoidSet::price_block(Move move, std::int64_t first) {
  const RowSet queries = members_.set().slice(first, block);
  return price(move, queries, std::span{members_.numbers()}.subspan(first, queries.count));
}

std::vector<Offer> MedoidSet::price(Move move, const RowNumbers& rows) {
  engine_.upload(queries_.data(), rows.data(), std::ssize(rows));
  return price(move, {queries_.data(), std::ssize(rows)}, rows);
}

std::vector<Offer> MedoidSet::price(Move move, RowSet queries, std::span<const std::int64_t> rows) {
  SwapGains swaps{.nearest = nearest_.distances.data(),
                  .second = nearest_.distances.data() + members_.size(),
                  .owners = nearest_.places.data(),
                  .k = move == Move::swap ? size() : 0,
                  .gains = gains_.data(),
                  .leaving = leaving_.data()};
  if (queries.count <= SwapGains::few) {
    swaps.kept = kept_.data();
    kept_rows_.assign(rows.begin(), rows.end());
  }
  swaps.set_grid(total(), members_.size());
  unit_ = 1 / swaps.scale;
  engine_.pair_reduce(
      {{engine_.data().dissimilarity(), queries, members_.set(), /*queries_are_columns=*/true},
       swaps});
  rows_priced_ += queries.count;
  const Array<std::int64_t> gains = engine_.on_host(gains_);
  const Array<std::int32_t> leaving = engine_.on_host(leaving_);
  std::vector<Offer> offers(queries.count);
  for (std::int64_t i = 0; i < queries.count; ++i) offers[i] = {rows[i], gains[i], leaving[i]};
  return offers;
}

}  // namespace covey
