#include "wire/metadata.hpp"

#include "wire/fields.hpp"

namespace trueshape::wire {
namespace {

std::string_view message_of(const ir::Node& node) {
  Fields field(node.field);
  return field.next() ? field.bytes() : std::string_view();
}

}  // namespace

std::string_view doc_string(const ir::Node& node) { return text_field(message_of(node), node_proto::kDocString); }

std::vector<Property> metadata_props(const ir::Node& node) {
  std::vector<Property> properties;
  for (Fields field(message_of(node)); field.next();) {
    if (field.key() != node_proto::kMetadata) continue;
    properties.push_back(
        {text_field(field.bytes(), entry_proto::kKey), text_field(field.bytes(), entry_proto::kValue)});
  }
  return properties;
}

std::string_view producer_name(const ir::Model& model) { return text_field(model.bytes, model_proto::kProducerName); }

}  // namespace trueshape::wire
