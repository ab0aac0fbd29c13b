#include "report/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/check/baked.hpp"
#include "report/check/cures.hpp"
#include "report/check/declarations.hpp"
#include "report/check/faults.hpp"
#include "report/check/refusal.hpp"
#include "report/check/requirements.hpp"
#include "report/location.hpp"
#include "report/names.hpp"
#include "report/summary.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

using infer::Analysis;
using infer::Code;

bool is_error(const Finding& finding) { return finding.severity == Severity::Error; }

std::string nearest_text(const RefusedSize& refused) {
  const auto [below, above] = refused.nearest;
  if (below && above)
    return fmt::format("the nearest sizes of {} that work are {} and {}", refused.dim, *below, *above);
  return fmt::format("the nearest size of {} that works is {}", refused.dim, below ? *below : *above);
}

// The given sizes are then the one cause of all errors, and to change them is the cure.
void explain_refusals(const ir::Model& model, std::span<const Refusal> refusals, std::vector<Finding>& findings) {
  Finding& first = findings.front();
  std::vector<std::string> help;
  for (const Refusal& refusal : refusals) {
    std::string given;
    for (const RefusedSize& refused : refusal.sizes) {
      given += fmt::format("{} {} is {}", given.empty() ? ", but" : " and", refused.dim, refused.size);
      if (!refused.nearest.below && !refused.nearest.above) continue;
      if (std::string text = nearest_text(refused); std::ranges::find(help, text) == help.end()) {
        help.push_back(std::move(text));
      }
    }
    first.notes.push_back(fmt::format("{} requires {}{}", node_text(model, refusal.node), refusal.condition, given));
    if (refusal.constant) first.notes.push_back("that size is baked into " + refusal.constant_text);
  }
  if (!help.empty()) first.help = std::move(help);
  std::vector<std::string> labels;
  const auto end = std::find_if_not(findings.begin(), findings.end(), is_error);
  for (const Finding& later : std::span(findings.begin() + 1, end)) {
    if (later.node) labels.push_back(later.node->label);
  }
  if (!labels.empty()) {
    first.notes.push_back(fmt::format("these sizes also stop {}", brief_list(labels)));
  }
  findings.erase(findings.begin() + 1, end);
}

std::vector<Finding> describe(Analysis& analysis, const Options& options,
                              std::span<const infer::Diagnostic> diagnostics, Rigor rigor) {
  const std::vector<infer::Claim> claims = infer::doubtful_claims(analysis);
  std::vector<Finding> findings = describe_faults(analysis, diagnostics, claims);
  const bool is_broken = has_errors(findings);
  // No declaration is true or false of a graph that does not run.
  if (!is_broken) std::ranges::move(describe_claims(analysis, claims, rigor), std::back_inserter(findings));
  std::stable_partition(findings.begin(), findings.end(), is_error);
  if (is_broken) {
    const std::vector<Refusal> refusals = refusals_of(analysis, options);
    if (!refusals.empty()) explain_refusals(analysis.model, refusals, findings);
  }
  return findings;
}

infer::Diagnostic no_size_fits(const ir::Model& model, const infer::Requirement& requirement) {
  const std::span<const ir::ValueId> outputs = model.outputs(model.nodes[requirement.node]);
  return {.code = Code::NoSizeFits,
          .node = requirement.node,
          .tensor = outputs.empty() ? ir::ValueId() : outputs.front(),
          .message = fmt::format("{}, which no input sizes allow", requirement.reason.text),
          .refuted = requirement.condition,
          .marks = requirement.marks};
}

Finding describe_baked(const Analysis& analysis, const InputRequirement& requirement, const BakedSize& baked) {
  const std::string_view name = analysis.algebra[baked.dim].name;
  Finding finding{.severity = Severity::Warning,
                  .code = std::string(name_of(Code::BakedSize)),
                  .node = locate(analysis.model, requirement.source.node),
                  .message = fmt::format("the dim {} is named, but can only be {}", in_quotes(name), baked.size),
                  .notes = {printable(requirement.source.reason.text)},
                  .help = {std::string(cure_for(Code::BakedSize))}};
  if (baked.constant) {
    finding.tensor = analysis.model.values[baked.constant->value].name;
    finding.notes.push_back("it is held against " + constant_text(analysis, *baked.constant));
  }
  return finding;
}

std::string unchecked_text(const Analysis& analysis) {
  const Summary summary = summarize(analysis);
  if (!summary.first_loss) return {};
  return fmt::format("{} of {} values have an open shape, so what reads them is not fully checked; {}",
                     summary.unresolved, summary.values, blame_text(analysis, *summary.first_loss));
}

}  // namespace

bool has_errors(std::span<const Finding> findings) { return std::ranges::any_of(findings, is_error); }

std::vector<Finding> findings_of(Analysis& analysis, const Options& options) {
  const Rigor rigor = analysis.policy == Policy::Strict ? Rigor::Literal : Rigor::None;
  return describe(analysis, options, analysis.diagnostics, rigor);
}

CheckResult check(Analysis& analysis, const Options& options) {
  std::vector<infer::Diagnostic> diagnostics = analysis.diagnostics;
  const std::optional<std::size_t> impossible =
      analysis.has_errors() ? std::nullopt : first_impossible_requirement(analysis);
  if (impossible) diagnostics.push_back(no_size_fits(analysis.model, analysis.main.requirements[*impossible]));

  CheckResult result{.findings = describe(analysis, options, diagnostics, Rigor::All),
                     .assumptions = assumptions_of(analysis)};
  if (impossible || analysis.has_errors()) {
    result.verdict = Verdict::Broken;
    return result;
  }
  result.verdict = has_errors(result.findings) ? Verdict::Stale : Verdict::Ok;
  result.unchecked = unchecked_text(analysis);
  for (const InputRequirement& requirement : input_requirements(analysis)) {
    result.requirements.push_back(
        {requirement.text, locate(analysis.model, requirement.source.node), printable(requirement.source.reason.text)});
    if (const std::optional<BakedSize> baked = baked_size(analysis, requirement)) {
      result.findings.push_back(describe_baked(analysis, requirement, *baked));
    }
  }
  return result;
}

}  // namespace trueshape::report
