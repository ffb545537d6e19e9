#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "covey/error.hpp"
#include "host/io/array_layout.hpp"
#include "host/io/formats.hpp"
#include "host/io/limits.hpp"
#include "host/io/names.hpp"

namespace covey {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::int64_t length_bytes = sizeof(std::int32_t);

struct Half {
  std::uint16_t bits;

  explicit operator double() const { return from_float16(bits); }
};

template <class T>
T load(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof(T));
  return value;
}

template <class T>
void convert_row(const char* bytes, std::int64_t stride, std::span<Cell> cells) {
  for (Cell& cell : cells) {
    cell.number = static_cast<double>(load<T>(bytes));
    bytes += stride;
  }
}

struct ElementType {
  std::string_view code;
  std::string_view name;
  std::int64_t size;
  /// The narrower type, where that holds every value exactly.
  DType dtype;
  /// Set if the engine reads such elements as they are.
  std::optional<DType> in_place;
  void (*convert)(const char*, std::int64_t, std::span<Cell>);
};

template <class T>
constexpr ElementType element(std::string_view code, std::string_view name,
                              std::optional<DType> in_place = std::nullopt) {
  const bool narrow = sizeof(T) <= 2 || std::is_same_v<T, float>;
  const DType dtype = narrow ? DType::float32 : DType::float64;
  return {code, name, sizeof(T), dtype, in_place, convert_row<T>};
}

constexpr std::array element_types{
    element<Half>("f2", "float16", DType::float16),
    element<float>("f4", "float32", DType::float32),
    element<double>("f8", "float64", DType::float64),
    element<long double>("f16", "longdouble"),
    element<std::int8_t>("i1", "int8"),
    element<std::uint8_t>("u1", "uint8", DType::uint8),
    element<std::int16_t>("i2", "int16"),
    element<std::uint16_t>("u2", "uint16"),
    element<std::int32_t>("i4", "int32"),
    element<std::uint32_t>("u4", "uint32"),
    element<std::int64_t>("i8", "int64"),
    element<std::uint64_t>("u8", "uint64"),
    element<std::uint8_t>("b1", "bool"),
};

const ElementType& element_type(const InputFile& file, std::string_view type) {
  for (const ElementType& known : element_types) {
    if (type.find_first_of("<>|=") == 0 && type.substr(1) == known.code) return known;
  }
  throw DataError{{.place = file.name(),
                   .cause = fmt::format("elements of type {} are not real numbers", shown(type)),
                   .remedy = "convert the array first, as with array.astype('float32')"}};
}

class ArrayTable : public Table {
 public:
  ArrayTable(InputFile file, ArrayLayout layout, std::string_view format)
      : file_(std::move(file)),
        layout_(std::move(layout)),
        type_(element_type(file_, layout_.type)) {
    check_size();
    info.name = file_.name();
    info.format = fmt::format("{} array of {}", format, type_.name);
    // Without a row, no byte of the file vouches for the columns that its header claims.
    info.columns.assign(layout_.rows > 0 ? layout_.cols : 0, {.declared = Declared::number});
    info.named = false;
    info.dtype = type_.dtype;
    // In column-major order a block takes one read a column, which must not be tiny.
    const std::int64_t step =
        std::max<std::int64_t>(block_bytes / row_bytes(), layout_.column_major ? 64 : 1);
    for (std::int64_t row = 0; row < layout_.rows; row += step) {
      const std::int64_t rows = std::min(step, layout_.rows - row);
      info.blocks.push_back({.begin = row, .end = row + rows, .rows = rows});
    }
  }

  void read(const RowBlock& block, char /*point*/, Scratch& scratch,
            const RowVisitor& visit) const override {
    load_block(block, scratch.bytes);
    scratch.cells.assign(layout_.cols, Cell{});
    const std::int64_t row_stride = layout_.column_major ? type_.size : row_bytes();
    const std::int64_t col_stride = layout_.column_major ? block.rows * type_.size : type_.size;
    std::int64_t row = 0;
    try {
      for (; row < block.rows; ++row) {
        const char* bytes = scratch.bytes.data() + (row * row_stride);
        if (layout_.row_lengths) {
          check_length(load<std::int32_t>(bytes));
          bytes += length_bytes;
        }
        type_.convert(bytes, col_stride, scratch.cells);
        visit(scratch.cells);
      }
    } catch (RowFault& fault) {
      fault.position = block.begin + row;
      throw;
    }
  }

