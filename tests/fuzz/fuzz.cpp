// libFuzzer's entry into the parser that COVEY_FUZZ names; scripts/fuzz runs it. A parser may
// refuse its input with an Error, and anything else is a fault.
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "covey/error.hpp"
#include "host/io/dataset.hpp"
#include "host/options/plans.hpp"
#include "host/output/model_file.hpp"

namespace covey {
namespace {

void read_as(const std::string& extension, std::string_view bytes) {
  const std::string path = "input-" + std::to_string(getpid()) + '.' + extension;
  std::ofstream{path, std::ios::binary} << bytes;
  const ReadOptions options{.paths = {path},
                            .missing = bytes.size() % 3 == 0 ? Missing::median : Missing::drop,
                            .one_hot = bytes.size() % 2 == 0,
                            .threads = 1,
                            .memory_limit = 1 << 28};
  const Dataset data = read_dataset(options);
  for (std::int64_t i = 0; i < data.matrix.rows * data.matrix.cols; ++i) {
    if (!std::isfinite(data.matrix(i / data.matrix.cols, i % data.matrix.cols))) std::abort();
  }
  read_dataset(options, data.schema);
}

void parse(const std::string& parser, std::string_view bytes) {
  if (parser == "config") {
    plan_fit(parse_config(bytes, "config", ""));
  } else if (parser == "model") {
    decode_model(bytes, "model");
  } else if (parser == "arrays") {
    const char* vectors = bytes.size() % 8 == 0 ? "fbin" : "fvecs";
    read_as(bytes.starts_with('\x93') ? "npy" : vectors, bytes);
  } else {
    read_as(parser, bytes);
  }
}

}  // namespace
}  // namespace covey

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  static const std::string parser = std::getenv("COVEY_FUZZ");
  try {
    covey::parse(parser, {data, size});
  } catch (const covey::Error&) {
    return 0;
  }
  return 0;
}
