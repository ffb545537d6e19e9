#include "host/output/top_terms.hpp"

#include <algorithm>

#include "host/output/cells.hpp"

namespace covey {

TopTerms top_terms(const MatrixView& centers, const std::vector<std::string>& terms,
                   std::int64_t count) {
  TopTerms clusters(centers.rows);
  std::vector<std::pair<double, std::int64_t>> ranked;
  for (std::int64_t c = 0; c < centers.rows; ++c) {
    ranked.clear();
    for (std::int64_t f = 0; f < centers.cols; ++f) {
      if (centers(c, f) > 0) ranked.emplace_back(-centers(c, f), f);
    }
    const std::span best = std::span{ranked}.first(std::min(count, std::ssize(ranked)));
    std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(best));
    for (const auto& [negated, f] : best) clusters[c].push_back({terms[f], -negated});
  }
  return clusters;
}

std::string terms_csv(const TopTerms& clusters) {
  std::string csv = "cluster,rank,term,weight\n";
  for (std::size_t c = 0; c < clusters.size(); ++c) {
    for (int rank = 0; const auto& [term, weight] : clusters[c]) {
      append_number(csv, c);
      csv += ',';
      append_number(csv, ++rank);
      csv += ',';
      append_text(csv, term);
      csv += ',';
      append_number(csv, static_cast<float>(weight));
      csv += '\n';
    }
  }
  return csv;
}

double advdc(const Result& result, std::span<const double> weights) {
  std::vector<double> distances(result.sizes.size());
  std::vector<double> totals(result.sizes.size());
  for (std::size_t row = 0; row < result.labels.size(); ++row) {
    const double weight = weights.empty() ? 1 : weights[row];
    distances[result.labels[row]] += weight * result.distances[row];
    totals[result.labels[row]] += weight;
  }
  double sum = 0;
  double clusters = 0;
  for (std::size_t c = 0; c < totals.size(); ++c) {
    if (totals[c] == 0) continue;
    sum += distances[c] / totals[c];
    ++clusters;
  }
  return sum / clusters;
}

}  // namespace covey
