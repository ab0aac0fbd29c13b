// A node's attributes, with their types checked.

#include <fmt/format.h>

#include "infer/context.hpp"
#include "infer/declarations.hpp"
#include "wire/attributes.hpp"
#include "wire/types.hpp"

namespace trueshape::infer {
namespace {

using ir::AttributeKind;

std::string_view describe(AttributeKind kind) {
  constexpr std::array<std::string_view, 15> kNames = {"empty",
                                                       "a float",
                                                       "an integer",
                                                       "a string",
                                                       "a tensor",
                                                       "a graph",
                                                       "a list of floats",
                                                       "a list of integers",
                                                       "a list of strings",
                                                       "a list of tensors",
                                                       "a list of graphs",
                                                       "a sparse tensor",
                                                       "a list of sparse tensors",
                                                       "a type",
                                                       "a list of types"};
  const auto index = static_cast<std::size_t>(kind);
  return index < kNames.size() ? kNames[index] : "of a newer kind";
}

}  // namespace

const ir::Attribute& Context::attribute(std::string_view name, AttributeKind kind) {
  const ir::Attribute* found = attribute(name);
  if (found == nullptr) fail(Code::MissingAttribute, fmt::format("the attribute '{}' is missing", name));
  return checked(found, kind);
}

void Context::fail_on_attribute(const ir::Attribute& attribute, AttributeKind expected) {
  fail(Code::AttributeType, fmt::format("the attribute '{}' must be {}, but it is {}", attribute.name,
                                        describe(expected), describe(attribute.kind)));
}

float Context::float_attribute(std::string_view name, float fallback) {
  return has(name) ? attribute(name, AttributeKind::Float).real : fallback;
}

Ints Context::ints(std::string_view name) { return wire::read_ints(attribute(name, AttributeKind::Ints)); }

Ints Context::ints(std::string_view name, std::size_t count, std::int64_t fallback) {
  const ir::Attribute* found = attribute(name);
  Ints values = found != nullptr ? wire::read_ints(checked(found, AttributeKind::Ints)) : Ints();
  if (values.empty()) values.resize(count, fallback);
  if (values.size() != count) {
    fail(Code::InvalidAttribute,
         fmt::format("the attribute '{}' must have {} values, but it has {}", name, count, values.size()));
  }
  return values;
}

SmallVector<float> Context::floats(std::string_view name) {
  return wire::read_floats(attribute(name, AttributeKind::Floats));
}

SmallVector<std::string_view> Context::texts(std::string_view name) {
  return wire::read_strings(attribute(name, AttributeKind::Strings));
}

std::size_t Context::list_size(std::string_view name) const {
  const ir::Attribute* found = attribute(name);
  return found != nullptr ? wire::list_size(*found) : 0;
}

ElementType Context::element_attribute(std::string_view name, ElementType fallback) {
  const std::int64_t number = int_attribute(name, 0);
  if (number < 0 || number > UINT8_MAX) {
    fail(Code::InvalidAttribute, fmt::format("the attribute '{}' is {}, which is no element type", name, number));
  }
  return number == 0 ? fallback : static_cast<ElementType>(number);
}

Type Context::tensor_attribute(std::string_view name) {
  const ir::Attribute* found = attribute(name);
  if (found == nullptr || !found->tensor) found = &attribute(name, AttributeKind::Tensor);
  if (!found->tensor) fail(Code::InvalidAttribute, fmt::format("the attribute '{}' holds no tensor", name));
  return store().stored(analysis_.model, found->tensor);
}

Type Context::type_attribute(std::string_view name) {
  return type_from(wire::decode_type(attribute(name, AttributeKind::Type).text), store(), number_in);
}

}  // namespace trueshape::infer
