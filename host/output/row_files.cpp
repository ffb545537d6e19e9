#include "host/output/row_files.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "host/io/npy.hpp"
#include "host/io/picture.hpp"
#include "host/output/cells.hpp"
#include "host/output/picture_files.hpp"

namespace covey {
namespace {

constexpr std::int64_t left_out = -1;

// A formatter that calls append(bytes, row read, row of the matrix or left_out) for each row.
template <class Append>
RowWriter::Formatter each_row(const Dataset& data, Append append) {
  return [&data, append](std::int64_t begin, std::int64_t end, std::string& bytes) {
    auto next_gap = std::ranges::lower_bound(data.left_out, begin);
    for (std::int64_t row = begin; row < end; ++row) {
      if (next_gap != data.left_out.end() && *next_gap == row) {
        ++next_gap;
        append(bytes, row, left_out);
      } else {
        append(bytes, row, row - (next_gap - data.left_out.begin()));
      }
    }
  };
}

void append_id(std::string& csv, const Dataset& data, std::int64_t row) {
  if (data.ids) {
    append_text(csv, (*data.ids)[row]);
  } else {
    append_number(csv, row);
  }
}

// The id, then `own` under exactly these names.
Header header_after_id(const Dataset& data, const std::vector<std::string>& own) {
  Header header;
  for (const std::string& name : own) header.reserve(name);
  header.add(!data.ids ? "row" : data.ids->name.empty() ? "id" : data.ids->name);
  for (const std::string& name : own) header.add_reserved(name);
  return header;
}

std::string labels_header(const Dataset& data, std::int64_t top) {
  std::vector<std::string> own;
  for (std::int64_t rank = 1; rank <= top; ++rank) {
    const std::string suffix = rank == 1 ? "" : '_' + std::to_string(rank);
    own.push_back("cluster" + suffix);
    own.push_back("distance" + suffix);
  }
  Header header = header_after_id(data, own);
  for (const TextColumn& column : data.kept) header.add(column.name);
  return header.line();
}

RowWriter::Formatter labels_as_csv(const Dataset& data, const Nearest& nearest) {
  return each_row(data, [&](std::string& csv, std::int64_t row, std::int64_t used) {
    append_id(csv, data, row);
    for (std::int64_t rank = 0; rank < nearest.top; ++rank) {
      csv += ',';
      if (used != left_out) append_number(csv, nearest.labels[used * nearest.top + rank]);
      csv += ',';
      if (used != left_out) append_number(csv, nearest.distances[used * nearest.top + rank]);
    }
    for (const TextColumn& column : data.kept) {
      csv += ',';
      append_text(csv, column[row]);
    }
    csv += '\n';
  });
}

RowWriter::Formatter labels_as_npy(const Dataset& data, const Nearest& nearest) {
  return each_row(data, [&](std::string& bytes, std::int64_t /*row*/, std::int64_t used) {
    for (std::int64_t rank = 0; rank < nearest.top; ++rank) {
      append_bytes(bytes, used == left_out ? -1 : nearest.labels[used * nearest.top + rank]);
    }
  });
}

// `block` holds the values of the matrix's rows from `first` on.
RowWriter::Formatter block_as(Format format, const Dataset& data, std::int64_t first,
                              const MatrixView& block) {
  if (format == Format::npy) {
    return each_row(data, [=](std::string& bytes, std::int64_t /*row*/, std::int64_t used) {
      for (std::int64_t center = 0; center < block.cols; ++center) {
        append_bytes(bytes, used == left_out ? std::numeric_limits<double>::quiet_NaN()
                                             : block(used - first, center));
      }
    });
  }
  return each_row(data, [=, &data](std::string& csv, std::int64_t row, std::int64_t used) {
    append_id(csv, data, row);
    csv.append(used == left_out ? block.cols : 1, ',');
    if (used != left_out) append_csv_cells(csv, block, used - first);
    csv += '\n';
  });
}

std::string numbered_header(const Dataset& data, const std::string& prefix, std::int64_t count) {
  std::vector<std::string> own(count);
  for (std::int64_t i = 0; i < count; ++i) own[i] = prefix + std::to_string(i);
  return header_after_id(data, own).line();
}

}  // namespace

std::int64_t row_as_read(const Dataset& data, std::int64_t matrix_row) {
  // A gap lies before the row if no more than `matrix_row` used rows lie before the gap.
  const auto after = std::ranges::partition_point(data.left_out, [&](const std::int64_t& gap) {
    return gap - (&gap - data.left_out.data()) <= matrix_row;
  });
  return matrix_row + (after - data.left_out.begin());
}

void write_labels(OutputFile& file, Format format, const Dataset& data, const Nearest& nearest,
                  const RowWriter& writer) {
  if (data.picture && data.picture->is_merged()) {
    write_merged_labels(file, format, *data.picture, nearest, writer);
    return;
  }
  RowWriter::Range range{.end = data.rows_read, .total = data.rows_read, .cells = nearest.top};
  if (format == Format::npy) {
    const std::array shape{data.rows_read, nearest.top};
    file.write(npy_header("<i4", std::span{shape}.first(nearest.top == 1 ? 1 : 2)));
    writer.write(file, range, labels_as_npy(data, nearest));
  } else {
    range.cells = 1 + 2 * nearest.top + std::ssize(data.kept);
    file.write(labels_header(data, nearest.top));
    writer.write(file, range, labels_as_csv(data, nearest));
  }
}

void write_row_table(OutputFile& file, const Dataset& data, const std::vector<std::string>& own,
                     const std::function<void(std::string&, std::int64_t)>& append,
                     const RowWriter& writer) {
  Header header = header_after_id(data, own);
  for (const TextColumn& column : data.kept) header.add(column.name);
  file.write(header.line());
  const auto append_line = [&](std::string& csv, std::int64_t row, std::int64_t used) {
    append_id(csv, data, row);
    csv.append(used == left_out ? own.size() : 1, ',');
    if (used != left_out) append(csv, used);
    for (const TextColumn& column : data.kept) append_text(csv += ',', column[row]);
    csv += '\n';
  };
  const std::int64_t cells = 1 + std::ssize(own) + std::ssize(data.kept);
  writer.write(file, {.end = data.rows_read, .total = data.rows_read, .cells = cells},
               each_row(data, append_line));
}

void write_front_labels(OutputFile& file, Format format, const Dataset& data,
                        std::span<const FrontMember> front, const RowWriter& writer) {
  const std::int64_t members = std::ssize(front);
  const auto as_npy = [&](std::string& bytes, std::int64_t /*row*/, std::int64_t used) {
    for (const FrontMember& member : front)
      append_bytes(bytes, used == left_out ? -1 : member.labels[used]);
  };
  const auto as_csv = [&](std::string& csv, std::int64_t row, std::int64_t used) {
    append_id(csv, data, row);
    for (const FrontMember& member : front) {
      csv += ',';
      if (used != left_out) append_number(csv, member.labels[used]);
    }
    csv += '\n';
  };
  file.write(format == Format::npy ? npy_header("<i4", std::array{data.rows_read, members})
                                   : numbered_header(data, "member_", members));
  writer.write(file, {.end = data.rows_read, .total = data.rows_read, .cells = members},
               format == Format::npy ? each_row(data, as_npy) : each_row(data, as_csv));
}

void write_by_cluster(OutputFile& file, Format format, const Dataset& data, std::int64_t k,
                      const std::function<void(const BlockSink&)>& stream,
                      const RowWriter& writer) {
  file.write(format == Format::npy ? npy_matrix_header(DType::float64, data.rows_read, k)
                                   : numbered_header(data, "cluster_", k));
  const auto write_block = [&](std::int64_t first, const MatrixView& block) {
    // Each block takes the rows left out after it, and the first also those before it.
    const RowWriter::Range range{.begin = first == 0 ? 0 : row_as_read(data, first),
                                 .end = row_as_read(data, first + block.rows),
                                 .total = data.rows_read,
                                 .cells = k};
    writer.write(file, range, block_as(format, data, first, block));
  };
  stream(write_block);
}

}  // namespace covey
