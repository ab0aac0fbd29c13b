#include "wire/attributes.hpp"

#include "wire/fields.hpp"

namespace trueshape::wire {

SmallVector<std::int64_t> read_ints(const ir::Attribute& attribute) {
  SmallVector<std::int64_t> items;
  for (Fields field(attribute.bytes); field.next();) {
    for_each_number(field, attribute_proto::kInts,
                    [&](std::uint64_t bits) { items.push_back(static_cast<std::int64_t>(bits)); });
  }
  return items;
}

SmallVector<float> read_floats(const ir::Attribute& attribute) {
  SmallVector<float> items;
  for (Fields field(attribute.bytes); field.next();) {
    for_each_number(field, attribute_proto::kFloats, [&](std::uint64_t bits) { items.push_back(float_of(bits)); });
  }
  return items;
}

SmallVector<std::string_view> read_strings(const ir::Attribute& attribute) {
  SmallVector<std::string_view> items;
  for (Fields field(attribute.bytes); field.next();) {
    if (field.key() == attribute_proto::kStrings) items.push_back(field.bytes());
  }
  return items;
}

std::size_t list_size(const ir::Attribute& attribute) {
  using enum ir::AttributeKind;
  switch (attribute.kind) {
    case Floats:
      return count_items(attribute.bytes, attribute_proto::kFloats);
    case Ints:
      return count_items(attribute.bytes, attribute_proto::kInts);
    case Strings:
      return count_items(attribute.bytes, attribute_proto::kStrings);
    case Tensors:
      return count_items(attribute.bytes, attribute_proto::kTensors);
    case Graphs:
      return count_items(attribute.bytes, attribute_proto::kGraphs);
    case SparseTensors:
      return count_items(attribute.bytes, attribute_proto::kSparseTensors);
    case Types:
      return count_items(attribute.bytes, attribute_proto::kTypes);
    default:
      return 0;
  }
}

}  // namespace trueshape::wire
