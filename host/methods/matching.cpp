#include "host/methods/matching.hpp"

#include <cmath>

namespace covey {

std::vector<std::int64_t> least_cost_matching(
    std::int64_t k, const std::function<double(std::int64_t, std::int64_t)>& cost) {
  constexpr std::int64_t none = -1;
  // Item k is where each path starts.
  std::vector<std::int64_t> holder(k + 1, none);
  std::vector<std::int64_t> previous(k);
  std::vector<double> place_price(k);
  std::vector<double> item_price(k + 1);
  for (std::int64_t newcomer = 0; newcomer < k; ++newcomer) {
    std::vector<double> slack(k, HUGE_VAL);
    std::vector<bool> reached(k + 1);
    std::int64_t at = k;
    holder[at] = newcomer;
    while (holder[at] != none) {
      reached[at] = true;
      const std::int64_t place = holder[at];
      std::int64_t next = none;
      for (std::int64_t item = 0; item < k; ++item) {
        if (reached[item]) continue;
        const double reduced = cost(place, item) - place_price[place] - item_price[item];
        if (reduced < slack[item]) {
          slack[item] = reduced;
          previous[item] = at;
        }
        if (next == none || slack[item] < slack[next]) next = item;
      }
      const double least = slack[next];
      for (std::int64_t item = 0; item <= k; ++item) {
        if (reached[item]) {
          place_price[holder[item]] += least;
          item_price[item] -= least;
        } else {
          slack[item] -= least;
        }
      }
      at = next;
    }
    for (; at != k; at = previous[at]) holder[at] = holder[previous[at]];
  }
  std::vector<std::int64_t> items(k);
  for (std::int64_t item = 0; item < k; ++item) items[holder[item]] = item;
  return items;
}

}  // namespace covey
