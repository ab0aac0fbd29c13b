#pragma once

#include <stdexcept>

namespace trueshape {

/// The base of every exception that trueshape throws. `what()` names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A file cannot be read or written, or is not what it should be.
class FileError : public Error {
 public:
  using Error::Error;
};

/// An option is malformed, or names something that the model does not have.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace trueshape
