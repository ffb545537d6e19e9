#include "kernels/cuda/resident_rows.hpp"

#include <vector>

#include "kernels/cuda/frame.hpp"
#include "kernels/cuda/run_steps.hpp"

namespace covey::cuda {

ResidentRows::ResidentRows(Device& device, const Rows& given)
    : device_(device),
      given_(given),
      plain_{.data = given.data,
             .n = given.n,
             .d = static_cast<int>(given.d),
             .storage = given.packed_type()} {
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(given.data) % row_alignment == 0;
  if (given.gpu < 0 || given.is_scaled() || !given.is_row_major() || !is_aligned) {
    plain_.data = values_.reserve(device, plain_.n * plain_.row_bytes());
  }
  plain_.weights = upload_into(weights_, device, given.weights, given.n);
}

Rows ResidentRows::for_steps() const {
  Rows rows = rows_of({plain_.data, plain_.storage, plain_.n, plain_.d});
  rows.weights = plain_.weights;
  return rows;
}

const Frame& ResidentRows::frame() {
  if (frame_.origin != nullptr) return frame_;
  const HostFrame chosen = given_.gpu < 0 ? choose_frame(given_) : frame_from_card();
  const std::vector<float> narrowed(chosen.origin.begin(), chosen.origin.end());
  frame_ = {.origin = upload_into(origin_, device_, chosen.origin.data(), given_.d),
            .float_origin = upload_into(float_origin_, device_, narrowed.data(), given_.d),
            .scale = chosen.scale};
  return frame_;
}

HostFrame ResidentRows::frame_from_card() {
  Rows sample = for_steps();
  sample.n = std::min(plain_.n, frame_sample_rows);
  sample.row_stride *= plain_.n / sample.n;
  const Array<std::byte> values(sample.n * plain_.row_bytes());
  DeviceArray<std::byte> packed;
  const Step pack = steps::PackRows{sample, packed.reserve(device_, std::ssize(values))};
  run_steps(device_, {&pack, 1});
  download(device_, values.data(), packed.data(), packed.size());
  return choose_frame(rows_of({values.data(), plain_.storage, sample.n, sample.d}));
}

void ResidentRows::load(const RowsReady& ready) {
  std::byte* const target = values_.data();
  if (target == nullptr) return;
  Rows source = given_;
  DeviceArray<std::byte> narrow;
  std::byte* landing = target;
  if (given_.gpu < 0) {
    // Values are scaled where they land, unless that widens them.
    const DType stored = given_.storage();
    if (stored != plain_.storage) {
      landing = narrow.reserve(device_, given_.n * given_.d * size_of(stored));
    }
    source = rows_of({landing, stored, given_.n, given_.d});
  }
  DeviceArray<double> shift;
  DeviceArray<double> factor;
  DeviceArray<double> row_factor;
  DeviceArray<double> row_shift;
  source.shift = upload_into(shift, device_, given_.shift, given_.d);
  source.factor = upload_into(factor, device_, given_.factor, given_.d);
  source.row_factor = upload_into(row_factor, device_, given_.row_factor, given_.n);
  source.row_shift = upload_into(row_shift, device_, given_.row_shift, given_.n);
  std::int64_t packed = 0;
  const auto pack_up_to = [&](std::int64_t end) {
    Rows stretch = source;
    stretch.data = source.address(packed, 0);
    stretch.n = end - packed;
    if (source.row_factor != nullptr) stretch.row_factor += packed;
    if (source.row_shift != nullptr) stretch.row_shift += packed;
    const Step pack = steps::PackRows{stretch, target + packed * plain_.row_bytes()};
    run_steps(device_, {&pack, 1});
    packed = end;
  };
  if (given_.gpu >= 0) {
    pack_up_to(given_.n);
    return;
  }
  upload_stored(device_, landing, given_, [&](std::int64_t arrived) {
    if (given_.is_scaled()) pack_up_to(arrived);
    ready(arrived);
  });
}

}  // namespace covey::cuda
