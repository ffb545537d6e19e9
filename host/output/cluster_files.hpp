// The files that have a line for each cluster or iteration.
#pragma once

#include <span>
#include <string>

#include "covey/result.hpp"
#include "host/io/dataset.hpp"
#include "host/output/output_file.hpp"
#include "host/output/output_options.hpp"

namespace covey {

void write_centers(OutputFile& file, Format format, const MatrixView& centers,
                   std::span<const std::string> features, const RowWriter& writer);

/// Each cluster's size, the mean of each feature, and each category column's commonest value.
void write_profile(OutputFile& file, const Dataset& data, const Result& result,
                   const RowWriter& writer);

std::string history_csv(std::span<const HistoryEntry> history);

}  // namespace covey
