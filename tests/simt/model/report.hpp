// How the harness tells of a fault.
#pragma once

#include <string>

#include "tests/simt/device/language.hpp"

namespace simt {

/// Prints `what`, the kernel and thread that are running and the call stack, and ends the process.
[[noreturn]] void fail(const std::string& what);

/// Turns the signals of a stray or misaligned access into such reports.
void watch_for_faults();

std::string describe(Site site);
/// The source lines of the call that returns to `address`, the innermost first.
std::string describe_caller(const void* address);
std::string function_name(const void* function);

}  // namespace simt
