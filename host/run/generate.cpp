#include <array>

#include "covey/error.hpp"
#include "host/io/npy.hpp"
#include "host/output/cells.hpp"
#include "host/output/output_folder.hpp"
#include "host/run/blobs.hpp"
#include "host/run/run.hpp"

namespace covey {
namespace {

namespace fs = std::filesystem;

Format format_of(const fs::path& file) {
  if (file.extension() == ".csv") return Format::csv;
  if (file.extension() == ".npy") return Format::npy;
  throw ConfigError{{.place = file,
                     .cause = "the name does not say which format to write",
                     .remedy = "give --out a name that ends in .csv or .npy"}};
}

std::string csv_header(const Blobs& blobs) {
  Header header;
  for (const SchemaColumn& column : blobs.schema().columns) header.add(column.name);
  header.add(Blobs::truth_name);
  return header.line();
}

void write_rows(OutputFile& file, Format format, const GeneratePlan& plan, const Blobs& blobs,
                const RowWriter& writer) {
  const std::int64_t rows = plan.blobs.rows;
  const std::int64_t dims = plan.blobs.dims;
  file.write(format == Format::csv ? csv_header(blobs) : npy_matrix_header(plan.dtype, rows, dims));
  writer.write(file, {.end = rows, .total = rows, .cells = dims},
               [&](std::int64_t begin, std::int64_t end, std::string& bytes) {
                 const Matrix piece{plan.dtype, end - begin, dims};
                 blobs.fill(begin, end, piece, 0);
                 if (format == Format::npy) {
                   bytes.append(piece.data<char>(), piece.rows() * dims * size_of(plan.dtype));
                   return;
                 }
                 for (std::int64_t row = begin; row < end; ++row) {
                   append_csv_cells(bytes, piece, row - begin);
                   bytes += ',';
                   append_number(bytes, blobs.cluster_of(row));
                   bytes += '\n';
                 }
               });
}

void write_truth(OutputFile& file, std::int64_t rows, const Blobs& blobs, const RowWriter& writer) {
  file.write(npy_header("<i4", std::array{rows}));
  writer.write(file, {.end = rows, .total = rows},
               [&](std::int64_t begin, std::int64_t end, std::string& bytes) {
                 for (std::int64_t row = begin; row < end; ++row) {
                   append_bytes(bytes, blobs.cluster_of(row));
                 }
               });
}

}  // namespace

Generated run_generate(const Config& config, const RunHooks& hooks) {
  const GeneratePlan plan = plan_generate(config);
  const fs::path file = plan.file;
  const Format format = format_of(file);
  const fs::path truth =
      format == Format::csv ? file : fs::path{file}.replace_extension("truth.npy");
  Staging staging{file.has_parent_path() ? file.parent_path() : ".",
                  '-' + file.filename().string()};
  check_replaceable(file, plan.overwrite);
  check_replaceable(truth, plan.overwrite);

  const Blobs blobs{plan.blobs};
  const Threads threads{plan.threads};
  staging.add(file.filename(), [&](OutputFile& output) {
    write_rows(output, format, plan, blobs, {threads, hooks.on_progress});
  });
  if (truth != file) {
    staging.add(truth.filename(), [&](OutputFile& output) {
      write_truth(output, plan.blobs.rows, blobs, {threads});
    });
  }
  staging.commit();
  return {plan.blobs.rows, plan.blobs.dims, plan.blobs.k, plan.blobs.seed, file, truth};
}

}  // namespace covey
