// The options of texts, and whether a plan can take sparse rows.
#pragma once

#include "host/io/read_options.hpp"
#include "host/options/binder.hpp"
#include "host/options/plans.hpp"

namespace covey {

/// Whether the user named a column of texts, or a folder.
bool reads_documents(const Config& config);

/// These bind nothing where the data is not text.
void bind_text(Binder& option, TextOptions& text);
void bind_top_terms(Binder& option, OutputOptions& output);

/// For ReadOptions::check_sparse.
std::function<void()> sparse_check(BoundMethod method, Scale scale);

/// Whether a score is asked for that takes more than the labels and the truth.
bool needs_rows(const ScoreRequest& request);

}  // namespace covey
