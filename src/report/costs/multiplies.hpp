#pragma once

// The multiply-accumulates of one node: those of its products of matrices, convolutions and attention.

#include <functional>
#include <optional>
#include <span>

#include "infer/type.hpp"

namespace trueshape::report {

// One run of a node that has a rule. Only the sizes that are asked for count as used.
struct Work {
  std::span<const ir::ValueId> inputs;
  std::span<const ir::ValueId> outputs;
  std::span<const ir::Attribute> attributes;
  std::function<std::optional<infer::Dims>(ir::ValueId)> shape_of;  // nothing for an unknown rank
  std::function<sym::Dim(ir::ValueId)> integer_in;                  // the one element
};

// Unknown where a size is not known, or where the operator has such products but no formula here.
using MultiplyCount = sym::Dim (*)(const Work&);

// None for an operator that has no such products.
MultiplyCount multiply_count_of(const ir::Operator& op);

}  // namespace trueshape::report
