#include "host/run/stages.hpp"

#include <filesystem>

#include "host/engine/device_choice.hpp"
#include "host/run/blobs.hpp"
#include "host/run/label_file.hpp"

namespace covey {

void require_device(const Compute& compute) {
  if (compute.device.starts_with("cuda")) choose_backend(compute, {});
}

std::string title_of(const ReadOptions& read) {
  if (read.paths.empty()) return "generated";
  return read.paths.front() == "-" ? "stdin" : std::filesystem::path{read.paths.front()}.stem();
}

Dataset load_data(const FitPlan& plan, const Threads& threads) {
  return plan.blobs ? generate_dataset(*plan.blobs, plan.read, threads) : read_dataset(plan.read);
}

std::optional<Matrix> read_start(const FitPlan& plan, const Dataset& data) {
  if (!plan.init_file.empty()) return read_centers(plan.init_file, data.schema);
  if (!plan.member_files.empty()) return read_members(plan.member_files, data, plan.read.threads);
  return std::nullopt;
}

}  // namespace covey
