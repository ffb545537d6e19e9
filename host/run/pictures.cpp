#include "host/run/pictures.hpp"

#include "covey/error.hpp"
#include "host/io/picture.hpp"
#include "host/output/picture_files.hpp"

namespace covey {

void expect_pictures(OutputFolder& folder, const Dataset& data, const ReadOptions& read,
                     const OutputOptions& output) {
  if (data.picture) {
    folder.expect(picture_file_names(), {read.pixels.mask});
  } else if (!output.label_table) {
    throw ConfigError{{.place = "--no-label-table",
                       .cause = "only the labels of one whole image are also written as a picture",
                       .remedy = "remove it"}};
  }
}

void describe_picture(const Dataset& data, const OutputOptions& output, Report& report) {
  if (!data.picture) return;
  const Upright view = data.picture->image.upright();
  report.image = {view.width, view.height};
  report.rows_used = data.picture->pixels_inside;
  constexpr std::int64_t many_pixels = 1 << 20;
  if (output.label_table && output.format == Format::csv && report.rows > many_pixels) {
    report.notes.emplace_back(
        "labels.csv takes about 30 bytes a pixel; with --no-label-table, labels.png stands alone");
  }
}

}  // namespace covey
