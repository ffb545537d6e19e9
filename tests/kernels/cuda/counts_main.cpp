// Prints what the benchmark's GPU shapes cost on the emulated GPU, as the tables of docs/gpu.md.
#include <fmt/core.h>

#include <cstdio>

#include "covey/covey.hpp"
#include "kernels/cuda/tensor_screen.hpp"
#include "tests/kernels/cuda/pass_counts.hpp"
#include "tests/kernels/cuda/trials.hpp"

namespace covey::testing {
namespace {

constexpr std::int64_t products_an_instruction = 16 * 8 * 16;

constexpr simt::Machine h100{.compute_capability = 90,
                             .multiprocessors = 132,
                             .memory_bytes = std::int64_t{80} << 30,
                             .shared_bytes = 227 * 1024,
                             .order = simt::Order::forward,
                             .arithmetic = simt::Arithmetic::hostile,
                             .finds_races = false};

/// A few rows fill it as many fill the whole card.
simt::Machine one_multiprocessor() {
  simt::Machine machine = h100;
  machine.multiprocessors = 1;
  return machine;
}

struct Work {
  std::int64_t n;
  Shape shape;

  std::string name() const {
    return fmt::format("{} x {}, k = {}{}", n, shape.d, shape.k,
                       shape.sets > 1 ? fmt::format(", {} sets", shape.sets) : "");
  }
};

/// What the back end would choose on the whole card.
cuda::Screen screen_for(const Work& work) {
  const simt::ScopedMachine machine{h100};
  const cuda::Device device{{}};
  const Workload workload{.shape = work.shape, .sums = {.d = work.shape.d}, .many_passes = true};
  if (!cuda::TensorScreen::is_possible(device, work.shape) ||
      !cuda::TensorScreen::is_worthwhile(device, work.n, workload, /*has_copy=*/false)) {
    return cuda::Screen::float32;
  }
  return cuda::TensorScreen::wants_bounds(device, work.n, workload)
             ? cuda::Screen::tensor
             : cuda::Screen::unbounded_tensor;
}

/// A pass over `n` rows and one over twice as many.
struct Growth {
  std::int64_t n;
  PassCounts few;
  PassCounts more;

  template <class Count>
  double a_row(Count count) const {
    return static_cast<double>(count(more) - count(few)) / static_cast<double>(n);
  }
  double bytes() const {
    return a_row([](const PassCounts& c) { return c.bytes_moved(); });
  }
  double products() const {
    return a_row([](const PassCounts& c) { return c.mma_instructions * products_an_instruction; });
  }

