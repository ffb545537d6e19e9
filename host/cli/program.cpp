#include "host/cli/program.hpp"

#include <cerrno>
#include <cstdio>
#include <exception>
#include <new>
#include <system_error>

#include "covey/error.hpp"
#include "host/cli/arguments.hpp"
#include "host/cli/signals.hpp"

namespace covey::cli {
namespace {

Status print(const Outcome& outcome) {
  for (const std::string& warning : outcome.warnings) {
    std::fprintf(stderr, "warning: %s\n", warning.c_str());
  }
  const std::string& text = outcome.text;
  const bool printed =
      std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  // A reader such as `head` may have seen enough.
  if (printed || errno == EPIPE) return outcome.status;
  throw ResourceError{{.place = "standard output",
                       .cause = "cannot write there: " + std::generic_category().message(errno),
                       .remedy = "send it somewhere else"}};
}

Status fail(Status status, const char* message, const char* ending = "") {
  std::fprintf(stderr, "error: %s%s\n", message, ending);
  return status;
}

Status run(const Words& words) {
  try {
    watch_signals();
    return print(run_command_line(words));
  } catch (const ConfigError& error) {
    return fail(Status::config, error.what());
  } catch (const DataError& error) {
    return fail(Status::data, error.what());
  } catch (const ResourceError& error) {
    return fail(Status::resource, error.what());
  } catch (const std::bad_alloc&) {
    return fail(Status::resource,
                "out of memory\n  to fix: free some memory, or use fewer rows or --dtype float32");
  } catch (const std::exception& error) {
    return fail(Status::fault, error.what(),
                "\n  this is a fault in covey: please report it, with the command");
  }
}

}  // namespace

int run_program(const Words& words) {
  return static_cast<int>(run(words));
}

}  // namespace covey::cli
