#include "report/resolution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/names.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

using infer::Analysis;
using infer::Origin;
using infer::Type;

bool has_unknown_elements(const Type& type) {
  if (type.content == nullptr) return true;
  const infer::DimSpan elements = type.content->elements;
  return std::any_of(elements.begin(), elements.end(), [](sym::Dim element) {
    return !element.is_known() || sym::mentions(element, sym::SymbolKind::Fresh);
  });
}

bool may_steer(const Type& type) {
  if (type.shape == nullptr || type.shape->dims.size() > 1) return false;
  return has_unknown_elements(type);
}

// Whether a size from the data is one that a list of sizes steers, as Reshape's are where it is not known.
bool is_steered(const Analysis& analysis, const Origin& origin) {
  if (origin.cause != Origin::Cause::Data || !origin.node || analysis.model.nodes[origin.node].has_bodies) return false;
  const std::span<const ir::ValueId> inputs = analysis.model.inputs(analysis.model.nodes[origin.node]);
  return inputs.size() > 1 && std::any_of(inputs.begin() + 1, inputs.end(), [&](ir::ValueId input) {
           return input && is_integer(analysis.types[input].element) && may_steer(analysis.types[input]);
         });
}

// The first symbol in the dim that is neither an input's dim nor a size that depends on data.
const Origin* loss_in(const Analysis& analysis, sym::Dim dim) {
  if (!sym::mentions(dim, sym::SymbolKind::Fresh) && !sym::mentions(dim, sym::SymbolKind::Varying)) return nullptr;
  for (const sym::SymbolId symbol : sym::symbols_in(analysis.main.facts.present(dim))) {
    const Origin& origin = analysis.origins[symbol];
    const bool is_open = origin.cause == Origin::Cause::Lost || origin.cause == Origin::Cause::Declared;
    if (is_open || origin.cause == Origin::Cause::Element || is_steered(analysis, origin)) return &origin;
  }
  return nullptr;
}

const Origin* loss_in(const Analysis& analysis, const Type& type) {
  for (const sym::Dim dim : type.shape != nullptr ? type.shape->dims : infer::DimSpan()) {
    if (const Origin* origin = loss_in(analysis, dim)) return origin;
  }
  return nullptr;
}

// Follows elements that are not known back to the input that supplies them.
Blame blame_elements(const Analysis& analysis, ir::NodeId node, ir::ValueId steering) {
  const ir::Model& model = analysis.model;
  std::vector<ir::ValueId> pending = {steering};
  std::set<ir::ValueId> seen;
  while (!pending.empty()) {
    const ir::ValueId id = pending.back();
    pending.pop_back();
    if (!id || !may_steer(analysis.types[id]) || !seen.insert(id).second) continue;
    const ir::Value& value = model.values[id];
    if (value.is_input && value.graph == model.main) {
      return {value.initializer ? Blame::Cause::Default : Blame::Cause::RuntimeInput, node, id};
    }
    if (!value.producer) continue;
    const std::span<const ir::ValueId> inputs = model.inputs(model.nodes[value.producer]);
    pending.insert(pending.end(), inputs.begin(), inputs.end());
  }
  return {Blame::Cause::RuntimeElements, node, steering};
}

// For a node whose inputs all have a rank.
Blame blame_node(const Analysis& analysis, ir::NodeId node) {
  const ir::Model& model = analysis.model;
  for (const infer::Diagnostic& diagnostic : analysis.diagnostics) {
    if (!diagnostic.node) continue;
    if (diagnostic.code == infer::Code::UnknownOperator && model.nodes[diagnostic.node].op == model.nodes[node].op) {
      return {Blame::Cause::UnknownOperator, node};
    }
    const bool is_inside = std::find(diagnostic.calls.begin(), diagnostic.calls.end(), node) != diagnostic.calls.end();
    if (diagnostic.node != node && !is_inside) continue;
    if (diagnostic.code == infer::Code::UnknownOperator) return {Blame::Cause::UnknownOperator, diagnostic.node};
    if (diagnostic.severity == infer::Severity::Error || diagnostic.may_not_run)
      return {Blame::Cause::Fault, diagnostic.node};
  }
  const std::string_view name = model.operators[model.nodes[node].op].name;
  const bool takes_floats = name == "Resize" || name == "Upsample" || name == "Range" || name == "OneHot";
  // The first input is the data; a later one may be a list of sizes, axes or scales.
  const std::span<const ir::ValueId> inputs = model.inputs(model.nodes[node]);
  for (std::size_t index = inputs.size(); index-- > 1;) {
    if (!inputs[index] || !may_steer(analysis.types[inputs[index]])) continue;
    if (takes_floats || !is_floating(analysis.types[inputs[index]].element))
      return blame_elements(analysis, node, inputs[index]);
  }
  return {Blame::Cause::Rule, node};
}

}  // namespace