  /// The cells that all passes have.
  std::string cells(std::int64_t least_bytes) const {
    const double sectors = a_row([](const PassCounts& c) { return c.traffic.read.sectors; });
    const double requests = a_row([](const PassCounts& c) { return c.traffic.read.requests; });
    const double conflicts = a_row([](const PassCounts& c) { return c.traffic.bank_conflicts; });
    const double shared = a_row([](const PassCounts& c) { return c.traffic.shared_requests; });
    return fmt::format("{} | {:.1f} | {:.2f} | {:.1f} | {}", more.traffic.launches, bytes(),
                       bytes() / static_cast<double>(least_bytes), sectors / requests,
                       shared > 0 ? fmt::format("{:.2f}", conflicts / shared) : "");
  }
};

constexpr const char* shared_heads =
    "launches | bytes a row | / least | sectors a read | conflicts a shared access";

void print_assignments() {
  fmt::print("| assignment | screen | {} | products / least | bytes a row, settled |\n",
             shared_heads);
  fmt::print("|---|---|---|---|---|---|---|---|---|\n");
  for (const Work& work : {Work{10'000, {1, 10, 16}}, Work{100'000, {1, 256, 128}},
                           Work{10'000'000, {1, 16, 3}}, Work{10'000'000, {1, 64, 16}},
                           Work{10'000'000, {1, 256, 64}}, Work{1'000'000, {1, 4096, 128}},
                           Work{1'000'000, {1, 1024, 768}}, Work{5'000'000, {1, 16384, 256}}}) {
    const cuda::Screen screen = screen_for(work);
    const simt::ScopedMachine machine{one_multiprocessor()};
    const std::int64_t n = work.shape.values() > 100'000 ? 256 : 4096;
    const AssignCounts few = count_assignments(n, work.shape, screen);
    const AssignCounts more = count_assignments(2 * n, work.shape, screen);
    const Growth pass{n, few.unbounded, more.unbounded};
    const Growth settled{n, few.settled, more.settled};
    const char* const products = more.unbounded.wgmma_instructions > 0 ? "wgmma" : "mma.sync";
    const bool plain = screen == cuda::Screen::float32;
    fmt::print(
        "| {} | {} | {} | {} | {} |\n", work.name(), plain ? "float32" : products,
        pass.cells(4 * work.shape.d + 4),
        plain ? ""
              : fmt::format("{:.2f}", pass.products() / static_cast<double>(work.shape.values())),
        screen == cuda::Screen::tensor ? fmt::format("{:.1f}", settled.bytes()) : "no bounds");
    std::fflush(stdout);
  }
}

void print_soft_passes() {
  fmt::print("\n| pass | {} |\n|---|---|---|---|---|---|\n", shared_heads);
  for (const Work& work : {Work{10'000'000, {1, 10, 16}}, Work{1'000'000, {1, 100, 128}},
                           Work{1'000'000, {64, 10, 16}}, Work{150, {50, 3, 4}}}) {
    const simt::ScopedMachine machine{one_multiprocessor()};
    const bool fuzzy = work.shape.sets == 1;
    const auto count = [&](std::int64_t n) {
      return count_soft_assignment(n, work.shape, fuzzy ? SoftKind::fuzzy : SoftKind::squared,
                                   fuzzy);
    };
    constexpr std::int64_t n = 2048;
    fmt::print("| {} {} | {} |\n", fuzzy ? "fuzzy c-means" : "fitness", work.name(),
               Growth{n, count(n), count(2 * n)}.cells(4 * work.shape.d));
  }
}

void print_whole_fit(const Work& work) {
  simt::Machine card = h100;
  card.arithmetic = simt::Arithmetic::h100;
  const simt::ScopedMachine machine{card};
  const Mixture mixture{work.n, work.shape};
  MatrixView starts = mixture.rows;
  starts.rows = work.shape.k;
  // The number of bursts depends on how long iterations take, so their waits are left out.
  int bursts = 0;
  const Result result =
      fit(mixture.rows, KMeans{.k = starts.rows, .centers = starts, .max_iter = 20, .tol = 0},
          {.compute = {.device = "cuda", .on_progress = [&](const Progress&) { ++bursts; }}});
  const simt::Counters counters = simt::counters();
  fmt::print(
      "\n| whole fit | iterations | launches beside replays | waits beside bursts' | allocations "
      "|\n");
  fmt::print("|---|---|---|---|---|\n| {} | {} | {} | {} | {} |\n", work.name(), result.iterations,
             counters.launches, counters.host_waits - bursts, counters.allocations);
}

/// Products done, the second scoring of open rows included, against those of screening every row
/// once in each pass.
double share_of_products(const Matrix& rows, std::int64_t k, cuda::Screen screen) {
  const simt::ScopedMachine machine{one_multiprocessor()};
  MatrixView starts = rows;
  starts.rows = k;
  const Result result = fit_by(screen, rows, {.k = k, .centers = starts, .max_iter = 20, .tol = 0});
  return static_cast<double>(simt::counters().mma_instructions * products_an_instruction) /
         static_cast<double>(result.evaluations * rows.rows() * rows.cols() * k);
}

void print_skipping() {
  fmt::print(
      "\n| up to 20 iterations | products, no bounds | products, with bounds |\n|---|---|---|\n");
  for (const Work& work : {Work{16384, {1, 64, 16}}, Work{8192, {1, 64, 64}}}) {
    const auto print = [&](const char* data, const Matrix& rows) {
      fmt::print("| {}, {} | {:.2f} | {:.2f} |\n", work.name(), data,
                 share_of_products(rows, work.shape.k, cuda::Screen::unbounded_tensor),
                 share_of_products(rows, work.shape.k, cuda::Screen::tensor));
    };
    print("mixture", Mixture{work.n, work.shape}.rows);
    print("uniform", matrix_of(DType::float32, work.n, work.shape.d,
                               [](auto row, auto f) { return seeded_below(f, row, 1 << 20); }));
  }
}

}  // namespace
}  // namespace covey::testing

int main() {
  covey::testing::print_assignments();
  covey::testing::print_soft_passes();
  covey::testing::print_whole_fit({10'000, {1, 10, 16}});
  covey::testing::print_skipping();
}
