// The files that have a line for each row read, also for those left out.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "covey/covey.hpp"
#include "host/io/dataset.hpp"
#include "host/output/output_file.hpp"
#include "host/output/output_options.hpp"

namespace covey {

/// The row of the file, from 0, that became `matrix_row`.
std::int64_t row_as_read(const Dataset& data, std::int64_t matrix_row);

/// The `top` nearest centres of each row of the matrix. Only CSV needs the distances.
struct Nearest {
  Array<std::int32_t> labels;
  Array<double> distances;
  std::int64_t top = 1;
};

void write_labels(OutputFile& file, Format format, const Dataset& data, const Nearest& nearest,
                  const RowWriter& writer);

/// A CSV file of the id, the columns `own` and the kept ones. append(csv, row of the matrix) adds
/// the cells of `own`, with commas between them.
void write_row_table(OutputFile& file, const Dataset& data, const std::vector<std::string>& own,
                     const std::function<void(std::string&, std::int64_t)>& append,
                     const RowWriter& writer);

/// A column of labels for each member of a Pareto front.
void write_front_labels(OutputFile& file, Format format, const Dataset& data,
                        std::span<const FrontMember> front, const RowWriter& writer);

/// Writes an n x k matrix, such as the distances, as `stream` computes it.
void write_by_cluster(OutputFile& file, Format format, const Dataset& data, std::int64_t k,
                      const std::function<void(const BlockSink&)>& stream, const RowWriter& writer);

}  // namespace covey
