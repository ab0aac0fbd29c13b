#include "infer/analysis.hpp"

#include <algorithm>

#include "infer/assumptions.hpp"
#include "infer/engine.hpp"
#include "infer/fresh_names.hpp"
#include "infer/inputs.hpp"
#include "infer/structure.hpp"

namespace trueshape::infer {

Analysis::Analysis(const ir::Model& model, const Registry& registry, Policy policy)
    : model(model), registry(registry), policy(policy), main{sym::Facts(algebra)}, types(model.values.size()) {}

Dim Analysis::stated(Dim dim) const {
  if (!dim.is_formula()) return dim;
  dim = main.facts.present(dim);
  if (sym::mentions(dim, sym::SymbolKind::Varying)) return Dim::unknown();
  const auto alias = aliases.find(dim.bits());
  return alias != aliases.end() ? alias->second : dim;
}

Dim Analysis::add_symbol(sym::SymbolKind kind, const Origin& origin, std::string_view name) {
  const bool is_signed = origin.cause == Origin::Cause::Element && !origin.is_derived;
  const sym::SymbolId symbol = algebra.add_symbol(name, kind, is_signed);
  origins.resize(symbol.index + 1);
  origins[symbol] = origin;
  return algebra[symbol].dim;
}

const InputDim* Analysis::find_input_dim(std::string_view name) const {
  const auto found = input_dims_by_name.find(name);
  return found != input_dims_by_name.end() ? &input_dims[found->second] : nullptr;
}

bool Analysis::has_errors() const {
  return std::any_of(diagnostics.begin(), diagnostics.end(),
                     [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::Error; });
}

std::unique_ptr<Analysis> analyze(const ir::Model& model, const Options& options, const Registry& registry,
                                  Purpose purpose) {
  auto analysis = std::make_unique<Analysis>(model, registry, options.policy);
  analysis->purpose = purpose;
  bind_inputs(*analysis, options);
  Engine engine(*analysis);
  assume_of_inputs(engine, options.assumptions);
  check_structure(*analysis);
  engine.run_main();
  name_fresh_symbols(*analysis);
  return analysis;
}

}  // namespace trueshape::infer
