#include "covey/error.hpp"
#include "host/io/formats.hpp"

namespace covey {
namespace {

TableOpener parquet_opener = nullptr;

// A header may start with the same letters, but not go on with a control character.
bool is_parquet(const InputFile& file) {
  const std::string start = file.read(0, 5);
  return start.size() == 5 && start.starts_with("PAR1") && start[4] > '\r' && start[4] < ' ';
}

}  // namespace

void set_parquet_opener(TableOpener opener) {
  parquet_opener = opener;
}

std::unique_ptr<Table> open_parquet(const InputFile& file, std::string_view extension) {
  if (file.size() == 0 || (extension != ".parquet" && !is_parquet(file))) return nullptr;
  if (parquet_opener != nullptr) return parquet_opener(file);
  throw DataError{{.place = file.name(),
                   .cause = "this is a Parquet file, which this build does not read",
                   .remedy = "use the covey command that the Python package installs, with "
                             "pyarrow, or save the table as CSV"}};
}

}  // namespace covey
