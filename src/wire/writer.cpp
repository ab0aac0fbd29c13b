#include "wire/writer.hpp"

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <optional>
#include <string>

#include "support/pages.hpp"
#include "wire/fields.hpp"
#include "wire/rope_builder.hpp"
#include "wire/types.hpp"
#include "wire/walk.hpp"

namespace trueshape::wire {
namespace {

using ir::ValueId;

// How many messages deep a TypeProto goes, itself included.
int message_depth(const ir::DeclaredType& type) {
  if (type.item) return 2 + message_depth(*type.item);
  return 2 + (type.has_shape ? 1 : 0) + (type.dims.empty() ? 0 : 1);
}

// The fields that we only copy. They go between ours by their numbers, where protobuf itself would put them.
class OtherFields {
 public:
  OtherFields(std::span<const std::string_view> fields, RopeBuilder& out) : fields_(fields), out_(out) {}

  void copy_before(Key key) {
    for (; !fields_.empty() && key_of(fields_.front()) < key; fields_ = fields_.subspan(1))
      out_.splice(fields_.front());
  }

  void copy_rest() { copy_before(UINT32_MAX); }

 private:
  std::span<const std::string_view> fields_;
  RopeBuilder& out_;
};

class Writer {
 public:
  Writer(const ir::Model& model, const Annotations& annotations)
      : model_(model),
        annotations_(annotations),
        entries_(model.values.size()),
        has_new_names_(model.is_edited && std::ranges::any_of(model.values, [this](const ir::Value& value) {
                         return is_new(value.name);
                       })) {}

  Rope write() && {
    OtherFields others(model_.other_fields, out_);
    others.copy_before(model_proto::kGraph);
    write_graph(model_proto::kGraph, model_.graphs[model_.main]);
    others.copy_before(model_proto::kFunction);
    in_function_ = true;
    for (const ir::Function& function : model_.functions) write_function(model_.graphs[function.body]);
    others.copy_rest();
    return std::move(out_).finish();
  }

 private:
  // What the graph whose value_info is being written has to say about a value.
  struct Entry {
    std::uint32_t listed = 0;   // the last `round_` in which the value had an entry,
    std::uint32_t index = 0;    // and which one
    std::uint32_t written = 0;  // the last `round_` in which its type was stated
  };

  bool is_new(std::string_view name) const { return !lies_within(name, model_.bytes); }
  std::string_view name_of(ValueId value) const { return value ? model_.values[value].name : std::string_view(); }

  void copy_except(std::string_view message, std::initializer_list<Key> keys) {
    for (Fields field(message); field.next();) {
      if (std::ranges::find(keys, field.key()) == keys.end()) out_.splice(field.whole());
    }
  }

  void write_graph(Key key, const ir::Graph& graph) {
    out_.message(key, [&] {
      OtherFields others(graph.other_fields, out_);
      for (const ir::NodeId node : graph.nodes) write_node(graph_proto::kNode, model_.nodes[node]);
      others.copy_before(graph_proto::kInitializer);
      write_initializers(graph_proto::kInitializer, graph);
      others.copy_before(graph_proto::kInput);
      ++round_;
      for (const ir::Declaration& input : graph.inputs) write_interface(graph_proto::kInput, input);
      for (const ir::Declaration& output : graph.outputs) write_interface(graph_proto::kOutput, output);
      write_value_infos(graph_proto::kValueInfo, graph);
      others.copy_before(graph_proto::kSparseInitializer);
      write_initializers(graph_proto::kSparseInitializer, graph);
      others.copy_rest();
    });
  }

  void write_function(const ir::Graph& body) {
    out_.message(model_proto::kFunction, [&] {
      OtherFields others(body.other_fields, out_);
      others.copy_before(function_proto::kInput);
      for (const ir::Declaration& input : body.inputs) out_.field(function_proto::kInput, name_of(input.value));
      for (const ir::Declaration& output : body.outputs) out_.field(function_proto::kOutput, name_of(output.value));
      others.copy_before(function_proto::kNode);
      for (const ir::NodeId node : body.nodes) write_node(function_proto::kNode, model_.nodes[node]);
      others.copy_before(function_proto::kValueInfo);
      ++round_;
      write_value_infos(function_proto::kValueInfo, body);
      others.copy_rest();
    });
  }

