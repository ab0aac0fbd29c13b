#pragma once

#include <string>
#include <string_view>

#include "ir/model.hpp"

namespace trueshape::wire {

// Reads a ModelProto without copying it: `bytes` must outlive the model. Throws FileError.
ir::Model read_model(std::string_view bytes);

// Maps the file and reads it; the model keeps the mapping. Throws FileError.
ir::Model load_model(const std::string& path);

// A model of its own from the same bytes, without any edits.
ir::Model read_again(const ir::Model& model);

}  // namespace trueshape::wire
