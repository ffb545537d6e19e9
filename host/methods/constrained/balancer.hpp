#pragma once

#include <memory>
#include <vector>

#include "host/engine/excerpt.hpp"
#include "host/methods/constrained/transport.hpp"

namespace covey {

/// Finds the cheapest labels of legal sizes. The device labels all rows at the present prices, and
/// the host sees only those that are nearly as cheap elsewhere. Prices are kept between calls;
/// while they still move far, they are first found on a sample.
class Balancer {
 public:
  /// It reserves the engine.
  Balancer(Engine& engine, std::int64_t k, SizeBounds bounds);

  void label(const std::vector<double>& centers, const Buffer<std::int32_t>& labels);

 private:
  void set_first_reach(const Centers& centers);
  void take_prices_from_sample(const std::vector<double>& centers);
  Array<Alternative> label_at_prices(const Centers& centers, const Buffer<std::int32_t>& labels);

  Engine& engine_;
  SizeBounds bounds_;
  std::vector<double> prices_;
  Buffer<double> ones_;
  Buffer<Alternative> alternatives_;
  double least_reach_ = 0;
  double reach_ = 0;
  /// The most that a price moved in the last call, and in its last stage.
  double change_ = HUGE_VAL;
  double refinement_ = 0;
  /// Null if the rows are few.
  std::unique_ptr<Excerpt> sample_;
  std::unique_ptr<Balancer> of_sample_;
};

}  // namespace covey
