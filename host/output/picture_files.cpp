#include "host/output/picture_files.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cstring>

#include "host/engine/scaling.hpp"
#include "host/engine/statistics.hpp"
#include "host/io/npy.hpp"
#include "host/io/picture.hpp"
#include "host/io/pixel_features.hpp"
#include "host/output/cells.hpp"
#include "host/output/png_file.hpp"

namespace covey {
namespace {

constexpr const char* segmented_name = "segmented.png";
constexpr const char* label_image_name = "labels.png";
constexpr const char* palette_name = "palette.csv";

Array<std::int32_t> first_labels(const Nearest& nearest) {
  if (nearest.top == 1) return nearest.labels;
  const Array<std::int32_t> labels(nearest.labels.size() / nearest.top);
  for (std::size_t row = 0; row < labels.size(); ++row)
    labels[row] = nearest.labels[row * nearest.top];
  return labels;
}

std::vector<Color> palette_of(const Dataset& data, const Model& model,
                              std::span<const std::int32_t> labels, const Threads& threads) {
  const bool are_directions = model.metric == Metric::cosine ||
                              model.metric == Metric::correlation ||
                              model.scaling.kind == Scale::unit;
  const std::int64_t k = model.centers.rows();
  const Matrix centers = are_directions
                             ? cluster_means(data.matrix, data.weights, labels, k, threads)
                             : unscale(model.centers, model.scaling);
  const PixelFeatures features{data.picture->coding, data.picture->image};
  std::vector<Color> palette(k);
  for (std::int64_t c = 0; c < k; ++c) palette[c] = features.color_of(centers, c);
  return palette;
}

std::string palette_csv(const Picture& picture, std::span<const Color> palette,
                        std::span<const std::int32_t> labels) {
  const std::vector<std::int64_t> sizes = picture.sizes(labels, std::ssize(palette));
  const int step = picture.image.maximum() / 255;
  const auto byte = [&](int value) { return (value + (step / 2)) / step; };
  std::string csv = "cluster,red,green,blue,hex,pixels,share\n";
  for (std::size_t c = 0; c < palette.size(); ++c) {
    const auto [red, green, blue] = palette[c];
    csv += fmt::format("{},{},{},{},#{:02x}{:02x}{:02x},{},{}\n", c, red, green, blue, byte(red),
                       byte(green), byte(blue), sizes[c],
                       static_cast<double>(sizes[c]) / static_cast<double>(picture.pixels_inside));
  }
  return csv;
}

/// Calls put(label or Picture::outside, pixel, its bytes) for each pixel of the upright image.
template <class Put>
PngPixels draw(const Picture& picture, std::span<const std::int32_t> labels, int samples,
               bool is_16_bit, const Threads& threads, Put put) {
  const Upright view = picture.image.upright();
  const PngLayout layout{view.width, view.height, samples, is_16_bit};
  const auto make_line = [&](std::int64_t y, std::uint8_t* out) {
    // Copies, since the compiler must assume that a store of bytes changes anything else.
    const Upright own = view;
    const std::int32_t* const rows = picture.rows.data();
    const std::int32_t* const of_rows = labels.data();
    const std::int64_t step = layout.pixel_bytes();
    for (std::int64_t x = 0; x < own.width; ++x) {
      const std::int32_t row = rows[own.pixel(x, y)];
      put(row == Picture::outside ? row : of_rows[row], own.pixel(x, y), out + (x * step));
    }
  };
  return {layout, make_line, threads};
}

void put_sample(std::uint8_t*& out, int value, bool is_16_bit) {
  if (is_16_bit) *out++ = static_cast<std::uint8_t>(value >> 8);
  *out++ = static_cast<std::uint8_t>(value);
}

PngPixels repaint(const Picture& picture, std::span<const Color> palette,
                  std::span<const std::int32_t> labels, const Threads& threads) {
  const Image& image = picture.image;
  const int channels = picture.coding.is_gray ? 1 : 3;
  const bool has_alpha = !image.alpha.empty() || picture.pixels_inside < image.pixels();
  const int step = image.maximum() / 255;
  const auto put = [&](std::int32_t label, std::int64_t pixel, std::uint8_t* out) {
    const bool is_inside = label != Picture::outside;
    for (int c = 0; c < channels; ++c)
      put_sample(out, is_inside ? palette[label][c] : 0, image.is_16_bit);
    if (!has_alpha) return;
    const int alpha = image.alpha.empty() ? 255 : image.alpha[pixel];
    put_sample(out, is_inside ? alpha * step : 0, image.is_16_bit);
  };
  return draw(picture, labels, channels + (has_alpha ? 1 : 0), image.is_16_bit, threads, put);
}

/// The labels' own pixels, with a palette whose last colour is transparent if there is a mask.
void write_indexed(OutputFile& file, const PngPixels& labels, std::span<const Color> palette,
                   bool is_masked) {
  std::string colors;
  for (const Color& color : palette) colors.append(color.begin(), color.end());
  if (is_masked) colors.resize(std::size_t{3} * 256);
  labels.write(file, colors, is_masked ? std::string(255, '\xff') + '\0' : "");
}

/// A line of labels.csv after its row number, which all pixels of one colour share.
struct LineEnd {
  std::array<char, 39> text;
  std::uint8_t length;
};

Array<LineEnd> line_ends(const Nearest& nearest, const Threads& threads) {
  const Array<LineEnd> ends(nearest.labels.size());
  threads.for_ranges(std::ssize(ends), 1 << 14, [&](std::int64_t begin, std::int64_t end, int) {
    std::string text;
    for (std::int64_t row = begin; row < end; ++row) {
      append_number(text = ',', nearest.labels[row]);
      append_number(text += ',', nearest.distances[row]);
      text += '\n';
      ends[row].length = text.copy(ends[row].text.data(), ends[row].text.size());
    }
  });
  return ends;
}

}  // namespace

std::vector<std::string> picture_file_names() {
  return {segmented_name, label_image_name, palette_name};
}

void add_picture_files(Staging& files, const Dataset& data, const Model& model,
                       const Nearest& nearest, const Threads& threads) {
  const Picture& picture = *data.picture;
  const Array<std::int32_t> labels = first_labels(nearest);
  const std::vector<Color> palette = palette_of(data, model, labels, threads);
  // The greatest value of a label's type stands for the pixels outside the mask.
  const bool are_bytes = palette.size() <= 255;
  const bool are_colors = palette.size() > 65535;
  const auto put = [=](std::int32_t label, std::int64_t /*pixel*/, std::uint8_t* out) {
    if (are_colors) put_sample(out, label >> 16, false);
    put_sample(out, label, !are_bytes);
  };
  const PngPixels label_pixels =
      draw(picture, labels, are_colors ? 3 : 1, !are_bytes && !are_colors, threads, put);
  const Image& image = picture.image;
  files.add(segmented_name, [&](OutputFile& file) {
    if (are_bytes && !picture.coding.is_gray && !image.is_16_bit && image.alpha.empty()) {
      write_indexed(file, label_pixels, palette, picture.pixels_inside < image.pixels());
    } else {
      repaint(picture, palette, labels, threads).write(file);
    }
  });
  files.add(label_image_name, [&](OutputFile& file) { label_pixels.write(file); });
  files.add(palette_name, palette_csv(picture, palette, labels));
}

void write_merged_labels(OutputFile& file, Format format, const Picture& picture,
                         const Nearest& nearest, const RowWriter& writer) {
  const std::int64_t pixels = picture.image.pixels();
  const RowWriter::Range range{.end = pixels, .total = pixels, .cells = 3};
  if (format == Format::npy) {
    file.write(npy_header("<i4", std::array{pixels}));
    writer.write(file, range, [&](std::int64_t begin, std::int64_t end, std::string& bytes) {
      for (const std::int32_t row : std::span{picture.rows}.subspan(begin, end - begin)) {
        append_bytes(bytes, row == Picture::outside ? row : nearest.labels[row]);
      }
    });
    return;
  }
  const Array<LineEnd> ends = line_ends(nearest, writer.threads);
  constexpr LineEnd left_out{{",,\n"}, 3};
  constexpr std::int64_t most_digits = 10;
  file.write("row,cluster,distance\n");
  writer.write(file, range, [&](std::int64_t begin, std::int64_t end, std::string& csv) {
    const std::size_t start = csv.size();
    csv.resize(start + ((end - begin) * (most_digits + sizeof(LineEnd))));
    char* out = &csv[start];
    const std::int32_t* const rows = picture.rows.data();
    const LineEnd* const of_rows = ends.data();
    for (std::int64_t pixel = begin; pixel < end; ++pixel) {
      out = std::to_chars(out, out + most_digits, static_cast<std::uint32_t>(pixel)).ptr;
      const LineEnd& rest = rows[pixel] == Picture::outside ? left_out : of_rows[rows[pixel]];
      std::memcpy(out, &rest, sizeof rest);
      out += rest.length;
    }
    csv.resize(out - csv.data());
  });
}

}  // namespace covey
