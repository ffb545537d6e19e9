#include "host/run/label_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <numeric>
#include <unordered_map>

#include "covey/error.hpp"
#include "host/io/cells.hpp"
#include "host/io/names.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

std::string file_of(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return path;
  return path / (fs::exists(path / "labels.npy", ignored) ? "labels.npy" : "labels.csv");
}

std::optional<std::string> column_named(const Inspection& file, std::string_view name) {
  const auto found = std::ranges::find(
      file.columns, folded(name), [](const ColumnReport& column) { return folded(column.name); });
  return found != file.columns.end() ? std::optional{found->name} : std::nullopt;
}

std::string label_column(const Inspection& file, const std::string& path) {
  if (const auto name = column_named(file, "cluster")) return *name;
  std::vector<std::string> names;
  for (const ColumnReport& column : file.columns) {
    if (column.role != "id" || file.columns.size() == 1) names.push_back(column.name);
  }
  if (names.size() == 1) return names.front();
  throw DataError{{.place = path,
                   .cause = "no column is named cluster; there are " + shown(names),
                   .remedy = "give the column of labels that name"}};
}

/// An id as it was before a writer kept spreadsheets from running it.
std::string_view unguarded(std::string_view id) {
  return id.starts_with('\'') ? id.substr(1) : id;
}

/// For each row read, its line in the file. `key_of` gives a row's key.
template <class KeyOf>
std::vector<std::int64_t> lines_by_key(const TextColumn& keys, KeyOf key_of,
                                       const std::string& path) {
  std::vector<std::int64_t> lines(keys.size());
  std::iota(lines.begin(), lines.end(), 0);
  const auto is_in_place = [&](std::int64_t row) {
    return unguarded(keys[row]) == unguarded(key_of(row));
  };
  if (std::ranges::all_of(lines, is_in_place)) return lines;
  std::unordered_map<std::string_view, std::int64_t> by_key;
  for (const std::int64_t line : lines) by_key[unguarded(keys[line])] = line;
  for (std::int64_t row = 0; row < keys.size(); ++row) {
    const auto found = by_key.extract(unguarded(key_of(row)));
    if (found.empty()) {
      throw DataError{{
          .place = fmt::format("{}, column {}", path, shown(keys.name)),
          .cause =
              fmt::format("no line of its own belongs to the data's row {}", shown(key_of(row))),
          .remedy =
              "give the labels of these very rows, or remove the column to match them in order",
      }};
    }
    lines[row] = found.mapped();
  }
  return lines;
}

/// Each level's label. Missing cells and negative numbers are none.
std::vector<std::int32_t> labels_of_levels(const std::vector<std::string>& levels) {
  std::vector<std::int32_t> labels;
  for (const std::string& level : levels) {
    double number = 0;
    const char* const end = level.data() + level.size();
    const bool is_number = std::from_chars(level.data(), end, number).ptr == end;
    const bool is_none = level.empty() || is_missing(level) || (is_number && number < 0);
    labels.push_back(is_none ? -1 : static_cast<std::int32_t>(labels.size()));
  }
  return labels;
}

}  // namespace

std::vector<std::int32_t> read_labels(const std::string& path, const Dataset& data, int threads) {
  const std::string name = file_of(path);
  ReadOptions read{.paths = {name}, .truth_column = "none", .threads = threads};
  const Inspection layout = inspect_dataset(read);
  const auto id = data.ids ? column_named(layout, data.ids->name) : std::nullopt;
  const auto key = id ? id : column_named(layout, "row");
  read.columns = {label_column(layout, name)};
  read.id_column = "none";
  read.categories = Categories::all;
  if (key) read.keep_columns = {*key};
  const Dataset file = read_dataset(read);
  if (file.rows_read != data.rows_read) {
    throw DataError{{
        .place = name,
        .cause = fmt::format("it has {} for {}", counted(file.rows_read, "label"),
                             counted(data.rows_read, "row")),
        .remedy = "give one label for each row of the data, and none for a row to leave out",
    }};
  }
  std::vector<std::int64_t> lines;
  if (id) {
    lines = lines_by_key(file.kept.at(0), [&](std::int64_t row) { return (*data.ids)[row]; }, name);
  } else if (key) {
    lines =
        lines_by_key(file.kept.at(0), [](std::int64_t row) { return std::to_string(row); }, name);
  }

  const std::vector<std::int32_t> by_level = labels_of_levels(file.schema.columns.at(0).levels);
  std::vector<std::int32_t> labels;
  labels.reserve(data.matrix.rows);
  auto left_out = data.left_out.begin();
  for (std::int64_t row = 0; row < data.rows_read; ++row) {
    if (left_out != data.left_out.end() && *left_out == row) {
      ++left_out;
    } else {
      labels.push_back(by_level.at(std::lround(file.matrix(key ? lines[row] : row, 0))));
    }
  }
  return labels;
}

Matrix read_members(const std::vector<std::string>& paths, const Dataset& data, int threads) {
  Matrix members{DType::float32, data.matrix.rows, std::ssize(paths)};
  for (std::int64_t member = 0; member < members.cols(); ++member) {
    for (std::int64_t row = 0;
         const std::int32_t label : read_labels(paths[member], data, threads)) {
      members.set(row++, member, label);
    }
  }
  return members;
}

}  // namespace covey
