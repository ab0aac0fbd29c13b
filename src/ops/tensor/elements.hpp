#pragma once

// Following the elements of small tensors one by one. Larger tensors are followed as a whole (summary.hpp).

#include <optional>

#include "ops/rules.hpp"

namespace trueshape::ops {

using Elements = SmallVector<Dim, 16>;
using Offsets = SmallVector<std::int64_t, 16>;

// The types in which graphs compute sizes and indices.
constexpr bool is_index_type(ElementType type) { return type == ElementType::Int64 || type == ElementType::Int32; }

// Whether the type is of a fixed size, and small enough that its elements are worth following.
inline bool is_small(const Type& type) {
  constexpr std::uint64_t kMaxReals = 16;  // enough for any list of scales or sizes, and too few for most weights
  if (type.shape == nullptr || type.shape->has_formula) return false;
  const std::uint64_t limit = is_floating(type.element) ? kMaxReals : infer::kMaxElements;
  std::uint64_t count = 1;
  for (const Dim dim : type.shape->dims) {
    if (dim.bits() > limit) return false;
    count *= dim.bits();
    if (count > limit) return false;
  }
  return true;
}

// The elements of an input from which a small output takes some. A table of indices may be larger than its parts.
std::optional<DimSpan> source_elements(Context& op, std::size_t index);

// Whether anything is known of the input's elements. Those of a very short list of integers that is only known at run
// time get symbols, so that the sizes which are computed from it on different paths agree.
inline bool has_content(Context& op, std::size_t index) {
  constexpr std::uint64_t kMaxNamed = 4;
  const Type& type = op.input(index);
  if (type.content != nullptr) return true;
  if (!is_index_type(type.element) || type.shape == nullptr) return false;
  const DimSpan dims = type.shape->dims;
  const bool is_short = dims.empty() || (dims.size() == 1 && dims[0].bits() <= kMaxNamed);
  return is_short && op.integers(index) && op.input(index).content != nullptr;
}

// How far apart in row-major order the neighbours along each axis are. The dims must be numbers.
Ints strides_of(DimSpan dims);

// For each position in a shape of numbers, in row-major order, the sum over the axes of `offset(axis, index)`.
template <class Offset>
Offsets offsets_over(DimSpan dims, const Offset& offset) {
  Offsets offsets = {0};
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    const Offsets outer = offsets;
    offsets.clear();
    for (const std::int64_t base : outer) {
      for (std::int64_t index = 0; index < dims[axis].value(); ++index) offsets.push_back(base + offset(axis, index));
    }
  }
  return offsets;
}

// An offset outside the source gives an unknown.
Elements elements_at(DimSpan source, const Offsets& offsets);

// Gives a small output the elements of the first input, whose rank it has, from the index `source(axis, index)` along
// each axis. Returns whether it could.
template <class Source>
bool copy_elements(Context& op, std::size_t output, const Source& source) {
  const std::optional<DimSpan> elements = is_small(op.output(output)) ? source_elements(op, 0) : std::nullopt;
  if (!elements) return false;
  const Ints strides = strides_of(op.shape(0));
  const auto offset = [&](std::size_t axis, std::int64_t index) { return source(axis, index) * strides[axis]; };
  op.set_elements(output, elements_at(*elements, offsets_over(op.output(output).shape->dims, offset)));
  return true;
}

// The elements of an input, broadcast to the shape of the first output, which must be small.
std::optional<Elements> broadcast_elements(Context& op, std::size_t index);

}  // namespace trueshape::ops
