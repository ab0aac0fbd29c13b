// If.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "ops/control/control.hpp"
#include "symbolic/indicator.hpp"

namespace trueshape::ops {
namespace {

struct Branch {
  ir::GraphId body;
  sym::Comparison is_taken;
  Scope scope;
  Types results;
};

// What holds after an If whichever branch it takes.
class Join {
 public:
  Join(Context& op, const OuterSymbols& outer, const Branch& first, const Branch& second)
      : op_(op), outer_(outer), first_(first), second_(second) {}

  Type output(std::size_t index) {
    const Type& one = first_.results[index];
    const Type& other = second_.results[index];
    // The branches must agree on the element type, so either can tell it.
    if (one.kind == TypeKind::Unknown) return {other.kind, other.element};
    if (other.kind == TypeKind::Unknown) return {one.kind, one.element};
    Type both = op_.store().join(one, other);
    if (!both.is_tensor()) return both;
    if (both.element == ElementType::Unknown) both.element = element_of(index, one.element, other.element);
    if (both.shape == nullptr) return both;
    Dims dims;
    for (std::size_t axis = 0; axis < one.shape->dims.size(); ++axis) {
      dims.push_back(size(one.shape->dims[axis], other.shape->dims[axis]));
    }
    both.shape = op_.store().shape(dims);
    if (both.content == nullptr && one.shape == other.shape) both.content = content(one, other);
    return both;
  }

 private:
  ElementType element_of(std::size_t index, ElementType one, ElementType other) {
    if (one == ElementType::Unknown) return other;
    if (other == ElementType::Unknown) return one;
    op_.fail(Code::ElementTypeConflict,
             fmt::format("output {} is {} in one branch and {} in the other", index, name_of(one), name_of(other)));
  }

  Dim value(Dim one, Dim other) const {
    if (one.is(other)) return one;
    const Dim first = outer_.outside(one);
    const Dim second = outer_.outside(other);
    if (first_.scope.facts.proves(one == second)) return second;
    if (second_.scope.facts.proves(other == first)) return first;
    if (first_.scope.facts.proves(first <= second) && second_.scope.facts.proves(second <= first)) {
      return op_.facts().min(first, second);
    }
    if (first_.scope.facts.proves(first >= second) && second_.scope.facts.proves(second >= first)) {
      return op_.facts().max(first, second);
    }
    return op_.facts().select(first_.is_taken, first, second);
  }

  Dim size(Dim one, Dim other) {
    if (const Dim known = value(one, other); known.is_known()) return known;
    Dim& named = sizes_[{one.bits(), other.bits()}];
    if (!named.is_known()) {
      const Dim first = outer_.outside(one);
      const Dim second = outer_.outside(other);
      named = op_.size_from_data(op_.facts().min(first, second), op_.facts().max(first, second));
    }
    return named;
  }

  const Content* content(const Type& one, const Type& other) const {
    if (is_floating(one.element)) return nullptr;
    const std::optional<DimSpan> first = op_.elements(one);
    const std::optional<DimSpan> second = op_.elements(other);
    if (!first || !second) return nullptr;
    Dims elements;
    for (std::size_t index = 0; index < first->size(); ++index)
      elements.push_back(value((*first)[index], (*second)[index]));
    return op_.store().elements(elements);
  }

