#pragma once

// ONNX messages built field by field, with the numbers of onnx.proto. To concatenate fields is to put them in a
// message.

#include <gtest/gtest.h>

#include <cstdint>
#include <initializer_list>
#include <protozero/pbf_writer.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trueshape/error.hpp"
#include "wire/reader.hpp"
#include "wire/writer.hpp"

namespace trueshape::wire::test {

using Bytes = std::string;
using Ints = std::vector<std::int64_t>;
using Names = std::vector<std::string>;

inline Bytes field(std::uint32_t number, const Bytes& content) {
  Bytes bytes;
  protozero::pbf_writer(bytes).add_bytes(number, content);
  return bytes;
}

inline Bytes integer(std::uint32_t number, std::int64_t value) {
  Bytes bytes;
  protozero::pbf_writer(bytes).add_int64(number, value);
  return bytes;
}

inline Bytes real(std::uint32_t number, float value) {
  Bytes bytes;
  protozero::pbf_writer(bytes).add_float(number, value);
  return bytes;
}

inline Bytes unpacked(std::uint32_t number, const Ints& values) {
  Bytes bytes;
  for (const std::int64_t value : values) bytes += integer(number, value);
  return bytes;
}

inline Bytes packed_run(std::uint32_t number, const Ints& values) {
  Bytes bytes;
  protozero::pbf_writer(bytes).add_packed_int64(number, values.begin(), values.end());
  return bytes;
}

inline Bytes fields(std::uint32_t number, const Names& names) {
  Bytes bytes;
  for (const std::string& name : names) bytes += field(number, name);
  return bytes;
}

template <class T>
Bytes raw(std::initializer_list<T> elements) {
  return {reinterpret_cast<const char*>(elements.begin()), elements.size() * sizeof(T)};
}

// Whole messages.

inline Bytes tensor_type(const Ints& dims) {
  Bytes shape;
  for (const std::int64_t dim : dims) shape += field(1, integer(1, dim));
  return field(1, integer(1, 1) + field(2, shape));
}

inline Bytes tensor(const std::string& name, ElementType type, const Ints& dims, const Bytes& data) {
  return unpacked(1, dims) + integer(2, static_cast<int>(type)) + field(8, name) + data;
}

inline Bytes int64s(const std::string& name, const Ints& dims, const Ints& elements) {
  return tensor(name, ElementType::Int64, dims, packed_run(7, elements));
}

inline Bytes sparse(const Bytes& values, const Bytes& indices, const Ints& dims) {
  return field(1, values) + field(2, indices) + unpacked(3, dims);
}

inline Bytes property(const std::string& key, const std::string& value) { return field(1, key) + field(2, value); }

// A tensor of two int64s.
inline Bytes external(const std::string& location, const Bytes& more = {}) {
  return tensor("w", ElementType::Int64, {2}, field(13, property("location", location)) + more + integer(14, 1));
}

// Fields of a node.

inline Bytes attribute(const std::string& name, const Bytes& content) { return field(5, field(1, name) + content); }
inline Bytes body(const std::string& name, const Bytes& graph) {
  return attribute(name, integer(20, 5) + field(6, graph));
}

// Fields of a graph.

inline Bytes node(const std::string& op, const Names& inputs, const Names& outputs, const Bytes& more = {},
                  std::uint32_t number = 1) {
  return field(number, fields(1, inputs) + fields(2, outputs) + field(4, op) + more);
}

inline Bytes entry(const std::string& name, const Bytes& type) {
  return field(1, name) + (type.empty() ? "" : field(2, type));
}
inline Bytes input(const std::string& name, const Bytes& type = {}) { return field(11, entry(name, type)); }
inline Bytes output(const std::string& name, const Bytes& type = {}) { return field(12, entry(name, type)); }
inline Bytes value_info(const std::string& name, const Bytes& type) { return field(13, entry(name, type)); }
inline Bytes initializer(const Bytes& tensor) { return field(5, tensor); }

inline Bytes opset(const std::string& domain, int version) { return field(1, domain) + integer(2, version); }

inline Bytes model_of(const Bytes& graph, const Bytes& more = {}, int ir_version = 10) {
  return integer(1, ir_version) + field(7, graph) + field(8, opset("", 18)) + more;
}

// A graph with `depth` levels of If around `innermost`.
inline Bytes nested(int depth, Bytes innermost) {
  while (depth-- > 0) innermost = node("If", {"c"}, {"y"}, body("then_branch", innermost));
  return innermost;
}

// A model that owns its bytes.
inline ir::Model parse(const Bytes& bytes) {
  const auto kept = std::make_shared<Bytes>(bytes);
  ir::Model model = read_model(*kept);
  model.source = kept;
  return model;
}

inline Bytes serialize(const ir::Model& model, const Annotations& annotations = {}) {
  const Rope rope = write_model(model, annotations);
  Bytes bytes(rope.size, '\0');
  rope.copy_to(bytes.data());
  return bytes;
}

inline ir::ValueId value_named(const ir::Model& model, std::string_view name, ir::GraphId graph = {0}) {
  for (ir::ValueId id = {0}; id.index < model.values.size(); ++id.index) {
    if (model.values[id].name == name && model.values[id].graph == graph) return id;
  }
  throw Error("no value is named " + std::string(name));
}

inline const ir::Node& node_at(const ir::Model& model, std::size_t position, ir::GraphId graph = {0}) {
  return model.nodes[model.graphs[graph].nodes.at(position)];
}

inline Names names_of(const ir::Model& model, std::span<const ir::ValueId> values) {
  Names names;
  for (const ir::ValueId value : values) names.emplace_back(value ? model.values[value].name : "");
  return names;
}

template <class Range>
auto vector_of(const Range& items) {
  return std::vector(items.begin(), items.end());
}

template <class Action>
testing::AssertionResult refuses(const Action& action, std::string_view cause) {
  try {
    action();
  } catch (const FileError& error) {
    if (std::string_view(error.what()).find(cause) != std::string_view::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "another cause: " << error.what();
  }
  return testing::AssertionFailure() << "no error";
}

}  // namespace trueshape::wire::test
