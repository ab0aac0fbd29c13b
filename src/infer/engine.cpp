#include "infer/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "infer/context.hpp"
#include "infer/declarations.hpp"
#include "infer/elements.hpp"
#include "infer/hazards.hpp"
#include "ir/imports.hpp"

namespace trueshape::infer {
namespace {

// Functions and loops can make a small file stand for a huge graph. Past these, what is left stays unknown.
constexpr std::int64_t kFreeVisits = 500'000;
constexpr std::int64_t kVisitsPerNode = 50;
constexpr std::size_t kVisitsPerScope = 8;  // for each level of nesting, since each adds facts to reason with
constexpr std::size_t kMaxDepth = 128;
constexpr std::size_t kLookAhead = 64;

const ir::Opset* find_import(const std::vector<ir::Opset>& imports, std::string_view domain) {
  const auto found =
      std::find_if(imports.begin(), imports.end(), [&](const ir::Opset& opset) { return opset.domain == domain; });
  return found != imports.end() ? &*found : nullptr;
}

template <class Visit>
void for_each_value(const ir::Model& model, const ir::Graph& graph, const Visit& visit) {
  for (const ir::Declaration& input : graph.inputs) {
    if (input.value) visit(input.value);
  }
  for (const ir::ValueId initializer : graph.initializers) visit(initializer);
  for (const ir::NodeId node : graph.nodes) {
    for (const ir::ValueId output : model.outputs(model.nodes[node])) {
      if (output) visit(output);
    }
  }
}

}  // namespace

Engine::Engine(Analysis& analysis)
    : analysis_(analysis),
      model_(analysis.model),
      scope_(&analysis.main),
      imports_(&model_.opsets),
      meanings_(model_.operators.size()),
      visits_left_(kFreeVisits + kVisitsPerNode * model_.nodes.size()) {
  if (model_.functions.empty()) return;
  const ir::Callees callees = ir::callees_of(model_);
  for (ir::OperatorId op{0}; op.index < callees.size(); ++op.index) meanings_[op].function = callees[op];
}

const Meaning& Engine::look_up(ir::OperatorId op) {
  const auto [domain, name, overload] = model_.operators[op];
  const ir::Opset* import = find_import(*imports_, domain);
  if (import == nullptr) import = find_import(model_.opsets, domain);
  // ONNX Runtime takes the newest version of a domain that is not imported.
  const int opset =
      import != nullptr ? static_cast<int>(std::clamp<std::int64_t>(import->version, 0, INT_MAX)) : INT_MAX;

  Meaning& meaning = meanings_[op];
  if (meaning.imports == nullptr || meaning.opset != opset) {
    meaning.opset = opset;
    meaning.rule = overload.empty() ? analysis_.registry.find(domain, name, opset) : nullptr;
  }
  meaning.imports = imports_;
  return meaning;
}

void Engine::run_main() {
  if (model_.graphs.size() > 1) {
    stated_.resize(model_.values.size());
    analysis_.was_visited.resize(model_.graphs.size());
    is_running_.resize(model_.graphs.size());
  }
  for (const ir::Declaration& input : model_.graphs[model_.main].inputs) {
    if (!input.value) continue;
    Type& type = analysis_.types[input.value];
    type = with_symbols(type, {Origin::Cause::Data, {}, input.value}, *scope_);
  }
  run_graph(model_.main);
  if (model_.graphs.size() > 1) publish_bodies();
}

void Engine::run_graph(ir::GraphId graph) {
  for (const ir::ValueId value : model_.graphs[graph].initializers) {
    if (analysis_.types[value].kind != TypeKind::Unknown) continue;  // an input that overrides it
    analysis_.types[value] = analysis_.store.stored(model_, model_.values[value].initializer);
  }
  const bool refines = analysis_.policy == Policy::Refine;
  const std::span<const ir::NodeId> outer = std::exchange(nodes_ahead_, analysis_.nodes_in_order(graph));
  while (!nodes_ahead_.empty()) {
    const ir::NodeId node = nodes_ahead_.front();
    nodes_ahead_ = nodes_ahead_.subspan(1);
    run_node(node);
    if (refines) refine_by_declarations(*this, node);
  }
  nodes_ahead_ = outer;
}

bool Engine::leads_to_fault(ir::NodeId node, std::span<const Type> results, const Scope& scope) {
  Scope trial{.facts = scope.facts, .serial = ++scope_count_, .repeats = scope.repeats, .is_trial = true};
  Scope* outer = std::exchange(scope_, &trial);
  // With no nodes ahead, a trial starts no other.
  const std::span<const ir::NodeId> ahead = std::exchange(nodes_ahead_, {});
  const std::size_t remembered = earlier_contents_.size();
  const std::span<const ir::ValueId> outputs = model_.outputs(model_.nodes[node]);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    if (outputs[index]) analysis_.types[outputs[index]] = results[index];
  }
  std::size_t count = 0;
  while (count < std::min(ahead.size(), kLookAhead) && !trial.has_failed) run_node(ahead[count++]);
  forget_since(remembered);
  const auto clear_outputs = [&](ir::NodeId id) {
    for (const ir::ValueId output : model_.outputs(model_.nodes[id])) {
      if (output) analysis_.types[output] = {};
    }
  };
  clear_outputs(node);
  std::for_each_n(ahead.begin(), count, clear_outputs);
  nodes_ahead_ = ahead;
  scope_ = outer;
  return trial.has_failed;
}

