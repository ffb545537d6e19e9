#include "host/methods/scores/heaviest_pairing.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>
#include <utility>

namespace covey {
namespace {

/// Shortest augmenting paths. Each `a` also has a place of its own, of no weight, to stay unpaired.
class Pairing {
 public:
  Pairing(std::span<const Overlap> cells, std::int64_t a_count, std::int64_t b_count)
      : cells_(cells), b_count_(b_count), held_(a_count), places_(a_count + b_count) {}

  void add(std::int32_t a) {
    offer(a, 0);
    const std::int64_t free = search();
    for (const std::int64_t b : touched_) {
      Place& place = places_[b];
      if (place.settled) place.price += places_[free].distance - place.distance;
    }
    for (std::int64_t b = free; b >= 0;) {
      const Holding reached = places_[b].reached_by;
      places_[b].owner = static_cast<std::int32_t>(reached.other);
      b = std::exchange(held_[reached.other], {b, reached.weight}).other;
    }
    for (const std::int64_t b : touched_) places_[b] = {places_[b].owner, places_[b].price};
    touched_.clear();
    queue_ = {};
  }

  double weight() const {
    double total = 0;
    for (const Holding& holding : held_) total += holding.weight;
    return total;
  }

 private:
  struct Holding {
    std::int64_t other = -1;
    double weight = 0;
  };
  struct Place {
    std::int32_t owner = -1;
    double price = 0;
    double distance = HUGE_VAL;
    bool settled = false;
    Holding reached_by;
  };

  void offer(std::int32_t a, double base) {
    const auto reach = [&](std::int64_t b, double weight) {
      Place& place = places_[b];
      const double distance = base - weight + place.price;
      if (place.settled || distance >= place.distance) return;
      if (place.distance == HUGE_VAL) touched_.push_back(b);
      place.distance = distance;
      place.reached_by = {a, weight};
      queue_.emplace(distance, place.owner >= 0, b);
    };
    for (const Overlap& cell : std::ranges::equal_range(cells_, a, {}, &Overlap::a)) {
      reach(cell.b, cell.weight);
    }
    reach(b_count_ + a, 0);
  }

  /// The nearest free place.
  std::int64_t search() {
    for (;;) {
      const auto [distance, taken, b] = queue_.top();
      queue_.pop();
      Place& place = places_[b];
      if (!taken) return b;
      if (std::exchange(place.settled, true)) continue;
      offer(place.owner, distance + held_[place.owner].weight - place.price);
    }
  }

  using Entry = std::tuple<double, bool, std::int64_t>;

  std::span<const Overlap> cells_;
  std::int64_t b_count_;
  std::vector<Holding> held_;
  std::vector<Place> places_;
  std::vector<std::int64_t> touched_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
};

}  // namespace

double heaviest_pairing(std::span<const Overlap> cells, std::int64_t a_count,
                        std::int64_t b_count) {
  Pairing pairing{cells, a_count, b_count};
  for (std::int32_t a = 0; a < a_count; ++a) pairing.add(a);
  return pairing.weight();
}

}  // namespace covey
