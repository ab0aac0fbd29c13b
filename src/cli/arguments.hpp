#pragma once

// The command line, as it was typed.

#include <optional>
#include <string>
#include <vector>

#include "trueshape/model.hpp"

namespace trueshape::cli {

struct Arguments : OptionText {
  std::string program;
  std::vector<std::string> handed_on;
  std::string model;
  std::string output;
  std::string tensor;
  std::optional<int> axis;
  std::vector<std::string> rules;
  std::optional<std::string> fit;
  std::string solve;
  FixOptions fix;
  bool json = false;
  bool dot = false;
  bool verbose = false;
};

}  // namespace trueshape::cli
