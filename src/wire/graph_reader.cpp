#include "wire/graph_reader.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "support/pages.hpp"
#include "support/same_text.hpp"
#include "support/small_vector.hpp"
#include "support/text_hash.hpp"
#include "wire/attribute_reader.hpp"
#include "wire/fields.hpp"
#include "wire/tensors.hpp"

namespace trueshape::wire {
namespace {

using ir::GraphId;
using ir::NodeId;
using ir::ValueId;
using Parts = std::span<const std::string_view>;

std::string_view canonical_domain(std::string_view domain) { return domain == "ai.onnx" ? std::string_view() : domain; }

bool holds_message(const ir::Attribute& attribute) {
  return attribute.tensor || attribute.kind == ir::AttributeKind::Graph || attribute.kind == ir::AttributeKind::Graphs;
}

template <class T>
std::uint32_t size_of(const std::vector<T>& pool) {
  return static_cast<std::uint32_t>(pool.size());
}

// How much a graph holds, so that its arrays are allocated once.
struct Census {
  std::size_t nodes = 0;
  std::size_t initializers = 0;
  std::size_t inputs = 0;
  std::size_t value_infos = 0;

  std::size_t values() const { return nodes + nodes / 8 + initializers + inputs; }
};

Census take_census(Parts parts, Trail& trail) {
  Census census;
  for (const std::string_view part : parts) {
    ReadAhead ahead(part);
    for (Fields field(part); field.next();) {
      ahead.after(field.whole());
      trail.passed(field.whole());
      census.nodes += field.key() == graph_proto::kNode ? 1 : 0;
      census.initializers += field.key() == graph_proto::kInitializer ? 1 : 0;
      census.inputs += field.key() == graph_proto::kInput ? 1 : 0;
      census.value_infos += field.key() == graph_proto::kValueInfo ? 1 : 0;
    }
  }
  return census;
}

// Reads one scope. Its bodies come last, when every name that they may read is known.
class GraphReader {
 public:
  GraphReader(ir::Model& model, Reading& reading, GraphId id, const Census& census, const GraphReader* outer = nullptr)
      : model_(model),
        reading_(reading),
        id_(id),
        outer_(outer),
        depth_(outer != nullptr ? outer->depth_ + 1 : 0),
        graph_(std::move(model.graphs[id])),
        names_(reading.arena, census.values()) {
    if (depth_ > kMaxBodyDepth) {
      throw FileError("its graphs are nested more than " + std::to_string(kMaxBodyDepth) +
                      " deep, which is protobuf's limit");
    }
    graph_.nodes.reserve(census.nodes);
    graph_.initializers.reserve(census.initializers);
    graph_.inputs.reserve(census.inputs);
    graph_.value_infos.reserve(census.value_infos);
  }

  void read_graph(Parts parts) {
    for (const std::string_view part : parts) {
      for (Fields field(part); field.next();) {
        switch (field.key()) {
          case graph_proto::kNode:
            read_node(field.bytes(), field.whole());
            break;
          case graph_proto::kInitializer:
            add_initializer(read_constant(field.bytes(), model_));
            break;
          case graph_proto::kSparseInitializer:
            add_initializer(add_constant(model_, read_sparse_header(field.bytes(), model_.arena)));
            break;
          case graph_proto::kInput:
            add_input(field.bytes());
            break;
          case graph_proto::kOutput:
            graph_.outputs.push_back({.bytes = field.bytes()});
            break;
          case graph_proto::kValueInfo:
            graph_.value_infos.push_back({.bytes = field.bytes()});
            break;
          case graph_proto::kName:
            graph_.name = field.bytes();
            [[fallthrough]];
          default:
            graph_.other_fields.push_back(field.whole());
        }
        reading_.trail.passed(field.whole());
      }
    }
    finish();
  }

  ir::Function read_function(std::string_view bytes) {
    ir::Function function = {.body = id_};
    SmallVector<std::string_view> defaults;
    for (Fields field(bytes); field.next();) {
      switch (field.key()) {
        case function_proto::kNode:
          read_node(field.bytes(), field.whole());
          continue;
        case function_proto::kInput:
          graph_.inputs.push_back({define_input(field.bytes())});
          continue;
        case function_proto::kOutput:
          graph_.outputs.push_back({local(field.bytes())});
          continue;
        case function_proto::kValueInfo:
          graph_.value_infos.push_back({.bytes = field.bytes()});
          continue;
        case function_proto::kName:
          function.op.name = graph_.name = field.bytes();
          break;
        case function_proto::kDomain:
          function.op.domain = canonical_domain(field.bytes());
          break;
        case function_proto::kOverload:
          function.op.overload = field.bytes();
          break;
        case function_proto::kOpsetImport:
          read_opset(field.bytes(), function.opsets);
          break;
        case function_proto::kDefault:
          defaults.push_back(field.bytes());
          break;
        default:
          break;
      }
      graph_.other_fields.push_back(field.whole());
    }
    function.defaults = {size_of(model_.attribute_pool), static_cast<std::uint32_t>(defaults.size())};
    for (const std::string_view attribute : defaults) read_attribute(attribute, model_);
    complete_attributes(function.defaults, NodeId(), function.op.name);
    finish();
    return function;
  }