void Engine::remember(ir::ValueId value, const Content* content) {
  const Content* earlier = std::exchange(analysis_.types[value].content, content);
  if (scope_ != &analysis_.main) earlier_contents_.emplace_back(value, earlier);
}

void Engine::forget_since(std::size_t remembered) {
  for (; earlier_contents_.size() > remembered; earlier_contents_.pop_back()) {
    analysis_.types[earlier_contents_.back().first].content = earlier_contents_.back().second;
  }
}

void Engine::run_node(ir::NodeId id) {
  const Meaning& meaning = meaning_of(model_.nodes[id].op);
  if (meaning.rule != nullptr) [[likely]] {
    try {
      Context::run(*this, id, *meaning.rule, meaning.opset);
    } catch (const Stop&) {  // NOLINT(bugprone-empty-catch): the outputs keep what the rule gave them
    }
  } else if (meaning.function != nullptr) {
    call(id, *meaning.function);
  } else {
    run_unknown(id);
  }
}

void Engine::run_unknown(ir::NodeId id) {
  const ir::OperatorId op = model_.nodes[id].op;
  if (!scope_->is_trial && !std::exchange(meanings_[op].was_reported, true)) {
    const ir::Operator& name = model_.operators[op];
    report({.severity = Severity::Warning,
            .code = Code::UnknownOperator,
            .node = id,
            .message = fmt::format("there is no rule for the operator {}{}{}", name.domain,
                                   name.domain.empty() ? "" : "::", name.name)});
  }
  if (analysis_.policy != Policy::Override) trust_declarations(*this, id);
}

Scope Engine::open_scope() {
  return {.facts = scope_->facts,
          .serial = ++scope_count_,
          .repeats = scope_->repeats,
          .is_certain = scope_->is_certain,
          .is_trial = scope_->is_trial,
          .is_never_taken = scope_->is_never_taken};
}

SmallVector<ir::ValueId> Engine::parameters_of(ir::GraphId body) const {
  SmallVector<ir::ValueId> parameters;
  for (const ir::Declaration& input : model_.graphs[body].inputs) {
    if (!input.value || !model_.values[input.value].initializer) parameters.push_back(input.value);
  }
  return parameters;
}

