// Images as tables of their stored values, with one row a pixel.
#include <fmt/core.h>

#include <algorithm>

#include "host/io/formats.hpp"
#include "host/io/image.hpp"
#include "host/io/pixel_features.hpp"

namespace covey {
namespace {

class ImageTable : public Table {
 public:
  explicit ImageTable(Image image) : image_(std::make_shared<Image>(std::move(image))) {
    info.name = image_->name;
    info.format = fmt::format("{} image, {} pixels wide and {} high",
                              image_->is_jpeg ? "JPEG" : "PNG", image_->width, image_->height);
    info.dtype = DType::float32;
    for (const std::string& name : feature_names({.is_gray = image_->channels == 1})) {
      info.columns.push_back({name, Declared::number});
    }
    const std::int64_t step = block_bytes / image_->pixel_bytes();
    for (std::int64_t first = 0; first < image_->pixels(); first += step) {
      const std::int64_t rows = std::min(step, image_->pixels() - first);
      info.blocks.push_back({.begin = first, .end = first + rows, .rows = rows});
    }
    if (!image_->alpha.empty()) info.notes.emplace_back("the image's transparency is no feature");
  }

  void read(const RowBlock& block, char /*point*/, Scratch& scratch,
            const RowVisitor& visit) const override {
    scratch.cells.assign(image_->channels, Cell{});
    for (std::int64_t pixel = block.begin; pixel < block.begin + block.rows; ++pixel) {
      for (std::int64_t c = 0; c < image_->channels; ++c) {
        scratch.cells[c].number = image_->value(pixel, c);
      }
      try {
        visit(scratch.cells);
      } catch (RowFault& fault) {
        fault.position = pixel;
        throw;
      }
    }
  }

  std::string place(std::int64_t position) const override {
    return fmt::format("{}, row {}", info.name, position);
  }

  std::optional<MappedMatrix> map() const override {
    if (image_->is_16_bit) return std::nullopt;
    return MappedMatrix{{image_->colors.data(), DType::uint8, image_->pixels(), image_->channels},
                        image_};
  }

  const Image* image() const override { return image_.get(); }

 private:
  std::shared_ptr<const Image> image_;
};

}  // namespace

std::unique_ptr<Table> open_image(const InputFile& file) {
  std::optional<Image> image = decode_image(file);
  return image ? std::make_unique<ImageTable>(*std::move(image)) : nullptr;
}

}  // namespace covey
