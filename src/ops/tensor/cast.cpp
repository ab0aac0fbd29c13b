// Changes of the element type.

#include <algorithm>
#include <cctype>
#include <string>

#include "ops/tensor/elementwise.hpp"
#include "ops/tensor/families.hpp"

namespace trueshape::ops {
namespace {

bool is_numeric(ElementType type) { return is_integer(type) || is_floating(type) || type == ElementType::Bool; }

const Content* cast_summary(Context& op, ElementType from, ElementType to) {
  const Content* content = op.input(0).content;
  if (content->kind == Content::Kind::Triangle || content->kind == Content::Kind::Counted) {
    const bool keeps_zeros =
        to == ElementType::Bool || (from == ElementType::Bool && bit_width(to) >= 8 && to != ElementType::Float8E8M0);
    return keeps_zeros ? content : nullptr;
  }
  if (!is_summarized(from) || to == ElementType::Bool) return nullptr;
  if (from == ElementType::Int32 && to == ElementType::Int64 && content->kind == Content::Kind::Columns) return content;
  const Summary summary = summary_of(op, 0);
  const Content* extremes = between(op, summary.extremes);
  return extremes != nullptr && summary.is_ramp() ? ramp(op, summary.first, summary.step) : extremes;
}

void cast_to(Context& op, ElementType to) {
  const ElementType from = op.element_type(0);
  op.set_element_type(0, to);
  same_shape(op);
  if (!is_numeric(from) || !is_numeric(to) || !has_content(op, 0)) return;
  if (from == to) return op.set_content(0, op.input(0).content);
  if (map_elements(op, [&](Dim element) { return cast_element(op, element, from, to); })) return;
  op.set_content(0, cast_summary(op, from, to));
}

ElementType target_type(Context& op) {
  op.attribute("to", ir::AttributeKind::Int);
  return op.element_attribute("to");
}

void cast(Context& op) { cast_to(op, target_type(op)); }
void cast_like(Context& op) { cast_to(op, op.element_type(1)); }

void cast_by_name(Context& op) {
  std::string name(op.text("to"));
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const std::optional<ElementType> to = element_type_named(name);
  if (!to) op.fail(Code::InvalidAttribute, "the attribute 'to' names no element type");
  cast_to(op, *to);
}

void bit_cast(Context& op) {
  const ElementType to = target_type(op);
  op.set_element_type(0, to);
  same_shape(op);
  const int from_bits = bit_width(op.element_type(0));
  if (from_bits != 0 && bit_width(to) != 0 && from_bits != bit_width(to)) {
    op.fail(Code::InvalidAttribute, "both element types must have the same number of bits", Axis::whole(0));
  }
}

constexpr Rule kRules[] = {
    {"Cast", 1, "tensor -> tensor", cast_by_name},
    {"Cast", 6, "tensor -> tensor", cast},
    {"CastLike", 15, "T, U -> U", cast_like},
    {"BitCast", 26, "tensor -> tensor", bit_cast},
};

}  // namespace

std::span<const Rule> cast_rules() { return kRules; }

}  // namespace trueshape::ops
