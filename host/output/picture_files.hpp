// What is written for an image.
#pragma once

#include <string>
#include <vector>

#include "covey/result.hpp"
#include "host/io/dataset.hpp"
#include "host/output/row_files.hpp"
#include "host/output/staging.hpp"

namespace covey {

std::vector<std::string> picture_file_names();

/// The image in its clusters' colours, its labels as an image, and the palette.
void add_picture_files(Staging& files, const Dataset& data, const Model& model,
                       const Nearest& nearest, const Threads& threads);

/// What `write_labels` would write had the picture's colours not been merged.
void write_merged_labels(OutputFile& file, Format format, const Picture& picture,
                         const Nearest& nearest, const RowWriter& writer);

}  // namespace covey
