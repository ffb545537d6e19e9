// Users keep their models, so every version that was ever written must stay readable: raise
// `version`, and make each new field depend on the version read.
#include "host/output/model_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <sstream>
#include <system_error>
#include <utility>
#include <vector>

#include "covey/error.hpp"
#include "host/io/pixel_features.hpp"
#include "host/output/cells.hpp"

namespace covey {
namespace {

constexpr std::string_view magic = "\211COVEY\r\n";
constexpr std::uint32_t version = 2;

// A fuzzer would never get past the checksum.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
constexpr bool checks_sums = false;
#else
constexpr bool checks_sums = true;
#endif

// A file holds a value's position in its list, so these lists may only grow at their ends.
constexpr std::array metrics{Metric::sqeuclidean, Metric::cosine,      Metric::euclidean,
                             Metric::manhattan,   Metric::correlation, Metric::hamming,
                             Metric::matching,    Metric::mixed,       Metric::precomputed};
constexpr std::array scales{Scale::none, Scale::standard, Scale::minmax, Scale::robust,
                            Scale::unit};
constexpr std::array dtypes{DType::float32, DType::float64};
constexpr std::array color_spaces{ColorSpace::rgb, ColorSpace::lab};

std::uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

[[noreturn]] void throw_damaged(const std::string& place, const std::string& how) {
  throw DataError{{.place = place,
                   .cause = "the model is damaged: " + how,
                   .remedy = "copy the file again, or repeat the fit"}};
}

// Encoder and Decoder have the same members, so that `transfer` states the layout once.
struct Encoder {
  std::string bytes;

  template <class T>
  void number(T value) {
    append_bytes(bytes, value);
  }

  template <class List>
  void length(const List& list) {
    number<std::uint64_t>(list.size());
  }

  void flags(const std::vector<std::uint8_t>& values) { text({values.begin(), values.end()}); }

  void flag(bool value) { number<std::uint8_t>(value ? 1 : 0); }

  void text(const std::string& value) {
    length(value);
    bytes += value;
  }

  template <class T, std::size_t size>
  void code(T value, const std::array<T, size>& values) {
    const std::size_t position = std::ranges::find(values, value) - values.begin();
    if (position == size) throw std::logic_error{"the model file has no code for a setting"};
    number(static_cast<std::uint8_t>(position));
  }

  template <class T, class Transfer>
  void optional(const std::optional<T>& value, Transfer transfer) {
    flag(value.has_value());
    if (value) transfer(*value);
  }

  void matrix(const Matrix& value) {
    code(value.dtype(), dtypes);
    number(value.rows());
    number(value.cols());
    for (std::int64_t row = 0; row < value.rows(); ++row) append_npy_cells(bytes, value, row);
  }
};

struct Decoder {
  std::string_view bytes;
  const std::string& place;

  void expect(bool holds) const {
    if (!holds) throw_damaged(place, "its parts do not fit together");
  }

  std::string_view take(std::size_t size) {
    if (size > bytes.size()) throw_damaged(place, "it is cut short");
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
  }

  template <class T>
  T read() {
    T value{};
    const std::string_view taken = take(sizeof value);
    std::memcpy(&value, taken.data(), taken.size());
    return value;
  }

  void number(std::int64_t& value) { value = read<std::int64_t>(); }

  void number(double& value) {
    value = read<double>();
    expect(std::isfinite(value));
  }

  // Each element takes at least 8 bytes, so a false length cannot claim much memory.
  template <class List>
  void length(List& list) {
    const auto size = read<std::uint64_t>();
    expect(size <= bytes.size() / 8);
    list.resize(size);
  }

  void flags(std::vector<std::uint8_t>& values) {
    const std::string_view taken = take(read<std::uint64_t>());
    values.assign(taken.begin(), taken.end());
  }

  void flag(bool& value) { code(value, std::array{false, true}); }

  void text(std::string& value) { value = take(read<std::uint64_t>()); }

