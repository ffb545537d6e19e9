#include "host/methods/constrained/transport.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

namespace covey {
namespace {

template <class Entry>
using LeastFirst = std::priority_queue<Entry, std::vector<Entry>, std::greater<>>;

/// Successive shortest paths on k + 1 nodes. The last is the sink, into which each cluster sends as
/// many rows as it is allotted.
class Network {
 public:
  Network(PricedLabels rows, SizeBounds bounds, const std::vector<double>& prices)
      : rows_(std::move(rows)),
        bounds_(bounds),
        sink_(static_cast<std::int32_t>(prices.size())),
        prices_(prices),
        nodes_(sink_ + 1) {
    for (std::int32_t c = 0; c < sink_; ++c) {
      Node& node = nodes_[c];
      node.allotted = prices[c] == 0 ? std::clamp(rows_.sizes[c], bounds.least, bounds.most)
                                     : (prices[c] > 0 ? bounds.most : bounds.least);
      node.excess = rows_.sizes[c] - node.allotted;
      nodes_[sink_].excess -= node.excess;
    }
    std::ranges::sort(rows_.alternatives, {},
                      [](const Alternative& one) { return std::pair{one.row, one.cluster}; });
    for (const auto& [row, cluster, extra] : rows_.alternatives) {
      lane(rows_.labels[row], cluster).push({extra, row, rows_.labels[row]});
    }
  }

  bool solve(std::vector<double>& prices) {
    bool solved = true;
    double rise = 0;
    while (solved && std::ranges::any_of(nodes_, [](const Node& n) { return n.excess > 0; })) {
      const std::int32_t target = nearest_shortage();
      const double room = rows_.reach - rise;
      solved = target >= 0 && nodes_[target].distance <= room;
      const double step = solved ? nodes_[target].distance : room;
      for (Node& node : nodes_) node.rise += step - std::min(node.distance, step);
      rise += step;
      if (solved) push_along_path_to(target);
    }
    for (std::int32_t c = 0; c < sink_; ++c) {
      const std::int64_t allotted = nodes_[c].allotted;
      const bool is_free = allotted > bounds_.least && allotted < bounds_.most;
      prices[c] = is_free ? 0 : price_of(c);
    }
    return solved;
  }

 private:
  struct Move {
    /// At the prices that the rows were labelled with.
    double extra;
    std::int32_t row;
    /// The row's first cluster, which is not among its alternatives.
    std::int32_t home;

    friend bool operator>(const Move& a, const Move& b) {
      return std::pair{a.extra, a.row} > std::pair{b.extra, b.row};
    }
  };
  struct Lane {
    std::int32_t to;
    /// It may hold rows that have since left.
    LeastFirst<Move> moves;
  };
  struct Node {
    std::int64_t allotted = 0;
    std::int64_t excess = 0;
    double rise = 0;
    /// By `to`.
    std::vector<Lane> lanes;
    double distance = 0;
    std::int32_t previous = -1;
  };

  LeastFirst<Move>& lane(std::int32_t from, std::int32_t to) {
    std::vector<Lane>& lanes = nodes_[from].lanes;
    const auto at = std::ranges::lower_bound(lanes, to, {}, &Lane::to);
    return (at != lanes.end() && at->to == to ? at : lanes.insert(at, {to}))->moves;
  }

  double price_of(std::int32_t c) const {
    return prices_[c] + (nodes_[c].rise - nodes_[sink_].rise);
  }

  /// Dijkstra's search from every node with an excess. -1 if no shortage can be reached.
  std::int32_t nearest_shortage() {
    LeastFirst<std::pair<double, std::int32_t>> queue;
    for (std::int32_t v = 0; v <= sink_; ++v) {
      nodes_[v].distance = nodes_[v].excess > 0 ? 0 : HUGE_VAL;
      nodes_[v].previous = -1;
      if (nodes_[v].excess > 0) queue.emplace(0, v);
    }
    while (!queue.empty()) {
      const auto [distance, from] = queue.top();
      queue.pop();
      if (distance > nodes_[from].distance) continue;
      if (nodes_[from].excess < 0) return from;
      for_arcs(from, [&, from = from](std::int32_t to, double cost) {
        const double through = nodes_[from].distance + std::max(cost, 0.0);
        if (through >= nodes_[to].distance) return;
        nodes_[to].distance = through;
        nodes_[to].previous = from;
        queue.emplace(through, to);
      });
    }
    return -1;
  }

  template <class Visit>
  void for_arcs(std::int32_t from, Visit visit) {
    for (std::int32_t c = 0; from == sink_ && c < sink_; ++c) {
      if (nodes_[c].allotted > bounds_.least) visit(c, price_of(c));
    }
    if (from != sink_ && nodes_[from].allotted < bounds_.most) visit(sink_, -price_of(from));
    for (auto& [to, moves] : nodes_[from].lanes) {
      while (!moves.empty() && rows_.labels[moves.top().row] != from) moves.pop();
      if (!moves.empty()) visit(to, moves.top().extra + (nodes_[to].rise - nodes_[from].rise));
    }
  }

  void push_along_path_to(std::int32_t target) {
    struct Arc {
      std::int32_t from;
      std::int32_t to;
      Move move;
    };
    std::vector<Arc> path;
    std::int64_t amount = -nodes_[target].excess;
    for (std::int32_t to = target, from = 0; (from = nodes_[to].previous) >= 0; to = from) {
      Arc& arc = path.emplace_back(Arc{from, to});
      if (from == sink_) {
        amount = std::min(amount, nodes_[to].allotted - bounds_.least);
      } else if (to == sink_) {
        amount = std::min(amount, bounds_.most - nodes_[from].allotted);
      } else {
        amount = 1;
        arc.move = lane(from, to).top();
      }
    }
    amount = std::min(amount, nodes_[path.back().from].excess);
    nodes_[path.back().from].excess -= amount;
    nodes_[target].excess += amount;
    for (const auto& [from, to, move] : path) {
      if (from == sink_) {
        nodes_[to].allotted -= amount;
      } else if (to == sink_) {
        nodes_[from].allotted += amount;
      } else {
        move_row(move, to);
      }
    }
  }

  void move_row(const Move& move, std::int32_t to) {
    rows_.labels[move.row] = to;
    const auto others =
        std::ranges::equal_range(rows_.alternatives, move.row, {}, &Alternative::row);
    const auto here = std::ranges::find(others, to, &Alternative::cluster);
    const double paid = here != others.end() ? here->extra : 0;
    if (to != move.home) lane(to, move.home).push({-paid, move.row, move.home});
    for (const auto& [row, cluster, extra] : others) {
      if (cluster != to) lane(to, cluster).push({extra - paid, row, move.home});
    }
  }

  PricedLabels rows_;
  SizeBounds bounds_;
  std::int32_t sink_;
  std::vector<double> prices_;
  std::vector<Node> nodes_;
};

}  // namespace

bool transport(PricedLabels rows, SizeBounds bounds, std::vector<double>& prices) {
  return Network{std::move(rows), bounds, prices}.solve(prices);
}

}  // namespace covey
