#pragma once

#include <span>
#include <string>

#include "host/io/dataset.hpp"
#include "host/output/detection_report.hpp"
#include "host/output/output_file.hpp"

namespace covey {

/// A line for each row read, with its id, score, flag and cluster, its truth, and the kept columns.
void write_alarms(OutputFile& file, const Dataset& data, const Alarms& alarms,
                  const RowWriter& writer);

std::string roc_csv(std::span<const RocPoint> roc);

}  // namespace covey
