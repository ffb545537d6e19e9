#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "host/io/read_options.hpp"
#include "host/io/schema.hpp"
#include "host/io/table.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// One or more files as one table, with the columns in the order of the first.
class Source {
 public:
  /// A block of one file.
  struct Part {
    std::size_t file = 0;
    RowBlock block;
    std::int64_t first_row = 0;
  };

  /// Both throw DataError unless there is a row.
  Source(const ReadOptions& options, const Threads& threads, const Schema* schema = nullptr);
  explicit Source(std::unique_ptr<Table> table);

  /// The first file's, with the notes and warnings of all.
  const TableInfo& info() const { return files_[0].table->info; }
  const std::vector<Part>& parts() const { return parts_; }
  std::int64_t rows() const { return parts_.back().first_row + parts_.back().block.rows; }

  /// As Table::read, and throws as it does.
  void read(const Part& part, char point, Scratch& scratch, const Table::RowVisitor& visit) const;

  std::optional<MappedMatrix> map() const;
  /// Null unless this is one image.
  const Image* image() const { return files_.size() == 1 ? files_[0].table->image() : nullptr; }

  /// Throws the DataError for a fault that `read` met.
  [[noreturn]] void fail(const Part& part, const RowFault& fault) const;

  /// Reads a row again to throw what `describe` makes of it, with its file and line.
  [[noreturn]] void fail_at(std::int64_t row,
                            const std::function<RowFault(std::span<const Cell>)>& describe) const;

 private:
  struct File {
    std::unique_ptr<Table> table;
    /// Where it has each column of the first file. Empty if in the same place.
    std::vector<std::int64_t> order;
  };

  void add(std::unique_ptr<Table> table);
  void require_rows() const;

  std::vector<File> files_;
  std::vector<Part> parts_;
};

}  // namespace covey
