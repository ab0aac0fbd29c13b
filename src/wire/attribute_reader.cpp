#include "wire/attribute_reader.hpp"

#include "wire/fields.hpp"
#include "wire/tensors.hpp"

namespace trueshape::wire {
namespace {

using ir::AttributeKind;

// Old files do not state an attribute's kind: the field that holds the value tells it.
AttributeKind kind_of_value(Key key) {
  using namespace attribute_proto;
  switch (key) {
    case kFloat:
      return AttributeKind::Float;
    case kInt:
      return AttributeKind::Int;
    case kString:
      return AttributeKind::String;
    case kTensor:
      return AttributeKind::Tensor;
    case kGraph:
      return AttributeKind::Graph;
    case kFloats:
    case packed(kFloats):
      return AttributeKind::Floats;
    case kInts:
    case packed(kInts):
      return AttributeKind::Ints;
    case kStrings:
      return AttributeKind::Strings;
    case kTensors:
      return AttributeKind::Tensors;
    case kGraphs:
      return AttributeKind::Graphs;
    case kSparseTensor:
      return AttributeKind::SparseTensor;
    case kSparseTensors:
      return AttributeKind::SparseTensors;
    case kType:
      return AttributeKind::Type;
    case kTypes:
      return AttributeKind::Types;
    default:
      return AttributeKind::Undefined;
  }
}

AttributeKind implied_kind(std::string_view bytes) {
  for (Fields field(bytes); field.next();) {
    if (const AttributeKind kind = kind_of_value(field.key()); kind != AttributeKind::Undefined) return kind;
  }
  return AttributeKind::Undefined;
}

}  // namespace

ir::Attribute& read_attribute(std::string_view bytes, ir::Model& model) {
  ir::Attribute& attribute = model.attribute_pool.emplace_back();
  attribute.bytes = bytes;
  std::string_view reference;
  std::string_view tensor;
  bool is_split = false;
  for (Fields field(bytes); field.next();) {
    switch (field.key()) {
      case attribute_proto::kName:
        attribute.name = field.bytes();
        break;
      case attribute_proto::kFloat:
        attribute.real = float_of(field.bits());
        break;
      case attribute_proto::kInt:
        attribute.integer = field.integer();
        break;
      case attribute_proto::kString:
        attribute.text = field.bytes();
        break;
      case attribute_proto::kReference:
        reference = field.bytes();
        break;
      case attribute_proto::kTensor:
        is_split |= !tensor.empty();
        tensor = field.bytes();
        break;
      case attribute_proto::kKind:
        if (field.bits() <= static_cast<std::uint64_t>(AttributeKind::Types)) {
          attribute.kind = static_cast<AttributeKind>(field.bits());
        }
        break;
      default:
        field.skip_alike();
    }
  }
  if (attribute.kind == AttributeKind::Undefined) attribute.kind = implied_kind(bytes);

  if (!reference.empty()) {
    attribute.is_reference = true;
    attribute.text = reference;
  } else if (attribute.kind == AttributeKind::Tensor) {
    if (is_split) tensor = message_field(bytes, attribute_proto::kTensor, model.arena);
    attribute.tensor = read_constant(tensor, model);
  } else if (attribute.kind == AttributeKind::SparseTensor) {
    tensor = message_field(bytes, attribute_proto::kSparseTensor, model.arena);
    attribute.tensor = add_constant(model, read_sparse_header(tensor, model.arena));
  } else if (attribute.kind == AttributeKind::Type) {
    attribute.text = message_field(bytes, attribute_proto::kType, model.arena);
  }
  return attribute;
}

}  // namespace trueshape::wire
