// The files that have a line for each cluster or iteration.
#pragma once

#include <span>
#include <string>

#include "covey/result.hpp"
#include "host/io/dataset.hpp"
#include "host/output/output_file.hpp"
#include "host/output/output_options.hpp"

namespace covey {

/// In CSV, a category is written as its name.
void write_centers(OutputFile& file, Format format, const MatrixView& centers, const Schema& schema,
                   const RowWriter& writer);

/// Each cluster's size, the mean of each numeric feature, and each category column's commonest
/// value.
void write_profile(OutputFile& file, const Dataset& data, const Result& result,
                   const RowWriter& writer);

std::string history_csv(std::span<const HistoryEntry> history);

std::string front_csv(const Result& result);

}  // namespace covey
