#pragma once

// A model as flat arrays. Text and encoded bytes are views into the file, or into the model's arena after an edit.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/arena.hpp"
#include "support/id.hpp"
#include "trueshape/element_type.hpp"

namespace trueshape::ir {

struct Value;
struct Node;
struct Graph;

using ValueId = Id<Value>;
using NodeId = Id<Node>;
using GraphId = Id<Graph>;
using ConstantId = Id<struct Constant>;
using OperatorId = Id<struct Operator>;

// Consecutive items in one of the model's pools.
struct Slice {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

struct Operator {
  std::string_view domain;  // empty for the default one, however the file spells it
  std::string_view name;
  std::string_view overload;
};

// A tensor that is stored in the model: an initializer or an attribute.
struct Constant {
  enum class Storage : std::uint8_t { Raw, Typed, External, Sparse };

  std::string_view bytes;  // the TensorProto or SparseTensorProto
  std::string_view name;   // which it has there
  std::string_view raw;    // its raw_data
  Slice dims;
  ElementType element = ElementType::Unknown;
  Storage storage = Storage::Typed;
  bool reshaped = false;  // `dims` replaces the dims in `bytes`
};

// The numbers of `AttributeProto.AttributeType`.
enum class AttributeKind : std::uint8_t {
  Undefined,
  Float,
  Int,
  String,
  Tensor,
  Graph,
  Floats,
  Ints,
  Strings,
  Tensors,
  Graphs,
  SparseTensor,
  SparseTensors,
  Type,
  Types,
};

// Single values are decoded here; lists stay in `bytes` until someone asks (wire/attributes.hpp).
struct Attribute {
  std::string_view name;
  std::string_view bytes;  // the AttributeProto; empty for a new single value
  std::string_view text;   // a String, the TypeProto of a Type, or the name that a reference refers to
  std::int64_t integer = 0;
  float real = 0;
  ConstantId tensor;  // a Tensor or a SparseTensor
  GraphId graph;
  Slice graph_list;  // the ids of a Graphs, which are known for what they read, and written as they came
  AttributeKind kind = AttributeKind::Undefined;
  bool is_reference = false;  // to an attribute of the enclosing function
};

// One name in one scope. A body that reads an outer value refers to the outer ValueId.
struct Value {
  std::string_view name;      // change it with wire::Editor::rename
  std::string_view declared;  // the TypeProto that counts: the input's, else the output's, else the last value_info's
  GraphId graph;
  NodeId producer;  // the first, where there are several
  ConstantId initializer;
  bool is_input = false;

  bool is_defined() const { return producer || initializer || is_input; }
};

struct Node {
  std::string_view field;  // the NodeProto as the file has it, with its tag and length; empty for a new node
  std::string_view name;
  OperatorId op;
  GraphId graph;
  Slice inputs;  // an omitted input or output is an id that refers to nothing
  Slice outputs;
  Slice attributes;
  bool has_bodies = false;
  bool edited = false;  // the writer takes only the doc string, metadata and unknown fields from `field`
};

// An entry among a graph's inputs, outputs or value_info.
struct Declaration {
  ValueId value;
  std::string_view bytes;  // the ValueInfoProto; empty for a new entry and for a function's parameter
  std::string_view type;   // its TypeProto; empty if it has none
};

// The main graph, the body of a control-flow node, or the body of a function.
struct Graph {
  std::string_view name;
  GraphId parent;             // the enclosing scope; none for the main graph and for a function
  NodeId owner;               // the node whose attribute this is
  std::vector<NodeId> nodes;  // in the order of the file
  std::vector<Declaration> inputs;
  std::vector<Declaration> outputs;
  std::vector<Declaration> value_infos;
  std::vector<ValueId> initializers;
  std::vector<std::string_view> other_fields;  // whatever else the message holds, to be copied
};

struct Opset {
  std::string_view domain;  // empty for the default one
  std::int64_t version = 0;
};

struct Function {
  Operator op;
  GraphId body;
  std::vector<Opset> opsets;  // one for each domain
  Slice defaults;             // attributes
};

struct Model {
  std::shared_ptr<const void> source;  // keeps the file's bytes alive, unless the caller does
  std::string_view bytes;              // the ModelProto
  std::string path;                    // of the file; empty for a model that came as bytes
  bool is_mapped = false;              // `bytes` is a mapping of that file
  bool is_edited = false;              // set by wire::Editor; whoever changes a graph must have one
  bool repeats_outputs = false;        // as it was read, the name of a node's output also stands before that node
  Arena arena;

  std::int64_t ir_version = 0;
  std::vector<Opset> opsets;  // one for each domain
  GraphId main;
  std::vector<Function> functions;
  std::vector<std::string_view> other_fields;  // all but the graph and the functions, to be copied

  Store<Graph> graphs;
  Store<Node> nodes;  // a node that an edit dropped stays here, but is in no graph
  Store<Value> values;
  Store<Constant> constants;
  Store<Operator> operators;  // each distinct one once
  std::vector<ValueId> operand_pool;
  std::vector<Attribute> attribute_pool;
  std::vector<std::int64_t> dim_pool;

  std::span<const ValueId> inputs(const Node& node) const { return view(operand_pool, node.inputs); }
  std::span<const ValueId> outputs(const Node& node) const { return view(operand_pool, node.outputs); }
  std::span<const Attribute> attributes(const Node& node) const { return view(attribute_pool, node.attributes); }
  std::span<const Attribute> defaults(const Function& of) const { return view(attribute_pool, of.defaults); }
  std::span<const std::int64_t> dims(const Constant& constant) const { return view(dim_pool, constant.dims); }

 private:
  template <class T>
  static std::span<const T> view(const std::vector<T>& pool, Slice slice) {
    return {pool.data() + slice.first, slice.count};
  }
};

inline bool is_in_function(const Model& model, GraphId graph) {
  while (model.graphs[graph].parent) graph = model.graphs[graph].parent;
  return graph != model.main;
}

// Of two attributes with one name, the last counts.
inline const Attribute* find_attribute(std::span<const Attribute> attributes, std::string_view name) {
  for (std::size_t index = attributes.size(); index-- > 0;) {
    if (attributes[index].name == name) return &attributes[index];
  }
  return nullptr;
}

}  // namespace trueshape::ir
