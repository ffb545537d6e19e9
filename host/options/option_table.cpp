#include <algorithm>
#include <array>
#include <stdexcept>

#include "host/options/application_plans.hpp"
#include "host/options/families/family.hpp"
#include "host/options/option.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

// Keeps generated rows finite in float32.
constexpr double max_coordinate = 1e30;

// clang-format off
constexpr auto shared_options = std::to_array<Option>({
    {.name = "path", .block = data, .type = paths,
     .help = "Files or glob patterns, read as one data set. - is standard input."},
    {.name = "columns", .block = data, .type = columns,
     .help = "The only columns to use as features, by name or by position from 1."},
    {.name = "ignore", .block = data, .type = columns,
     .help = "Columns that are not features."},
    {.name = "id_column", .block = data, .type = column,
     .help = "The column that names each row, or none. By default it is found by its name."},
    {.name = "truth_column", .block = data, .type = column,
     .help = "The column of known classes, or none. By default it is one named class, label or target."},
    {.name = "weight_column", .block = data, .type = column,
     .help = "The column that holds each row's weight."},
    {.name = "text_column", .block = data, .type = column,
     .help = "Cluster the texts in this column, by the TF-IDF weights of their terms. A folder of text files needs none."},
    {.name = "min_df", .block = data, .type = integer,
     .help = "Keep only the terms that are in at least this many texts.", .min = 1},
    {.name = "max_df", .block = data, .type = number,
     .help = "Keep only the terms that are in at most this share of the texts.", .min = 0, .max = 1},
    {.name = "max_features", .block = data, .type = integer,
     .help = "Keep at most this many terms, the commonest.", .min = 1, .max = 1e6},
    {.name = "stop_words", .block = data, .type = words,
     .help = "Words that are no terms. Among them, english stands for a built-in list; none keeps every word."},
    {.name = "labels", .block = data, .type = path,
     .help = "The labels to score: a file with a cluster column, or a fit's folder."},
    {.name = "categorical", .block = data, .type = columns,
     .help = "Columns that hold categories, even where those look like numbers."},
    {.name = "missing", .block = data, .type = choice,
     .help = "What becomes of a row with a missing feature."},
    {.name = "delimiter", .block = data, .type = text,
     .help = "One character, tab, or space for runs of blanks. By default it is detected."},
    {.name = "decimal", .block = data, .type = text,
     .help = "The decimal mark: a point or a comma. By default it is detected."},
    {.name = "header", .block = data, .type = boolean,
     .help = "Whether the first row names the columns. By default it is detected."},
    {.name = "skip_lines", .block = data, .type = integer,
     .help = "Lines above the header or first row. By default they are detected.", .min = 0},
    {.name = "encoding", .block = data, .type = text,
     .help = "The text's encoding as iconv names it, if it is not UTF-8."},
    {.name = "dtype", .block = data, .type = choice,
     .help = "The precision of the rows. By default an array keeps its own, and other data is float64."},

    {.name = "rows", .block = generate, .type = integer,
     .help = "The number of rows to generate.", .min = 1, .max = 1e12},
    {.name = "dims", .block = generate, .type = integer,
     .help = "The number of features to generate.", .min = 1, .max = 1e6},
    {.name = "generate_k", .block = generate, .type = integer,
     .help = "The number of clusters to generate.", .min = 1, .max = max_count, .key_in_block = "k"},
    {.name = "generate_seed", .block = generate, .type = integer,
     .help = "The seed of the generated rows.", .min = 0, .key_in_block = "seed"},
    {.name = "centers", .block = generate, .type = points,
     .help = "Each cluster's centre. By default they are uniform in [-10, 10].",
     .min = -max_coordinate, .max = max_coordinate},
    {.name = "sizes", .block = generate, .type = numbers,
     .help = "Each cluster's number of rows. By default they are equal.", .min = 1, .max = 1e12},
    {.name = "spreads", .block = generate, .type = numbers,
     .help = "Each cluster's standard deviation, or one for all.", .min = 0, .max = max_coordinate},

    {.name = "scale", .block = preprocess, .type = choice,
     .help = "How to scale the columns, or with unit the rows. The model remembers it."},
    {.name = "one_hot", .block = preprocess, .type = boolean,
     .help = "Turn each column of categories into one feature for each category."},

    {.name = "algorithm", .block = algorithm, .type = choice,
     .help = "The clustering method.", .key_in_block = "name"},
    {.name = "k", .block = algorithm, .type = integer,
     .help = "The number of clusters.", .min = 1, .max = max_count, .required = true},
    {.name = "k_range", .block = algorithm, .type = text,
     .help = "The numbers of clusters to try, such as 2..20. auto widens the range while the best is near its end.", .own_flag = "-k"},
    {.name = "n_references", .block = algorithm, .type = integer,
     .help = "The sets of uniform rows that the gap statistic compares with.", .min = 2, .max = 1000},
    {.name = "metric", .block = algorithm, .type = choice,
     .help = "The cost of a row at a centre."},
    {.name = "init", .block = algorithm, .type = choice_or_path,
     .help = "How to start: a seeding, or a file of centres in the data's own units, which also sets k. auto is kmeans++, or kmeans-parallel for many rows and clusters."},
    {.name = "n_init", .block = algorithm, .type = integer,
     .help = "Restarts, of which the best is kept. auto takes several for a small job. From a file of centres, only a search makes more than one.",
     .min = 1, .max = 1e6, .zero = "auto"},
    {.name = "train_rows", .block = algorithm, .type = integer,
     .help = "Fit a seeded sample of this many rows, and then label and score all.", .min = 1, .max = max_count, .zero = "all"},
    {.name = "max_iter", .block = algorithm, .type = integer,
     .help = "The most iterations, or generations, of one restart. For a search, a budget lifts the default. For mini-batches, it counts passes.", .min = 0, .max = max_count},
    {.name = "tol", .block = algorithm, .type = number,
     .help = "k-means stops when the centres' total squared shift is at most this times the mean feature variance, and with 0 when no label changes. Fuzzy methods stop when the objective's relative change is below it.",
     .min = 0},
    {.name = "max_seconds", .block = algorithm, .type = number,
     .help = "End the fit after this time with its best result so far.", .min = 1e-6, .zero = "none"},
    {.name = "fuzziness", .block = algorithm, .type = number,
     .help = "The exponent m of the memberships, above 1. auto is 2, or less where that would let the centres collapse; efcm goes half as far above 1.", .min = 1, .max = 30, .zero = "auto", .word = "schwammle-jensen"},
    {.name = "variant", .block = algorithm, .type = choice,
     .help = "For efcm, size-weighted learns each cluster's size, and literal, for study only, searches the memberships by a swarm. For pam, faster is FasterPAM."},
    {.name = "population", .block = algorithm, .type = integer,
     .help = "The number of individuals; for efcm, in the literal variant.", .min = 1, .max = 60000},
    {.name = "max_evaluations", .block = algorithm, .type = integer,
     .help = "The most passes of one individual over the rows, local steps and the polish included.", .min = 1, .max = 1e18, .zero = "none"},
    {.name = "patience", .block = algorithm, .type = integer,
     .help = "Stop after this many generations, or batches, without gain.", .min = 1, .max = max_count, .zero = "none"},
    {.name = "crossover_rate", .block = algorithm, .type = number,
     .help = "The chance that two parents are crossed. In differential evolution it is CR, the chance that a coordinate comes from the mutant.", .min = 0, .max = 1},
    {.name = "mutation_rate", .block = algorithm, .type = number,
     .help = "The chance of a mutation: for ga of each coordinate, for nsga-fmc of each row, and for memetic of each child.", .min = 0, .max = 1},

    {.name = "seed", .block = top, .type = integer,
     .help = "The seed of every random choice.", .min = 0},
    {.name = "scores", .block = top, .type = words,
     .help = "Scores to report, all or none. By default they are those against a truth column, and for score also silhouette, calinski_harabasz and davies_bouldin."},
    {.name = "score_sample", .block = top, .type = integer,
     .help = "Take the silhouette, and the gap, of a seeded sample of this many rows.", .min = 2, .max = max_count, .zero = "all"},
    {.name = "seeds", .block = top, .type = words,
     .help = "For a sweep: the seeds that every setting runs with, as numbers or ranges such as 1..30."},
    {.name = "rank_by", .block = top, .type = text,
     .help = "For a sweep: what is ranked and tested. It is common_objective, evaluations, seconds or the name of a score."},
    {.name = "success_tolerance", .block = top, .type = number,
     .help = "For a sweep: a run succeeds if its common objective exceeds the best by at most this share.", .min = 0},

    {.name = "device", .block = compute, .type = text,
     .help = "Where to run: cpu, cuda, cuda:N, reference, or auto for the faster of CPU and GPU."},
    {.name = "threads", .block = compute, .type = integer,
     .help = "CPU threads. auto takes every core.", .min = 0, .max = max_count, .zero = "auto"},
    {.name = "memory_limit", .block = compute, .type = bytes,
     .help = "The most memory to use, the rows included. Units are powers of 1024.",
     .min = 1, .zero = "none"},
    {.name = "repeats", .block = compute, .type = integer,
     .help = "Timed fits at each size on each device, of which the median counts.", .min = 1, .max = 1000},
    {.name = "row_counts", .block = compute, .type = numbers,
     .help = "The numbers of rows to time. By default a hundredth, a tenth and all.", .min = 1, .max = max_count},

    {.name = "out", .block = output, .type = path,
     .help = "The output folder, by default a new one under runs/. For generate, the .csv or .npy file."},
    {.name = "format", .block = output, .type = choice,
     .help = "The format of labels, centres, distances and memberships."},
    {.name = "top", .block = output, .type = integer,
     .help = "How many of its nearest centres to give each row.", .min = 1, .max = max_count},
    {.name = "top_terms", .block = output, .type = integer,
     .help = "How many of each cluster's heaviest terms to list, for texts.", .min = 1, .max = 1e6},
    {.name = "distances", .block = output, .type = boolean,
     .help = "Also write the distance from every row to every centre."},
    {.name = "memberships", .block = output, .type = boolean,
     .help = "Also write every row's membership of every cluster: 0 or 1 unless the method is fuzzy."},
    {.name = "keep_columns", .block = output, .type = columns,
     .help = "Columns to copy into labels.csv."},
    {.name = "overwrite", .block = output, .type = boolean,
     .help = "Replace the results of an earlier run."},
});
// clang-format on

