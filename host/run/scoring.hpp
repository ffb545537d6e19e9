#pragma once

#include <span>

#include "host/io/dataset.hpp"
#include "host/options/plans.hpp"
#include "host/output/score_report.hpp"
#include "host/run/run.hpp"

namespace covey {

/// Any mix of scores. `truth` and `rows` may be empty unless a score needs them.
Scores score_labels(const MatrixView& rows, std::span<const std::int32_t> labels,
                    std::span<const std::int32_t> truth, std::span<const Score> scores,
                    const ScoreOptions& options, const Settings& settings);

/// What was asked for. By default that is the scores against the truth if there is one and, with
/// `also_internal`, the usual ones of the rows. Throws ConfigError if a score lacks its truth.
std::vector<Score> scores_for(const ScoreRequest& request, bool has_truth,
                              bool also_internal = false);

Scores score_fit(const Dataset& data, const Result& result, const ScoreRequest& request,
                 const Settings& settings);

/// Adds a warning that names the scores that have no value.
void warn_of_undefined(const Scores& scores, std::vector<std::string>& warnings);

ScoreReport run_score(const Config& config, const RunHooks& hooks = {});
ChoiceReport run_choose_k(const Config& config, const RunHooks& hooks = {});

}  // namespace covey
