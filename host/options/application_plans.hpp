// The options of images and of anomaly detection, which go around a fit.
#pragma once

#include <span>
#include <vector>

#include "host/options/plans.hpp"

namespace covey {

std::span<const Option> application_options();

/// What `predict` takes for an image. `bind_pixels` adds what a model would decide.
void bind_picture(Binder& option, PixelOptions& pixels, OutputOptions& output);
void bind_pixels(Binder& option, PixelOptions& pixels);

/// Lets an image's equal colours become one row, if that changes nothing that the plan asks for.
void allow_merging(FitPlan& plan);
void allow_merging(PredictPlan& plan);

void bind_detect(Binder& option, DetectPlan& plan);

/// Makes the config one that detects, if it is not yet.
Config as_detection(Config config);

/// If the config detects, it gains the defaults in which that differs from a plain fit.
Config with_detection_defaults(Config config);

/// What `detect` takes with this method.
std::vector<Setting> detection_settings(const Method& method);

}  // namespace covey