  // A node that moved between a function and a graph needs the other key.
  bool is_untouched(Key key, const ir::Node& node) const {
    if (node.edited || node.field.empty() || static_cast<unsigned char>(node.field.front()) != key) return false;
    const auto is_renamed = [this](ValueId value) { return value && is_new(model_.values[value].name); };
    return !has_new_names_ || (std::ranges::none_of(model_.inputs(node), is_renamed) &&
                               std::ranges::none_of(model_.outputs(node), is_renamed));
  }

  [[gnu::always_inline]] void write_node(Key key, const ir::Node& node) {
    if (!node.has_bodies && (!model_.is_edited || is_untouched(key, node))) {
      out_.splice(node.field);
    } else {
      rewrite_node(key, node);
    }
  }

  void rewrite_node(Key key, const ir::Node& node) {
    out_.message(key, [&] { encode_node(node); });
  }

  void encode_node(const ir::Node& node) {
    using namespace node_proto;
    for (const ValueId input : model_.inputs(node)) out_.field(kInput, name_of(input));
    for (const ValueId output : model_.outputs(node)) out_.field(kOutput, name_of(output));
    Fields original(node.field);
    if (original.next() && !node.edited) {
      copy_except(original.bytes(), {kInput, kOutput, kAttribute});
    } else {
      const ir::Operator& op = model_.operators[node.op];
      out_.text(kName, node.name);
      out_.text(kOpType, op.name);
      out_.text(kDomain, op.domain);
      out_.text(kOverload, op.overload);
      copy_except(original.bytes(), {kInput, kOutput, kAttribute, kName, kOpType, kDomain, kOverload});
    }
    for (const ir::Attribute& attribute : model_.attributes(node)) {
      if (attribute.bytes.empty() || attribute.graph) {
        out_.message(kAttribute, [&] { encode_attribute(attribute); });
      } else {
        out_.spliced_field(kAttribute, attribute.bytes, model_.bytes);
      }
    }
  }

  void encode_attribute(const ir::Attribute& attribute) {
    using namespace attribute_proto;
    if (attribute.bytes.empty()) {
      out_.text(kName, attribute.name);
      out_.integer(kKind, static_cast<std::int64_t>(attribute.kind));
    }
    copy_except(attribute.bytes, {kGraph});
    if (attribute.graph) {
      depth_ += kMessagesPerBody;
      write_graph(kGraph, model_.graphs[attribute.graph]);
      depth_ -= kMessagesPerBody;
    } else if (attribute.tensor) {
      const Key key = attribute.kind == ir::AttributeKind::Tensor ? kTensor : kSparseTensor;
      write_constant(key, model_.constants[attribute.tensor], std::nullopt);
    } else if (attribute.kind == ir::AttributeKind::Int) {
      out_.integer(kInt, attribute.integer);
    } else if (attribute.kind == ir::AttributeKind::String) {
      out_.field(kString, attribute.text);
    } else if (attribute.kind == ir::AttributeKind::Float) {
      Encoder real = out_.append(1 + sizeof(float));
      real.little_endian(kFloat, 1);
      real.little_endian(std::bit_cast<std::uint32_t>(attribute.real), sizeof(float));
    }
  }

  void write_initializers(Key key, const ir::Graph& graph) {
    Trail trail(model_);
    for (const ValueId id : graph.initializers) {
      const ir::Value& value = model_.values[id];
      if (!value.initializer) continue;
      const ir::Constant& constant = model_.constants[value.initializer];
      const bool is_sparse = constant.storage == ir::Constant::Storage::Sparse;
      if (is_sparse == (key == graph_proto::kSparseInitializer)) write_constant(key, constant, value.name);
      trail.passed(constant.bytes);
    }
  }

  void write_constant(Key key, const ir::Constant& constant, std::optional<std::string_view> name) {
    const bool is_sparse = constant.storage == ir::Constant::Storage::Sparse;
    if (name == constant.name) name.reset();
    if (!name && !constant.reshaped) {
      out_.spliced_field(key, constant.bytes, model_.bytes);
    } else {
      out_.message(key, [&] { is_sparse ? encode_sparse(constant.bytes, name) : encode_tensor(constant, name); });
    }
  }

  void encode_tensor(const ir::Constant& constant, std::optional<std::string_view> name) {
    using namespace tensor_proto;
    out_.integers(kDims, model_.dims(constant));
    out_.text(kName, name.value_or(constant.name));
    copy_except(constant.bytes, {kDims, packed(kDims), kName});
  }

