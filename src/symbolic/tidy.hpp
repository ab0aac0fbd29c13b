#pragma once

// Turns the conditions that a graph imposes into the short list that a person would write.

#include <span>
#include <string>
#include <vector>

#include "symbolic/facts.hpp"

namespace trueshape::sym {

struct TidyCondition {
  Condition condition;     // with no internal symbol
  std::string text;        // `height % 16 == 0`, `seq <= 512`, `past_seq + seq <= 2048`
  std::size_t source = 0;  // the index of the condition that, with those before it, imposes this one
};

// Where the assumptions hold, the results hold together exactly where the conditions do. They are in the order of their
// sources. A condition that mentions an unknown says nothing, and is left out.
std::vector<TidyCondition> tidy(const Facts& assumptions, std::span<const Condition> conditions);

}  // namespace trueshape::sym
