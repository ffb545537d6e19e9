#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "covey/detect.hpp"
#include "covey/result.hpp"
#include "host/io/schema.hpp"

namespace covey {

/// A model with what is needed to read new files as its own was read.
struct SavedModel {
  Model model;
  Schema schema;
  /// The precision that the user asked for, if any.
  std::optional<DType> dtype;
  /// Set for the model of a detection.
  std::optional<AlarmRule> alarm;
  /// With `alarm`, the true class of normal rows, if that was known.
  std::string normal;
};

constexpr const char* model_file_name = "model.covey";

/// The content of a model file. docs/output.md gives the layout.
std::string encode_model(const SavedModel& saved);

/// Throws DataError, naming `place`, unless `bytes` are a whole model that this release can read.
SavedModel decode_model(std::string_view bytes, const std::string& place);

/// The model file of a run's folder, or else `path` itself.
std::filesystem::path model_path(const std::filesystem::path& path);

SavedModel load_model(const std::filesystem::path& file);

}  // namespace covey
