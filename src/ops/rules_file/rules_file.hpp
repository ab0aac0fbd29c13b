#pragma once

// Rules that are written as signatures. docs/rules.md defines the format, and every later release must read it.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "infer/registry.hpp"

namespace trueshape::ops {

// The arguments of Registry::add_custom.
struct CustomRule {
  std::string domain;
  std::string name;
  int since = 1;
  std::function<void(infer::Context&)> infer;
};

// Both throw FileError, as in "my.rules:3:14: unknown name `c`". `source` is what that message calls the text.
std::vector<CustomRule> parse_rules(std::string_view text, std::string_view source);
std::vector<CustomRule> load_rules(const std::string& path);

}  // namespace trueshape::ops
