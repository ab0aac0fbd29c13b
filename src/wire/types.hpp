#pragma once

// TypeProto to and from a DeclaredType.

#include <string_view>

#include "ir/declared_type.hpp"
#include "support/arena.hpp"

namespace trueshape::wire {

// The result holds views into `bytes`. Throws FileError.
ir::DeclaredType decode_type(std::string_view bytes);

std::string_view encode_type(const ir::DeclaredType& type, Arena& arena);

}  // namespace trueshape::wire
