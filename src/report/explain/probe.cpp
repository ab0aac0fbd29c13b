#include "report/explain/probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "infer/context.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::report {
namespace {

using infer::Content;
using infer::Type;
using sym::Dim;
using Cause = infer::Origin::Cause;

constexpr std::size_t kMaxOpenings = 16;
constexpr std::int64_t kMaxFloats = 8;  // a longer list is no list of scales

// Whether the elements may steer a shape, so that they and their number must stay known.
bool holds_floats(const Type& type) {
  if (!is_floating(type.element) || type.content == nullptr || type.shape->dims.size() > 1) return false;
  const Dim count = type.shape->count;
  return count.is_constant() && count.value() <= kMaxFloats;
}

}  // namespace

Prober::Prober(const infer::Analysis& analysis)
    : real_(analysis), scratch_(analysis.model, analysis.registry, analysis.policy), engine_(scratch_) {
  scratch_.main.is_trial = true;
  scratch_.main.learns = false;
}

std::optional<Derivation> Prober::derive(const Site& site) {
  const ir::Model& model = real_.model;
  const ir::Node& node = model.nodes[model.values[site.value].producer];
  if (node.has_bodies || ir::is_in_function(model, node.graph)) return std::nullopt;
  const infer::Meaning meaning = engine_.meaning_of(node.op);
  // A user's rule may count on numbers where the model has them, and throw at a symbol.
  if (meaning.rule == nullptr || meaning.rule->custom != nullptr) return std::nullopt;
  std::optional<Derivation> plain = probe(site, meaning, {});
  if (plain && !plain->sources.empty()) return plain;
  for (const ir::ValueId input : model.inputs(node).first(std::min<std::size_t>(node.inputs.count, kMaxOpenings))) {
    if (!input || real_.types[input].shape == nullptr) continue;
    if (integers_of(real_, input).empty() && !holds_floats(real_.types[input])) continue;
    for (const bool of_elements : {true, false}) {
      std::optional<Derivation> opened = probe(site, meaning, {input, of_elements});
      if (opened && !opened->sources.empty()) return opened;
    }
  }
  return plain;
}

std::optional<Derivation> Prober::probe(const Site& site, const infer::Meaning& meaning, const Opening& opening) {
  const ir::Model& model = real_.model;
  const ir::NodeId node = model.values[site.value].producer;
  sites_.clear();
  scratch_.main.facts = sym::Facts(scratch_.algebra);
  for (const ir::ValueId input : model.inputs(model.nodes[node])) {
    if (input) scratch_.types[input] = stand_in(input, opening);
  }
  scratch_.types[site.value] = {};
  try {
    infer::Context::run(engine_, node, *meaning.rule, meaning.opset);
  } catch (const infer::Stop&) {
    return std::nullopt;
  }
  return describe(size_at(scratch_, site));
}

Type Prober::stand_in(ir::ValueId value, const Opening& opening) {
  const Type& real = real_.types[value];
  Type type{real.kind, real.element};
  if (!real.is_tensor()) return {};
  if (real.shape == nullptr) return type;
  const bool is_opened = opening.value == value;
  infer::Dims dims(real.shape->dims);
  infer::Dims elements = integers_of(real_, value);
  if ((elements.empty() && !holds_floats(real)) || (is_opened && !opening.of_elements)) {
    for (std::size_t axis = 0; axis < dims.size(); ++axis) {
      if (!dims[axis].is(0)) dims[axis] = symbol_for({value, false, static_cast<int>(axis)});
    }
  } else if (elements.empty()) {
    type.content = floats_of(*real.content);
  } else {
    for (std::size_t index = 0; index < elements.size(); ++index) {
      // 0 and -1 are instructions more often than sizes.
      Dim& element = elements[index];
      const bool stays = element.is_constant() && (!is_opened || element.value() <= 0);
      if (!stays) element = symbol_for({value, true, static_cast<int>(index)});
    }
    type.content = scratch_.store.elements(elements);
  }
  type.shape = scratch_.store.shape(dims);
  return type;
}

const Content* Prober::floats_of(const Content& content) {
  if (content.kind == Content::Kind::Stored) return scratch_.store.content({content.kind, content.constant});
  if (content.kind != Content::Kind::Elements) return nullptr;
  infer::Dims handles;
  for (const Dim handle : content.elements) {
    const infer::Real real = real_.store.real(handle);
    handles.push_back(real.kind == infer::Real::Kind::Number ? scratch_.store.handle(real) : Dim());
  }
  return scratch_.store.elements(handles);
}

Dim Prober::symbol_for(const Site& site) {
  // What a rule does may depend on a sign, so the symbol has that of the real size.
  const std::int64_t lowest = real_.main.facts.bounds(size_at(real_, site)).low;
  const bool is_signed = site.is_element && lowest < 0;
  const Dim symbol = scratch_.add_symbol(sym::SymbolKind::Input, {is_signed ? Cause::Element : Cause::Input});
  sites_[sym::as_symbol(symbol)] = site;
  if (lowest >= 1) scratch_.main.facts.assume(symbol >= 1);
  return symbol;
}

std::optional<Derivation> Prober::describe(Dim result) {
  result = sym::without_internal_symbols(result);
  const auto is_ours = [&](sym::SymbolId symbol) { return sites_.contains(symbol); };
  if (!result.is_known() || !std::ranges::all_of(sym::symbols_in(result), is_ours)) return std::nullopt;
  // Among other sources, the size of a weight reads better as its number.
  if (!sym::as_symbol(result)) {
    result = sym::substitute(result, [&](sym::SymbolId symbol) {
      const Site& site = sites_.at(symbol);
      const Dim size = size_at(real_, site);
      return size.is_constant() && is_constant(real_.model, site.value) ? size : scratch_.algebra[symbol].dim;
    });
  }
  Derivation derivation;
  for (const sym::SymbolId symbol : sym::symbols_in(result)) {
    scratch_.algebra.rename(symbol, scratch_.store.arena().copy(fmt::format("{{{}}}", derivation.sources.size())));
    derivation.sources.push_back(sites_.at(symbol));
  }
  if (!derivation.sources.empty()) derivation.formula = sym::to_string(result);
  return derivation;
}

}  // namespace trueshape::report
