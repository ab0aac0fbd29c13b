#pragma once

#include <string_view>

#include "ir/model.hpp"

namespace trueshape::wire {

// Appends an AttributeProto to the model's pool, with its tensor if it has one. Its graphs are left to the caller.
ir::Attribute& read_attribute(std::string_view bytes, ir::Model& model);

}  // namespace trueshape::wire
