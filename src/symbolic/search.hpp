#pragma once

// Looks for numbers at which conditions hold, within a fixed number of steps. What it finds has been evaluated.
// The conditions are all that it knows, but that a size is not negative: pass the assumptions among them.

#include <optional>
#include <span>
#include <vector>

#include "symbolic/facts.hpp"

namespace trueshape::sym {

// Indexed by symbol, as `evaluate` takes them.
using Values = std::vector<std::int64_t>;

struct Answer {
  std::optional<Values> values;
  bool is_impossible = false;  // only with a proof
};

// Small values are tried first. A symbol that no condition mentions is 1.
Answer solve(Algebra& algebra, std::span<const Condition> conditions);

// The same, where nothing found proves nothing.
std::optional<Values> find_values(Algebra& algebra, std::span<const Condition> conditions);

// The same, with one more condition: a witness that it can hold.
std::optional<Values> find_values(Algebra& algebra, std::span<const Condition> conditions, const Condition& goal);

// True only with a proof.
bool have_no_solution(Algebra& algebra, std::span<const Condition> conditions);

struct Neighbours {
  std::optional<std::int64_t> below;
  std::optional<std::int64_t> above;
};

// The nearest other values of one symbol at which the conditions that mention it hold, with all other symbols fixed.
Neighbours nearest_values(Algebra& algebra, std::span<const Condition> conditions, std::span<const std::int64_t> values,
                          SymbolId symbol);

}  // namespace trueshape::sym
