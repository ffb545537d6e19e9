#include "host/methods/metrics/names.hpp"

#include <algorithm>
#include <string>

#include "covey/error.hpp"

namespace covey {
namespace {

struct Names {
  std::string_view metric;
  std::string_view objective;
};

// In the order of Metric.
constexpr auto names = std::to_array<Names>({
    {"sqeuclidean", "sse"},
    {"cosine", "cosine_distance"},
    {"euclidean", "sum_of_distances"},
    {"manhattan", "manhattan_distance"},
    {"correlation", "correlation_distance"},
    {"hamming", "hamming_distance"},
    {"matching", "mismatches"},
    {"mixed", "mixed_distance"},
    {"precomputed", "sum_of_distances"},
});

}  // namespace

std::string_view name_of(Metric metric) {
  return names.at(static_cast<std::size_t>(metric)).metric;
}

std::string_view objective_name_of(Metric metric) {
  return names.at(static_cast<std::size_t>(metric)).objective;
}

void check_metric(Metric metric, std::span<const Metric> allowed) {
  if (std::ranges::find(allowed, metric) != allowed.end()) return;
  std::string remedy = "use one of ";
  for (const Metric& other : allowed) {
    remedy.append(&other == allowed.data() ? "" : ", ").append(name_of(other));
  }
  throw ConfigError{{.place = "metric",
                     .cause = "this method does not take " + std::string{name_of(metric)},
                     .remedy = remedy}};
}

}  // namespace covey
