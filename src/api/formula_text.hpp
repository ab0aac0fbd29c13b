#pragma once

// From the public dims and conditions, which are text, to those of an algebra. Both throw UsageError.

#include "support/text.hpp"
#include "symbolic/parser.hpp"
#include "trueshape/dim.hpp"
#include "trueshape/error.hpp"

namespace trueshape::api {

template <class T>
T value_of(sym::Parsed<T> parsed, std::string_view text) {
  if (!parsed.error.empty()) throw UsageError("in " + in_quotes(text) + ": " + parsed.error);
  return std::move(parsed.value);
}

inline sym::Dim read_dim(const Dim& dim, const sym::Resolver& resolve) {
  if (const std::optional<std::int64_t> number = dim.number()) return *number;
  return dim.is_known() ? value_of(sym::parse_dim(dim.text(), resolve), dim.text()) : sym::Dim::unknown();
}

inline std::vector<sym::Condition> read_conditions(const Condition& condition, const sym::Resolver& resolve) {
  return value_of(sym::parse_conditions(condition.text(), resolve), condition.text());
}

}  // namespace trueshape::api
