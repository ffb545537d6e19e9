#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "covey/result.hpp"
#include "host/io/dataset.hpp"
#include "host/output/model_file.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// A finished fit with its rows.
struct Clustering {
  Model model;
  Dataset data;
  Array<std::int32_t> labels;

  std::int64_t k() const { return model.centers.rows(); }
};

/// Reads the rows again, as the fit in `folder` did. Throws an Error if they are gone or changed.
Clustering reread_fit(const std::filesystem::path& folder, const Model& model,
                      std::span<const std::int64_t> sizes, const Threads& threads);

/// What is known without the rows: each centre as one row, which weighs its cluster's size.
Clustering centers_as_rows(const SavedModel& saved, std::span<const std::int64_t> sizes);

/// These columns of a file that covey wrote, without the lines that have empty cells.
Dataset read_columns(const std::filesystem::path& file, std::vector<std::string> columns);

}  // namespace covey
