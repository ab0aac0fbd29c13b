// The sizes and the elements of a node's inputs.

#include <algorithm>

#include "infer/context.hpp"
#include "infer/elements.hpp"
#include "infer/engine.hpp"

namespace trueshape::infer {
namespace {

// The longest list of sizes that a rule may ask for, such as the parts of a Split.
constexpr std::size_t kMaxListLength = 1 << 16;

}  // namespace

Dim Context::dim(std::size_t index, std::int64_t axis) {
  if (!has_rank(index)) return Dim::unknown();
  const DimSpan dims = shape(index);
  require_rank(index, static_cast<std::size_t>(axis < 0 ? -(axis + 1) : axis) + 1);
  return dims[this->axis(axis, dims.size())];
}

Dims Context::shape_of_rank(std::size_t index, std::size_t rank) {
  require_rank(index, rank, rank);
  return has_rank(index) ? Dims(shape(index)) : Dims(rank, Dim::unknown());
}

std::optional<DimSpan> Context::elements(const Type& type, std::size_t limit) {
  return elements_of(analysis_, facts(), type, limit);
}

std::optional<DimSpan> Context::integers(std::size_t index) {
  if (is_floating(element_type(index))) return std::nullopt;
  const std::optional<DimSpan> known = elements(index, kMaxListLength);
  if (known && std::all_of(known->begin(), known->end(), [](Dim element) { return element.is_known(); })) return known;
  const std::optional<std::size_t> count = count_up_to(input(index).shape, kMaxListLength);
  if (!count) return std::nullopt;

  const std::span<Dim> named = known ? store().arena().copy(*known) : store().arena().allocate<Dim>(*count);
  if (*count > kMaxElements) return named;
  for (std::size_t position = 0; position < *count; ++position) {
    if (named[position].is_known()) continue;
    named[position] =
        engine_.add_symbol({Origin::Cause::Element, node_, inputs_[index], static_cast<int>(position)}, scope_);
    if (element_type(index) == ElementType::Bool) {
      facts().assume(named[position] >= 0);
      facts().assume(named[position] <= 1);
    }
  }
  operands_[index].content = store().content({.elements = named});
  engine_.remember(inputs_[index], operands_[index].content);
  return named;
}

Dim Context::integer(std::size_t index) {
  if (!has_input(index)) return Dim::unknown();
  require(count(index) == 1, {Code::InvalidOperand, "this input must hold one element"}, Axis::whole(index));
  const std::optional<DimSpan> one = integers(index);
  return one && one->size() == 1 ? one->front() : Dim::unknown();
}

std::optional<Ints> Context::constants(std::size_t index) {
  const std::optional<DimSpan> known = elements(index, kMaxListLength);
  if (!known || is_floating(element_type(index))) return std::nullopt;
  Ints numbers;
  for (const Dim element : *known) {
    if (!element.is_constant()) return std::nullopt;
    numbers.push_back(element.value());
  }
  return numbers;
}

std::optional<std::int64_t> Context::constant(std::size_t index) {
  const std::optional<Ints> numbers = constants(index);
  if (!numbers || numbers->size() != 1) return std::nullopt;
  return numbers->front();
}

std::optional<SmallVector<Real>> Context::reals(std::size_t index) {
  const std::optional<std::size_t> count = count_up_to(input(index).shape, kMaxElements);
  if (!count) return std::nullopt;
  SmallVector<Real> result(*count, Real());
  const DimSpan known = elements(index).value_or(DimSpan());
  for (std::size_t position = 0; position < known.size(); ++position) {
    const Dim element = known[position];
    result[position] = is_floating(element_type(index)) ? real(element) : real_of(element);
  }
  return result;
}

void Context::remember(std::size_t index, const Content& content) {
  if (!has_input(index) || input(index).content != nullptr) return;
  operands_[index].content = store().content(content);
  engine_.remember(inputs_[index], operands_[index].content);
}

}  // namespace trueshape::infer
