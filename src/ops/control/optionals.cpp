// The operators that make and open optional values.

#include "ops/control/control.hpp"

namespace trueshape::ops {
namespace {

void optional(Context& op) {
  const bool is_present = op.has_input(0);
  const Type item = is_present ? op.input(0) : op.type_attribute("type");
  op.set_type(0, op.store().container(TypeKind::Optional, item, is_present ? 1 : 0));
}

// From opset 18 on, a plain tensor or sequence counts as an optional that holds it.
Container optional_in(Context& op) {
  const Type& type = op.input(0);
  if (!op.has_input(0)) return {{}, 0};
  if (type.kind != TypeKind::Optional && type.kind != TypeKind::Unknown) return {type, 1};
  return type.container != nullptr ? *type.container : Container();
}

void optional_has_element(Context& op) { op.set_type(0, op.store().scalar(ElementType::Bool, optional_in(op).length)); }

void optional_get_element(Context& op) {
  const Container optional = optional_in(op);
  op.require(optional.length == 1, {Code::InvalidOperand, "the optional must hold a value"}, Axis::whole(0));
  op.set_type(0, optional.item);
}

constexpr Rule kRules[] = {
    {"Optional", 15, "value? -> value", optional},
    {"OptionalHasElement", 15, "value? -> bool", optional_has_element},
    {"OptionalGetElement", 15, "value -> value", optional_get_element},
};

}  // namespace

void add_optional_rules(Registry& registry) { registry.add(kOnnx, kRules); }

}  // namespace trueshape::ops