 private:
  struct Body {
    GraphId id;
    SmallVector<std::string_view, 1> parts;
  };

  struct Read {
    std::string_view name;
    std::uint32_t operand;
  };

  auto is_named(std::string_view name) const {
    return [this, name](ValueId value) { return same_text(model_.values[value].name, name); };
  }

  // The value of that name in this scope, which is added if there is none.
  [[gnu::flatten, gnu::noinline]] ValueId local(std::string_view name) {
    return names_.find_or_add(hash_of(name), is_named(name), [&] {
      const ValueId id = model_.values.add();
      model_.values[id].name = name;
      model_.values[id].graph = id_;
      return id;
    });
  }

  // Only once all of this scope's definitions are known.
  ValueId visible(std::string_view name) {
    const std::uint32_t hash = hash_of(name);
    for (const GraphReader* scope = this; scope != nullptr; scope = scope->outer_) {
      if (const ValueId value = scope->names_.find(hash, is_named(name))) return value;
    }
    return local(name);
  }

  ir::OperatorId intern(const ir::Operator& op) {
    std::uint32_t hash = hash_of(op.name);
    if (!op.domain.empty() || !op.overload.empty()) hash += hash_of(op.domain) + 3 * hash_of(op.overload);
    const auto matches = [&](ir::OperatorId id) {
      const ir::Operator& known = model_.operators[id];
      return same_text(known.name, op.name) && known.domain == op.domain && known.overload == op.overload;
    };
    return reading_.operators.find_or_add(hash, matches, [&] { return model_.operators.add(op); });
  }

  void read_node(std::string_view bytes, std::string_view whole) {
    const NodeId id = model_.nodes.add();
    ir::Node& node = model_.nodes[id];
    node.field = whole;
    node.graph = id_;
    node.inputs.first = size_of(model_.operand_pool);
    node.attributes.first = size_of(model_.attribute_pool);
    ir::Operator op;
    SmallVector<std::string_view> outputs;
    bool holds_messages = false;
    for (Fields field(bytes); field.next();) {
      switch (field.key()) {
        case node_proto::kInput:
          add_read(field.bytes());
          break;
        case node_proto::kOutput:
          outputs.push_back(field.bytes());
          break;
        case node_proto::kName:
          node.name = field.bytes();
          break;
        case node_proto::kOpType:
          op.name = field.bytes();
          break;
        case node_proto::kDomain:
          op.domain = canonical_domain(field.bytes());
          break;
        case node_proto::kOverload:
          op.overload = field.bytes();
          break;
        case node_proto::kAttribute:
          holds_messages |= holds_message(read_attribute(field.bytes(), model_));
          break;
        default:
          break;
      }
    }
    node.op = intern(op);
    node.inputs.count = size_of(model_.operand_pool) - node.inputs.first;
    node.attributes.count = size_of(model_.attribute_pool) - node.attributes.first;
    node.outputs = {size_of(model_.operand_pool), static_cast<std::uint32_t>(outputs.size())};
    for (const std::string_view name : outputs) model_.operand_pool.push_back(define_output(name, id));
    if (holds_messages) {
      node.has_bodies = complete_attributes(node.attributes, id, outputs.empty() ? node.name : outputs.front());
    }
    graph_.nodes.push_back(id);
  }

  void add_read(std::string_view name) {
    // In a body, a name may belong to a node that is yet to come, or to an outer scope.
    const bool is_open = outer_ != nullptr && !name.empty();
    if (is_open) open_reads_.push_back({name, size_of(model_.operand_pool)});
    model_.operand_pool.push_back(is_open || name.empty() ? ValueId() : local(name));
  }

  ValueId define_output(std::string_view name, NodeId producer) {
    if (name.empty()) return {};
    const std::size_t known = names_.size();
    const ValueId id = local(name);
    model_.repeats_outputs |= names_.size() == known;
    if (!model_.values[id].producer) model_.values[id].producer = producer;
    return id;
  }

  ValueId define_input(std::string_view name) {
    const ValueId id = local(name);
    model_.values[id].is_input = true;
    return id;
  }

  // Checks the tensors among the attributes, and books their graphs. Returns whether there are graphs.
  bool complete_attributes(ir::Slice attributes, NodeId owner, std::string_view tensor_name) {
    const std::size_t booked = bodies_.size();
    for (ir::Attribute& attribute : std::span(model_.attribute_pool).subspan(attributes.first, attributes.count)) {
      if (attribute.tensor) {
        const ir::Constant& constant = model_.constants[attribute.tensor];
        check_tensor(constant, model_.dims(constant), tensor_name);
      } else if (attribute.kind == ir::AttributeKind::Graph && !attribute.is_reference) {
        attribute.graph = book_body(owner);
        for (Fields field(attribute.bytes); field.next();) {
          if (field.key() == attribute_proto::kGraph) bodies_.back().parts.push_back(field.bytes());
        }
      } else if (attribute.kind == ir::AttributeKind::Graphs) {
        attribute.graph_list.first = model_.graphs.size();
        for (Fields field(attribute.bytes); field.next();) {
          if (field.key() != attribute_proto::kGraphs) continue;
          book_body(owner);
          bodies_.back().parts.push_back(field.bytes());
          ++attribute.graph_list.count;
        }
      }
    }
    return bodies_.size() > booked;
  }

