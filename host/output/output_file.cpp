#include "host/output/output_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>
#include <vector>

#include "covey/error.hpp"
#include "kernels/steps/portable.hpp"

namespace covey {

void throw_write_error(const std::filesystem::path& path, std::error_code error) {
  const bool full = error.value() == ENOSPC || error.value() == EDQUOT || error.value() == EFBIG;
  throw ResourceError{{
      .place = path,
      .cause = "cannot write there: " + error.message(),
      .remedy = full ? "free some disk space, or give --out a place with more room"
                     : "give --out a place where you may write",
  }};
}

OutputFile::OutputFile(const std::filesystem::path& path, std::filesystem::path destination)
    : destination_(std::move(destination)),
      descriptor_(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) throw_write_error(destination_, {errno, std::generic_category()});
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      throw_write_error(destination_, {errno, std::generic_category()});
    }
  }
}

void OutputFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) {
    throw_write_error(destination_, {errno, std::generic_category()});
  }
}

void RowWriter::write(OutputFile& file, const Range& range, const Formatter& format) const {
  constexpr std::int64_t cells_in_piece = 1 << 15;
  const std::int64_t piece_rows = ceil_div(cells_in_piece, range.cells);
  const std::int64_t round_pieces = std::int64_t{8} * threads.count();
  const std::int64_t round_rows = piece_rows * round_pieces;

  std::vector<std::string> pieces(round_pieces);
  std::vector<std::string> finished(round_pieces);
  const auto write_finished = [&] {
    for (std::string& piece : finished) {
      file.write(piece);
      piece.clear();
    }
  };
  for (std::int64_t first = range.begin; first < range.end; first += round_rows) {
    const std::int64_t last = std::min(range.end, first + round_rows);
    // Task 0 writes the round before, while the others format this one.
    threads.for_ranges(1 + ceil_div(last - first, piece_rows), 1, [&](std::int64_t task, auto...) {
      if (task == 0) {
        write_finished();
        return;
      }
      const std::int64_t begin = first + (task - 1) * piece_rows;
      // Grown on the stack, since neighbouring strings share a cache line.
      std::string piece = std::move(pieces[task - 1]);
      format(begin, std::min(last, begin + piece_rows), piece);
      pieces[task - 1] = std::move(piece);
    });
    pieces.swap(finished);
    if (on_progress && range.total > round_rows) on_progress({"writing", last, range.total});
  }
  write_finished();
}

}  // namespace covey
