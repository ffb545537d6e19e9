// Compiled for sm_90a alone, whatever else the build is for.
#include "kernels/cuda/half_screen.cuh"
#include "kernels/cuda/warpgroup_products.cuh"

namespace covey::cuda {

void screen_by_warpgroups(const Device& device, const HalfPasses& passes) {
  static_assert(2 * least_warpgroup_steps == max_resident_steps);
  if (passes.half_rows.steps == least_warpgroup_steps) {
    launch_screen<ResidentWarpgroupProduct<least_warpgroup_steps>>(device, passes);
  } else if (passes.half_rows.steps == max_resident_steps) {
    launch_screen<ResidentWarpgroupProduct<max_resident_steps>>(device, passes);
  } else {
    launch_screen<StreamedWarpgroupProduct>(device, passes);
  }
}

}  // namespace covey::cuda
