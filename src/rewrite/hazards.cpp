#include "rewrite/hazards.hpp"

#include <algorithm>
#include <memory>
#include <set>

#include "infer/annotations.hpp"
#include "infer/hazards.hpp"
#include "support/text.hpp"
#include "wire/attributes.hpp"
#include "wire/types.hpp"

namespace trueshape::rewrite {
namespace {

using Kind = infer::Hazard::Kind;

constexpr ChangeKind kRoundedDown = {"ceil-mode", "pools that no longer round up, which added no window"};
constexpr ChangeKind kWithheld = {"withheld-shape", "shapes left out, as ONNX Runtime would act otherwise if it knew"};

constexpr std::string_view kPools[] = {"AveragePool", "LpPool", "MaxPool"};
constexpr std::string_view kMeasuring[] = {"Shape", "Size"};

// Empty unless the shape is known; with -1 for a size that is no number.
std::vector<std::int64_t> numbers_of(const infer::Analysis& analysis, ir::ValueId value) {
  std::vector<std::int64_t> numbers;
  const infer::Shape* shape = value ? analysis.types[value].shape : nullptr;
  for (const sym::Dim dim : shape != nullptr ? shape->dims : infer::DimSpan()) {
    const sym::Dim stated = analysis.stated(dim);
    numbers.push_back(stated.is_constant() ? stated.value() : -1);
  }
  return numbers;
}

// Whether every window of the pool lies within its padded input, as it does without `ceil_mode`.
bool has_whole_windows(const Draft& draft, ir::NodeId pool) {
  const ir::Node& node = draft.model.nodes[pool];
  const std::span<const ir::Attribute> attributes = draft.model.attributes(node);
  if (std::ranges::any_of(attributes, &ir::Attribute::is_reference)) return false;
  const ir::Attribute* padding = ir::find_attribute(attributes, "auto_pad");
  if (padding != nullptr && !padding->text.empty() && padding->text != "NOTSET") return false;
  const auto item = [&](std::string_view name, std::size_t index, std::int64_t fallback) {
    const ir::Attribute* list = ir::find_attribute(attributes, name);
    return sym::Dim(list != nullptr && index < wire::list_size(*list) ? wire::read_ints(*list)[index] : fallback);
  };
  const std::vector<std::int64_t> sizes = numbers_of(draft.analysis(), draft.model.inputs(node)[0]);
  const std::vector<std::int64_t> windows = numbers_of(draft.analysis(), draft.model.outputs(node)[0]);
  if (sizes.size() < 3 || sizes.size() != windows.size()) return false;
  const std::size_t rank = sizes.size() - 2;
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (sizes[axis + 2] < 0 || windows[axis + 2] < 1) return false;
    const sym::Dim last = item("strides", axis, 1) * (windows[axis + 2] - 1) +
                          item("dilations", axis, 1) * (item("kernel_shape", axis, 1) - 1);
    const sym::Dim padded = item("pads", axis, 0) + sizes[axis + 2] + item("pads", rank + axis, 0);
    if (!draft.analysis().main.facts.proves(last < padded)) return false;
  }
  return true;
}

bool is_rejected(const infer::Hazard& hazard) { return hazard.kind == Kind::Rejected; }

// Whether the spec's sizes would make a node fail, be folded into the graph, or size what a body's results go into.
bool is_misled_by_spec(Draft& draft) {
  const std::unique_ptr<infer::Analysis> by_spec = draft.analyze(infer::Purpose::Loading);
  if (by_spec->has_errors() || std::ranges::any_of(infer::live_hazards(*by_spec), is_rejected)) return true;
  const auto differs = [&](ir::ValueId value) {
    return numbers_of(*by_spec, value) != numbers_of(draft.analysis(), value);
  };
  const auto is_misled = [&](ir::NodeId id) {
    const ir::Node& node = draft.model.nodes[id];
    if (node.has_bodies) return std::ranges::any_of(draft.model.outputs(node), differs);
    return is_among(draft.model, id, kMeasuring) && std::ranges::any_of(draft.model.inputs(node), differs);
  };
  return std::ranges::any_of(draft.model.graphs,
                             [&](const ir::Graph& graph) { return std::ranges::any_of(graph.nodes, is_misled); });
}

// By value: whether a node reads it, or it leaves a body or a function.
std::vector<bool> values_in_use(const ir::Model& model) {
  std::vector<bool> is_used(model.values.size());
  const auto use = [&](ir::ValueId value) {
    if (value) is_used[value.index] = true;
  };
  for (const ir::Graph& graph : model.graphs) {
    for (const ir::NodeId node : graph.nodes) std::ranges::for_each(model.inputs(model.nodes[node]), use);
    if (&graph != &model.graphs[model.main]) std::ranges::for_each(graph.outputs, use, &ir::Declaration::value);
  }
  return is_used;
}

// An empty output of the model may change its shape, but what is computed from it could then change in any way.
void refuse_if_stack_is_used(const ir::Model& model, const infer::Hazard& hazard, const std::vector<bool>& is_used) {
  const ir::Node& loop = model.nodes[hazard.node];
  const ir::GraphId body = ir::find_attribute(model.attributes(loop), "body")->graph;
  for (std::size_t index = std::max(loop.inputs.count, 2U) - 2; index < loop.outputs.count; ++index) {
    const ir::ValueId stack = model.outputs(loop)[index];
    const bool is_of_another = body && model.graphs[body].outputs[index + 1].value != hazard.value;
    if (is_of_another || !stack || !is_used[stack.index]) continue;
    throw Refusal("empty-scan-output", model, hazard.node,
                  "with no trip, this rewrite could change the shape of " + in_quotes(model.values[stack].name) +
                      ", so a runtime may not load the model, or may give other results; declare the rank and the "
                      "numbers of " +
                      in_quotes(model.values[hazard.value].name) + " in the body");
  }
}

void refuse_if_exposed(Draft& draft, const std::vector<infer::Hazard>& hazards) {
  if (const auto found = std::ranges::find_if(hazards, is_rejected); found != hazards.end()) {
    throw Refusal("fails-at-load", draft.model, found->node,
                  "ONNX Runtime mishandles this node once it knows the shapes, so a runtime may not load the model "
                  "after this rewrite; `fix` without options leaves them out");
  }
  const auto found = std::ranges::find(hazards, Kind::OtherSize, &infer::Hazard::kind);
  if (found == hazards.end() || !is_misled_by_spec(draft)) return;
  throw Refusal("runtimes-differ", draft.model, found->node,
                "at these sizes ONNX's inference gives this node another shape than ONNX Runtime computes, so a "
                "runtime may not load the model, or may give other results; other sizes or --fold may help");
}

}  // namespace

