#include "ops/tensor/elements.hpp"

#include <utility>

namespace trueshape::ops {

std::optional<DimSpan> source_elements(Context& op, std::size_t index) {
  constexpr std::size_t kMaxTable = std::size_t{1} << 16;
  const Type& type = op.input(index);
  if (type.content == nullptr || type.shape == nullptr || type.shape->has_formula) return std::nullopt;
  if (type.content->kind == Content::Kind::Stored && is_index_type(type.element)) return op.elements(index, kMaxTable);
  return is_small(type) ? op.elements(index) : std::nullopt;
}

Ints strides_of(DimSpan dims) {
  Ints strides(dims.size(), 1);
  for (std::size_t axis = dims.size(); axis-- > 1;) {
    // Only an empty tensor can overflow, and no stride of one is used.
    if (__builtin_mul_overflow(strides[axis], dims[axis].value(), &strides[axis - 1])) strides[axis - 1] = 0;
  }
  return strides;
}

Elements elements_at(DimSpan source, const Offsets& offsets) {
  Elements elements;
  for (const std::int64_t offset : offsets) {
    elements.push_back(offset >= 0 && std::cmp_less(offset, source.size()) ? source[offset] : Dim::unknown());
  }
  return elements;
}

std::optional<Elements> broadcast_elements(Context& op, std::size_t index) {
  const std::optional<DimSpan> source = is_small(op.input(index)) ? op.elements(index) : std::nullopt;
  if (!source) return std::nullopt;
  if (op.input(index).shape == op.output(0).shape) return Elements(*source);
  const DimSpan from = op.shape(index);
  const DimSpan to = op.output(0).shape->dims;
  const std::size_t added = to.size() - from.size();
  const Ints strides = strides_of(from);
  return elements_at(*source, offsets_over(to, [&](std::size_t axis, std::int64_t position) {
    return axis < added || from[axis - added].is(1) ? 0 : position * strides[axis - added];
  }));
}

}  // namespace trueshape::ops
