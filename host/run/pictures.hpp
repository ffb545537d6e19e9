// What a fit or a prediction does besides, if its data is an image.
#pragma once

#include "host/io/dataset.hpp"
#include "host/output/output_folder.hpp"

namespace covey {

/// Checks that the pictures may be written, or that no option counts on them.
void expect_pictures(OutputFolder& folder, const Dataset& data, const ReadOptions& read,
                     const OutputOptions& output);

void describe_picture(const Dataset& data, const OutputOptions& output, Report& report);

}  // namespace covey
