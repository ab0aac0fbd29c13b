#pragma once

// A type as a file states it, with dims that are numbers or text.

#include <cstdint>
#include <memory>
#include <string_view>

#include "support/small_vector.hpp"
#include "trueshape/element_type.hpp"

namespace trueshape::ir {

// No file declares Omitted: it is the kind of a function's input that the call leaves out.
enum class TypeKind : std::uint8_t { Unknown, Tensor, SparseTensor, Sequence, Optional, Map, Opaque, Omitted };

struct DeclaredDim {
  std::int64_t value = -1;  // negative where no number is given
  std::string_view name;
  std::string_view denotation;
};

struct DeclaredType {
  TypeKind kind = TypeKind::Unknown;
  ElementType element = ElementType::Unknown;  // of a tensor, or of a map's keys
  bool has_shape = false;
  SmallVector<DeclaredDim> dims;
  std::unique_ptr<DeclaredType> item;  // of a sequence or an optional, or a map's values; may be absent
  std::string_view opaque;             // the TypeProto.Opaque of an Opaque
  std::string_view denotation;
};

}  // namespace trueshape::ir
