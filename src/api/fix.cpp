#include "trueshape/fix.hpp"

#include "api/rules.hpp"
#include "api/states.hpp"
#include "report/check/faults.hpp"
#include "report/location.hpp"
#include "rewrite/fix.hpp"
#include "wire/reader.hpp"

namespace trueshape {
namespace {

// A Model never changes, so a fix edits its own reading of the same bytes.
struct Rewriting {
  Rewriting(const Model& original, const Options& options, Rules given)
      : model(wire::read_again(original.state()->model)),
        rules(std::move(given)),
        draft(model, options, api::registry_of(rules)) {}

  ir::Model model;
  Rules rules;
  rewrite::Draft draft;
};

RefusedError refused(const rewrite::Refusal& refusal, const ir::Model& model) {
  std::optional<Location> node = refusal.findings.empty() ? std::nullopt : refusal.findings.front().node;
  if (refusal.node) node = report::locate(model, refusal.node);
  return {refusal.what(), refusal.findings, std::string(refusal.code), std::move(node)};
}

}  // namespace

FixResult fix(const Model& model, const FixOptions& rewrites, const Options& options, const Rules& rules) {
  const auto rewriting = std::make_shared<Rewriting>(model, options, rules);
  try {
    OutputModel::State output{rewriting, &rewriting->model, rewrite::fix(rewriting->draft, rewrites)};
    infer::Analysis& analysis = rewriting->draft.analysis();
    return {OutputModel(std::make_shared<const OutputModel::State>(std::move(output))),
            std::move(rewriting->draft.changes), report::describe_faults(analysis, analysis.diagnostics, {})};
  } catch (const rewrite::Refusal& refusal) {
    throw refused(refusal, rewriting->model);
  }
}

}  // namespace trueshape
