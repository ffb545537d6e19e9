#include "host/io/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "covey/error.hpp"
#include "host/io/names.hpp"
#include "host/io/pixel_features.hpp"

namespace covey {
namespace {

constexpr std::int64_t pixels_a_task = 1 << 16;

bool names_columns(const ReadOptions& options) {
  const auto names_one = [](const std::string& name) { return !name.empty() && name != "none"; };
  return !options.columns.empty() || !options.ignore.empty() || !options.categorical.empty() ||
         !options.keep_columns.empty() || names_one(options.id_column) ||
         names_one(options.truth_column) || names_one(options.weight_column);
}

std::optional<PixelCoding> coding_for(const Image& image, const ReadOptions& options,
                                      const Schema* schema) {
  if (!options.pixels.as_picture || names_columns(options) ||
      options.categories != Categories::none)
    return std::nullopt;
  const PixelCoding own{options.pixels.color_space, image.channels == 1, image.is_16_bit,
                        options.pixels.spatial_weight};
  if (schema == nullptr) return own;
  if (schema->pixels) return schema->pixels;
  // The model of a table, or of an array, may have just the image's columns.
  const std::vector<std::string> names = schema->feature_names();
  const bool fits =
      schema->named ? names == feature_names(own) : std::ssize(names) == image.channels;
  return fits && schema->categorical().empty() ? std::optional{own} : std::nullopt;
}

void refuse_pixel_options(const PixelOptions& options) {
  const char* flag = nullptr;
  if (options.color_space != ColorSpace::rgb) flag = "--color-space";
  if (options.spatial_weight > 0) flag = "--spatial-weight";
  if (!options.mask.empty()) flag = "--mask";
  if (flag == nullptr) return;
  throw ConfigError{{.place = flag,
                     .cause = "it needs one PNG or JPEG image, with no option that names columns, "
                              "and a method for numbers",
                     .remedy = "remove it, or give such an image"}};
}

/// Sets each pixel's row to 0 inside the mask.
void apply_mask(const std::string& path, Picture& picture, const Threads& threads) {
  const std::optional<Image> mask = decode_image(InputFile{path});
  if (!mask) throw DataError{{path, "the mask is no PNG or JPEG image", "save it as a PNG"}};
  const Upright view = picture.image.upright();
  const Upright of_mask = mask->upright();
  if (view.width != of_mask.width || view.height != of_mask.height) {
    throw DataError{{.place = path,
                     .cause = fmt::format("the mask is {} x {} pixels, but the image is {} x {}",
                                          of_mask.width, of_mask.height, view.width, view.height),
                     .remedy = "draw the mask at the size of the upright image"}};
  }
  // JPEG leaves faint ripples around an edge.
  const int least = mask->is_jpeg ? 128 : 1;
  threads.for_ranges(view.height, 64, [&](std::int64_t begin, std::int64_t end, int) {
    for (std::int64_t y = begin; y < end; ++y) {
      for (std::int64_t x = 0; x < view.width; ++x) {
        const std::int64_t at = of_mask.pixel(x, y);
        const bool is_inside = std::ranges::max(color_at(*mask, at)) >= least &&
                               (mask->alpha.empty() || mask->alpha[at] > 0);
        picture.rows[view.pixel(x, y)] = is_inside ? 0 : Picture::outside;
      }
    }
  });
  picture.pixels_inside = std::ranges::count(picture.rows, 0);
  if (picture.pixels_inside > 0) return;
  throw DataError{{path, "the mask leaves no pixel", "make it white over the region to cluster"}};
}

/// A set of colours of up to 24 bits, which numbers them in order. At a bit a colour it stays in
/// the cache, as no hash table of a photograph's colours would.
class ColorSet {
 public:
  explicit ColorSet(const Image& image)
      : bytes_(image.colors.data()),
        width_(image.pixel_bytes()),
        words_(std::size_t{1} << ((8 * width_) - 6)),
        before_(words_.size() + 1) {}

  /// Many threads may add at once.
  void add(std::int64_t pixel) {
    const std::uint32_t key = key_of(pixel);
    const std::uint64_t bit = std::uint64_t{1} << (key % 64);
    const std::atomic_ref word{words_[key / 64]};
    if ((word.load(std::memory_order_relaxed) & bit) == 0)
      word.fetch_or(bit, std::memory_order_relaxed);
  }

