#include "host/io/image.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <cstdio>  // jpeglib.h needs it first
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include <jpeglib.h>

#include "covey/error.hpp"
#include "host/io/limits.hpp"

namespace covey {
namespace {

[[noreturn]] void throw_damaged(const void* file, std::string_view reason) {
  throw DataError{{.place = static_cast<const InputFile*>(file)->name(),
                   .cause = fmt::format("the image cannot be read: {}", reason),
                   .remedy = "check that the file is complete, or save it again as an RGB PNG"}};
}

Array<std::uint8_t> allocate(std::int64_t count, std::int64_t pixel_bytes, const InputFile& file) {
  // Deflate packs at most 1032 to 1, and a pixel takes at least a bit. JPEG packs less.
  constexpr std::int64_t most_pixels_a_byte = 8 * 1032;
  if (count > max_pixels) {
    throw_damaged(&file, fmt::format("it has {} pixels, past the limit of {}", count, max_pixels));
  }
  if (count > most_pixels_a_byte * file.size()) {
    throw_damaged(&file, "its header gives more pixels than the file can hold");
  }
  return Array<std::uint8_t>(count * pixel_bytes);
}

/// `exif` is laid out as a TIFF file. Whatever is damaged in it leaves the image as it is stored.
int orientation_in(std::span<const std::uint8_t> exif) {
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && at + bytes <= exif.size(); ++i) {
      value = (value << 8) | exif[at + (exif[0] == 'M' ? i : bytes - 1 - i)];
    }
    return value;
  };
  constexpr std::size_t orientation_tag = 0x112;
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + (12 * i);
    const std::size_t value = number(entry + 8, 2);
    if (number(entry, 2) == orientation_tag && value >= 1 && value <= 8)
      return static_cast<int>(value);
  }
  return 1;
}

/// Moves the alpha that follows each pixel's colour into its own array.
template <class Sample>
void split_alpha(Image& image) {
  const Array<std::uint8_t> alpha(image.pixels());
  auto* const samples = reinterpret_cast<Sample*>(image.colors.data());
  const std::int64_t channels = image.channels;
  const int step = image.maximum() / 255;
  for (std::int64_t pixel = 0, count = image.pixels(); pixel < count; ++pixel) {
    const Sample* const from = samples + (pixel * (channels + 1));
    alpha[pixel] = sizeof(Sample) == 1 ? from[channels] : (from[channels] + step - 1) / step;
    for (std::int64_t c = 0; c < channels; ++c) samples[(pixel * channels) + c] = from[c];
  }
  if (std::ranges::min(alpha) < 255) image.alpha = alpha;
}

Image decode_png(InputFile file) {
  const std::shared_ptr<const void> mapped = file.map();
  struct Decoder {
    std::string_view unread;
    png_structp png = nullptr;
    png_infop info = nullptr;
    ~Decoder() { png_destroy_read_struct(&png, &info, nullptr); }
  } decoder{{static_cast<const char*>(mapped.get()), static_cast<std::size_t>(file.size())}};
  png_structp png = decoder.png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, &file,
      [](png_structp self, const char* reason) { throw_damaged(png_get_error_ptr(self), reason); },
      [](png_structp, const char*) {});
  png_infop info = decoder.info = png_create_info_struct(png);
  if (info == nullptr) throw std::bad_alloc{};
  png_set_read_fn(png, &decoder, [](png_structp self, png_bytep out, std::size_t bytes) {
    std::string_view& unread = static_cast<Decoder*>(png_get_io_ptr(self))->unread;
    if (unread.size() < bytes) png_error(self, "it is cut short");
    std::memcpy(out, unread.data(), bytes);
    unread.remove_prefix(bytes);
  });
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // skips all metadata
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                              reinterpret_cast<png_const_bytep>("eXIf"), 1);
  png_read_info(png, info);
  png_set_expand(png);
  png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const int samples = png_get_channels(png, info);
  Image image{.name = file.name(),
              .width = png_get_image_width(png, info),
              .height = png_get_image_height(png, info),
              .channels = samples < 3 ? 1 : 3,
              .is_16_bit = png_get_bit_depth(png, info) == 16};
  png_uint_32 exif_bytes = 0;
  png_bytep exif = nullptr;
  if (png_get_eXIf_1(png, info, &exif_bytes, &exif) != 0)
    image.orientation = orientation_in({exif, exif_bytes});
  const std::int64_t pixel_bytes = image.is_16_bit ? 2 * samples : samples;
  image.colors = allocate(image.pixels(), pixel_bytes, file);
  for (std::int64_t y = 0; y < passes * image.height; ++y) {
    png_read_row(png, &image.colors[y % image.height * image.width * pixel_bytes], nullptr);
  }
  if (samples > image.channels)
    (image.is_16_bit ? split_alpha<std::uint16_t> : split_alpha<std::uint8_t>)(image);
  return image;
}

int orientation_of(const jpeg_decompress_struct& jpeg) {
  constexpr std::string_view start{"Exif\0\0", 6};
  for (auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::span bytes{marker->data, marker->data_length};
    if (bytes.size() > start.size() && std::ranges::equal(start, bytes.first(start.size())))
      return orientation_in(bytes.subspan(start.size()));
  }
  return 1;
}

Image decode_jpeg(InputFile file) {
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
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
  jpeg_read_header(&jpeg, TRUE);
  const bool is_gray = jpeg.num_components == 1;
  jpeg.out_color_space = is_gray ? JCS_GRAYSCALE : JCS_RGB;
  Image image{.name = file.name(),
              .is_jpeg = true,
              .width = jpeg.image_width,
              .height = jpeg.image_height,
              .channels = is_gray ? 1 : 3,
              .orientation = orientation_of(jpeg)};
  image.colors = allocate(image.pixels(), image.channels, file);
  jpeg_start_decompress(&jpeg);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW line = &image.colors[jpeg.output_scanline * image.width * image.channels];
    jpeg_read_scanlines(&jpeg, &line, 1);
  }
  return image;
}

}  // namespace

Upright Image::upright() const {
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Upright view{.width = width,
               .height = height,
               .origin = (from_right ? width - 1 : 0) + (from_bottom ? pixels() - width : 0),
               .x_step = from_right ? -1 : 1,
               .y_step = from_bottom ? -width : width};
  if (orientation >= 5) {
    std::swap(view.width, view.height);
    std::swap(view.x_step, view.y_step);
  }
  return view;
}

std::optional<Image> decode_image(const InputFile& file) {
  const std::string start = file.read(0, 4);
  if (start == "\x89PNG") return decode_png(file);
  if (start.starts_with("\xff\xd8\xff")) return decode_jpeg(file);
  return std::nullopt;
}

}  // namespace covey