Resolution resolution_of(const Analysis& analysis, const Type& type) {
  if (type.container != nullptr) {
    // The values of a map are single numbers or strings, which have no shape to find.
    if (type.kind == ir::TypeKind::Map || type.container->length.is(0)) return Resolution::Resolved;
    if (type.container->items.empty()) return resolution_of(analysis, type.container->item);
    Resolution least = Resolution::Resolved;
    for (const Type& item : type.container->items) least = std::max(least, resolution_of(analysis, item));
    return least;
  }
  if (type.shape == nullptr || type.element == ElementType::Unknown || loss_in(analysis, type) != nullptr) {
    return Resolution::Unresolved;
  }
  for (const sym::Dim dim : type.shape->dims) {
    if (dim.is_constant()) continue;
    const bool is_open =
        !dim.is_known() || sym::mentions(dim, sym::SymbolKind::Fresh) || sym::mentions(dim, sym::SymbolKind::Varying);
    if (!is_open) continue;
    const sym::Dim stated = analysis.stated(dim);
    if (!stated.is_known() || sym::mentions(stated, sym::SymbolKind::Fresh)) return Resolution::SizedByData;
  }
  return Resolution::Resolved;
}

Blame blame(const Analysis& analysis, ir::ValueId value) {
  const ir::Model& model = analysis.model;
  std::set<ir::ValueId> seen;
  while (true) {
    ir::NodeId node = model.values[value].producer;
    if (const Origin* origin = loss_in(analysis, analysis.types[value])) {
      if (origin->cause == Origin::Cause::Element) return blame_elements(analysis, origin->node, origin->value);
      node = origin->node;
    }
    if (!node) node = model.graphs[model.values[value].graph].owner;
    if (!node)
      return {model.values[value].is_defined() ? Blame::Cause::InputWithoutShape : Blame::Cause::Fault, {}, value};

    const std::span<const ir::ValueId> inputs = model.inputs(model.nodes[node]);
    const auto open = std::find_if(inputs.begin(), inputs.end(), [&](ir::ValueId input) {
      const Type type = input ? analysis.types[input] : Type();
      const bool lacks_rank = type.shape == nullptr || type.element == ElementType::Unknown;
      return input && lacks_rank && resolution_of(analysis, type) == Resolution::Unresolved &&
             seen.insert(input).second;
    });
    if (open == inputs.end()) return blame_node(analysis, node);
    value = *open;
  }
}

std::string blame_text(const Analysis& analysis, const Blame& blame) {
  const std::string node = blame.node ? node_text(analysis.model, blame.node) : "";
  const std::string value = blame.value ? in_quotes(analysis.model.values[blame.value].name) : "";
  switch (blame.cause) {
    case Blame::Cause::InputWithoutShape:
      return fmt::format("the input {} has no shape; give it one with --input-shapes", value);
    case Blame::Cause::UnknownOperator:
      return fmt::format("{} has no rule; give it one with --rules", node);
    case Blame::Cause::Fault:
      return blame.node ? node + " has an error" : value + " is not defined";
    case Blame::Cause::RuntimeInput:
      return fmt::format("{} depends on the elements of the input {}; give them with --value", node, value);
    case Blame::Cause::Default:
      return fmt::format(
          "{} depends on {}, an initializer that a caller may override; rule that out with --freeze-defaults", node,
          value);
    case Blame::Cause::RuntimeElements:
      return fmt::format("{} depends on the elements of {}, which are not known before a run", node, value);
    case Blame::Cause::Rule:
      break;
  }
  return fmt::format("the shape that {} gives does not follow from its inputs' shapes", node);
}

}  // namespace trueshape::report
