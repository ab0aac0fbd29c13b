#pragma once

// What the operators with bodies share.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "infer/engine.hpp"
#include "ops/rules.hpp"

namespace trueshape::ops {

using infer::Hazard;
using infer::Scope;
using infer::Types;

// The graph in an attribute, which must have this many inputs and at least the node's outputs plus `extra_outputs`.
ir::GraphId body_of(Context& op, std::string_view name, std::size_t inputs, std::size_t extra_outputs = 0);

// The one element of a boolean; unknown where it depends on data.
Dim truth_of(Context& op, const Type& condition);

// Tells the symbols that were there before a body ran from those that mean something only inside it.
class OuterSymbols {
 public:
  explicit OuterSymbols(Context& op) : facts_(op.facts()), count_(op.engine().analysis().algebra.symbol_count()) {}

  // An equal dim over outer symbols alone, or unknown. It has a value even where the body does not run.
  Dim outside(Dim dim) const;

  // Where it cannot be said outside, one of its sides is unknown, so that it is neither proved nor learnt.
  template <class Change>
  sym::Condition outside(const sym::Condition& condition, const Change& change) const {
    sym::Condition result;
    for (const auto& [left, right, relation] : condition.alternatives()) {
      result.add({outside(change(left)), outside(change(right)), relation});
    }
    return result;
  }

 private:
  const sym::Facts& facts_;
  std::uint32_t count_;
};

// For an output of one of the node's bodies.
void note_result_hazard(Context& op, Hazard::Kind kind, ir::GraphId body, std::size_t output);

// Imposes on the node's scope what a node in its body requires.
void adopt(Context& op, infer::Requirement requirement, const sym::Condition& condition);

void add_branch_rules(Registry& registry);
void add_loop_rules(Registry& registry);
void add_sequence_rules(Registry& registry);
void add_optional_rules(Registry& registry);

}  // namespace trueshape::ops
