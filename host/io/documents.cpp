#include "host/io/documents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "covey/error.hpp"
#include "host/io/cells.hpp"
#include "host/io/names.hpp"
#include "host/io/stop_words.hpp"
#include "host/io/term_counts.hpp"
#include "host/io/text_folder.hpp"
#include "kernels/host_memory.hpp"

namespace covey {
namespace {

bool is_folder(const std::string& path) {
  std::error_code unreachable;
  return std::filesystem::is_directory(path, unreachable);
}

bool names_folders(const ReadOptions& options) {
  return !options.paths.empty() && std::ranges::all_of(options.paths, is_folder);
}

void refuse_other_features(const ReadOptions& options) {
  if (options.columns.empty() && options.categorical.empty() && !options.one_hot) return;
  throw ConfigError{{.cause = "the features of texts are their terms, and no other columns",
                     .remedy = "remove --columns, --categorical and --one-hot"}};
}

/// The ids, truth, weights and kept columns, with the texts as the last of those.
Dataset read_columns(ReadOptions options, const Schema* schema, std::unique_ptr<Table> table) {
  std::string column = std::exchange(options.text.column, {});
  if (!table && names_folders(options)) {
    table = open_text_folders(options);
    column = folder_text_column;
  } else if (column.empty()) {
    column = schema->vocabulary->column;
  }
  options.holds_prose = true;
  if (!options.header && !parse_count(column)) options.header = true;
  options.check_sparse = nullptr;
  options.keep_columns.push_back(column);
  try {
    Dataset data = read_roles(std::move(table), options, schema);
    data.schema.id_column = data.ids ? data.ids->name : "";
    // A file without a header has only the position.
    data.schema.vocabulary = {.column = parse_count(column) ? column : data.kept.back().name};
    return data;
  } catch (const ConfigError& error) {
    Problem problem = error.problem();
    if (problem.place == "--keep-columns" && options.keep_columns.size() == 1) {
      problem.place = "--text-column";
    }
    throw ConfigError{problem};
  }
}

/// In the order of their bytes.
std::vector<std::int32_t> choose_terms(const TermCounts& counts, const TextOptions& options,
                                       std::int64_t documents) {
  const TermTable& terms = counts.terms();
  std::vector<bool> stopped(terms.size());
  for (const std::string& word : stop_terms(options.stop_words)) {
    if (const std::int32_t term = terms.find(word); term != TermTable::absent) stopped[term] = true;
  }
  std::vector<std::int32_t> chosen;
  for (std::int32_t term = 0; term < terms.size(); ++term) {
    const std::int64_t found = counts.totals(term).documents;
    const double share = static_cast<double>(found) / static_cast<double>(documents);
    if (!stopped[term] && found >= options.min_df && share <= options.max_df)
      chosen.push_back(term);
  }
  if (std::ssize(chosen) > options.max_features) {
    std::ranges::nth_element(chosen, chosen.begin() + options.max_features, {}, [&](auto term) {
      return std::pair{-counts.totals(term).occurrences, terms[term]};
    });
    chosen.resize(options.max_features);
  }
  std::ranges::sort(chosen, {}, [&](std::int32_t term) { return terms[term]; });
  return chosen;
}

void learn_vocabulary(const TermCounts& counts, const ReadOptions& options, Dataset& data) {
  Vocabulary& vocabulary = *data.schema.vocabulary;
  vocabulary.documents = data.rows_read;
  for (const std::int32_t term : choose_terms(counts, options.text, data.rows_read)) {
    data.schema.columns.push_back({.name = std::string{counts.terms()[term]}});
    vocabulary.frequencies.push_back(counts.totals(term).documents);
  }
  const std::string found = counted(counts.terms().size(), "distinct term");
  if (vocabulary.frequencies.empty()) {
    throw DataError{{.cause = fmt::format("the texts hold {}, and none is kept", found),
                     .remedy = "check --text-column, or keep more with --min-df 1 --max-df 1 "
                               "--stop-words none"}};
  }
  data.notes.push_back(fmt::format("the features are TF-IDF weights of {} of the {}",
                                   vocabulary.frequencies.size(), found));
}

Matrix weigh(TermCounts counts, const Schema& schema, DType dtype) {
  const Vocabulary& vocabulary = *schema.vocabulary;
  std::vector<std::int32_t> columns(counts.terms().size(), -1);
  std::vector<double> weights;
  for (std::int32_t column = 0; column < std::ssize(schema.columns); ++column) {
    const std::int32_t term = counts.terms().find(schema.columns[column].name);
    if (term != TermTable::absent) columns[term] = column;
    weights.push_back(1 + std::log((1 + static_cast<double>(vocabulary.documents)) /
                                   (1 + static_cast<double>(vocabulary.frequencies[column]))));
  }
  return std::move(counts).weigh(columns, weights, dtype);
}

void warn_of_blanks(Dataset& data) {
  const std::int64_t* const starts = data.matrix.sparse.starts;
  std::int64_t blank = 0;
  for (std::int64_t row = 0; row < data.matrix.rows; ++row) {
    blank += starts[row] == starts[row + 1] ? 1 : 0;
  }
  if (blank == 0) return;
  data.warnings.push_back(
      fmt::format("no term of the vocabulary is in {}, whose cluster so means nothing",
                  counted(blank, "text")));
}

}  // namespace

bool names_documents(const ReadOptions& options) {
  return !options.text.column.empty() || names_folders(options);
}

Dataset read_documents(const ReadOptions& options, const Schema* schema,
                       std::unique_ptr<Table> table) {
  if (schema != nullptr && !schema->vocabulary) {
    throw DataError{{.cause = "the data is text, but the model was not fitted to text",
                     .remedy = "give a table with the model's columns, and no --text-column"}};
  }
  if (schema == nullptr) refuse_other_features(options);
  if (options.check_sparse) options.check_sparse();
  Dataset data = read_columns(options, schema, std::move(table));

  const Threads threads{options.threads};
  const MemoryBudget budget{"host memory", options.memory_limit, host_memory_bytes()};
  TermCounts counts{data.kept.back(), threads, budget};
  data.kept.pop_back();
  if (counts.damaged() > 0) {
    data.warnings.push_back(
        fmt::format("bytes that are not UTF-8 are read as blanks in {}; --encoding names another "
                    "encoding",
                    counted(counts.damaged(), "text")));
  }
  if (schema != nullptr) {
    data.schema = *schema;
  } else {
    learn_vocabulary(counts, options, data);
  }
  const Matrix rows = weigh(std::move(counts), data.schema, options.dtype.value_or(DType::float32));
  data.matrix = rows;
  data.storage = std::make_shared<Matrix>(rows);
  data.features = data.schema.feature_names();
  warn_of_blanks(data);
  return data;
}

Inspection inspect_documents(const ReadOptions& options) {
  Dataset data = read_documents(options, nullptr);
  Inspection found{.format = "texts",
                   .rows = data.rows_read,
                   .columns = {{data.schema.vocabulary->column, "text", "feature"}},
                   .notes = std::move(data.notes),
                   .warnings = std::move(data.warnings)};
  if (data.ids) found.columns.push_back({data.ids->name, "text", "id"});
  if (data.truth) found.columns.push_back({data.truth->name, "text", "truth"});
  return found;
}

}  // namespace covey