bool Engine::may_visit(ir::NodeId node, ir::GraphId body) {
  const ir::Graph& graph = model_.graphs[body];
  const std::size_t entry = graph.owner ? kVisitsPerScope * (calls_.size() + 1) : 1;
  visits_left_ -= static_cast<std::int64_t>(entry + graph.nodes.size());
  if (visits_left_ >= 0 && calls_.size() < kMaxDepth) return true;
  if (!std::exchange(hit_limit_, true)) {
    analysis_.diagnostics.push_back(
        {.severity = Severity::Warning,
         .code = Code::LimitReached,
         .node = node,
         .message = "functions and loops nest too deeply or repeat too often, so their results stay unknown"});
  }
  return false;
}

Types Engine::run_body(ir::NodeId node, ir::GraphId body, std::span<const Type> inputs, Scope& scope) {
  const ir::Graph& graph = model_.graphs[body];
  Types results(graph.outputs.size(), Type());
  // A body that a caller handed to a function would read that caller's attributes and opsets.
  const bool is_handed_in = graph.owner && graph.owner != node;
  if (is_handed_in || is_running_[body.index] || !may_visit(node, body)) return results;

  Scope* outer = std::exchange(scope_, &scope);
  const std::size_t remembered = earlier_contents_.size();
  const std::size_t first_inner = analysis_.visits.size();
  calls_.push_back(node);
  is_running_[body.index] = true;
  for_each_value(model_, graph, [&](ir::ValueId value) { analysis_.types[value] = {}; });
  const SmallVector<ir::ValueId> parameters = parameters_of(body);
  for (std::size_t index = 0; index < std::min(parameters.size(), inputs.size()); ++index) {
    const ir::ValueId value = parameters[index];
    if (value) analysis_.types[value] = with_symbols(inputs[index], {Origin::Cause::Trip, node, value}, scope);
  }
  run_graph(body);
  for (std::size_t index = 0; index < results.size(); ++index) {
    if (const ir::ValueId value = graph.outputs[index].value) results[index] = analysis_.types[value];
  }
  if (!scope.is_trial) record_visit(body);
  if (!scope.is_trial && analysis_.purpose == Purpose::Costs) {
    keep_visit(outer == &scope ? Visit{node, body, 1, {}, first_inner}
                               : Visit{node, body, scope.runs, scope.trip, first_inner});
  }
  if (outer != &scope) forget_since(remembered);
  is_running_[body.index] = false;
  calls_.pop_back();
  scope_ = outer;
  return results;
}

void Engine::record_visit(ir::GraphId graph) {
  const bool is_first = !analysis_.was_visited[graph.index];
  analysis_.was_visited[graph.index] = true;
  if (scope_ != &analysis_.main) analysis_.facts_inside.insert_or_assign(graph, scope_->facts);
  const auto present = [&](Dim dim) { return scope_->facts.present(dim); };
  for_each_value(model_, model_.graphs[graph], [&](ir::ValueId value) {
    Type type = analysis_.types[value];
    type.content = nullptr;
    if (scope_ != &analysis_.main) type = analysis_.store.map_dims(type, present);
    if (analysis_.purpose == Purpose::Folding) type.content = settled_content(value);
    stated_[value] = is_first ? type : analysis_.store.join(stated_[value], type);
  });
}

void Engine::keep_visit(Visit visit) {
  if (scope_->has_failed) return analysis_.visits.resize(visit.first_inner);
  for_each_value(model_, model_.graphs[visit.graph], [&](ir::ValueId value) {
    const Type& type = analysis_.types[value];
    const auto present = [&](Dim dim) { return scope_->facts.present(dim); };
    visit.types.emplace_back(value, analysis_.store.map_dims(type, present)).second.content = type.content;
  });
  for (const ir::NodeId node : analysis_.nodes_in_order(visit.graph)) {
    visit.attributes.push_back(attributes_of(model_.nodes[node]));
  }
  analysis_.visits.push_back(std::move(visit));
}

