// What commands do for texts and other sparse rows.
#pragma once

#include <functional>

#include "host/output/model_file.hpp"
#include "host/output/report.hpp"
#include "host/output/staging.hpp"

namespace covey {

/// Adds each cluster's top terms to the files and the report of a fit, and ADVDC to its scores.
void describe_texts(Staging& files, const Dataset& data, std::int64_t terms_each, Report& report);

/// For ReadOptions::check_sparse. The model must outlive it.
std::function<void()> sparse_check(const SavedModel& saved);

}  // namespace covey
