#pragma once

// Reads what the printer writes, and what people write in the same language.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "symbolic/condition.hpp"

namespace trueshape::sym {

// The meaning of a name, or nothing if it has none. It may throw.
using Resolver = std::function<std::optional<Dim>(std::string_view name)>;

template <class T>
struct Parsed {
  T value;
  std::string error;       // empty on success
  std::size_t offset = 0;  // of the error
};

Parsed<Dim> parse_dim(std::string_view text, const Resolver& resolve);

// Comparisons, also chained, joined by `and` and `or`. All of the resulting conditions must hold.
Parsed<std::vector<Condition>> parse_conditions(std::string_view text, const Resolver& resolve);

// Whether a formula can use the name: ASCII letters, digits and `_`, no digit first, no Python keyword, `min` or `max`.
bool is_identifier(std::string_view name);

}  // namespace trueshape::sym