constexpr auto block_table = std::to_array<BlockInfo>({
    {data, "/data", "Data"},
    {generate, "/data/generate", "Generated data"},
    {preprocess, "/preprocess", "Preprocessing"},
    {algorithm, "/algorithm", "Algorithm"},
    {Block::detect, "/detect", "Anomaly detection"},
    {top, "", "Seed and scores"},
    {compute, "/compute", "Compute"},
    {output, "/output", "Output"},
});

}  // namespace

std::string Option::flag() const {
  if (!own_flag.empty()) return std::string{own_flag};
  std::string dashed = (name.size() == 1 ? "-" : "--") + std::string{name};
  std::ranges::replace(dashed, '_', '-');
  return dashed;
}

std::string Option::pointer() const {
  return std::string{info_of(block).pointer} + '/' + std::string{key()};
}

std::span<const Option> option_table() {
  static const std::vector<Option> table = [] {
    std::vector<Option> joined{shared_options.begin(), shared_options.end()};
    for (const Family& family : families()) {
      joined.insert(joined.end(), family.options.begin(), family.options.end());
    }
    std::ranges::copy(application_options(), std::back_inserter(joined));
    std::ranges::stable_sort(joined, {}, &Option::block);
    return joined;
  }();
  return table;
}

const Option& option_named(std::string_view name) {
  const std::span<const Option> table = option_table();
  const auto found = std::ranges::find(table, name, &Option::name);
  if (found == table.end()) throw std::logic_error{"no option is named " + std::string{name}};
  return *found;
}

std::span<const BlockInfo> blocks() {
  return block_table;
}

}  // namespace covey
