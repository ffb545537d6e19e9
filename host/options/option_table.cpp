#include <algorithm>
#include <array>
#include <stdexcept>

#include "host/options/option.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

constexpr double max_count = std::numeric_limits<std::int32_t>::max();
// Keeps generated rows finite in float32.
constexpr double max_coordinate = 1e30;

// clang-format off
constexpr auto table = std::to_array<Option>({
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
    {.name = "metric", .block = algorithm, .type = choice,
     .help = "The cost of a row at a centre."},
    {.name = "init", .block = algorithm, .type = choice_or_path,
     .help = "How to start: a seeding, or a file of centres in the data's own units, which also sets k. auto is kmeans++, or kmeans-parallel for many rows and clusters."},
    {.name = "n_init", .block = algorithm, .type = integer,
     .help = "Restarts, of which the best is kept. auto takes several for a small job. From a file of centres, only a search makes more than one.",
     .min = 1, .max = 1e6, .zero = "auto"},
    {.name = "n_trials", .block = algorithm, .type = integer,
     .help = "Candidates for each k-means++ centre. auto is 2 + floor(ln k). kmeans-parallel takes more where they are cheap.",
     .min = 1, .max = 32, .zero = "auto"},
    {.name = "rounds", .block = algorithm, .type = integer,
     .help = "Passes in which kmeans-parallel draws candidates.", .min = 1, .max = 100},
    {.name = "oversampling", .block = algorithm, .type = number,
     .help = "Candidates that each of those passes draws, as a multiple of k.", .min = 0.1, .max = 100},
    {.name = "train_rows", .block = algorithm, .type = integer,
     .help = "Fit a seeded sample of this many rows, and then label and score all.", .min = 1, .max = max_count, .zero = "all"},
    {.name = "batch_size", .block = algorithm, .type = integer,
     .help = "The rows in each batch.", .min = 1, .max = 1e8},
    {.name = "max_iter", .block = algorithm, .type = integer,
     .help = "The most iterations, or generations, of one restart. For a search, a budget lifts the default. For mini-batches, it counts passes.", .min = 0, .max = max_count},
    {.name = "tol", .block = algorithm, .type = number,
     .help = "k-means stops when the centres' total squared shift is at most this times the mean feature variance, and with 0 when no label changes. Fuzzy methods stop when the objective's relative change is below it.",
     .min = 0},
    {.name = "max_seconds", .block = algorithm, .type = number,
     .help = "End the fit after this time with its best result so far.", .min = 1e-6, .zero = "none"},
    {.name = "empty_action", .block = algorithm, .type = choice,
     .help = "What happens to a cluster that loses all its rows."},
    {.name = "fuzziness", .block = algorithm, .type = number,
     .help = "The exponent m of the memberships, above 1. auto is 2, or less where that would let the centres collapse; efcm goes half as far above 1.", .min = 1, .max = 30, .zero = "auto", .word = "schwammle-jensen"},
    {.name = "m_membership", .block = algorithm, .type = number,
     .help = "The exponent that sets the memberships, above 1. auto is the fuzziness.", .min = 1, .max = 30, .zero = "auto"},
    {.name = "m_center", .block = algorithm, .type = number,
     .help = "The power of the memberships that weights the centres. auto is the fuzziness.", .min = 1e-3, .max = 30, .zero = "auto"},
    {.name = "m_objective", .block = algorithm, .type = number,
     .help = "The power of the memberships in the objective. auto is the fuzziness.", .min = 1e-3, .max = 30, .zero = "auto"},
    {.name = "variant", .block = algorithm, .type = choice,
     .help = "size-weighted learns each cluster's size. literal searches the memberships by a swarm, and is for study only."},
    {.name = "prior_update", .block = algorithm, .type = choice,
     .help = "How a cluster's size is learnt: from its share of the memberships, or exactly from its cost."},
    {.name = "exponent", .block = algorithm, .type = number,
     .help = "The power of the memberships in the literal variant's objective.", .min = 1, .max = 30},
    {.name = "fitness", .block = algorithm, .type = choice,
     .help = "What a search minimises."},
    {.name = "population", .block = algorithm, .type = integer,
     .help = "The number of individuals; for efcm, in the literal variant.", .min = 1, .max = 60000},
    {.name = "max_evaluations", .block = algorithm, .type = integer,
     .help = "The most passes of one individual over the rows, local steps and the polish included.", .min = 1, .max = 1e18, .zero = "none"},
    {.name = "patience", .block = algorithm, .type = integer,
     .help = "Stop after this many generations, or batches, without gain.", .min = 1, .max = max_count, .zero = "none"},
    {.name = "local_steps", .block = algorithm, .type = integer,
     .help = "Local steps (for sse, of k-means) that each candidate takes before it is scored.", .min = 0, .max = 1e4},
    {.name = "polish", .block = algorithm, .type = boolean,
     .help = "End with local steps from the best individual, and from nudged copies of it, until they gain nothing."},
    {.name = "align", .block = algorithm, .type = boolean,
     .help = "Put the first individuals' centres in one order, so that like is mixed with like. It applies up to k = 512."},
    {.name = "inertia", .block = algorithm, .type = number,
     .help = "The share of its last step that an individual keeps, at first.", .min = 0, .max = 2},
    {.name = "inertia_end", .block = algorithm, .type = number,
     .help = "The inertia in the last generation. Unless it is set, a swarm's is constant.", .min = 0, .max = 2},
    {.name = "c1", .block = algorithm, .type = number,
     .help = "The pull towards a particle's own best position.", .min = 0, .max = 4},
    {.name = "c2", .block = algorithm, .type = number,
     .help = "The pull towards the swarm's best position.", .min = 0, .max = 4},
    {.name = "v_max", .block = algorithm, .type = number,
     .help = "A particle's greatest speed, as a share of each feature's range.", .min = 1e-9, .max = 1},
    {.name = "mode", .block = algorithm, .type = choice,
     .help = "Whether k-means follows the swarm, or takes a step in each generation."},
    {.name = "pso_iter", .block = algorithm, .type = integer,
     .help = "Generations before k-means, in sequential mode.", .min = 0, .max = max_count},
    {.name = "strategy", .block = algorithm, .type = choice,
     .help = "Whether a mutant starts from a random member or from the best."},
    {.name = "scale_factor", .block = algorithm, .type = number,
     .help = "F, the multiple of a difference of two members that makes a mutant.", .min = 0, .max = 2},
    {.name = "crossover_rate", .block = algorithm, .type = number,
     .help = "CR, the chance that a coordinate comes from the mutant.", .min = 0, .max = 1},
    {.name = "f_min", .block = algorithm, .type = number,
     .help = "F while the members' fitnesses vary as much as at first.", .min = 0, .max = 2},
    {.name = "f_max", .block = algorithm, .type = number,
     .help = "F once they are equal.", .min = 0, .max = 2},
    {.name = "cr_min", .block = algorithm, .type = number,
     .help = "CR while the members' fitnesses vary as much as at first.", .min = 0, .max = 1},
    {.name = "cr_max", .block = algorithm, .type = number,
     .help = "CR once they are equal.", .min = 0, .max = 1},
    {.name = "memeplexes", .block = algorithm, .type = integer,
     .help = "The number of groups of frogs.", .min = 1, .max = 30000},
    {.name = "local_iter", .block = algorithm, .type = integer,
     .help = "Leaps in each group between two shuffles.", .min = 1, .max = 1e4},
    {.name = "step_max", .block = algorithm, .type = number,
     .help = "The longest leap, as a share of each feature's range.", .min = 1e-9, .max = 1},

    {.name = "seed", .block = top, .type = integer,
     .help = "The seed of every random choice.", .min = 0},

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
    {top, "", "Randomness"},
    {compute, "/compute", "Compute"},
    {output, "/output", "Output"},
});

}  // namespace

std::string Option::flag() const {
  std::string dashed = (name.size() == 1 ? "-" : "--") + std::string{name};
  std::ranges::replace(dashed, '_', '-');
  return dashed;
}

std::string Option::pointer() const {
  return std::string{info_of(block).pointer} + '/' + std::string{key()};
}

std::span<const Option> option_table() {
  return table;
}

const Option& option_named(std::string_view name) {
  const auto* const found = std::ranges::find(table, name, &Option::name);
  if (found == table.end()) throw std::logic_error{"no option is named " + std::string{name}};
  return *found;
}

std::span<const BlockInfo> blocks() {
  return block_table;
}

}  // namespace covey
