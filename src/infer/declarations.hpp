#pragma once

// The few places in which a declared type is evidence: inputs, operators without a rule, and the policy `refine`.

#include <functional>
#include <string_view>

#include "infer/analysis.hpp"
#include "ir/declared_type.hpp"

namespace trueshape::infer {

class Engine;

using DimReader = std::function<Dim(const ir::DeclaredDim&)>;

// Unknown unless the dim is a number.
Dim number_in(const ir::DeclaredDim& dim);

// `read` gives the dims of a tensor. Those of a sequence's items are numbers or unknown, as one name may stand for a
// different size in each item.
Type type_from(const ir::DeclaredType& declared, TypeStore& store, const DimReader& read);

// Whether exporters write this for any size that they do not know.
bool is_placeholder(std::string_view name);

// The number, or the formula in the inputs' dims, that a declared dim stands for. Unknown for any other name.
Dim meaning_of(const ir::DeclaredDim& dim, const Analysis& analysis);

// Gives the outputs of a node that has no rule their declared types.
void trust_declarations(Engine& engine, ir::NodeId node);

// Takes from the declarations of a node's outputs what its rule left open.
void refine_by_declarations(Engine& engine, ir::NodeId node);

}  // namespace trueshape::infer
