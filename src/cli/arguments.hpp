#pragma once

// The command line, as it was typed.

#include <optional>
#include <string>
#include <vector>

#include "trueshape/options.hpp"

namespace trueshape::cli {

struct Arguments {
  std::string model;
  std::string output;
  std::string tensor;
  std::optional<int> axis;
  std::vector<std::string> dims;
  std::vector<std::string> input_shapes;
  std::string input_shapes_json;
  std::vector<std::string> values;
  std::vector<std::string> assumptions;
  std::vector<std::string> rules;
  Policy policy = Policy::Permissive;
  FixOptions fix;
  bool freeze_defaults = false;
  bool json = false;
  bool dot = false;
  bool verbose = false;
};

}  // namespace trueshape::cli