  template <class T, std::size_t size>
  void code(T& value, const std::array<T, size>& values) {
    const auto position = read<std::uint8_t>();
    expect(position < size);
    value = values[position];
  }

  template <class T, class Transfer>
  void optional(std::optional<T>& value, Transfer transfer) {
    bool present = false;
    flag(present);
    if (present) transfer(value.emplace());
  }

  void matrix(Matrix& value) {
    DType dtype{};
    code(dtype, dtypes);
    const auto rows = read<std::int64_t>();
    const auto cols = read<std::int64_t>();
    expect(rows > 0 && cols > 0 && cols <= std::ssize(bytes) / size_of(dtype) / rows);
    value = Matrix{dtype, rows, cols};
    const std::string_view cells = take(rows * cols * size_of(dtype));
    std::ranges::copy(cells, value.data<char>());
    for (std::int64_t i = 0; i < rows * cols; ++i) expect(std::isfinite(value(i / cols, i % cols)));
  }
};

template <class Coder, class Saved>
void transfer(Coder& coder, Saved& saved, std::uint32_t file_version) {
  const auto each = [&](auto& list, auto transfer_element) {
    coder.length(list);
    for (auto& element : list) transfer_element(element);
  };
  const auto number = [&](auto& value) { coder.number(value); };

  coder.text(saved.model.algorithm);
  coder.code(saved.model.metric, metrics);
  coder.code(saved.model.scaling.kind, scales);
  each(saved.model.scaling.shift, number);
  each(saved.model.scaling.factor, number);
  coder.matrix(saved.model.centers);
  coder.number(saved.model.fuzziness);
  each(saved.model.priors, number);
  each(saved.model.counts, number);

  each(saved.schema.columns, [&](auto& column) {
    coder.text(column.name);
    coder.optional(column.fill, number);
    each(column.levels, [&](auto& level) { coder.text(level); });
  });
  coder.text(saved.schema.id_column);
  coder.flag(saved.schema.named);
  coder.number(saved.schema.width);
  coder.optional(saved.dtype, [&](auto& dtype) { coder.code(dtype, dtypes); });
  if (file_version < 2) return;

  each(saved.model.medoids, number);
  coder.number(saved.model.rough_threshold);
  coder.flags(saved.model.categorical);
  coder.number(saved.model.gamma);
  each(saved.model.centroids.starts, number);
  each(saved.model.centroids.values, number);
  each(saved.model.centroids.shares, number);
  for (auto& column : saved.schema.columns) coder.flag(column.indexed);
  coder.optional(saved.schema.vocabulary, [&](auto& vocabulary) {
    coder.text(vocabulary.column);
    coder.number(vocabulary.documents);
    each(vocabulary.frequencies, number);
  });
  coder.optional(saved.schema.pixels, [&](auto& pixels) {
    coder.code(pixels.space, color_spaces);
    coder.flag(pixels.is_gray);
    coder.flag(pixels.is_16_bit);
    coder.number(pixels.spatial_weight);
  });
  coder.optional(saved.alarm, [&](auto& alarm) {
    each(alarm.weights, number);
    coder.number(alarm.threshold);
    each(alarm.radii, number);
    coder.text(saved.normal);
  });
}

/// The earliest that holds the model, so that earlier releases open all that they can.
std::uint32_t version_for(const SavedModel& saved) {
  if (saved.schema.pixels || saved.alarm) return 2;
  const Model& model = saved.model;
  const bool is_plain = model.metric == Metric::sqeuclidean || model.metric == Metric::cosine;
  return is_plain && model.medoids.empty() && model.rough_threshold == 0 &&
                 !saved.schema.vocabulary && saved.schema.categorical().empty()
             ? 1
             : 2;
}

/// Whether the centres hold indices of levels wherever the columns do.
bool has_known_levels(const SavedModel& saved) {
  const Matrix& centers = saved.model.centers;
  const Scaling& scaling = saved.model.scaling;
  for (const std::int64_t f : saved.schema.categorical()) {
    if (std::ssize(saved.schema.columns) != centers.cols()) return false;
    if (!scaling.shift.empty() && (scaling.shift[f] != 0 || scaling.factor[f] != 1)) return false;
    const auto levels = static_cast<double>(saved.schema.columns[f].levels.size());
    for (std::int64_t c = 0; c < centers.rows(); ++c) {
      if (centers(c, f) < 0 || centers(c, f) >= levels) return false;
    }
  }
  return true;
}

bool has_whole_vocabulary(const Schema& schema, std::size_t dims) {
  if (!schema.vocabulary) return true;
  const auto& [column, documents, frequencies] = *schema.vocabulary;
  return !column.empty() && frequencies.size() == dims && schema.columns.size() == dims &&
         std::ranges::min(frequencies) > 0 && std::ranges::max(frequencies) <= documents;
}

bool is_consistent(const SavedModel& saved) {
  const auto& pixels = saved.schema.pixels;
  if (pixels && feature_names(*pixels) != saved.schema.feature_names()) return false;
  if (saved.alarm && std::ssize(saved.alarm->weights) != saved.model.centers.rows()) return false;
  const auto dims = static_cast<std::size_t>(saved.model.centers.cols());
  const Scaling& scaling = saved.model.scaling;
  const std::size_t scaled = scaling.kind == Scale::none || scaling.kind == Scale::unit ? 0 : dims;
  std::size_t features = 0;
  for (const SchemaColumn& column : saved.schema.columns) features += column.width();
  return scaling.shift.size() == scaled && scaling.factor.size() == scaled && features == dims &&
         has_whole_vocabulary(saved.schema, dims) && has_known_levels(saved);
}

}  // namespace

std::string encode_model(const SavedModel& saved) {
  Encoder body;
  const std::uint32_t file_version = version_for(saved);
  transfer(body, saved, file_version);
  Encoder file{std::string{magic}};
  file.number(file_version);
  file.number(checksum(body.bytes));
  file.text(body.bytes);
  return std::move(file.bytes);
}

SavedModel decode_model(std::string_view bytes, const std::string& place) {
  if (!magic.starts_with(bytes.substr(0, magic.size()))) {
    throw DataError{{.place = place,
                     .cause = "this is not a covey model",
                     .remedy = "give a run's folder or its model.covey, and the data after it"}};
  }
  Decoder decoder{bytes, place};
  decoder.take(magic.size());
  const auto file_version = decoder.read<std::uint32_t>();
  if (file_version > version) {
    throw DataError{{
        .place = place,
        .cause = fmt::format("the model has format version {}, but this covey reads up to {}",
                             file_version, version),
        .remedy = "upgrade covey, or repeat the fit with this one",
    }};
  }
  const auto expected = decoder.read<std::uint32_t>();
  Decoder body{decoder.take(decoder.read<std::uint64_t>()), place};
  if (checks_sums && checksum(body.bytes) != expected) {
    throw_damaged(place, "its checksum is wrong");
  }

  SavedModel saved;
  transfer(body, saved, file_version);
  body.expect(file_version > 0 && decoder.bytes.empty() && body.bytes.empty() &&
              is_consistent(saved));
  return saved;
}

std::filesystem::path model_path(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) ? path / model_file_name : path;
}

SavedModel load_model(const std::filesystem::path& file) {
  std::ifstream stream{file, std::ios::binary};
  if (!stream) {
    throw DataError{{.place = file,
                     .cause = "cannot read the model: " + std::generic_category().message(errno),
                     .remedy = "give the folder of a fit, or its model.covey"}};
  }
  // A data file given by mistake may be huge, so the rest is read only after the right start.
  std::string start(magic.size(), '\0');
  start.resize(stream.read(start.data(), std::ssize(start)).gcount());
  std::ostringstream bytes;
  bytes << start;
  if (start == magic) bytes << stream.rdbuf();
  return decode_model(bytes.view(), file);
}

}  // namespace covey
