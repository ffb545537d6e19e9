#include "host/io/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <glob.h>
#include <iconv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "covey/error.hpp"

namespace covey {
namespace {

constexpr std::int64_t piece_bytes = std::int64_t{1} << 18;

std::string last_error() {
  return std::generic_category().message(errno);
}

[[noreturn]] void throw_unreadable(const std::string& name, const std::string& reason) {
  throw DataError{{.place = name,
                   .cause = "cannot be read: " + reason,
                   .remedy = "check the path, and that the file is complete and readable"}};
}

[[noreturn]] void throw_no_copy(const std::string& name) {
  throw ResourceError{{.place = name,
                       .cause = "cannot make a temporary copy: " + last_error(),
                       .remedy = "set TMPDIR to a folder with room, or give a plain UTF-8 file"}};
}

}  // namespace

std::vector<std::string> expand_paths(const std::vector<std::string>& patterns) {
  std::vector<std::string> paths;
  for (const std::string& pattern : patterns) {
    if (access(pattern.c_str(), F_OK) == 0) {  // a real name may hold brackets
      paths.push_back(pattern);
      continue;
    }
    glob_t found{};
    glob(pattern.c_str(), GLOB_NOCHECK | GLOB_NOSORT, nullptr, &found);
    const auto first = paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    std::sort(first, paths.end());
    globfree(&found);
  }
  return paths;
}

class InputFile::Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int number() const { return number_; }

 private:
  int number_;
};

InputFile::InputFile(const std::string& path) : name_(path) {
  if (path == "-") {
    name_ = "standard input";
    copy_from(Descriptor{dup(STDIN_FILENO)});
    return;
  }
  const auto file = open();
  struct stat status{};
  if (fstat(file->number(), &status) != 0) throw_unreadable(name_, last_error());
  if (S_ISDIR(status.st_mode)) {
    throw DataError{{.place = name_,
                     .cause = "this is a folder",
                     .remedy = fmt::format("name a file, or a pattern such as '{}/*.csv'", path)}};
  }
  size_ = status.st_size;
  if (!S_ISREG(status.st_mode) || read(0, 3) == "\x1f\x8b\x08") copy_from(*file);
}

std::shared_ptr<const InputFile::Descriptor> InputFile::open() const {
  if (copy_) return copy_;
  const int number = ::open(name_.c_str(), O_RDONLY | O_CLOEXEC);
  if (number < 0) throw_unreadable(name_, last_error());
  return std::make_shared<Descriptor>(number);
}

void InputFile::start_copy() {
  const char* folder = std::getenv("TMPDIR");
  std::string path = fmt::format("{}/covey-XXXXXX", folder != nullptr ? folder : P_tmpdir);
  const int number = mkostemp(path.data(), O_CLOEXEC);
  if (number < 0) throw_no_copy(name_);
  unlink(path.c_str());
  copy_ = std::make_shared<Descriptor>(number);
  size_ = 0;
}

void InputFile::append(std::string_view bytes) {
  const auto count = std::ssize(bytes);
  for (std::int64_t done = 0; done < count;) {
    const std::int64_t written = write(copy_->number(), &bytes[done], count - done);
    if (written < 0) throw_no_copy(name_);
    done += written;
  }
  size_ += count;
}

void InputFile::copy_from(const Descriptor& source) {
  // zlib passes on unchanged whatever is not gzip.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream{gzdopen(dup(source.number()), "rb"),
                                                          gzclose};
  if (!stream) throw_unreadable(name_, last_error());
  gzbuffer(stream.get(), piece_bytes / 2);
  start_copy();
  std::string piece(piece_bytes, '\0');
  for (int count = 0; (count = gzread(stream.get(), piece.data(), piece_bytes)) > 0;) {
    append({piece.data(), piece.data() + count});
  }
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status == Z_ERRNO) throw_unreadable(name_, last_error());
  if (status != Z_OK) throw_unreadable(name_, "its gzip data is damaged or cut short");
}

InputFile InputFile::with_bytes(std::string_view bytes) const {
  InputFile result = *this;
  result.start_copy();
  result.append(bytes);
  return result;
}

InputFile InputFile::decoded(const std::string& encoding) const {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    throw ConfigError{{.place = "--encoding",
                       .cause = fmt::format("\"{}\" is not a known encoding", encoding),
                       .remedy = "use a name from `iconv --list`, such as windows-1252 or UTF-16"}};
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter{opened, iconv_close};
  InputFile result = with_bytes({});
  std::string converted(piece_bytes, '\0');
  for (std::int64_t offset = 0; offset < size_;) {
    std::string piece = read(offset, piece_bytes);
    char* in = piece.data();
    char* out = converted.data();
    std::size_t in_left = piece.size();
    std::size_t out_left = converted.size();
    // It stops at a full buffer, a cut character or a bad byte. Only the last stops it for good.
    iconv(opened, &in, &in_left, &out, &out_left);
    if (in == piece.data()) {
      throw DataError{{.place = fmt::format("{}, byte {}", name_, offset),
                       .cause = fmt::format("this is not {} text", encoding),
                       .remedy = "give the file's own encoding with --encoding"}};
    }
    result.append({converted.data(), out});
    offset += in - piece.data();
  }
  return result;
}

std::int64_t InputFile::read(std::int64_t offset, std::int64_t bytes, char* out) const {
  const auto file = open();
  const std::int64_t wanted = std::clamp<std::int64_t>(size_ - offset, 0, bytes);
  for (std::int64_t done = 0; done < wanted;) {
    const std::int64_t count = pread(file->number(), out + done, wanted - done, offset + done);
    if (count <= 0) throw_unreadable(name_, count < 0 ? last_error() : "it shrank meanwhile");
    done += count;
  }
  return wanted;
}

std::string InputFile::read(std::int64_t offset, std::int64_t bytes) const {
  std::string text(std::clamp<std::int64_t>(size_ - offset, 0, bytes), '\0');
  read(offset, bytes, text.data());
  return text;
}

std::shared_ptr<const void> InputFile::map() const {
  void* memory = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, open()->number(), 0);
  if (memory == MAP_FAILED) {
    throw ResourceError{{.place = name_,
                         .cause = "cannot be mapped into memory: " + last_error(),
                         .remedy = "raise the limit on address space, or copy it to a local disk"}};
  }
  return {memory, [size = size_](void* mapped) { munmap(mapped, size); }};
}

}  // namespace covey