  GraphId book_body(NodeId owner) {
    bodies_.push_back({model_.graphs.add({.parent = id_, .owner = owner})});
    return bodies_.back().id;
  }

  // Of two initializers with one name, ONNX Runtime takes the last.
  void add_initializer(ir::ConstantId constant) {
    const ir::Constant& tensor = model_.constants[constant];
    check_tensor(tensor, model_.dims(tensor), tensor.name);
    const ValueId id = local(tensor.name);
    if (!model_.values[id].initializer) graph_.initializers.push_back(id);
    model_.values[id].initializer = constant;
  }

  void add_input(std::string_view bytes) {
    ir::Declaration& input = graph_.inputs.emplace_back();
    input.bytes = bytes;
    input.value = define_input(read_entry(input));
  }

  // Finds the entry's type, and returns its name.
  std::string_view read_entry(ir::Declaration& entry) {
    std::string_view name;
    int types = 0;
    for (Fields field(entry.bytes); field.next();) {
      if (field.key() == value_info_proto::kName) name = field.bytes();
      if (field.key() == value_info_proto::kType && ++types == 1) entry.type = field.bytes();
    }
    if (types > 1) entry.type = message_field(entry.bytes, value_info_proto::kType, model_.arena);
    return name;
  }

  // A later call overrules an earlier one. What a body says of an outer value does not count.
  void declare(std::span<ir::Declaration> entries) {
    for (ir::Declaration& entry : entries) {
      if (!entry.value) entry.value = visible(read_entry(entry));
      ir::Value& value = model_.values[entry.value];
      if (value.graph == id_ && !entry.type.empty()) value.declared = entry.type;
    }
  }

  void finish() {
    for (const auto& [name, operand] : open_reads_) model_.operand_pool[operand] = visible(name);
    declare(graph_.value_infos);
    declare(graph_.outputs);
    declare(graph_.inputs);
    model_.graphs[id_] = std::move(graph_);
    for (const Body& body : bodies_) {
      GraphReader(model_, reading_, body.id, take_census(body.parts, reading_.trail), this).read_graph(body.parts);
    }
  }

  ir::Model& model_;
  Reading& reading_;
  GraphId id_;
  const GraphReader* outer_;
  int depth_;
  ir::Graph graph_;  // apart from the model's, which move as bodies are booked
  InternTable<ValueId> names_;
  std::vector<Read> open_reads_;
  std::vector<Body> bodies_;
};

}  // namespace

GraphId read_main_graph(Parts parts, ir::Model& model, Reading& reading) {
  const Census census = take_census(parts, reading.trail);
  // Generous for exported models. Room that stays unused is never touched, and so costs nothing.
  const std::size_t constants = census.initializers + census.nodes / 2;
  model.nodes.reserve(census.nodes);
  model.values.reserve(census.values() + census.nodes / 4);
  prepare_to_fill(std::to_address(model.nodes.begin()), census.nodes * sizeof(ir::Node));
  prepare_to_fill(std::to_address(model.values.begin()), (census.nodes + census.initializers) * sizeof(ir::Value));
  model.constants.reserve(constants);
  model.dim_pool.reserve(2 * constants);
  model.operand_pool.reserve(4 * census.nodes);
  model.attribute_pool.reserve(2 * census.nodes);
  const GraphId id = model.graphs.add({});
  GraphReader(model, reading, id, census).read_graph(parts);
  return id;
}

ir::Function read_function(std::string_view bytes, ir::Model& model, Reading& reading) {
  const Census census = {.nodes = count_items(bytes, function_proto::kNode)};
  return GraphReader(model, reading, model.graphs.add({}), census).read_function(bytes);
}

void read_opset(std::string_view bytes, std::vector<ir::Opset>& opsets) {
  ir::Opset opset;
  for (Fields field(bytes); field.next();) {
    if (field.key() == opset_proto::kDomain) opset.domain = canonical_domain(field.bytes());
    if (field.key() == opset_proto::kVersion) opset.version = field.integer();
  }
  const auto known = std::ranges::find(opsets, opset.domain, &ir::Opset::domain);
  constexpr std::size_t kMostDomains = 1024;
  if (known != opsets.end()) {
    *known = opset;
  } else if (opsets.size() < kMostDomains) {
    opsets.push_back(opset);
  } else {
    throw FileError("it imports more than " + std::to_string(kMostDomains) + " domains, which is our limit");
  }
}

}  // namespace trueshape::wire
