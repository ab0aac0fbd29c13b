#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "ir/model.hpp"

namespace trueshape::wire {

// The TypeProto to state for each value; empty where nothing is to be stated. Values past its end count as empty.
using Annotations = Store<ir::Value, std::string_view>;

// A serialized model, as pieces of the original file with new bytes between them. It must not outlive the model.
struct Rope {
  std::vector<std::string_view> pieces;
  std::size_t size = 0;
  Arena arena;

  void copy_to(char* destination) const;
};

// Serializes the model with `annotations` in place of the types that it declared, in every graph:
// - An input or output keeps its entry, and gets the annotation as its type (none if that is empty).
// - Any other node output with an annotation gets one value_info entry; in a function, only if it had one.
// - An initializer keeps a value_info entry only if it had one, and has an annotation.
// - Every other value_info entry goes: those for outer and undefined values, and repeated ones.
// An entry keeps its doc string and metadata. Throws FileError if the result would pass protobuf's limit.
Rope write_model(const ir::Model& model, const Annotations& annotations);

}  // namespace trueshape::wire
