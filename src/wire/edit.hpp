#pragma once

// The steps that rewrites are made of. Each keeps the model's links (producers, flags, lists) true, and may move the
// model's arrays: hold ids across a call, not references or spans. Arguments may point into the model.
// Constants are made in wire/new_constants.hpp. To drop a node, erase it from its graph's list.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "ir/model.hpp"
#include "wire/new_constants.hpp"

namespace trueshape::wire {

class Editor {
 public:
  // One editor serves a whole rewrite: it keeps track of the names in use.
  explicit Editor(ir::Model& model);

  // `stem`, with a number added where any value or node in any scope has that name.
  std::string_view unique_name(std::string_view stem);

  // A value with a unique name, which nothing defines yet.
  ir::ValueId add_value(ir::GraphId graph, std::string_view stem);

  // Every use of the value follows. The caller sees to it that the name is free.
  void rename(ir::ValueId value, std::string_view name);

  ir::OperatorId operator_named(std::string_view name, std::string_view domain = {});

  ir::Attribute int_attribute(std::string_view name, std::int64_t value);
  ir::Attribute ints_attribute(std::string_view name, std::span<const std::int64_t> values);
  ir::Attribute float_attribute(std::string_view name, float value);
  ir::Attribute string_attribute(std::string_view name, std::string_view value);
  ir::Attribute floats_attribute(std::string_view name, std::span<const float> values);
  ir::Attribute strings_attribute(std::string_view name, std::span<const std::string> values);
  ir::Attribute tensor_attribute(std::string_view name, ir::ConstantId value);

  // Replaces any attribute of that name.
  void set_attribute(ir::NodeId node, const ir::Attribute& attribute);
  void drop_attribute(ir::NodeId node, std::string_view name);

  void set_operator(ir::NodeId node, ir::OperatorId op);
  void set_inputs(ir::NodeId node, std::span<const ir::ValueId> inputs);
  // Inputs between the last one and `index` are omitted.
  void set_input(ir::NodeId node, std::size_t index, ir::ValueId input);
  // The node becomes their producer, and its former outputs have none.
  void set_outputs(ir::NodeId node, std::span<const ir::ValueId> outputs);

  // The node goes to the end of the graph's list; ir::sort_nodes moves it before its first reader.
  ir::NodeId add_node(ir::GraphId graph, ir::OperatorId op, std::span<const ir::ValueId> inputs,
                      std::span<const ir::ValueId> outputs, std::span<const ir::Attribute> attributes = {});

  // Makes `value` a constant of its graph that nobody can override. It may be new, an initializer, an input of the
  // main graph, or the output of a node that the caller drops. Before IR version 4 an initializer is also an input.
  // A function, or a body of that age, can have none: there a Constant node goes to the front of the graph's list.
  void set_constant(ir::ValueId value, ir::ConstantId constant);

  // `add_value` and `set_constant` in one.
  ir::ValueId add_initializer(ir::GraphId graph, std::string_view stem, ir::ConstantId constant);

  // Drops the chosen initializers, with their entries among the main graph's inputs.
  void drop_initializers(ir::GraphId graph, const std::function<bool(ir::ValueId)>& is_chosen);

  // Adds a function like the one at this position under a new name, and returns the operator that calls it. The
  // function must hold no list of graphs.
  ir::OperatorId copy_function(std::size_t index);

 private:
  using Names = std::unordered_map<std::string_view, std::uint32_t>;  // each with the last number that was added to it

  Names& names();
  void set_attributes(ir::NodeId node, std::span<const ir::Attribute> attributes);
  void add_constant_node(ir::ValueId value, ir::ConstantId constant);
  void list_as_input(ir::ValueId value);

  ir::Model& model_;
  Names names_;
};

}  // namespace trueshape::wire