// The one of the earlier visits where it is equal, so that a join keeps it.
const Content* Engine::settled_content(ir::ValueId value) {
  const std::optional<DimSpan> elements = settled_elements(analysis_, scope_->facts, analysis_.types[value]);
  if (!elements) return nullptr;
  const Content* earlier = stated_[value].content;
  const bool is_same = earlier != nullptr && std::ranges::equal(*elements, earlier->elements, &Dim::is);
  return is_same ? earlier : analysis_.store.elements(*elements);
}

void Engine::publish_bodies() {
  for (ir::ValueId value{0}; value.index < model_.values.size(); ++value.index) {
    if (model_.values[value].graph == model_.main) continue;
    // A visit that was skipped might have had other types.
    analysis_.types[value] = hit_limit_ ? Type() : stated_[value];
  }
}

Dim Engine::add_symbol(const Origin& origin, const Scope& scope) {
  return analysis_.add_symbol(scope.repeats ? sym::SymbolKind::Varying : sym::SymbolKind::Fresh, origin);
}

Type Engine::with_symbols(const Type& type, const Origin& origin, const Scope& scope) {
  Type result = type;
  if (type.shape != nullptr && type.shape->has_unknown) {
    Dims dims(type.shape->dims);
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      if (dims[axis].is_known()) continue;
      dims[axis] = add_symbol({origin.cause, origin.node, origin.value, static_cast<int>(axis)}, scope);
    }
    result.shape = analysis_.store.shape(dims);
  }
  if (type.kind == TypeKind::Sequence && type.container != nullptr && !type.container->length.is_known()) {
    result = analysis_.store.container(type.kind, type.container->item, add_symbol(origin, scope));
  }
  return result;
}

bool Engine::impose(const Requirement& requirement) {
  if (!scope_->learns) return true;
  sym::Facts& facts = scope_->facts;
  const sym::Truth truth = facts.decide(requirement.condition);
  if (truth != sym::Truth::Unknown) return truth == sym::Truth::True;
  for (const sym::Comparison& alternative : requirement.condition.alternatives()) {
    if (!alternative.left.is_known() || !alternative.right.is_known()) return true;
  }
  Requirement learnt = requirement;
  learnt.condition = facts.narrowed(requirement.condition);
  if (!facts.learn(learnt.condition)) return false;
  learnt.reason.text = analysis_.store.arena().copy(requirement.reason.text);
  scope_->requirements.push_back(learnt);
  return true;
}

void Engine::report(Diagnostic diagnostic) {
  const bool is_fault = diagnostic.severity == Severity::Error;
  if (is_fault) scope_->has_failed = true;
  if (is_fault && !scope_->is_certain) note_fault(analysis_, *scope_, diagnostic);
  if (scope_->is_trial) return;
  if (is_fault && !scope_->is_certain && !prevents_loading(diagnostic.code)) {
    diagnostic.severity = Severity::Warning;
    diagnostic.may_not_run = true;
  }
  // A node in a function fails for every call, but has one cause.
  const std::size_t key = std::size_t{2} * diagnostic.node.index + (diagnostic.severity == Severity::Error ? 1 : 0);
  was_diagnosed_.resize(std::size_t{2} * model_.nodes.size());
  if (was_diagnosed_[key] && !calls_.empty()) return;
  const std::vector<Diagnostic>& earlier = analysis_.diagnostics;
  if (was_diagnosed_[key] && earlier.back().node == diagnostic.node && earlier.back().message == diagnostic.message)
    return;
  was_diagnosed_[key] = true;
  diagnostic.calls.insert(diagnostic.calls.begin(), calls_.begin(), calls_.end());
  analysis_.diagnostics.push_back(std::move(diagnostic));
}

void Engine::confirm_fault(std::size_t first) {
  scope_->has_failed = true;
  if (!scope_->is_certain) return;
  for (Diagnostic& diagnostic : std::span(analysis_.diagnostics).subspan(first)) {
    if (!std::exchange(diagnostic.may_not_run, false)) continue;
    diagnostic.severity = Severity::Error;
    return;
  }
}

}  // namespace trueshape::infer
