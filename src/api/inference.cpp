#include "trueshape/inference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "api/graph_view.hpp"
#include "api/rules.hpp"
#include "api/states.hpp"
#include "infer/annotations.hpp"
#include "infer/claims.hpp"
#include "report/batch.hpp"
#include "report/check/check.hpp"
#include "report/check/findings_text.hpp"
#include "report/explain/explain.hpp"
#include "report/explain/render.hpp"
#include "report/summary.hpp"
#include "support/text.hpp"

namespace trueshape {
namespace {

// Each row is dealt out to the dims in turn, as their least sizes: equal ones, distinct ones, and odd ones.
constexpr std::array<std::array<std::int64_t, 4>, 3> kLeastSizes = {{{1, 1, 1, 1}, {2, 3, 4, 5}, {3, 7, 5, 2}}};

std::optional<Sizes> sizes_from(infer::Analysis& analysis, std::span<const std::int64_t> least) {
  std::vector<sym::Condition> conditions = infer::conditions_to_run(analysis);
  std::optional<sym::Values> values = sym::find_values(analysis.algebra, conditions);
  if (!values) return std::nullopt;
  for (std::size_t index = 0; index < analysis.input_dims.size(); ++index) {
    conditions.emplace_back(analysis.input_dims[index].dim >= least[index % least.size()]);
    if (std::optional<sym::Values> larger = sym::find_values(analysis.algebra, conditions)) {
      values = std::move(larger);
    } else {
      conditions.pop_back();
    }
  }
  Sizes sizes;
  for (const infer::InputDim& input : analysis.input_dims) {
    const sym::SymbolId symbol = sym::as_symbol(input.dim);
    if (symbol) sizes.emplace(analysis.algebra[symbol].name, (*values)[symbol.index]);
  }
  return sizes;
}

}  // namespace

ModelError api::model_error(std::vector<Finding> findings) {
  const Finding& first = findings.front();
  const std::string message = first.node ? fmt::format("{}: {}", first.node->label, first.message) : first.message;
  return {message, std::move(findings)};
}

void api::throw_if_errors(infer::Analysis& analysis, const Options& options) {
  std::vector<Finding> findings = report::findings_of(analysis, options);
  if (report::has_errors(findings)) throw model_error(std::move(findings));
}

std::string to_text(const Finding& finding) { return report::findings_text({&finding, 1}); }
std::string to_text(const CheckResult& result) { return report::check_text(result); }
std::string to_text(const Explanation& explanation) { return report::explanation_text(explanation); }

const api::GraphView& Inference::State::graphs() {
  if (!view) {
    const std::shared_ptr<const ir::Model> model(analyzed->model.state(), &analysis().model);
    view = std::make_shared<const api::GraphView>(analysis(), model);
  }
  return *view;
}

Inference::Inference(const Model& model, const Options& options, const Rules& rules)
    : state_(std::make_unique<State>(State{std::make_shared<api::Analyzed>(api::Analyzed{model, options, rules})})) {
  api::Analyzed& kept = *state_->analyzed;
  kept.analysis = infer::analyze(kept.model.state()->model, kept.options, api::registry_of(kept.rules));
}

Inference::Inference(Inference&&) noexcept = default;
Inference& Inference::operator=(Inference&&) noexcept = default;
Inference::~Inference() = default;

const Graph& Inference::graph() { return state_->graphs().main(); }

const std::vector<const Value*>& Inference::values() { return state_->graphs().values(); }

const Value& Inference::value(std::string_view name) {
  const Value* found = state_->graphs().find(name);
  if (found == nullptr) throw UsageError("the model has no tensor " + in_quotes(name));
  return *found;
}

Coverage Inference::coverage() {
  const report::Summary summary = report::summarize(state_->analysis());
  return {summary.resolved, summary.sized_by_data, summary.unresolved,
          summary.first_loss ? report::blame_text(state_->analysis(), *summary.first_loss) : ""};
}

CheckResult Inference::check() { return report::check(state_->analysis(), state_->analyzed->options); }

std::vector<Finding> Inference::findings() {
  return report::findings_of(state_->analysis(), state_->analyzed->options);
}

void Inference::throw_if_errors() { api::throw_if_errors(state_->analysis(), state_->analyzed->options); }

Explanation Inference::explain(std::string_view tensor, std::optional<int> axis) {
  return report::explain(state_->analysis(), tensor, axis);
}

BatchReport Inference::track_batch(const std::vector<std::string>& batch) {
  const infer::Analysis& analysis = state_->analysis();
  return report::batch_report(analysis, batch::track(analysis, batch::find_batch(analysis, batch)));
}

std::vector<Sizes> Inference::sample_sizes() {
  std::vector<Sizes> samples;
  for (const auto& least : kLeastSizes) {
    std::optional<Sizes> sizes = sizes_from(state_->analysis(), least);
    if (sizes && std::ranges::find(samples, *sizes) == samples.end()) samples.push_back(std::move(*sizes));
  }
  return samples;
}

OutputModel Inference::annotated() {
  infer::Analysis& analysis = state_->analysis();
  return OutputModel(std::make_shared<const OutputModel::State>(OutputModel::State{
      state_->analyzed, &analysis.model, wire::write_model(analysis.model, infer::annotations_of(analysis))}));
}

}  // namespace trueshape
