#pragma once

// The graphs of an analysis in their public form.

#include <map>
#include <memory>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "infer/analysis.hpp"
#include "trueshape/graph.hpp"

namespace trueshape::api {

// Its parts point at each other, so it does not move.
class GraphView {
 public:
  GraphView(const infer::Analysis& analysis, std::shared_ptr<const ir::Model> model);
  GraphView(const GraphView&) = delete;
  GraphView& operator=(const GraphView&) = delete;

  const Graph& main() const { return graphs_[model_->main]; }
  const std::vector<const Value*>& values() const { return listed_; }
  const Value* find(std::string_view name) const;

 private:
  void add_graph(ir::GraphId id);
  void add_node(ir::NodeId id);
  const Value* add_value(ir::ValueId id);
  Attribute::Value value_of(const ir::Attribute& attribute) const;
  Type type_of(const infer::Type& type);
  Type without_elements(const infer::Type& type);
  std::vector<Dim> dims_of(infer::DimSpan dims);
  const Dim& dim_of(sym::Dim dim);

  const infer::Analysis& analysis_;
  std::shared_ptr<const ir::Model> model_;
  Store<ir::Graph, Graph> graphs_;
  Store<ir::Node, Node> nodes_;
  Store<ir::Value, Value> values_;
  std::vector<bool> is_listed_;
  std::vector<const Value*> listed_;
  mutable std::unordered_map<std::string_view, const Value*> by_name_;                       // once someone has asked
  std::unordered_map<std::uint64_t, Dim> dims_;                                              // by sym::Dim::bits
  std::map<std::tuple<const infer::Shape*, ElementType, ir::TypeKind>, Type> tensor_types_;  // without elements
};

}  // namespace trueshape::api