void round_pools_down(Draft& draft) {
  std::set<ir::NodeId> pools;
  for (const infer::Hazard& hazard : infer::live_hazards(draft.analysis())) {
    const bool is_in_doubt = hazard.kind == Kind::OtherSize && is_among(draft.model, hazard.node, kPools);
    if (is_in_doubt && has_whole_windows(draft, hazard.node)) pools.insert(hazard.node);
  }
  for (const ir::NodeId pool : pools) {
    draft.editor.drop_attribute(pool, "ceil_mode");
    draft.note(kRoundedDown, label_of(draft.model, pool));
  }
  if (!pools.empty()) draft.refresh();
}

wire::Annotations safe_annotations(Draft& draft, bool was_rewritten) {
  wire::Annotations annotations = infer::full_annotations_of(draft.analysis());
  const std::vector<ir::ValueId> withheld = infer::withhold_at_hazards(draft.analysis(), annotations);
  for (const ir::ValueId value : withheld) draft.note(kWithheld, printable(draft.model.values[value].name));
  if (!was_rewritten) return annotations;

  const std::vector<infer::Hazard> hazards = infer::live_hazards(draft.analysis());
  refuse_if_exposed(draft, hazards);
  const std::set<ir::ValueId> trimmed(withheld.begin(), withheld.end());
  std::set<ir::ValueId> noted;
  std::vector<bool> is_used;
  for (const infer::Hazard& hazard : hazards) {
    if (hazard.kind != Kind::EmptyResult || !noted.insert(hazard.value).second) continue;
    if (trimmed.contains(hazard.value) || !wire::decode_type(annotations[hazard.value]).has_shape) {
      if (is_used.empty()) is_used = values_in_use(draft.model);
      refuse_if_stack_is_used(draft.model, hazard, is_used);
      draft.note(kNoTrips, printable(draft.model.values[hazard.value].name), "a runtime may now infer more of it");
    }
  }
  return annotations;
}

}  // namespace trueshape::rewrite
