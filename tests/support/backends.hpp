// The back ends that the parameterised suites run on.
#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "covey/covey.hpp"
#include "host/engine/engine.hpp"

namespace covey::testing {

/// "cpu_" with each instruction set of this machine.
std::vector<std::string> cpu_backends();
/// Those, and "cuda".
std::vector<std::string> fast_backends();

/// Takes those names, "cpu" and "reference".
std::unique_ptr<Backend> make_backend(const std::string& name, const BackendOptions& options = {});

/// A test whose parameter is a back end's name.
class OnBackend : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  /// For the names that are also devices.
  static Settings on_device(Settings settings = {});
};

std::string backend_name(const ::testing::TestParamInfo<std::string>& info);

#define COVEY_ON_EVERY_DEVICE(Suite)                                                      \
  INSTANTIATE_TEST_SUITE_P(Devices, Suite, ::testing::Values("reference", "cpu", "cuda"), \
                           ::covey::testing::backend_name)

#define COVEY_ON_FAST_BACKENDS(Suite)                                              \
  INSTANTIATE_TEST_SUITE_P(Backends, Suite,                                        \
                           ::testing::ValuesIn(::covey::testing::fast_backends()), \
                           ::covey::testing::backend_name)

/// An engine with the rows that it is bound to.
struct Bench {
  Bench(const std::string& backend, const MatrixView& rows, std::span<const double> weights = {},
        const BackendOptions& options = {});

  PreparedRows data;
  Engine engine;
};

}  // namespace covey::testing
