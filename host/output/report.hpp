#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "covey/devices.hpp"
#include "covey/result.hpp"
#include "host/io/dataset.hpp"
#include "host/output/detection_report.hpp"
#include "host/output/top_terms.hpp"

namespace covey {

struct NamedScore {
  std::string name;
  /// Empty if the score is undefined.
  std::optional<double> value;
};

using Scores = std::vector<NamedScore>;

/// What a fit or a prediction came to: the content of result.json.
struct Report {
  std::string algorithm;
  std::int64_t rows = 0;
  std::int64_t rows_used = 0;
  std::vector<std::string> features;
  /// Each cluster's number of rows.
  std::vector<std::int64_t> sizes;
  std::string device;

  /// Not set for a prediction.
  std::optional<Result> fit;
  Scores scores;
  /// The rows of the silhouette's sample, if it took one.
  std::int64_t score_sample = 0;
  std::uint64_t seed = 0;
  /// Counted from 0 among the rows read, those left out included.
  std::vector<std::int64_t> medoids;
  /// Empty unless the rows are texts.
  TopTerms top_terms;

  struct ImageSize {
    std::int64_t width = 0;
    std::int64_t height = 0;
  };
  /// Of the pictures written, if the data was an image.
  std::optional<ImageSize> image;
  std::optional<DetectionReport> detection;

  struct Seconds {
    double read = 0;
    /// The fit or the prediction.
    double work = 0;
    double total = 0;
  } seconds;

  /// Choices that were made in reading the data.
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
  /// A warning about the settings, which belongs in a summary. May be empty.
  std::string advice;

  std::string folder;
  std::vector<std::string> files;
};

/// What `generate` wrote.
struct Generated {
  std::int64_t rows = 0;
  std::int64_t dims = 0;
  std::int64_t k = 0;
  std::uint64_t seed = 0;
  std::string file;
  /// The file that holds each row's true cluster, which for CSV is `file`.
  std::string truth_file;
};

/// One size in `bench`. Times are medians.
struct BenchLine {
  struct Other {
    double seconds = 0;
    /// Without putting the rows on the device.
    double resident_seconds = 0;
    std::int64_t differing_labels = 0;
    /// Its objective over the CPU's.
    double objective_ratio = 1;

    bool is_identical() const { return differing_labels == 0 && objective_ratio == 1; }
  };

  /// What the cost model behind `auto` expects, not knowing how soon the fit will converge.
  struct Predicted {
    double passes = 0;
    double cpu_seconds = 0;
    /// Both are 0 unless the other device is a GPU.
    double gpu_seconds = 0;
    double gpu_start_seconds = 0;
  };

  std::int64_t rows = 0;
  std::int64_t k = 0;
  /// The device that `auto` takes at this size.
  std::string auto_device;
  Predicted predicted;
  double cpu_seconds = 0;
  std::optional<Other> other;
};

struct BenchReport {
  std::string algorithm;
  std::int64_t k = 0;
  std::int64_t dims = 0;
  int threads = 0;
  std::int64_t repeats = 0;
  /// What ran beside the CPU. It is empty if nothing did.
  std::string device;
  std::string why_no_device;
  /// What that device takes once in each process.
  double start_seconds = 0;
  std::vector<BenchLine> lines;
  /// Where it becomes the faster, if it does at the sizes timed.
  std::optional<std::int64_t> wins_from_rows;
  std::optional<std::int64_t> wins_with_start_from_rows;
  std::vector<std::string> warnings;
};

struct DeviceReport {
  Devices devices;
  /// Empty unless they were asked for.
  std::vector<PathCheck> checks;
};

std::string report_json(const Report& report);
std::string report_json(const Generated& generated);
std::string report_json(const Inspection& inspection);
std::string report_json(const BenchReport& report);
std::string report_json(const DeviceReport& report);

/// The files beside a result.json that it lists as its run's. None if it is missing or no report.
std::vector<std::string> files_listed_in(const std::filesystem::path& result_json);

}  // namespace covey