  /// Ends the adding, and returns the number of colours.
  std::int32_t close() {
    for (std::size_t i = 0; i < words_.size(); ++i)
      before_[i + 1] = before_[i] + std::popcount(words_[i]);
    return before_.back();
  }

  std::int32_t number_of(std::int64_t pixel) const {
    const std::uint32_t key = key_of(pixel);
    return before_[key / 64] + std::popcount(words_[key / 64] & ~(~std::uint64_t{0} << (key % 64)));
  }

  /// In the order of their numbers.
  std::vector<Color> colors() const {
    std::vector<Color> found;
    found.reserve(before_.back());
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t word = words_[i]; word != 0; word &= word - 1) {
        const int key = static_cast<int>(64 * i) + std::countr_zero(word);
        found.push_back(width_ == 3 ? Color{key >> 16, (key >> 8) & 255, key & 255}
                                    : Color{key, key, key});
      }
    }
    return found;
  }

 private:
  std::uint32_t key_of(std::int64_t pixel) const {
    const std::uint8_t* const at = bytes_ + (pixel * width_);
    if (width_ == 3) return (at[0] << 16) | (at[1] << 8) | at[2];
    return width_ == 2 ? at[0] | (at[1] << 8) : at[0];
  }

  const std::uint8_t* bytes_;
  std::int64_t width_;
  std::vector<std::uint64_t> words_;
  std::vector<std::int32_t> before_;
};

class PictureReader {
 public:
  PictureReader(const Image& image, const PixelCoding& coding, DType dtype,
                const MemoryBudget& budget, const Threads& threads)
      : dtype_(dtype),
        budget_(budget),
        threads_(threads),
        features_(coding, image),
        held_(std::ssize(image.colors) + std::ssize(image.alpha) + (4 * image.pixels())) {
    budget_.require(held_);
    *picture_ = {image, coding, Array<std::int32_t>(image.pixels()), image.pixels()};
    data_.rows_read = image.pixels();
    data_.features = feature_names(coding);
  }

  Dataset read(const PixelOptions& options, bool is_fit) {
    const Image& image = picture_->image;
    is_masked_ = !options.mask.empty();
    if (is_masked_) apply_mask(options.mask, *picture_, threads_);
    const bool may_merge = options.least_merged_rows > 0 && picture_->coding.spatial_weight == 0 &&
                           image.pixel_bytes() <= 3;
    if (!may_merge || !merge(options.least_merged_rows)) keep_apart();
    if (picture_->is_merged() || !image.alpha.empty()) weigh();
    if (is_fit && !image.alpha.empty()) note_transparency();
    if (image.orientation != 1) {
      data_.notes.emplace_back(
          "the image is stored turned or mirrored: pictures are written upright, and rows are in "
          "the stored order");
    }
    data_.picture = picture_;
    return std::move(data_);
  }

 private:
  bool is_inside(std::int64_t pixel) const { return !is_masked_ || picture_->rows[pixel] >= 0; }

  template <class Visit>
  void for_inside(Visit visit) const {
    threads_.for_ranges(data_.rows_read, pixels_a_task, [&](auto begin, auto end, int) {
      for (std::int64_t pixel = begin; pixel < end; ++pixel) {
        if (is_inside(pixel)) visit(pixel);
      }
    });
  }

  Matrix allocate(std::int64_t rows) {
    const std::int64_t cols = std::ssize(data_.features);
    budget_.require(held_ + (rows * ((cols * size_of(dtype_)) + 8)));
    Matrix matrix{dtype_, rows, cols};
    data_.matrix = matrix;
    data_.storage = std::make_shared<Matrix>(matrix);
    return matrix;
  }

