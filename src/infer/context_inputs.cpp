// The sizes and the elements of a node's inputs.

#include <algorithm>

#include "infer/context.hpp"
#include "infer/engine.hpp"
#include "wire/constants.hpp"

namespace trueshape::infer {
namespace {

// The longest list of sizes that a rule may ask for, such as the parts of a Split.
constexpr std::size_t kMaxListLength = 1 << 16;

std::optional<std::size_t> count_up_to(const Shape* shape, std::size_t limit) {
  if (shape == nullptr) return std::nullopt;
  const Dim count = shape->dims.empty() ? Dim(1) : shape->dims.size() == 1 ? shape->dims[0] : product(shape->dims);
  if (!count.is_constant() || static_cast<std::size_t>(count.value()) > limit) return std::nullopt;
  return count.value();
}

DimSpan simplified(DimSpan elements, const sym::Facts& facts, Arena& arena) {
  std::span<Dim> changed;
  for (std::size_t index = 0; index < elements.size(); ++index) {
    if (!elements[index].is_formula()) continue;
    const Dim simpler = facts.simplify(elements[index]);
    if (simpler.is(elements[index]) || !simpler.is_known()) continue;
    if (changed.empty()) changed = arena.copy(elements);
    changed[index] = simpler;
  }
  return changed.empty() ? elements : changed;
}

Real real_of(Dim integer) {
  if (integer.is_constant()) return {Real::Kind::Number, static_cast<double>(integer.value())};
  return integer.is_known() ? Real{Real::Kind::Exact, 0, integer, 1} : Real();
}

}  // namespace

Dim Context::dim(std::size_t index, std::int64_t axis) {
  if (!has_rank(index)) return Dim::unknown();
  const DimSpan dims = shape(index);
  require_rank(index, static_cast<std::size_t>(axis < 0 ? -(axis + 1) : axis) + 1);
  return dims[this->axis(axis, dims.size())];
}

Dim Context::count(std::size_t index) const { return has_rank(index) ? product(shape(index)) : Dim::unknown(); }

Dims Context::shape_of_rank(std::size_t index, std::size_t rank) {
  require_rank(index, rank, rank);
  return has_rank(index) ? Dims(shape(index)) : Dims(rank, Dim::unknown());
}

std::optional<DimSpan> Context::decode(const Content& stored, ElementType element, std::size_t count) {
  if (stored.elements.size() == count) return stored.elements;
  const ir::Constant& constant = analysis_.model.constants[stored.constant];
  const std::span<Dim> elements = store().arena().allocate<Dim>(count);
  if (is_floating(element)) {
    SmallVector<double> numbers(count, 0);
    if (!wire::read_reals(analysis_.model, constant, numbers)) return std::nullopt;
    std::transform(numbers.begin(), numbers.end(), elements.begin(),
                   [&](double number) { return store().handle({Real::Kind::Number, number}); });
  } else {
    Ints numbers(count, 0);
    if (!wire::read_integers(analysis_.model, constant, numbers)) return std::nullopt;
    std::copy(numbers.begin(), numbers.end(), elements.begin());
  }
  stored.elements = elements;
  return elements;
}

std::optional<DimSpan> Context::elements(const Type& type, std::size_t limit) {
  const std::optional<std::size_t> count = count_up_to(type.shape, limit);
  if (count == 0U) return DimSpan();
  if (!count || type.content == nullptr) return std::nullopt;
  const Content& content = *type.content;
  switch (content.kind) {
    case Content::Kind::Stored:
      return decode(content, type.element, *count);
    case Content::Kind::Elements:
      if (content.elements.size() != *count) return std::nullopt;
      return simplified(content.elements, facts(), store().arena());
    case Content::Kind::Fill:
    case Content::Kind::Ramp: {
      const std::span<Dim> elements = store().arena().allocate<Dim>(*count);
      const bool is_fill = content.kind == Content::Kind::Fill;
      for (std::size_t position = 0; position < *count; ++position) {
        const Dim element = facts().simplify(is_fill ? content.first : content.first + position * content.second);
        elements[position] = !is_fill && is_floating(type.element) ? store().handle(real_of(element)) : element;
      }
      return elements;
    }
    default:
      return std::nullopt;
  }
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
