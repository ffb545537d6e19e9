#include "host/run/texts.hpp"

#include "host/api/sparse_support.hpp"
#include "host/engine/sparse_rows.hpp"

namespace covey {

void describe_texts(Staging& files, const Dataset& data, std::int64_t terms_each, Report& report) {
  report.top_terms = top_terms(report.fit->centers, data.features, terms_each);
  files.add(terms_name, terms_csv(report.top_terms));
  report.scores.push_back({"advdc", advdc(*report.fit, data.weights)});
}

std::function<void()> sparse_check(const SavedModel& saved) {
  return [&model = saved.model] { check_sparse_model(model); };
}

}  // namespace covey