  bool merge(std::int64_t least_rows) {
    ColorSet set{picture_->image};
    for_inside([&](std::int64_t pixel) { set.add(pixel); });
    const std::int32_t count = set.close();
    if (count < least_rows) return false;
    for_inside(
        [&, rows = picture_->rows.data()](auto pixel) { rows[pixel] = set.number_of(pixel); });
    picture_->counts.resize(count);
    for (const std::int32_t row : picture_->rows) {
      if (row != Picture::outside) ++picture_->counts[row];
    }
    const Matrix matrix = allocate(count);
    const std::vector<Color> colors = set.colors();
    threads_.for_ranges(count, pixels_a_task, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t row = begin; row < end; ++row)
        features_.set_color(matrix, row, colors[row]);
    });
    data_.notes.push_back(fmt::format("equal colours are merged into {}", counted(count, "row")));
    return true;
  }

  void keep_apart() {
    const Image& image = picture_->image;
    const Array<std::int32_t>& rows = picture_->rows;
    data_.left_out.reserve(image.pixels() - picture_->pixels_inside);
    for (std::int32_t pixel = 0, next = 0; pixel < image.pixels(); ++pixel) {
      if (is_inside(pixel)) {
        rows[pixel] = next++;
      } else {
        data_.left_out.push_back(pixel);
      }
    }
    if (!is_masked_ && !image.is_16_bit && dtype_ == DType::float32 &&
        picture_->coding == PixelCoding{.is_gray = image.channels == 1}) {
      data_.matrix = {image.colors.data(), DType::uint8, image.pixels(), image.channels};
      data_.storage = picture_;
      return;
    }
    const Matrix matrix = allocate(picture_->pixels_inside);
    const Upright view = image.upright();
    threads_.for_ranges(view.height, 16, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t y = begin; y < end; ++y) {
        for (std::int64_t x = 0; x < view.width; ++x) {
          const std::int32_t row = rows[view.pixel(x, y)];
          if (row == Picture::outside) continue;
          features_.set_color(matrix, row, color_at(image, view.pixel(x, y)));
          if (picture_->coding.spatial_weight > 0) features_.set_position(matrix, row, x, y);
        }
      }
    });
  }

  void weigh() {
    const Array<std::uint8_t>& alpha = picture_->image.alpha;
    const Array<double>& weights = data_.weights = Array<double>(data_.matrix.rows);
    if (alpha.empty()) {
      std::ranges::copy(picture_->counts, weights.begin());
      return;
    }
    std::ranges::fill(weights, 0);
    for (std::int64_t pixel = 0; pixel < data_.rows_read; ++pixel) {
      if (is_inside(pixel)) weights[picture_->rows[pixel]] += alpha[pixel];
    }
    for (double& weight : weights) weight /= 255;
  }

  void note_transparency() {
    data_.notes.emplace_back("each pixel weighs as much as it is opaque");
    if (std::ranges::max(data_.weights) > 0) return;
    throw DataError{{picture_->image.name, "every pixel to be clustered is transparent",
                     "check the image, and any mask"}};
  }

  DType dtype_;
  const MemoryBudget& budget_;
  const Threads& threads_;
  PixelFeatures features_;
  std::int64_t held_;
  bool is_masked_ = false;
  std::shared_ptr<Picture> picture_ = std::make_shared<Picture>();
  Dataset data_;
};

}  // namespace

std::vector<std::int64_t> Picture::sizes(std::span<const std::int32_t> labels, std::int64_t k,
                                         std::int64_t stride) const {
  std::vector<std::int64_t> found(k);
  for (std::int64_t row = 0; row < std::ssize(labels) / stride; ++row) {
    found[labels[row * stride]] += is_merged() ? counts[row] : 1;
  }
  return found;
}

std::vector<std::int64_t> Picture::pixels_of(std::span<const std::int64_t> some_rows) const {
  if (some_rows.empty()) return {};
  std::vector<std::int32_t> first(std::ranges::max(some_rows) + 1);
  for (auto pixel = static_cast<std::int32_t>(image.pixels()); pixel-- > 0;) {
    if (rows[pixel] != outside && rows[pixel] < std::ssize(first)) first[rows[pixel]] = pixel;
  }
  std::vector<std::int64_t> pixels;
  for (const std::int64_t row : some_rows) pixels.push_back(first[row]);
  return pixels;
}

std::optional<Dataset> read_picture(const Source& source, const ReadOptions& options,
                                    const Schema* schema, const MemoryBudget& budget,
                                    const Threads& threads) {
  const Image* const image = source.image();
  const auto coding = image != nullptr ? coding_for(*image, options, schema) : std::nullopt;
  if (!coding) {
    refuse_pixel_options(options.pixels);
    return std::nullopt;
  }
  Dataset data =
      PictureReader{*image, *coding, options.dtype.value_or(DType::float32), budget, threads}.read(
          options.pixels, schema == nullptr);
  data.schema = {.width = std::ssize(data.features), .pixels = coding};
  for (const std::string& name : data.features) data.schema.columns.push_back({.name = name});
  return data;
}

}  // namespace covey
