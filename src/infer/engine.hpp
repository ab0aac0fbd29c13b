#pragma once

// Walks the graphs of a model, and runs a rule, a function or a declaration for each node.

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "infer/analysis.hpp"
#include "infer/call_cache.hpp"

namespace trueshape::infer {

using Types = SmallVector<Type>;

// Thrown to leave a rule early.
struct Stop {};

// What an operator means under the opsets of the model, or of the function that uses it.
struct Meaning {
  const Rule* rule = nullptr;
  const ir::Function* function = nullptr;
  int opset = 0;
  const std::vector<ir::Opset>* imports = nullptr;  // by which it was found
  bool was_reported = false;
};

class Engine {
 public:
  explicit Engine(Analysis& analysis);

  // The inputs of the main graph must have their types.
  void run_main();

  Analysis& analysis() const { return analysis_; }
  Scope& scope() const { return *scope_; }

  const Meaning& meaning_of(ir::OperatorId op) {
    return meanings_[op].imports == imports_ ? meanings_[op] : look_up(op);
  }

  // Those of the node, with each reference replaced by what the function's caller gave.
  std::span<const ir::Attribute> attributes_of(const ir::Node& node) {
    return callers_attributes_ == nullptr ? model_.attributes(node) : resolve_references(node);
  }

  // A scope inside the current one, which starts with its facts. The caller adjusts the flags.
  Scope open_scope();

  // The inputs of a body that its node has to give: those that are not initializers.
  SmallVector<ir::ValueId> parameters_of(ir::GraphId body) const;

  // Infers a body of `node` in `scope`, which may be the current one, and returns its outputs.
  Types run_body(ir::NodeId node, ir::GraphId body, std::span<const Type> inputs, Scope& scope);

  // Whether one of the next few nodes would fail in `scope`, if the current `node` gave these results.
  bool leads_to_fault(ir::NodeId node, std::span<const Type> results, const Scope& scope);

  // Gives a value that is already inferred a content, for as long as the current scope lasts.
  void remember(ir::ValueId value, const Content* content);

  // A symbol for something that is one number in `scope`, each time that it runs.
  Dim add_symbol(const Origin& origin, const Scope& scope);

  // The type with a new symbol for each size that is not known.
  Type with_symbols(const Type& type, const Origin& origin, const Scope& scope);

  // Learns and records the requirement, unless it is proved. Returns false if it is refuted.
  bool impose(const Requirement& requirement);

  void report(Diagnostic diagnostic);

  // For a node that fails because its bodies do: their first fault since `first` is no longer a mere possibility.
  void confirm_fault(std::size_t first);

 private:
  // The attributes that a function's references refer to.
  struct CallersAttributes {
    std::span<const ir::Attribute> given;
    std::span<const ir::Attribute> defaults;
  };

  const Meaning& look_up(ir::OperatorId op);
  std::span<const ir::Attribute> resolve_references(const ir::Node& node);
  void run_graph(ir::GraphId graph);
  void run_node(ir::NodeId id);
  void run_unknown(ir::NodeId id);
  void call(ir::NodeId id, const ir::Function& function);
  Types run_function(ir::NodeId id, const ir::Function& function, std::span<const Type> inputs,
                     std::span<const ir::Attribute> attributes);
  bool may_visit(ir::NodeId node, ir::GraphId body);
  void forget_since(std::size_t remembered);
  void record_visit(ir::GraphId graph);
  void keep_visit(Visit visit);
  const Content* settled_content(ir::ValueId value);
  void publish_bodies();

  Analysis& analysis_;
  const ir::Model& model_;
  Scope* scope_;
  const std::vector<ir::Opset>* imports_;
  const CallersAttributes* callers_attributes_ = nullptr;
  Store<ir::Operator, Meaning> meanings_;
  std::vector<ir::NodeId> calls_;
  std::span<const ir::NodeId> nodes_ahead_;  // in the graph that is being inferred
  std::vector<std::pair<ir::ValueId, const Content*>> earlier_contents_;
  std::uint32_t scope_count_ = 0;
  CallCache call_cache_;

  Store<ir::Value, Type> stated_;    // the join of all visits to a body's values
  std::vector<bool> is_running_;     // by graph
  std::vector<bool> was_diagnosed_;  // by node and severity
  std::int64_t visits_left_;
  bool hit_limit_ = false;
};

}  // namespace trueshape::infer
