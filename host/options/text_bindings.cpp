#include "host/options/text_bindings.hpp"

#include <algorithm>
#include <array>

#include "host/engine/sparse_rows.hpp"
#include "host/io/documents.hpp"

namespace covey {
namespace {

/// An empty config lists every option.
bool binds_text(const Binder& option) {
  return option.config().entries().empty() || reads_documents(option.config());
}

}  // namespace

bool reads_documents(const Config& config) {
  if (config.find("text_column") != nullptr) return true;
  // A path with no place is not the user's, but stands for an array.
  const Given* const path = config.find("path");
  if (path == nullptr || path->place.empty()) return false;
  ReadOptions read;
  Binder{config}("path", read.paths);
  return names_documents(read);
}

void bind_text(Binder& option, TextOptions& text) {
  if (!binds_text(option)) return;
  option("text_column", text.column);
  option("min_df", text.min_df);
  option("max_df", text.max_df);
  option("max_features", text.max_features);
  option("stop_words", text.stop_words);
}

void bind_top_terms(Binder& option, OutputOptions& output) {
  if (binds_text(option)) option("top_terms", output.top_terms);
}

bool needs_rows(const ScoreRequest& request) {
  return request.takes_all ||
         (request.scores && !std::ranges::all_of(*request.scores, needs_truth));
}

std::function<void()> sparse_check(BoundMethod method, Scale scale) {
  return [method = std::move(method), scale] {
    // A method refuses sparse rows before it finds that there are none.
    constexpr std::array<std::int64_t, 1> starts{};
    try {
      method(MatrixView::csr<double>(nullptr, nullptr, starts.data(), 0, 0), {.scale = scale});
    } catch (const NeedsDenseRows&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it takes them
    }
  };
}

}  // namespace covey