  Context& op_;
  const OuterSymbols& outer_;
  const Branch& first_;
  const Branch& second_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, Dim> sizes_;
};

void set_outputs(Context& op, const Types& results) {
  for (std::size_t index = 0; index < op.output_count(); ++index) op.set_type(index, results[index]);
}

// What a branch requires holds outside it if the other branch requires it too, or else wherever the branch is taken.
void adopt_requirements(Context& op, const OuterSymbols& outer, const Branch& branch, const Branch& other) {
  for (const infer::Requirement& requirement : branch.scope.requirements) {
    const sym::Condition condition = outer.outside(requirement.condition, std::identity());
    const bool is_needed_anyway = other.scope.has_failed || other.scope.facts.decide(condition) == sym::Truth::True;
    adopt(op, requirement, is_needed_anyway ? condition : condition || other.is_taken);
  }
}

// PyTorch exports `squeeze(axis)` as an If whose branches differ in rank, of which only one fits what follows.
void rule_out_by_rank(Context& op, Branch& first, Branch& second) {
  const auto same_rank = [](const Type& one, const Type& other) {
    return one.shape == nullptr || other.shape == nullptr || one.shape->dims.size() == other.shape->dims.size();
  };
  if (first.scope.has_failed || second.scope.has_failed ||
      std::equal(first.results.begin(), first.results.begin() + op.output_count(), second.results.begin(), same_rank)) {
    return;
  }
  for (Branch* branch : {&second, &first}) {
    branch->scope.has_failed = op.engine().leads_to_fault(op.node(), branch->results, branch->scope);
    if (branch->scope.has_failed) return;
  }
}

// Whether ONNX's inference could find a rank or a number for one of the two that does not hold for the other.
bool may_be_told_apart(Context& op, const Type& one, const Type& other) {
  if (one.shape == nullptr || other.shape == nullptr) return one.shape != other.shape;
  return !std::ranges::equal(one.shape->dims, other.shape->dims, [&](Dim first, Dim second) {
    const bool has_number = op.facts().simplify(first).is_constant() || op.facts().simplify(second).is_constant();
    return !has_number || op.proves(first == second);
  });
}

// Before opset 11 the branches must give one shape. ONNX Runtime holds them to that as it loads, but not as it runs.
void note_unequal_results(Context& op, const Branch& first, const Branch& second) {
  for (std::size_t index = 0; index < op.output_count() && op.opset() < 11; ++index) {
    if (!may_be_told_apart(op, first.results[index], second.results[index])) continue;
    for (const Branch* branch : {&first, &second}) note_result_hazard(op, Hazard::Kind::Rejected, branch->body, index);
  }
}

// A runtime checks the branch that is never taken too, so that one is searched for hazards.
void run_one(Context& op, ir::GraphId body, ir::GraphId other_body) {
  infer::Engine& engine = op.engine();
  const Types results = engine.run_body(op.node(), body, {}, engine.scope());
  set_outputs(op, results);
  if (!collects_hazards(engine.analysis(), engine.scope())) return;
  Branch other{other_body, {}, engine.open_scope()};
  const Branch taken{body, {}, other.scope, results};
  other.scope.is_certain = false;
  other.scope.is_trial = other.scope.is_never_taken = true;
  other.results = engine.run_body(op.node(), other_body, {}, other.scope);
  note_unequal_results(op, taken, other);
}

void run_both(Context& op, Branch& first, Branch& second) {
  const OuterSymbols outer(op);
  const std::size_t first_diagnostic = op.engine().analysis().diagnostics.size();
  for (Branch* branch : {&first, &second}) {
    branch->scope.is_certain = false;
    branch->scope.runs = op.facts().select(branch->is_taken, 1, 0);
    branch->results = op.engine().run_body(op.node(), branch->body, {}, branch->scope);
  }
  if (first.scope.has_failed && second.scope.has_failed) return op.engine().confirm_fault(first_diagnostic);

  note_unequal_results(op, first, second);
  rule_out_by_rank(op, first, second);
  if (first.scope.has_failed || second.scope.has_failed) {
    const Branch& working = first.scope.has_failed ? second : first;
    op.require(working.is_taken, "the model fails where the other branch is taken");
    adopt_requirements(op, outer, working, first.scope.has_failed ? first : second);
    return set_outputs(op, working.results);
  }
  adopt_requirements(op, outer, first, second);
  adopt_requirements(op, outer, second, first);
  Join join(op, outer, first, second);
  for (std::size_t index = 0; index < op.output_count(); ++index) op.set_type(index, join.output(index));
}

void if_else(Context& op) {
  infer::Engine& engine = op.engine();
  const ir::GraphId then_body = body_of(op, "then_branch", 0);
  const ir::GraphId else_body = body_of(op, "else_branch", 0);
  op.require(op.count(0) == 1, {Code::InvalidOperand, "the condition must hold one element"}, Axis::whole(0));
  const sym::Comparison test = sym::is_true(truth_of(op, op.input(0)));

  sym::Truth truth = op.facts().decide(test);
  if (truth == sym::Truth::Unknown) {
    Branch first{then_body, test, engine.open_scope()};
    Branch second{else_body, !test, engine.open_scope()};
    if (!first.scope.facts.assume(first.is_taken)) {
      truth = sym::Truth::False;
    } else if (!second.scope.facts.assume(second.is_taken)) {
      truth = sym::Truth::True;
    } else {
      return run_both(op, first, second);
    }
  }
  truth == sym::Truth::True ? run_one(op, then_body, else_body) : run_one(op, else_body, then_body);
}

constexpr Rule kRules[] = {{"If", 1, "bool -> value+", if_else}};

}  // namespace

void add_branch_rules(Registry& registry) { registry.add(kOnnx, kRules); }

}  // namespace trueshape::ops
