#include "host/python/watch.hpp"

#include <unistd.h>

#include <string>
#include <utility>

namespace covey::python {

namespace nb = nanobind;

void Watch::release_gil() {
  released_ = PyEval_SaveThread();
}

void Watch::take_gil() {
  try {
    PyEval_RestoreThread(std::exchange(released_, nullptr));
  } catch (...) {
    // Python is exiting, and ends a daemon thread by unwinding it, which would abort the process.
    for (;;) pause();
  }
}

// An exception is kept for later, since the engine may have work in flight.
template <class Call>
void Watch::call_python(Call call) {
  const bool was_released = released_ != nullptr;
  if (was_released) take_gil();
  try {
    call();
  } catch (const std::exception&) {
    if (!interrupted_.exchange(true)) raised_ = std::current_exception();
  }
  if (was_released) release_gil();
}

Watch::Watch(bool verbose) {
  const nb::object stream = verbose ? nb::module_::import_("sys").attr("stderr") : nb::none();
  if (stream.is_none()) return;
  const bool in_notebook = nb::hasattr(stream, "parent_header");  // as ipykernel's streams have
  const auto write = [this, stream](const std::string& text) {
    call_python([&] {
      stream.attr("write")(text.c_str());
      stream.attr("flush")();
    });
  };
  bar_.emplace(write, in_notebook || nb::cast<bool>(stream.attr("isatty")()));
}

Compute Watch::follow(Compute compute) {
  compute.on_progress = [this](const Progress& progress) { report(progress); };
  compute.interrupt = &interrupted_;
  return compute;
}

void Watch::report(const Progress& progress) {
  if (bar_) bar_->show(progress);
  // Beside a busy Python thread, taking the GIL costs 5 ms.
  constexpr std::chrono::milliseconds period{100};
  const Clock::time_point now = Clock::now();
  if (now - last_poll_ < period && progress.total > 0) return;
  last_poll_ = now;
  call_python([] {
    if (PyErr_CheckSignals() != 0) throw nb::python_error{};
  });
}

void Watch::throw_if_interrupted() const {
  if (raised_) std::rethrow_exception(raised_);
}

}  // namespace covey::python
