#pragma once

// The list of changes that `fix` prints.

#include <span>
#include <string>

#include "report/json.hpp"
#include "trueshape/change.hpp"

namespace trueshape::rewrite {

// By kind, each with its count and its first few changes, or with `lists_all` all of them.
std::string changes_text(std::span<const Change> changes, bool lists_all);

report::Json changes_json(std::span<const Change> changes);

}  // namespace trueshape::rewrite
