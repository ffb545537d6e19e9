#include "host/output/cluster_files.hpp"

#include <cmath>
#include <unordered_map>
#include <vector>

#include "host/engine/statistics.hpp"
#include "host/output/cells.hpp"

namespace covey {
namespace {

struct Commonest {
  std::int32_t code = CategoryColumn::missing;
  double weight = 0;
  /// Of the cluster's rows that have a value in the column.
  double total_weight = 0;
};

// By cluster. Ties go to the level that sorts first.
std::vector<Commonest> commonest_levels(const CategoryColumn& column, const Array<double>& weights,
                                        const Result& result) {
  // A table of all pairs is faster, but k times the number of levels can far exceed the rows.
  constexpr std::size_t largest_table = 1 << 20;
  const std::size_t pairs = result.sizes.size() * column.levels.size();
  std::vector<double> table(pairs <= largest_table ? pairs : 0);
  std::unordered_map<std::size_t, double> seen;
  std::vector<Commonest> commonest(result.sizes.size());
  for (std::size_t row = 0; row < result.labels.size(); ++row) {
    const std::int32_t code = column.codes[row];
    const double weight = weights.empty() ? 1 : weights[row];
    if (code == CategoryColumn::missing || weight == 0) continue;
    const std::size_t pair = result.labels[row] * column.levels.size() + code;
    const double so_far = (table.empty() ? seen[pair] : table[pair]) += weight;
    Commonest& best = commonest[result.labels[row]];
    best.total_weight += weight;
    if (so_far > best.weight || (so_far == best.weight && code < best.code)) {
      best.code = code;
      best.weight = so_far;
    }
  }
  return commonest;
}

template <class AppendCells>
void write_clusters(OutputFile& file, const MatrixView& numbers, const RowWriter& writer,
                    AppendCells append_cells) {
  writer.write(file, {.end = numbers.rows, .total = numbers.rows, .cells = numbers.cols},
               [&](std::int64_t begin, std::int64_t end, std::string& bytes) {
                 for (std::int64_t cluster = begin; cluster < end; ++cluster) {
                   append_cells(bytes, cluster);
                 }
               });
}

}  // namespace

void write_centers(OutputFile& file, Format format, const MatrixView& centers, const Schema& schema,
                   const RowWriter& writer) {
  if (format == Format::npy) {
    file.write(npy_matrix_header(centers.dtype, centers.rows, centers.cols));
    write_clusters(file, centers, writer, [&](std::string& bytes, std::int64_t cluster) {
      append_npy_cells(bytes, centers, cluster);
    });
    return;
  }
  // Here the features keep their names, since --init finds them by those.
  const std::vector<std::string> features = schema.feature_names();
  const bool has_names = !schema.categorical().empty();
  Header header;
  for (const std::string& feature : features) header.reserve(feature);
  header.add("cluster");
  for (const std::string& feature : features) header.add_reserved(feature);
  file.write(header.line());
  write_clusters(file, centers, writer, [&](std::string& csv, std::int64_t cluster) {
    append_number(csv, cluster);
    for (std::int64_t f = 0; f < centers.cols; ++f) {
      csv += ',';
      if (has_names && schema.columns[f].indexed) {
        append_text(csv,
                    schema.columns[f].levels.at(static_cast<std::size_t>(centers(cluster, f))));
      } else {
        append_number(csv, centers(cluster, f));
      }
    }
    csv += '\n';
  });
}

void write_profile(OutputFile& file, const Dataset& data, const Result& result,
                   const RowWriter& writer) {
  std::vector<std::int64_t> numeric;
  const bool has_names = !data.schema.categorical().empty();
  for (std::int64_t f = 0; f < data.matrix.cols && !data.schema.vocabulary; ++f) {
    if (!has_names || !data.schema.columns[f].indexed) numeric.push_back(f);
  }
  MatrixView averaged = data.matrix;
  if (!averaged.is_sparse()) averaged.cols = numeric.empty() ? 1 : numeric.back() + 1;
  const Matrix means = cluster_means(averaged, data.weights, result.labels,
                                     std::ssize(result.sizes), writer.threads);
  std::vector<CategoryColumn> categories = data.categories;
  if (data.truth) categories.push_back(*data.truth);

  Header header;
  header.add("cluster");
  header.add("size");
  for (const std::int64_t f : numeric) header.add(data.features[f]);
  std::vector<std::vector<Commonest>> commonest;
  for (const CategoryColumn& column : categories) {
    header.add(column.name);
    header.add(column.name + "_share");
    commonest.push_back(commonest_levels(column, data.weights, result));
  }
  file.write(header.line());

  write_clusters(file, means, writer, [&](std::string& csv, std::int64_t cluster) {
    append_number(csv, cluster);
    csv += ',';
    append_number(csv, result.sizes[cluster]);
    for (const std::int64_t f : numeric) {
      csv += ',';
      if (!std::isnan(means(cluster, f))) append_number(csv, means(cluster, f));
    }
    for (std::size_t column = 0; column < categories.size(); ++column) {
      const Commonest& best = commonest[column][cluster];
      const bool found = best.code != CategoryColumn::missing;
      csv += ',';
      if (found) append_text(csv, categories[column].levels[best.code]);
      csv += ',';
      if (found) append_number(csv, best.weight / best.total_weight);
    }
    csv += '\n';
  });
}

std::string history_csv(std::span<const HistoryEntry> history) {
  std::string csv = "iteration,objective,evaluations,seconds\n";
  for (const HistoryEntry& entry : history) {
    append_number(csv, entry.iteration);
    csv += ',';
    append_number(csv, entry.objective);
    csv += ',';
    append_number(csv, entry.evaluations);
    csv += ',';
    append_number(csv, entry.seconds);
    csv += '\n';
  }
  return csv;
}

std::string front_csv(const Result& result) {
  std::string csv =
      "member," + result.front_objectives[0] + ',' + result.front_objectives[1] + ",k,chosen\n";
  for (std::int64_t number = 0; const FrontMember& member : result.front) {
    append_number(csv, number++);
    for (const double objective : member.objectives) {
      csv += ',';
      append_number(csv, objective);
    }
    csv += ',';
    append_number(csv, member.k);
    csv += member.chosen ? ",true\n" : ",false\n";
  }
  return csv;
}

}  // namespace covey
