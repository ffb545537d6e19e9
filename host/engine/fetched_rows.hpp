#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "kernels/steps/rows.hpp"

namespace covey {

/// Some of an engine's rows, which the host can read wherever they are. `i` counts among them.
class FetchedRows {
 public:
  /// `copy` holds their values end to end, unless it is empty and `rows` are in host memory.
  FetchedRows(const Rows& rows, std::vector<std::int64_t> numbers, Array<double> copy = {})
      : rows_(rows), numbers_(std::move(numbers)), copy_(std::move(copy)) {}

  struct Row {
    const FetchedRows& rows;
    std::int64_t i;

    double operator[](std::int64_t feature) const { return rows.at(i, feature); }
  };

  std::int64_t size() const { return std::ssize(numbers_); }
  std::int64_t number(std::int64_t i) const { return numbers_[i]; }
  double weight(std::int64_t i) const { return rows_.weight(numbers_[i]); }
  Row operator[](std::int64_t i) const { return {*this, i}; }
  double at(std::int64_t i, std::int64_t feature) const {
    return copy_.empty() ? rows_.at(numbers_[i], feature) : copy_[i * rows_.d + feature];
  }

  /// Orders rows by their values, for choices that must not depend on where a row stands.
  std::partial_ordering compare_values(std::int64_t a, std::int64_t b) const {
    for (std::int64_t f = 0; f < rows_.d; ++f) {
      if (const auto order = at(a, f) <=> at(b, f); order != 0) return order;
    }
    return std::partial_ordering::equivalent;
  }

  /// The same, and then by weight.
  std::partial_ordering compare(std::int64_t a, std::int64_t b) const {
    const auto order = compare_values(a, b);
    return order != 0 ? order : weight(a) <=> weight(b);
  }

 private:
  const Rows& rows_;
  std::vector<std::int64_t> numbers_;
  Array<double> copy_;
};

}  // namespace covey
