#pragma once

#include <string>
#include <string_view>

namespace trueshape {

/// One kind of change. Its texts are literals.
struct ChangeKind {
  std::string_view code;     ///< Stable, such as `folded`.
  std::string_view heading;  ///< For all the changes of this kind, such as `values made constants`.
};

/// One thing that a fix did. Both texts are safe to print.
struct Change {
  ChangeKind kind;
  std::string subject;  ///< The tensor, node or graph.
  std::string detail;   ///< May be empty.
};

}  // namespace trueshape
