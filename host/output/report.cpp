#include "host/output/report.hpp"

#include <fstream>

#include "host/output/json.hpp"

namespace covey {

namespace {

void add_detection(Json& json, const DetectionReport& report) {
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  json["rows_scored"] = report.rows_scored;
  json["flagged"] = report.flagged;
  json["threshold"] = or_null(report.threshold);
  if (report.is_supervised) json["supervised"] = *report.is_supervised;
  if (!report.rates) return;
  json["attacks"] = report.rates->attacks;
  json["normal_rows"] = report.rates->normal_rows;
  json["detection_rate"] = or_null(report.rates->detection_rate);
  json["false_alarm_rate"] = or_null(report.rates->false_alarm_rate);
  json["auc"] = or_null(report.rates->auc);
  for (const auto* groups : {&report.kinds, &report.families}) {
    for (const AttackGroup& group : *groups) {
      json[groups == &report.kinds ? "by_kind" : "by_family"].push_back(
          {{"name", group.name},
           {"rows", group.rows},
           {"flagged", group.flagged},
           {"detection_rate", group.rate()}});
    }
  }
}

}  // namespace

std::string report_json(const Report& report) {
  Json json;
  json["algorithm"] = report.algorithm;
  json["k"] = report.sizes.size();
  json["rows"] = report.rows;
  json["rows_used"] = report.rows_used;
  json["features"] = report.features;
  json["sizes"] = report.sizes;
  if (const auto& fit = report.fit) {
    json["objective"] = fit->objective;
    json["objective_name"] = fit->objective_name;
    if (fit->objective_before_polish)
      json["objective_before_polish"] = *fit->objective_before_polish;
    if (fit->partition_coefficient) {
      json["fuzziness"] = fit->model.fuzziness;
      json["partition_coefficient"] = *fit->partition_coefficient;
    }
    if (!fit->model.priors.empty()) json["priors"] = fit->model.priors;
    if (fit->train_rows > 0) json["train_rows"] = fit->train_rows;
    if (fit->model.metric == Metric::mixed) json["gamma"] = fit->model.gamma;
    for (const FrontMember& member : fit->front) {
      json["front"].push_back({{fit->front_objectives[0], member.objectives[0]},
                               {fit->front_objectives[1], member.objectives[1]},
                               {"k", member.k},
                               {"chosen", member.chosen}});
    }
    if (!report.medoids.empty()) json["medoids"] = report.medoids;
    if (!fit->objective_by_k.empty()) json["objective_by_k"] = fit->objective_by_k;
    for (const auto& terms : report.top_terms) {
      Json& listed = json["top_terms"].emplace_back(Json::array());
      for (const WeightedTerm& each : terms) listed.push_back(each.term);
    }
    json["within"] = fit->within;
    json["iterations"] = fit->iterations;
    json["evaluations"] = fit->evaluations;
    json["converged"] = fit->converged;
    json["interrupted"] = fit->interrupted;
    json["n_init"] = fit->n_init;
    json["scores"] = Json::object();
    for (const auto& [name, value] : report.scores)
      json["scores"][name] = value ? Json(*value) : Json();
    if (report.score_sample > 0) json["score_sample"] = report.score_sample;
    json["seed"] = report.seed;
  }
  if (report.image)
    json["image"] = {{"width", report.image->width}, {"height", report.image->height}};
  if (report.detection) add_detection(json, *report.detection);
  json["device"] = report.device;
  json["seconds"]["read"] = report.seconds.read;
  json["seconds"][report.fit ? "fit" : "predict"] = report.seconds.work;
  json["seconds"]["total"] = report.seconds.total;
  json["notes"] = report.notes;
  json["warnings"] = report.warnings;
  if (!report.advice.empty()) json["warnings"].push_back(report.advice);
  json["out"] = report.folder;
  json["files"] = report.files;
  json["covey"] = COVEY_VERSION;
  return json_text(json);
}

std::string report_json(const Generated& generated) {
  Json json;
  json["rows"] = generated.rows;
  json["dims"] = generated.dims;
  json["k"] = generated.k;
  json["seed"] = generated.seed;
  json["out"] = generated.file;
  json["truth"] = generated.truth_file;
  return json_text(json);
}

std::string report_json(const Inspection& inspection) {
  Json json;
  json["format"] = inspection.format;
  json["rows"] = inspection.rows;
  json["columns"] = Json::array();
  for (const ColumnReport& column : inspection.columns) {
    Json& entry = json["columns"].emplace_back();
    entry["name"] = column.name;
    entry["type"] = column.type;
    entry["role"] = column.role;
    entry["missing"] = column.missing;
  }
  json["notes"] = inspection.notes;
  json["warnings"] = inspection.warnings;
  return json_text(json);
}

std::string report_json(const BenchReport& report) {
  Json json;
  json["algorithm"] = report.algorithm;
  json["k"] = report.k;
  json["dims"] = report.dims;
  json["threads"] = report.threads;
  json["repeats"] = report.repeats;
  for (const BenchLine& line : report.lines) {
    Json& entry = json["sizes"].emplace_back();
    entry["rows"] = line.rows;
    entry["auto"] = line.auto_device;
    entry["cpu_seconds"] = line.cpu_seconds;
    entry["predicted"]["passes"] = line.predicted.passes;
    entry["predicted"]["cpu_seconds"] = line.predicted.cpu_seconds;
    if (line.predicted.gpu_seconds > 0) {
      entry["predicted"]["device_seconds"] = line.predicted.gpu_seconds;
      entry["predicted"]["start_seconds"] = line.predicted.gpu_start_seconds;
    }
    if (!line.other) continue;
    entry["device_seconds"] = line.other->seconds;
    entry["device_seconds_without_upload"] = line.other->resident_seconds;
    entry["speed_up"] = line.cpu_seconds / line.other->seconds;
    entry["identical"] = line.other->is_identical();
    entry["differing_labels"] = line.other->differing_labels;
    entry["objective_ratio"] = line.other->objective_ratio;
  }
  if (!report.why_no_device.empty()) json["why_no_gpu"] = report.why_no_device;
  if (!report.device.empty()) {
    const auto or_null = [](const auto& rows) { return rows ? Json(*rows) : Json(); };
    json["device"] = report.device;
    json["start_seconds"] = report.start_seconds;
    json["wins_from_rows"] = or_null(report.wins_from_rows);
    json["wins_with_start_from_rows"] = or_null(report.wins_with_start_from_rows);
  }
  json["warnings"] = report.warnings;
  return json_text(json);
}

std::string report_json(const DeviceReport& report) {
  Json json;
  json["cpu"]["threads"] = report.devices.cpu_threads;
  json["cpu"]["instructions"] = report.devices.cpu_instructions;
  json["gpus"] = Json::array();
  for (const Gpu& gpu : report.devices.gpus) {
    Json& entry = json["gpus"].emplace_back();
    entry["index"] = gpu.index;
    entry["name"] = gpu.name;
    entry["compute_capability"] = gpu.compute_capability;
    entry["multiprocessors"] = gpu.multiprocessors;
    entry["memory_bytes"] = gpu.memory_bytes;
  }
  if (report.devices.gpus.empty()) json["why_no_gpu"] = report.devices.why_no_gpu;
  for (const PathCheck& check : report.checks) {
    Json& entry = json["checks"].emplace_back();
    entry["device"] = check.device;
    entry["path"] = check.path;
    entry["passed"] = check.passed;
    entry["detail"] = check.detail;
  }
  return json_text(json);
}

std::vector<std::string> files_listed_in(const std::filesystem::path& result_json) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(result_json, ignored)) return {};
  const auto drop_nested = [](int depth, Json::parse_event_t, Json&) { return depth <= 2; };
  const Json json =
      Json::parse(std::ifstream{result_json}, drop_nested, /*allow_exceptions=*/false);
  if (!json.contains("covey") || !json.contains("files")) return {};
  std::vector<std::string> names;
  for (const Json& entry : json["files"]) {
    if (!entry.is_string()) continue;
    const auto& name = entry.get_ref<const std::string&>();
    if (!name.empty() && name.find('/') == std::string::npos) names.push_back(name);
  }
  return names;
}

}  // namespace covey
