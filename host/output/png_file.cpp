#include "host/output/png_file.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>
#include <span>
#include <string_view>

namespace covey {
namespace {

std::string big_endian(std::uint64_t number) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::string chunk(std::string_view type, std::string_view content) {
  std::string bytes = big_endian(content.size()).append(type).append(content);
  const auto* const checked = reinterpret_cast<const Bytef*>(bytes.data()) + 4;
  return bytes += big_endian(crc32_z(0, checked, bytes.size() - 4));
}

/// Deflate blocks that end on a whole byte, so that stripes can be joined.
std::string deflated(std::span<std::uint8_t> bytes, bool is_last) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK)
    throw std::bad_alloc{};
  constexpr std::size_t flush_bytes = 16;
  std::string packed(deflateBound(&stream, bytes.size()) + flush_bytes, '\0');
  stream.next_in = bytes.data();
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, is_last ? Z_FINISH : Z_SYNC_FLUSH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

}  // namespace

PngPixels::PngPixels(const PngLayout& layout, const LineMaker& make_line, const Threads& threads)
    : layout_(layout) {
  const std::int64_t step = layout.pixel_bytes();
  const std::int64_t line_bytes = 1 + (layout.width * step);
  const std::int64_t stripe_lines = 1 + ((1 << 18) / line_bytes);
  const std::int64_t stripes = (layout.height + stripe_lines - 1) / stripe_lines;
  chunks_.resize(stripes + 2);
  std::vector<uLong> checksums(stripes);
  threads.for_ranges(layout.height, stripe_lines, [&](std::int64_t begin, std::int64_t end, int) {
    std::vector<std::uint8_t> bytes((end - begin) * line_bytes);
    for (std::int64_t y = begin; y < end; ++y) {
      std::uint8_t* const line = &bytes[(y - begin) * line_bytes];
      make_line(y, line + 1);
      if (step == 1) continue;
      line[0] = 1;  // the filter Sub, which makes equal pixels a run of equal bytes
      for (std::int64_t i = line_bytes - 1; i > step; --i) line[i] -= line[i - step];
    }
    checksums[begin / stripe_lines] = adler32_z(1, bytes.data(), bytes.size());
    chunks_[1 + (begin / stripe_lines)] = chunk("IDAT", deflated(bytes, end == layout.height));
  });
  uLong checksum = 1;
  for (std::int64_t stripe = 0; stripe < stripes; ++stripe) {
    const std::int64_t lines = std::min(stripe_lines, layout.height - (stripe * stripe_lines));
    checksum = adler32_combine(checksum, checksums[stripe], lines * line_bytes);
  }
  chunks_.front() = chunk("IDAT", "\x78\x01");  // zlib's header
  chunks_.back() = chunk("IDAT", big_endian(checksum));
}

void PngPixels::write(OutputFile& file, const std::string& palette,
                      const std::string& alphas) const {
  constexpr std::array<char, 4> color_types{0, 4, 2, 6};
  constexpr char indexed = 3;
  std::string header = big_endian(layout_.width) + big_endian(layout_.height);
  header += {static_cast<char>(layout_.is_16_bit ? 16 : 8),
             palette.empty() ? color_types.at(layout_.samples - 1) : indexed, 0, 0, 0};
  file.write("\x89PNG\r\n\x1a\n" + chunk("IHDR", header));
  if (!palette.empty()) file.write(chunk("PLTE", palette));
  if (!alphas.empty()) file.write(chunk("tRNS", alphas));
  for (const std::string& bytes : chunks_) file.write(bytes);
  file.write(chunk("IEND", ""));
}

}  // namespace covey
