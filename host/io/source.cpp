#include "host/io/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "covey/error.hpp"
#include "host/io/cells.hpp"
#include "host/io/formats.hpp"
#include "host/io/names.hpp"

namespace covey {
namespace {

// In lower case, and without any ".gz" after it.
std::string extension_of(std::string path) {
  std::transform(path.begin(), path.end(), path.begin(), to_lower);
  if (path.ends_with(".gz")) path.resize(path.size() - 3);
  return path.substr(std::min(path.rfind('.'), path.size()));
}

std::unique_ptr<Table> open_table(const std::string& path, const ReadOptions& options,
                                  const Schema* schema, bool is_alone, const Threads& threads) {
  InputFile file{path};
  const std::string extension = extension_of(path);
  if (auto table = open_array(file, extension)) return table;
  if (auto table = open_image(file)) return table;
  if (auto table = open_parquet(file, extension)) return table;
  if (!options.encoding.empty()) file = file.decoded(options.encoding);
  if (extension == ".arff" || is_arff(file)) {
    // Several are matched column by column, as dense rows.
    return open_arff(file, is_alone ? options : ReadOptions{}, schema, threads);
  }
  if (auto table = open_libsvm(file, extension, options, threads)) return table;
  return open_delimited(file, options, threads);
}

std::vector<std::int64_t> match_columns(const TableInfo& first, const TableInfo& other) {
  const auto refuse = [&](const std::string& cause) {
    throw DataError{{.place = other.name,
                     .cause = cause,
                     .remedy = "give only files with the same columns, all with a header or the "
                               "first one alone"}};
  };
  if (other.sparse_names != first.sparse_names) refuse("only one of the files is sparse");
  if (other.named && !first.named) refuse(fmt::format("it has a header, unlike {}", first.name));
  std::vector<std::int64_t> order;
  if (other.named) {
    const ColumnIndex index{other};
    std::vector<bool> taken(other.columns.size());
    for (const TableColumn& column : first.columns) {
      const std::optional<std::int64_t> found = index.find(column.name);
      if (!found || taken[*found]) {
        refuse(fmt::format("it lacks the column {} of {}", shown(column.name), first.name));
      } else {
        taken[*found] = true;
        order.push_back(*found);
      }
    }
  }
  if (other.columns.size() != first.columns.size()) {
    refuse(fmt::format("it has {}, but {} has {}", counted(std::ssize(other.columns), "column"),
                       first.name, first.columns.size()));
  }
  if (std::is_sorted(order.begin(), order.end())) order.clear();
  return order;
}

}  // namespace

Source::Source(const ReadOptions& options, const Threads& threads, const Schema* schema) {
  if (options.paths.empty()) {
    throw ConfigError{
        {.cause = "no data is given", .remedy = "name a file, or - for standard input"}};
  }
  if (!options.decimal.empty() && options.decimal != "." && options.decimal != ",") {
    throw ConfigError{{.place = "--decimal",
                       .cause = fmt::format("{} is not a decimal mark", shown(options.decimal)),
                       .remedy = "give . or ,"}};
  }
  std::unique_ptr<Table> empty;
  const std::vector<std::string> paths = expand_paths(options.paths);
  for (const std::string& path : paths) {
    std::unique_ptr<Table> table = open_table(path, options, schema, paths.size() == 1, threads);
    if (table->info.columns.empty()) {
      empty = std::move(table);
    } else {
      add(std::move(table));
    }
  }
  if (files_.empty()) add(std::move(empty));
  require_rows();
}

Source::Source(std::unique_ptr<Table> table) {
  add(std::move(table));
  require_rows();
}

void Source::require_rows() const {
  if (!parts_.empty()) return;
  throw DataError{
      {.place = info().name,
       .cause = info().named ? "there is a header but no row" : "there are no rows",
       .remedy = std::string{"check that the data is complete"} +
                 (info().delimiter != 0 ? "; give --no-header if its one line is a row" : "")}};
}

void Source::add(std::unique_ptr<Table> table) {
  TableInfo& added = table->info;
  make_names_unique(added);
  for (const RowBlock& block : added.blocks) {
    parts_.push_back(
        {.file = files_.size(), .block = block, .first_row = parts_.empty() ? 0 : rows()});
  }
  std::vector<std::int64_t> order;
  if (!files_.empty()) {
    TableInfo& first = files_[0].table->info;
    order = match_columns(first, added);
    if (added.dtype == DType::float64) first.dtype = DType::float64;
    for (const std::string& note : added.notes) first.notes.push_back(added.name + ": " + note);
    for (const std::string& text : added.warnings)
      first.warnings.push_back(added.name + ": " + text);
  }
  files_.push_back({.table = std::move(table), .order = std::move(order)});
}

void Source::read(const Part& part, char point, Scratch& scratch,
                  const Table::RowVisitor& visit) const {
  const File& file = files_[part.file];
  if (file.order.empty()) {
    file.table->read(part.block, point, scratch, visit);
    return;
  }
  std::vector<Cell> ordered(file.order.size());
  file.table->read(part.block, point, scratch, [&](std::span<const Cell> cells) {
    for (std::size_t i = 0; i < ordered.size(); ++i) ordered[i] = cells[file.order[i]];
    visit(ordered);
  });
}

std::optional<MappedMatrix> Source::map() const {
  return files_.size() == 1 ? files_[0].table->map() : std::nullopt;
}

void Source::fail(const Part& part, const RowFault& fault) const {
  std::string place = files_[part.file].table->place(fault.position);
  if (fault.column >= 0) place += ", column " + shown(info().columns[fault.column].name);
  throw DataError{{.place = place, .cause = fault.cause, .remedy = fault.remedy}};
}

void Source::fail_at(std::int64_t row,
                     const std::function<RowFault(std::span<const Cell>)>& describe) const {
  const Part& part = *std::find_if(parts_.rbegin(), parts_.rend(),
                                   [&](const Part& one) { return one.first_row <= row; });
  Scratch scratch;
  std::int64_t at = part.first_row;
  try {
    read(part, '.', scratch, [&](std::span<const Cell> cells) {
      if (at++ == row) throw describe(cells);
    });
  } catch (const RowFault& fault) {
    fail(part, fault);
  }
  throw std::logic_error{"a row lies outside its file"};
}

}  // namespace covey
