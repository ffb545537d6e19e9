#include "host/output/detection_files.hpp"

#include "host/output/cells.hpp"
#include "host/output/row_files.hpp"

namespace covey {

void write_alarms(OutputFile& file, const Dataset& data, const Alarms& alarms,
                  const RowWriter& writer) {
  std::vector<std::string> names{"score", "anomaly", "cluster"};
  if (data.truth) names.emplace_back("truth");
  const auto append_cells = [&](std::string& csv, std::int64_t row) {
    append_number(csv, alarms.scores[row]);
    csv += alarms.flags[row] != 0 ? ",1," : ",0,";
    append_number(csv, alarms.labels[row]);
    if (!data.truth) return;
    csv += ',';
    const std::int32_t code = data.truth->codes[row];
    if (code != CategoryColumn::missing) append_text(csv, data.truth->levels[code]);
  };
  write_row_table(file, data, names, append_cells, writer);
}

std::string roc_csv(std::span<const RocPoint> roc) {
  std::string csv = "false_alarm_rate,detection_rate,score\n";
  for (const RocPoint& point : roc) {
    append_number(csv, point.false_alarm_rate);
    append_number(csv += ',', point.detection_rate);
    csv += ',';
    if (&point != roc.data()) append_number(csv, point.score);
    csv += '\n';
  }
  return csv;
}

}  // namespace covey
