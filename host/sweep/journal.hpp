// The file in which a sweep keeps each run as it finishes. docs/sweeps.md gives the layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "covey/result.hpp"
#include "host/sweep/digest.hpp"

namespace covey {

/// What tables show as an empty cell.
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

struct RunRecord {
  double objective = no_value;
  std::string objective_name;
  double objective_before_polish = no_value;
  double common_objective = no_value;
  std::string common_objective_name;
  std::int64_t clusters = 0;
  std::int64_t iterations = 0;
  std::int64_t evaluations = 0;
  bool converged = false;
  std::string device;
  double seconds = 0;
  std::vector<std::pair<std::string, double>> scores;
  std::vector<std::string> warnings;
  std::span<const HistoryEntry> history;

  /// A score, or one of common_objective, evaluations and seconds. It may be `no_value`.
  double value_of(std::string_view name) const;
};

/// The whole records of a journal, which need not exist. Damaged ones are passed over.
class StoredRuns {
 public:
  /// Throws ConfigError if the file is no journal, or one of a later format.
  explicit StoredRuns(const std::filesystem::path& file);

  const RunRecord* find(const Digest& key) const;

 private:
  /// Returns the length of the record that `bytes` start with, or 0 if they start with none.
  std::size_t read_record(std::string_view bytes);

  /// Histories point into it.
  std::shared_ptr<const void> mapping_;
  std::map<Digest, RunRecord> records_;
};

/// Adds to a journal, from any thread. Throws ResourceError if it cannot write.
class Journal {
 public:
  /// The caller holds the folder's lock.
  Journal(std::filesystem::path file, bool afresh);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  void append(const Digest& key, const RunRecord& record);

  /// Waits until what was appended would outlast a power cut.
  void sync() const;

 private:
  void write(std::string_view bytes);

  std::filesystem::path file_;
  int descriptor_;
  std::mutex writing_;
  std::int64_t end_ = 0;
};

}  // namespace covey
