#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace covey {

/// The files that `patterns` name. The matches of one glob pattern are sorted by their bytes.
std::vector<std::string> expand_paths(const std::vector<std::string>& patterns);

/// A file's bytes, which many threads may read at any offset. What cannot be read so (a pipe,
/// gzip, another encoding) is first written to a nameless temporary file, which costs no memory.
class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::string& path);

  /// The same file in UTF-8.
  InputFile decoded(const std::string& encoding) const;

  /// Other contents under the same name.
  InputFile with_bytes(std::string_view bytes) const;

  /// The name for messages.
  const std::string& name() const { return name_; }
  std::int64_t size() const { return size_; }

  /// Reads up to `bytes`; fewer only where the file ends. Returns how many.
  std::int64_t read(std::int64_t offset, std::int64_t bytes, char* out) const;
  std::string read(std::int64_t offset, std::int64_t bytes) const;

  /// The whole file, read-only.
  std::shared_ptr<const void> map() const;

 private:
  class Descriptor;
  std::shared_ptr<const Descriptor> open() const;
  void append(std::string_view bytes);
  void start_copy();
  void copy_from(const Descriptor& source);

  std::string name_;
  std::int64_t size_ = 0;
  /// Null for a plain file, which is opened for each read: a glob may match more files than a
  /// process can hold open.
  std::shared_ptr<const Descriptor> copy_;
};

}  // namespace covey
