#include "infer/declarations.hpp"

#include <algorithm>
#include <array>

#include "infer/engine.hpp"
#include "symbolic/parser.hpp"
#include "wire/types.hpp"

namespace trueshape::infer {
namespace {

Type trusted_type(Engine& engine, ir::NodeId node, ir::ValueId value) {
  Analysis& analysis = engine.analysis();
  const ir::Value& output = analysis.model.values[value];
  // Only in the main graph does a name stand for one size in the whole run.
  const bool names_are_shared = output.graph == analysis.model.main;
  const bool names_are_local = ir::is_in_function(analysis.model, output.graph);
  return type_from(wire::decode_type(output.declared), analysis.store, [&](const ir::DeclaredDim& dim) {
    if (analysis.inputs_were_resized) return Dim::unknown();
    const Dim meaning = names_are_local ? number_in(dim) : meaning_of(dim, analysis);
    if (meaning.is_known() || !names_are_shared || is_placeholder(dim.name)) return meaning;
    const auto [entry, is_new] = analysis.declared_names.try_emplace(dim.name);
    if (is_new) entry->second = engine.add_symbol({Origin::Cause::Declared, node, value}, engine.scope());
    return entry->second;
  });
}

void trust(Engine& engine, ir::NodeId node, ir::ValueId value, const Type& type) {
  engine.analysis().types[value] = engine.with_symbols(type, {Origin::Cause::Lost, node, value}, engine.scope());
  if (!engine.scope().is_trial) engine.analysis().trusted.push_back(value);
}

// Equates each size that is open with its declaration. Returns whether that taught anything.
bool refine_dims(const Shape& inferred, const ir::DeclaredType& declared, const Analysis& analysis, sym::Facts& facts) {
  if (!declared.has_shape || declared.dims.size() != inferred.dims.size()) return false;
  bool has_learnt = false;
  for (std::size_t axis = 0; axis < inferred.dims.size(); ++axis) {
    const Dim size = facts.simplify(inferred.dims[axis]);
    if (!sym::mentions(size, sym::SymbolKind::Fresh) && !sym::mentions(size, sym::SymbolKind::Varying)) continue;
    const Dim claim = meaning_of(declared.dims[axis], analysis);
    if (claim.is_known() && facts.assume(size == claim)) has_learnt = true;
  }
  return has_learnt;
}

}  // namespace

Dim number_in(const ir::DeclaredDim& dim) { return dim.value >= 0 ? Dim(dim.value) : Dim::unknown(); }

Type type_from(const ir::DeclaredType& declared, TypeStore& store, const DimReader& read) {
  Type type{declared.kind, declared.element};
  if (declared.has_shape) {
    Dims dims;
    for (const ir::DeclaredDim& dim : declared.dims) dims.push_back(read(dim));
    type.shape = store.shape(dims);
  }
  if (declared.item) {
    const Type item = type_from(*declared.item, store, declared.kind == TypeKind::Optional ? read : number_in);
    type.container = store.container(declared.kind, item, Dim::unknown()).container;
  }
  return type;
}

bool is_placeholder(std::string_view name) {
  constexpr std::array<std::string_view, 7> kPlaceholders = {"", "?", "*", "-1", "None", "none", "null"};
  return std::find(kPlaceholders.begin(), kPlaceholders.end(), name) != kPlaceholders.end();
}

Dim meaning_of(const ir::DeclaredDim& dim, const Analysis& analysis) {
  if (dim.value >= 0 || is_placeholder(dim.name)) return number_in(dim);
  const auto resolve = [&](std::string_view name) -> std::optional<Dim> {
    const InputDim* input_dim = analysis.find_input_dim(name);
    return input_dim != nullptr ? std::optional(input_dim->dim) : std::nullopt;
  };
  if (const std::optional<Dim> named = resolve(dim.name)) return *named;
  const sym::Parsed<Dim> formula = sym::parse_dim(dim.name, resolve);
  const bool is_size = formula.error.empty() && !(formula.value.is_constant() && formula.value.value() < 0);
  return is_size ? formula.value : Dim::unknown();
}

void trust_declarations(Engine& engine, ir::NodeId node) {
  const ir::Model& model = engine.analysis().model;
  for (const ir::ValueId value : model.outputs(model.nodes[node])) {
    if (value && !model.values[value].declared.empty()) trust(engine, node, value, trusted_type(engine, node, value));
  }
}

void refine_by_declarations(Engine& engine, ir::NodeId node) {
  Analysis& analysis = engine.analysis();
  const ir::Model& model = analysis.model;
  if (analysis.inputs_were_resized) return;
  for (const ir::ValueId value : model.outputs(model.nodes[node])) {
    if (!value || model.values[value].declared.empty()) continue;
    const Type inferred = analysis.types[value];
    if (inferred.shape != nullptr) {
      const ir::DeclaredType declared = wire::decode_type(model.values[value].declared);
      if (refine_dims(*inferred.shape, declared, analysis, engine.scope().facts)) trust(engine, node, value, inferred);
    } else if (inferred.container == nullptr) {
      const Type declared = trusted_type(engine, node, value);
      const bool agrees = inferred.element == ElementType::Unknown || inferred.element == declared.element;
      if (agrees && (declared.shape != nullptr || inferred.element == ElementType::Unknown)) {
        trust(engine, node, value, declared);
      }
    }
  }
}

}  // namespace trueshape::infer
