#include "host/output/score_report.hpp"

#include "host/output/cells.hpp"
#include "host/output/json.hpp"

namespace covey {
namespace {

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace

std::string report_json(const ScoreReport& report) {
  Json json;
  json["k"] = report.k;
  json["rows"] = report.rows;
  json["rows_used"] = report.rows_used;
  json["features"] = report.features;
  json["scores"] = Json::object();
  for (const auto& [name, value] : report.scores) json["scores"][name] = or_null(value);
  if (report.score_sample > 0) json["score_sample"] = report.score_sample;
  json["seconds"]["total"] = report.seconds;
  json["notes"] = report.notes;
  json["warnings"] = report.warnings;
  return json_text(json);
}

std::string report_json(const ChoiceReport& report) {
  if (!report.written.empty()) return report.written;
  const KChoice& choice = report.choice;
  Json json;
  json["command"] = "choose-k";
  json["best_k"] = choice.best_k;
  json["has_clusters"] = choice.has_clusters;
  json["reason"] = choice.reason;
  json["k"] = choice.ks;
  json["objective"] = choice.objectives;
  for (const Criterion& criterion : choice.criteria) {
    Json& entry = json["criteria"][criterion.name];
    entry["best_k"] = or_null(criterion.best_k);
    entry["votes"] = criterion.votes;
    for (const auto& value : criterion.values) entry["values"].push_back(or_null(value));
    if (criterion.name == "gap") entry["errors"] = choice.gap_errors;
  }
  json["rows"] = report.rows;
  json["rows_used"] = report.rows_used;
  json["features"] = report.features;
  json["score_sample"] = choice.sample_rows;
  json["seed"] = report.seed;
  json["device"] = choice.device;
  json["seconds"]["read"] = report.seconds.read;
  json["seconds"]["fit"] = report.seconds.work;
  json["seconds"]["total"] = report.seconds.total;
  json["notes"] = report.notes;
  json["warnings"] = report.warnings;
  return json_text(json);
}

std::string criteria_csv(const KChoice& choice) {
  std::string csv = "k,objective";
  for (const Criterion& criterion : choice.criteria) {
    if (!criterion.values.empty()) csv += ',' + criterion.name;
  }
  for (std::size_t i = 0; i < choice.ks.size(); ++i) {
    append_number(csv += '\n', choice.ks[i]);
    append_number(csv += ',', choice.objectives[i]);
    for (const Criterion& criterion : choice.criteria) {
      if (criterion.values.empty()) continue;
      csv += ',';
      if (const auto& value = criterion.values[i]) append_number(csv, *value);
    }
  }
  return csv + '\n';
}

}  // namespace covey
