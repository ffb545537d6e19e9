#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>

#include "covey/settings.hpp"
#include "kernels/threads.hpp"

namespace covey {

/// Throws the ResourceError for a failed write to `path`.
[[noreturn]] void throw_write_error(const std::filesystem::path& path, std::error_code error);

/// A new file. Nothing is buffered, so write it in large pieces.
class OutputFile {
 public:
  /// Messages name `destination`, where the file is meant to end up.
  OutputFile(const std::filesystem::path& path, std::filesystem::path destination);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);

  /// Some file systems report a failed write only here.
  void close();

 private:
  std::filesystem::path destination_;
  int descriptor_;
};

/// Formats rows on all threads and writes them in order, holding a few megabytes a thread.
struct RowWriter {
  /// Appends rows [begin, end) to `bytes`.
  using Formatter = std::function<void(std::int64_t begin, std::int64_t end, std::string& bytes)>;

  const Threads& threads;
  /// May be empty. It hears only of outputs that are large.
  std::function<void(const Progress&)> on_progress;

  /// Rows [begin, end) of a file that has `total`, each of about `cells` cells.
  struct Range {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::int64_t total = 0;
    std::int64_t cells = 1;
  };

  void write(OutputFile& file, const Range& range, const Formatter& format) const;
};

}  // namespace covey