  // A sparse tensor has the name of its values.
  void encode_sparse(std::string_view bytes, std::optional<std::string_view> name) {
    out_.message(sparse_proto::kValues, [&] {
      out_.text(tensor_proto::kName, name.value_or(""));
      for (Fields field(bytes); field.next();) {
        if (field.key() == sparse_proto::kValues) copy_except(field.bytes(), {tensor_proto::kName});
      }
    });
    copy_except(bytes, {sparse_proto::kValues});
  }

  std::string_view annotation_of(ValueId value) const {
    const std::string_view type = value.index < annotations_.size() ? annotations_[value] : std::string_view();
    return depth_ > kMaxMessageDepth / 2 && is_too_deep(type) ? std::string_view() : type;
  }

  // Protobuf would refuse the whole file for one type that passes its limit. Each level takes two bytes or more.
  [[gnu::cold]] bool is_too_deep(std::string_view type) const {
    const int room = kMaxMessageDepth - depth_ - 1;
    return std::ssize(type) / 2 >= room && message_depth(decode_type(type)) > room;
  }

  void write_interface(Key key, const ir::Declaration& entry) {
    const std::string_view type = annotation_of(entry.value);
    entries_[entry.value].written = round_;
    write_entry(key, entry, type.empty() && entry.bytes.empty() ? entry.type : type);
  }

  void write_value_infos(Key key, const ir::Graph& graph) {
    for (std::uint32_t index = 0; index < graph.value_infos.size(); ++index) {
      Entry& entry = entries_[graph.value_infos[index].value];
      entry.listed = round_;
      entry.index = index;
    }
    const auto state = [&](ValueId value, bool may_be_new) {
      Entry& entry = entries_[value];
      const bool is_listed = entry.listed == round_;
      if (entry.written == round_ || !(is_listed || may_be_new)) return;
      entry.written = round_;
      const std::string_view type = annotation_of(value);
      if (type.empty()) return;
      if (is_listed) return write_entry(key, graph.value_infos[entry.index], type);
      start_entry(key, model_.values[value].name, type, 0);
    };
    for (const ir::Declaration& input : graph.inputs) state(input.value, false);
    for (const ValueId initializer : graph.initializers) state(initializer, false);
    for (const ir::NodeId node : graph.nodes) {
      for (const ValueId output : model_.outputs(model_.nodes[node])) {
        if (output) state(output, !in_function_);
      }
    }
  }

  // The caller fills the `rest` bytes.
  [[gnu::always_inline]] Encoder start_entry(Key key, std::string_view name, std::string_view type, std::size_t rest) {
    using namespace value_info_proto;
    const std::size_t size = field_size(kName, name.size()) + text_size(kType, type) + rest;
    Encoder out = out_.append(field_size(key, size));
    out.header(key, size);
    out.field(kName, name);
    out.text(kType, type);
    return out;
  }

  void write_entry(Key key, const ir::Declaration& entry, std::string_view type) {
    using namespace value_info_proto;
    SmallVector<std::string_view> others;
    std::size_t size = 0;
    for (Fields field(entry.bytes); field.next();) {
      if (field.key() == kName || field.key() == kType) continue;
      others.push_back(field.whole());
      size += others.back().size();
    }
    Encoder out = start_entry(key, model_.values[entry.value].name, type, size);
    for (const std::string_view other : others) out.raw(other);
  }

  const ir::Model& model_;
  const Annotations& annotations_;
  RopeBuilder out_;
  Store<ir::Value, Entry> entries_;
  std::uint32_t round_ = 0;
  int depth_ = 1;  // of the graph's message
  bool in_function_ = false;
  bool has_new_names_;  // which the nodes in the file do not spell
};

}  // namespace

void Rope::copy_to(char* destination) const {
  prepare_to_fill(destination, size);
  for (const std::string_view piece : pieces) destination = std::copy(piece.begin(), piece.end(), destination);
}

Rope write_model(const ir::Model& model, const Annotations& annotations) {
  Rope rope = Writer(model, annotations).write();
  if (rope.size > kMaxMessageSize) {
    throw FileError("the model would have " + std::to_string(rope.size) +
                    " bytes, and protobuf's limit is 2 GiB; save it with external data first");
  }
  return rope;
}

}  // namespace trueshape::wire
