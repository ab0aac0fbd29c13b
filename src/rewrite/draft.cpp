#include "rewrite/draft.hpp"

#include <algorithm>
#include <set>

#include "report/check/check.hpp"
#include "report/check/requirements.hpp"
#include "symbolic/parser.hpp"
#include "wire/types.hpp"

namespace trueshape::rewrite {

Draft::Draft(ir::Model& model, Options options, const infer::Registry& rules)
    : model(model),
      editor(model),
      options(std::move(options)),
      rules(rules),
      analysis_(infer::analyze(model, this->options, rules)) {}

void Draft::refresh() {
  sort_graphs(model);
  analysis_ = analyze(infer::Purpose::Shapes);
  refuse_if_broken();
}

std::unique_ptr<infer::Analysis> Draft::analyze(infer::Purpose purpose) {
  if (!options.assumptions.empty()) drop_assumptions_on_lost_dims();
  return infer::analyze(model, options, rules, purpose);
}

void Draft::refuse_if_broken() const {
  if (!analysis_->has_errors() && !report::first_impossible_requirement(*analysis_)) return;
  throw Refusal("model-has-errors", "the model would not run", report::check(*analysis_, options).findings);
}

void Draft::note(const ChangeKind& kind, std::string subject, std::string detail) {
  changes.push_back({kind, std::move(subject), std::move(detail)});
}

void Draft::drop_assumptions_on_lost_dims() {
  std::set<std::string_view> names;
  for (const ir::Declaration& input : model.graphs[model.main].inputs) {
    for (const ir::DeclaredDim& dim : wire::decode_type(model.values[input.value].declared).dims)
      names.insert(dim.name);
  }
  std::erase_if(options.assumptions, [&](const std::string& text) {
    bool is_lost = false;
    sym::parse_conditions(text, [&](std::string_view name) {
      is_lost |= !names.contains(name);
      return std::optional(sym::Dim::unknown());
    });
    return is_lost;
  });
}

}  // namespace trueshape::rewrite
