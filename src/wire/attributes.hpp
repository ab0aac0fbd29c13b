#pragma once

// The lists in attributes, decoded on demand.

#include <cstdint>
#include <string_view>

#include "ir/model.hpp"
#include "support/small_vector.hpp"

namespace trueshape::wire {

SmallVector<std::int64_t> read_ints(const ir::Attribute& attribute);
SmallVector<float> read_floats(const ir::Attribute& attribute);
SmallVector<std::string_view> read_strings(const ir::Attribute& attribute);

// The number of items in an attribute of any list kind.
std::size_t list_size(const ir::Attribute& attribute);

}  // namespace trueshape::wire
