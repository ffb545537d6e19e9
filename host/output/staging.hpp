#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/output/output_file.hpp"

namespace covey {

/// Files on their way into a folder. They wait in a hidden folder inside it until `commit`, and
/// without that nothing is left behind, not even the folders that had to be made.
class Staging {
 public:
  /// Throws ResourceError if the folder cannot be written, and ConfigError while another process
  /// has a Staging with the same `tag` there.
  explicit Staging(std::filesystem::path folder, const std::string& tag = "");
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  const std::filesystem::path& folder() const { return folder_; }
  const std::vector<std::string>& names() const { return names_; }

  void add(const std::string& name, const std::function<void(OutputFile&)>& write);
  void add(const std::string& name, std::string_view bytes);

  /// Removes `replaced` from the folder, then moves the files in, in the order of their adding.
  void commit(const std::vector<std::string>& replaced = {});

  /// For a process that is about to end without unwinding: waits for any commit under way, removes
  /// whatever is not committed, and blocks every Staging for good.
  static void abandon_all();

 private:
  void open();
  void remove_leftovers() const;

  std::filesystem::path folder_;
  std::filesystem::path hidden_;
  /// The folders that did not exist, innermost first.
  std::vector<std::filesystem::path> made_;
  std::vector<std::string> names_;
  int lock_ = -1;
};

}  // namespace covey
