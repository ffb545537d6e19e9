#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace covey {

/// What went wrong, where, and what to do about it. `place` may be empty.
struct Problem {
  std::string place;
  std::string cause;
  std::string remedy;
};

/// Base of every error that the caller can put right.
class Error : public std::runtime_error {
 public:
  explicit Error(Problem problem)
      : std::runtime_error((problem.place.empty() ? "" : problem.place + ": ") + problem.cause +
                           "\n  to fix: " + problem.remedy),
        problem_(std::move(problem)) {}

  const Problem& problem() const { return problem_; }

 private:
  Problem problem_;
};

/// A wrong setting (exit status 2).
class ConfigError : public Error {
 public:
  using Error::Error;
};

/// Data that cannot be used (exit status 3).
class DataError : public Error {
 public:
  using Error::Error;
};

/// A missing or failing device, or too little memory or disk (exit status 4).
class ResourceError : public Error {
 public:
  using Error::Error;
};

}  // namespace covey
