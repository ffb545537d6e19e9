#include "kernels/cuda/half_copy.hpp"

#include "kernels/cuda/half_pack.hpp"

namespace covey::cuda {

std::int64_t HalfCopy::bytes_for(std::int64_t n, std::int64_t d) {
  return n * static_cast<std::int64_t>(sizeof(uint2) * HalfRows::quads_per_step * half_steps(d) +
                                       sizeof(Norms));
}

HalfCopy::HalfCopy(Device& device, ResidentRows& rows)
    : device_(device), rows_(rows), half_{.steps = half_steps(rows.plain().d)} {
  const PlainRows& plain = rows.plain();
  half_.quads = reinterpret_cast<uint2*>(memory_.reserve(device, bytes_for(plain.n, plain.d)));
  half_.norms = reinterpret_cast<Norms*>(half_.row(plain.n));
}

void HalfCopy::advance(std::int64_t end) {
  if (end == packed_) return;
  PlainRows stretch = rows_.plain();
  stretch.data = stretch[packed_].values;
  stretch.n = end - packed_;
  pack_half_rows(device_, stretch, rows_.frame(),
                 {half_.row(packed_), half_.norms + packed_, half_.steps});
  packed_ = end;
}

}  // namespace covey::cuda
