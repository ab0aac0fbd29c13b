#include "ir/imports.hpp"

#include <algorithm>

namespace trueshape::ir {

std::int64_t opset_of(const Model& model, GraphId graph) {
  while (model.graphs[graph].parent) graph = model.graphs[graph].parent;
  const auto function = std::ranges::find(model.functions, graph, &Function::body);
  const std::vector<Opset>& imports = function != model.functions.end() ? function->opsets : model.opsets;
  const auto import = std::ranges::find(imports, std::string_view(), &Opset::domain);
  return import != imports.end() ? import->version : 0;
}

const Function* function_of(const Model& model, OperatorId op) {
  const auto [domain, name, overload] = model.operators[op];
  const Function* last = nullptr;
  for (const Function& function : model.functions) {
    if (function.op.name == name && function.op.domain == domain && function.op.overload == overload) last = &function;
  }
  return last;
}

}  // namespace trueshape::ir
