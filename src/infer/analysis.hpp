#pragma once

// All that inference found out about one model.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "infer/diagnostic.hpp"
#include "infer/registry.hpp"
#include "infer/type_store.hpp"
#include "ir/model.hpp"
#include "symbolic/facts.hpp"
#include "trueshape/options.hpp"

namespace trueshape::infer {

// Where a symbol comes from.
struct Origin {
  enum class Cause : std::uint8_t {
    Input,     // `axis` of the graph input `value`
    Data,      // a size that `node` takes from the data, as NonZero does
    Element,   // element `axis` of `value`, which is only known at run time
    Declared,  // a name in the declaration of `value`, whose node has no rule
    Lost,      // `axis` of `value`, which the rule of `node` could not tell
    Trip,      // the number of a trip of the loop `node`
  };

  Cause cause = Cause::Input;
  ir::NodeId node;
  ir::ValueId value;
  int axis = 0;
  bool is_derived = false;  // a size that is computed from the element, not the element itself
  Dim highest;              // of a size from the data
};

// One name among the dims of the model's inputs.
struct InputDim {
  std::string_view name;      // an identifier
  std::string_view original;  // as the model has it, if it had to be replaced; a dim with no name has none
  bool was_renamed = false;
  bool may_be_zero = false;
  Dim dim;            // its symbol, or what an option made of it
  ir::ValueId input;  // where it first stands
  int axis = 0;
};

// A stretch of the model in which one set of facts holds: the main graph, a branch or a loop's body.
struct Scope {
  sym::Facts facts;
  std::vector<Requirement> requirements;
  std::uint32_t serial = 0;
  bool repeats = false;    // it runs many times in one run of the model
  bool is_certain = true;  // it runs in every run of the model
  bool is_trial = false;   // its inputs are a guess, so nothing that is found in it is kept
  bool has_failed = false;
  bool learns = true;           // else a requirement is passed over, since only the formulas of the rules are wanted
  bool is_never_taken = false;  // a trial of a branch that cannot run, but that a runtime checks as it loads
  Dim runs;  // how often it runs each time that its node does; unknown for a branch that the data chooses
  Dim trip;  // the symbol that counts a loop's trips
};

// One pass through a body or a function, with the types that its values had in that pass.
struct Visit {
  ir::NodeId node;
  ir::GraphId graph;
  Dim runs;
  Dim trip;
  std::size_t first_inner = 0;  // the visits from there up to this one were made during it
  std::vector<std::pair<ir::ValueId, Type>> types;
  std::vector<std::span<const ir::Attribute>> attributes;  // for each node as it runs, with references resolved
};

// A node that ONNX Runtime would treat otherwise if it knew the shape of `value` as it loads the model.
struct Hazard {
  enum class Kind : std::uint8_t {
    Rejected,     // it would not load the model, or its optimizer would break it
    OtherSize,    // it would take the spec's size for the result, where its own kernel gives another
    EmptyResult,  // it would give another shape to what a Loop stacks in no trips
  };

  Kind kind = Kind::Rejected;
  ir::NodeId node;
  ir::ValueId value;
  sym::Condition agreement;       // if it has alternatives, there is a hazard only where numbers refute them
  bool is_never_reached = false;  // the node is in a branch that is never taken
};

// An analysis for folding takes no input dim to be positive and no pooling window to fit, since a constant must be
// right wherever the model runs. It keeps the elements of a body's value where they are the same constants on every
// visit. An analysis for costs keeps each visit. One for loading takes the spec's size where ONNX Runtime computes
// another, as that runtime's own inference does.
enum class Purpose : std::uint8_t { Shapes, Folding, Costs, Loading };

struct Analysis {
  Analysis(const ir::Model& model, const Registry& registry, Policy policy);

  const ir::Model& model;
  const Registry& registry;
  Policy policy;
  Purpose purpose = Purpose::Shapes;
  sym::Algebra algebra;
  TypeStore store;
  Scope main;

  // A value in a body or a function has what holds on every visit, with no content; with no visit, no kind.
  Store<ir::Value, Type> types;
  Store<sym::Symbol, Origin> origins;  // internal symbols have a default one, or lie past the end
  std::vector<InputDim> input_dims;
  std::vector<sym::Condition> assumptions;  // all that is taken for granted of the input dims
  std::vector<ir::ValueId> changed_inputs;  // whose declaration an option or a new name replaced
  std::vector<ir::ValueId> trusted;         // whose declaration was used, as no rule or the policy asked for it
  std::vector<Diagnostic> diagnostics;      // in the order in which the nodes run; none yet about declarations
  Store<ir::Graph, std::vector<ir::NodeId>> orders;  // for each graph whose nodes are not sorted

  std::vector<Hazard> hazards;
  std::vector<Visit> visits;      // in the order in which they end; without those that fail
  std::vector<bool> was_visited;  // by graph, for bodies and functions; a branch that is never taken is not
  std::map<ir::GraphId, sym::Facts> facts_inside;              // of the bodies that have a scope of their own
  std::map<std::string_view, std::size_t> input_dims_by_name;  // by either of their names
  std::map<std::string_view, Dim> declared_names;              // the symbols of the declarations that were used
  std::map<std::uint64_t, Dim> aliases;  // by Dim::bits: a name for each size that is computed from run-time elements
  bool inputs_were_resized = false;      // so that the sizes in the model's declarations no longer apply

  const std::vector<ir::NodeId>& nodes_in_order(ir::GraphId graph) const {
    return orders.size() == 0 || orders[graph].empty() ? model.graphs[graph].nodes : orders[graph];
  }

  // A dim as annotations and reports state it: in its simplest form, and unknown if it varies between trips.
  Dim stated(Dim dim) const;

  Dim add_symbol(sym::SymbolKind kind, const Origin& origin, std::string_view name = {});
  const InputDim* find_input_dim(std::string_view name) const;
  bool has_errors() const;
};

// Infers every value, and names the fresh symbols. The model and the registry must outlive the result.
// Throws UsageError; faults of the model are diagnostics.
std::unique_ptr<Analysis> analyze(const ir::Model& model, const Options& options, const Registry& registry,
                                  Purpose purpose = Purpose::Shapes);

}  // namespace trueshape::infer
