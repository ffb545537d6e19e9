// The parts that the plans of several commands have in common.
#pragma once

#include <functional>

#include "covey/settings.hpp"
#include "host/io/read_options.hpp"
#include "host/options/binder.hpp"

namespace covey {

template <class Field>
void bind_dtype(Binder& option, Field& dtype) {
  option("dtype", dtype, {{"float32", DType::float32}, {"float64", DType::float64}});
}

/// What a model does not decide.
void bind_file(Binder& option, ReadOptions& read);
void bind_features(Binder& option, ReadOptions& read);
void bind_compute(Binder& option, const Config& config, Compute& compute, ReadOptions& read);

/// Throws ConfigError for an option that was given but not bound. `taker` says what does not take
/// it.
void reject_unbound(const Config& config, const Binder& binder,
                    const std::function<std::string_view(const Option&)>& taker);
void reject_unbound(const Config& config, const Binder& binder, std::string_view command);

void require_data(const ReadOptions& read);

}  // namespace covey
