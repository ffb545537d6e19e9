#include "tests/simt/model/report.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <vector>

#include "tests/simt/control.hpp"
#include "tests/simt/model/block.hpp"
#include "tests/simt/model/memory.hpp"
#include "tests/simt/model/trace.hpp"

namespace simt {
namespace {

/// What addr2line prints for those of `addresses` that lie in this program.
std::vector<std::string> look_up(const char* options, std::span<const void* const> addresses) {
  std::string command = fmt::format("addr2line -i {} -e /proc/{}/exe", options, getpid());
  for (const void* address : addresses) {
    Dl_info info;
    link_map* object = nullptr;
    if (dladdr1(address, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) != 0 &&
        object->l_prev == nullptr) {
      command += fmt::format(" {:#x}", reinterpret_cast<std::uintptr_t>(address) - object->l_addr);
    }
  }
  std::vector<std::string> lines;
  // NOLINTNEXTLINE(bugprone-command-processor): the command holds only numbers
  if (FILE* pipe = popen((command + " </dev/null").c_str(), "r")) {
    std::array<char, 4096> line{};
    while (std::fgets(line.data(), line.size(), pipe) != nullptr) {
      const std::string text = line.data();
      lines.push_back(text.substr(0, text.find('\n')));
    }
    pclose(pipe);
  }
  return lines;
}

/// One line for each place that is neither the harness's nor a system header's.
std::string source_lines(std::span<const void* const> addresses) {
  std::string text;
  for (const std::string& line : look_up("", addresses)) {
    const auto has = [&](const char* part) { return line.find(part) != std::string::npos; };
    if (has("?") || has("/usr/include/") || has("simt/model/") || has("simt/device/")) continue;
    text += "\n    at " + line.substr(0, line.find(" (discriminator"));
  }
  return text;
}

/// A return address belongs to the line after the call.
const void* inside_call(const void* return_address) {
  return static_cast<const char*>(return_address) - 1;
}

std::string call_stack(const void* faulting_instruction) {
  std::array<void*, 24> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  std::vector<const void*> addresses;
  for (const void* frame : std::span{frames}.first(depth)) {
    addresses.push_back(frame == faulting_instruction ? frame : inside_call(frame));
  }
  return source_lines(addresses);
}

[[noreturn]] void fail_at(const std::string& what, const void* faulting_instruction) {
  const Untraced untraced;
  std::fflush(stdout);
  fmt::print(stderr, "emulated GPU: {}\n", what);
  if (const Call* call = running_call()) {
    constexpr std::array orders{"forward", "reversed", "shuffled"};
    fmt::print(stderr, "  in {}, block ({}, {}, {}), thread ({}, {}, {}); {} order, seed {}",
               function_name(call->kernel), blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x,
               threadIdx.y, threadIdx.z, orders[static_cast<int>(machine().order)], machine().seed);
  } else {
    fmt::print(stderr, "  on the host");
  }
  fmt::print(stderr, "{}\n", call_stack(faulting_instruction));
  std::_Exit(EXIT_FAILURE);
}

/// x86 traps with the first and Arm with the second.
constexpr std::array trap_signals{SIGILL, SIGTRAP};
std::array<struct sigaction, NSIG> earlier_actions;

void on_signal(int signal, siginfo_t* info, void* /*context*/) {
  const Untraced untraced;
  // The stack holds this handler, the kernel's trampoline and then the instruction.
  std::array<void*, 3> frames{};
  backtrace(frames.data(), frames.size());
  if (signal != SIGSEGV) {
    if (running_call() != nullptr) fail_at("misaligned access", frames.back());
  } else if (running_call() != nullptr || device_memory_is_open()) {
    fail_at("access out of bounds: " + describe_address(info->si_addr), frames.back());
  } else if (allocation_near(info->si_addr) != nullptr) {
    fail_at("the host touched device memory: " + describe_address(info->si_addr), frames.back());
  }
  // Not ours: the instruction runs again, under the earlier handler.
  sigaction(signal, &earlier_actions[signal], nullptr);
}

void install_handlers() {
  // A stack of its own, since the fault may be a fiber's overflow.
  static std::array<char, std::size_t{256} * 1024> memory;
  const stack_t stack{.ss_sp = memory.data(), .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier_actions[SIGSEGV]);
  for (const int signal : trap_signals) sigaction(signal, &action, &earlier_actions[signal]);
}

}  // namespace

void fail(const std::string& what) {
  fail_at(what, nullptr);
}

void watch_for_faults() {
  static bool installed = false;
  if (!std::exchange(installed, true)) install_handlers();
}

std::string describe(Site site) {
  return fmt::format("{}:{}", site.file_name(), site.line());
}

std::string describe_caller(const void* address) {
  return source_lines(std::array{inside_call(address)});
}

std::string function_name(const void* function) {
  // Names and places alternate, and the last pair is the function that the others were inlined in.
  const std::vector<std::string> lines = look_up("-f -C", std::array{function});
  return lines.size() < 2 ? fmt::format("{}", function) : lines[lines.size() - 2];
}

}  // namespace simt

void __trap() {
  simt::fail("the kernel trapped");
}
