// Images as tables with one row a pixel. The values are the stored ones: no colour profile or
// gamma is applied.
#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cstdio>  // jpeglib.h needs it first
#include <vector>

#include <jpeglib.h>

#include "covey/error.hpp"
#include "host/io/array_layout.hpp"
#include "host/io/formats.hpp"
#include "host/io/limits.hpp"

namespace covey {
namespace {

struct Pixels {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t channels = 0;
  bool is_16_bit = false;
  bool had_alpha = false;
  Array<unsigned char> bytes;

  std::int64_t line_bytes() const { return width * channels * (is_16_bit ? 2 : 1); }
  unsigned char* line(std::int64_t y) const { return bytes.data() + (y * line_bytes()); }
};

[[noreturn]] void throw_damaged(const void* file, std::string_view reason) {
  throw DataError{{.place = static_cast<const InputFile*>(file)->name(),
                   .cause = fmt::format("the image cannot be read: {}", reason),
                   .remedy = "check that the file is complete, or save it again as an RGB PNG"}};
}

void allocate(Pixels& image, const InputFile& file) {
  // Deflate packs at most 1032 to 1, and a pixel takes at least a bit. JPEG packs less.
  constexpr std::int64_t most_pixels_a_byte = 8 * 1032;
  const std::int64_t count = image.width * image.height;
  if (count > max_pixels) {
    throw_damaged(&file, fmt::format("it has {} pixels, past the limit of {}", count, max_pixels));
  }
  if (count > most_pixels_a_byte * file.size()) {
    throw_damaged(&file, "its header gives more pixels than the file can hold");
  }
  image.bytes = Array<unsigned char>(image.height * image.line_bytes());
}

Pixels decode_png(InputFile file) {
  struct Decoder {
    const InputFile& file;
    std::int64_t offset = 0;
    png_structp png = nullptr;
    png_infop info = nullptr;
    ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }
  } decoder{file};
  png_structp png = decoder.png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, &file,
      [](png_structp self, const char* reason) { throw_damaged(png_get_error_ptr(self), reason); },
      [](png_structp, const char*) {});
  png_infop info = decoder.info = png_create_info_struct(png);
  if (info == nullptr) throw std::bad_alloc{};
  png_set_read_fn(png, &decoder, [](png_structp self, png_bytep out, std::size_t bytes) {
    auto& from = *static_cast<Decoder*>(png_get_io_ptr(self));
    const std::int64_t count = from.file.read(from.offset, bytes, reinterpret_cast<char*>(out));
    if (static_cast<std::size_t>(count) < bytes) png_error(self, "it is cut short");
    from.offset += count;
  });
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips all metadata
  png_read_info(png, info);
  const bool has_alpha = (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) != 0 ||
                         png_get_valid(png, info, PNG_INFO_tRNS) != 0;
  png_set_expand(png);
  png_set_strip_alpha(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  Pixels image{.width = png_get_image_width(png, info),
               .height = png_get_image_height(png, info),
               .channels = png_get_channels(png, info),
               .is_16_bit = png_get_bit_depth(png, info) == 16,
               .had_alpha = has_alpha};
  allocate(image, file);
  for (std::int64_t y = 0; y < passes * image.height; ++y) {
    png_read_row(png, image.line(y % image.height), nullptr);
  }
  return image;
}

Pixels decode_jpeg(InputFile file) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors), .client_data = &file};
  errors.error_exit = [](j_common_ptr self) {
    std::array<char, JMSG_LENGTH_MAX> reason{};
    self->err->format_message(self, reason.data());
    throw_damaged(self->client_data, reason.data());
  };
  // After a warning (level -1), libjpeg would make up the pixels that are missing.
  errors.emit_message = [](j_common_ptr self, int level) {
    if (level < 0) self->err->error_exit(self);
  };
  jpeg_create_decompress(&jpeg);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> owner{
      &jpeg, jpeg_destroy_decompress};
  const std::shared_ptr<const void> bytes = file.map();
  jpeg_mem_src(&jpeg, static_cast<const unsigned char*>(bytes.get()), file.size());
  jpeg_read_header(&jpeg, TRUE);
  const bool is_gray = jpeg.num_components == 1;
  jpeg.out_color_space = is_gray ? JCS_GRAYSCALE : JCS_RGB;
  Pixels image{.width = jpeg.image_width, .height = jpeg.image_height, .channels = is_gray ? 1 : 3};
  allocate(image, file);
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW line = image.line(jpeg.output_scanline);
    jpeg_read_scanlines(&jpeg, &line, 1);
  }
  return image;
}

}  // namespace

std::unique_ptr<Table> open_image(const InputFile& file) {
  const std::string start = file.read(0, 4);
  const bool is_png = start == "\x89PNG";
  if (!is_png && !start.starts_with("\xff\xd8\xff")) return nullptr;
  const Pixels image = is_png ? decode_png(file) : decode_jpeg(file);
  auto table = open_layout(
      file.with_bytes({reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size()}),
      {.type = image.is_16_bit ? ">u2" : "|u1",
       .rows = image.width * image.height,
       .cols = image.channels},
      "");
  TableInfo& info = table->info;
  info.format = fmt::format("{} image, {} pixels wide and {} high", is_png ? "PNG" : "JPEG",
                            image.width, image.height);
  info.named = true;
  const std::vector<std::string> colors{"red", "green", "blue"};
  for (std::int64_t i = 0; i < image.channels; ++i) {
    info.columns[i].name = image.channels == 1 ? "gray" : colors[i];
  }
  if (image.had_alpha) info.notes.emplace_back("the image's transparency is left out");
  return table;
}

}  // namespace covey
