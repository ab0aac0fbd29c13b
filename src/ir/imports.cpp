#include "ir/imports.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace trueshape::ir {

std::int64_t opset_of(const Model& model, GraphId graph) {
  while (model.graphs[graph].parent) graph = model.graphs[graph].parent;
  // Functions stand in the order of their bodies.
  const auto function = std::ranges::lower_bound(model.functions, graph, {}, &Function::body);
  const bool is_function = function != model.functions.end() && function->body == graph;
  const std::vector<Opset>& imports = is_function ? function->opsets : model.opsets;
  const auto import = std::ranges::find(imports, std::string_view(), &Opset::domain);
  return import != imports.end() ? import->version : 0;
}

Callees callees_of(const Model& model) {
  const auto key_of = [](const Operator& op) { return std::array{op.name, op.domain, op.overload}; };
  std::map<std::array<std::string_view, 3>, const Function*> functions;
  for (const Function& function : model.functions) functions[key_of(function.op)] = &function;
  Callees callees;
  for (const Operator& op : model.operators) {
    const auto found = functions.find(key_of(op));
    callees.add(found != functions.end() ? found->second : nullptr);
  }
  return callees;
}

}  // namespace trueshape::ir
