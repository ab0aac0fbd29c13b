#pragma once

// What a rewrite did to a model.

#include <string>
#include <string_view>

namespace trueshape::rewrite {

// Each pass has its own, as constants.
struct ChangeKind {
  std::string_view code;     // stable, such as `folded`
  std::string_view heading;  // for all the changes of this kind, such as `values made constants`
};

// Both texts are safe to print.
struct Change {
  ChangeKind kind;
  std::string subject;  // the tensor, node or graph
  std::string detail;   // may be empty
};

}  // namespace trueshape::rewrite
