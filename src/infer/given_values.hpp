#pragma once

// The constant that a caller gives for an input.

#include <vector>

#include "infer/type_store.hpp"
#include "ir/declared_type.hpp"
#include "trueshape/options.hpp"

namespace trueshape::infer {

// Both throw UsageError where the value does not fit the input. One element fills a larger shape.
std::vector<std::int64_t> shape_of_given(const ValueOption& given, const ir::DeclaredType& declared);
const Content* content_of_given(const ValueOption& given, ElementType element, TypeStore& store);

}  // namespace trueshape::infer