  std::string place(std::int64_t position) const override {
    return fmt::format("{}, row {}", file_.name(), position);
  }

  std::optional<MappedMatrix> map() const override {
    if (!type_.in_place || layout_.type[0] == '>' || layout_.row_lengths ||
        layout_.offset % type_.size != 0) {
      return std::nullopt;
    }
    MappedMatrix matrix{.storage = file_.map()};
    matrix.view = {static_cast<const char*>(matrix.storage.get()) + layout_.offset, *type_.in_place,
                   layout_.rows, layout_.cols};
    if (layout_.column_major) {
      matrix.view.row_stride = 1;
      matrix.view.col_stride = layout_.rows;
    }
    return matrix;
  }

 private:
  std::int64_t row_bytes() const {
    return (layout_.cols * type_.size) + (layout_.row_lengths ? length_bytes : 0);
  }

  void check_size() {
    if (layout_.cols < 1 || layout_.cols > max_columns) {
      throw DataError{{
          .place = file_.name(),
          .cause = fmt::format("the header gives {} columns, outside the limits of 1 and {}",
                               layout_.cols, max_columns),
          .remedy = "check the file's format, and that it has one point a row",
      }};
    }
    const std::int64_t bytes = file_.size() - layout_.offset;
    if (layout_.row_lengths) layout_.rows = (bytes + row_bytes() - 1) / row_bytes();
    if (bytes % row_bytes() == 0 && bytes / row_bytes() == layout_.rows) return;
    throw DataError{{
        .place = file_.name(),
        .cause = fmt::format("{} of {} each are expected, but the file has {} for them",
                             counted(layout_.rows, "row"), counted(row_bytes(), "byte"),
                             counted(std::max<std::int64_t>(bytes, 0), "byte")),
        .remedy = "check that the file is complete, holds one array and has the right extension",
    }};
  }

  void check_length(std::int32_t length) const {
    if (length == layout_.cols) return;
    throw RowFault{fmt::format("the row has length {}, but the first has {}", length, layout_.cols),
                   "check the file's extension, which gives the type of its elements"};
  }

  void load_block(const RowBlock& block, std::string& bytes) const {
    bytes.resize(block.rows * row_bytes());
    if (layout_.column_major) {
      const std::int64_t run = block.rows * type_.size;
      for (std::int64_t col = 0; col < layout_.cols; ++col) {
        file_.read(layout_.offset + (((col * layout_.rows) + block.begin) * type_.size), run,
                   bytes.data() + (col * run));
      }
    } else {
      file_.read(layout_.offset + (block.begin * row_bytes()), std::ssize(bytes), bytes.data());
    }
    if (layout_.type[0] != '>') return;
    for (auto at = bytes.begin(); at != bytes.end(); at += type_.size) {
      std::reverse(at, at + type_.size);
    }
  }

  InputFile file_;
  ArrayLayout layout_;
  const ElementType& type_;
};

struct VectorFormat {
  std::string_view extension;
  std::string_view type;
};

// In the "vecs" formats each row starts with its length. The "bin" ones start with two uint32:
// the numbers of rows and columns.
constexpr std::array<VectorFormat, 7> vector_formats{{
    {".fvecs", "<f4"},
    {".bvecs", "|u1"},
    {".ivecs", "<i4"},
    {".fbin", "<f4"},
    {".u8bin", "|u1"},
    {".i8bin", "|i1"},
    {".ibin", "<i4"},
}};

}  // namespace

std::unique_ptr<Table> open_layout(const InputFile& file, const ArrayLayout& layout,
                                   std::string_view format) {
  return std::make_unique<ArrayTable>(file, layout, format);
}

std::unique_ptr<Table> open_array(const InputFile& file, std::string_view extension) {
  if (extension == ".npy" || is_npy(file)) {
    return open_layout(file, read_npy_header(file), ".npy");
  }
  for (const VectorFormat& format : vector_formats) {
    if (format.extension != extension) continue;
    std::array<char, 2 * length_bytes> head{};
    file.read(0, head.size(), head.data());
    const std::int64_t first = load<std::uint32_t>(head.data());
    ArrayLayout layout{.type = std::string{format.type}, .cols = first, .row_lengths = true};
    if (extension.ends_with("bin")) {
      layout = {.type = layout.type,
                .offset = head.size(),
                .rows = first,
                .cols = load<std::uint32_t>(head.data() + length_bytes)};
    }
    return open_layout(file, layout, extension);
  }
  return nullptr;
}

}  // namespace covey
