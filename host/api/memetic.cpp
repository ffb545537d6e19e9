#include "covey/memetic.hpp"

#include "host/api/fit_with.hpp"
#include "host/methods/memetic/methods.hpp"
#include "host/methods/memetic/progress.hpp"

namespace covey {

Result fit(const MatrixView& rows, const Memetic& method, const Settings& settings) {
  return fit_with(rows, method, as_one_stage(settings, memetic_stage));
}

Result fit(const MatrixView& rows, const BreathingKMeans& method, const Settings& settings) {
  return fit_with(rows, method, as_one_stage(settings, breathing_stage));
}

}  // namespace covey
