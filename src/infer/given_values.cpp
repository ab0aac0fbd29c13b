#include "infer/given_values.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "support/text.hpp"
#include "trueshape/error.hpp"

namespace trueshape::infer {
namespace {

using Number = std::variant<std::int64_t, double>;

[[noreturn]] void refuse(const ValueOption& given, std::string_view why) {
  throw UsageError(fmt::format("the value given for {} {}", in_quotes(given.input), why));
}

bool fits(std::int64_t number, ElementType element) {
  if (element == ElementType::Bool) return number == 0 || number == 1;
  const int bits = bit_width(element) - (is_unsigned(element) ? 0 : 1);
  if (is_unsigned(element) && number < 0) return false;
  return bits >= 63 || (number < (std::int64_t{1} << bits) && number >= -(std::int64_t{1} << bits));
}

Dim element_from(const ValueOption& given, Number number, ElementType element, TypeStore& store) {
  const double real = std::visit([](auto value) { return static_cast<double>(value); }, number);
  if (element == ElementType::Double) return store.handle({Real::Kind::Number, real});
  if (element == ElementType::Float) return store.handle({Real::Kind::Number, static_cast<float>(real)});
  if (is_floating(element)) return Dim::unknown();
  if (!is_integer(element) && element != ElementType::Bool) {
    refuse(given, fmt::format("is a number, but the input's element type is {}", name_of(element)));
  }
  const std::int64_t* integer = std::get_if<std::int64_t>(&number);
  if (integer == nullptr || !fits(*integer, element)) {
    refuse(given, fmt::format("holds {}, which is no {}", real, name_of(element)));
  }
  return *integer;
}

}  // namespace

std::vector<std::int64_t> shape_of_given(const ValueOption& given, const ir::DeclaredType& declared) {
  const auto count = static_cast<std::int64_t>(given.elements.size());
  std::vector<std::int64_t> shape = given.shape.value_or(count == 1 ? std::vector<std::int64_t>() : std::vector{count});
  if (declared.has_shape) {
    std::vector<std::int64_t> own;
    for (const ir::DeclaredDim& dim : declared.dims) own.push_back(dim.value);
    if (std::none_of(own.begin(), own.end(), [](std::int64_t size) { return size < 0; })) {
      shape = own;
    } else if (own.size() == 1 && shape.empty()) {
      shape = {count};
    }
    const auto agrees = [](std::int64_t size, std::int64_t stated) { return stated < 0 || size == stated; };
    if (!std::equal(shape.begin(), shape.end(), own.begin(), own.end(), agrees)) {
      refuse(given, fmt::format("has the shape [{}], which the input does not take", fmt::join(shape, ", ")));
    }
  }
  Dim needed = 1;
  for (const std::int64_t size : shape) needed = needed * size;
  if (count != 1 && !needed.is(count)) {
    refuse(given, fmt::format("has {} elements, but the input's shape is [{}]", count, fmt::join(shape, ", ")));
  }
  return shape;
}

const Content* content_of_given(const ValueOption& given, ElementType element, TypeStore& store) {
  Dims elements;
  for (const Number number : given.elements) elements.push_back(element_from(given, number, element, store));
  if (elements.size() != 1) return store.elements(elements);
  return elements[0].is_known() ? store.content({.kind = Content::Kind::Fill, .first = elements[0]}) : nullptr;
}

}  // namespace trueshape::infer
