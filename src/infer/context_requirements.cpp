// What a rule requires of its inputs.

#include "infer/context.hpp"
#include "infer/engine.hpp"

namespace trueshape::infer {

void Context::require(const sym::Condition& condition, Reason reason, Axis one, Axis other) {
  if (engine_.impose({condition, node_, reason, {one, other}})) return;
  Diagnostic fault = diagnostic(reason.code, std::string(reason.text), one, other);
  fault.refuted = condition;
  fail(std::move(fault));
}

void Context::require_shape(std::size_t index, const Dims& dims, Reason reason) {
  if (!has_rank(index)) return;
  require_rank(index, dims.size(), dims.size());
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis].is_known()) require(shape(index)[axis] == dims[axis], reason, {index, axis});
  }
}

void Context::require_broadcasts_to(std::size_t index, const Dims& dims) {
  if (!has_rank(index)) return;
  require_rank(index, 0, dims.size());
  const DimSpan own = shape(index);
  for (std::size_t axis = 0; axis < own.size(); ++axis) {
    const Dim target = dims[dims.size() - own.size() + axis];
    if (own[axis].is(target) || own[axis].is(1) || !target.is_known()) continue;
    require(own[axis] == target || own[axis] == 1, "the size must be that of the result, or 1", {index, axis});
  }
}

Dim Context::unify(Dim one, Dim other, Reason reason, Axis first, Axis second) {
  if (one.is(other) || !other.is_known()) return one;
  if (!one.is_known()) return other;
  require(one == other, reason, first, second);
  const auto is_open = [](Dim dim) {
    return sym::mentions(dim, sym::SymbolKind::Fresh) || sym::mentions(dim, sym::SymbolKind::Varying);
  };
  return other.is_constant() || (is_open(one) && !is_open(other)) ? other : one;
}

Dim Context::broadcast(Dim one, Dim other, Axis first, Axis second) {
  if (one.is(other) || other.is(1)) return one;
  if (one.is(1)) return other;
  if (!one.is_known() || !other.is_known()) {
    const Dim known = one.is_known() ? one : other;
    return proves(known != 1) ? known : Dim::unknown();
  }
  require(one == other || one == 1 || other == 1, "the sizes must be equal, or one of them 1", first, second);
  return facts().broadcast(one, other);
}

Dims Context::broadcast(DimSpan one, DimSpan other, int first_input, int second_input) {
  if (one.size() < other.size()) {
    std::swap(one, other);
    std::swap(first_input, second_input);
  }
  Dims result(one);
  const std::size_t skipped = one.size() - other.size();
  for (std::size_t axis = 0; axis < other.size(); ++axis) {
    Dim& size = result[skipped + axis];
    size = broadcast(size, other[axis], {first_input, skipped + axis}, {second_input, axis});
  }
  return result;
}

}  // namespace trueshape::infer
