#include "host/options/families/family.hpp"

namespace covey {
namespace {

using enum Block;
using enum Type;

}  // namespace

Family constrained_family() {
  // clang-format off
  std::vector<Option> options{
  };
  // clang-format on
  return {.methods = {}, .options = std::move(options)};
}

}  // namespace covey
