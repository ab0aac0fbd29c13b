#pragma once

// Tensors and attributes in their public form.

#include <memory>

#include "ir/model.hpp"
#include "trueshape/graph.hpp"

namespace trueshape::api {

// A tensor that keeps its model alive.
Tensor shared_tensor(std::shared_ptr<const ir::Model> model, ir::ConstantId constant);

// A tensor that does not need its model.
Tensor copied_tensor(const ir::Model& model, ir::ConstantId constant);

// For numbers, strings and lists of them; any other kind has no value.
Attribute::Value plain_value(const ir::Attribute& attribute);

}  // namespace trueshape::api
