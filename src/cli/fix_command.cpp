#include <filesystem>

#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/check/faults.hpp"
#include "report/check/findings_json.hpp"
#include "report/location.hpp"
#include "rewrite/changes_report.hpp"
#include "rewrite/fix.hpp"
#include "support/text.hpp"

namespace trueshape::cli {
namespace {

std::string output_path(const Arguments& arguments) {
  if (!arguments.output.empty()) return arguments.output;
  std::filesystem::path path = arguments.model;
  return path.replace_filename(path.stem().string() + "_shape_fixed.onnx").string();
}

void print_findings(std::span<const Finding> findings, const Arguments& arguments) {
  print_message(report::findings_text(findings, style_for(stderr, arguments)));
}

void print_refusal(const rewrite::Refusal& refusal, const ir::Model& model, const Arguments& arguments) {
  print_findings(refusal.findings, arguments);
  print_message(std::string("error: nothing was written: ") + refusal.what() + "\n");
  if (!arguments.json) return;
  std::optional<Location> node = refusal.findings.empty() ? std::nullopt : refusal.findings.front().node;
  if (refusal.node) node = report::locate(model, refusal.node);
  report::Json json = {{"code", refusal.code}, {"message", refusal.what()}};
  json.update(report::node_json(node));
  print_result(report::json_text(
      {{"output", nullptr}, {"refusal", json}, {"diagnostics", report::findings_json(refusal.findings)}}));
}

}  // namespace

int run_fix(const Arguments& arguments) {
  Job job(arguments);
  rewrite::Draft draft(job.model, job.options, *job.rules);
  const std::string path = output_path(arguments);
  std::vector<Finding> warnings;
  try {
    const wire::Rope rope = rewrite::fix(draft, arguments.fix);
    warnings = report::describe_faults(draft.analysis(), draft.analysis().diagnostics, {});
    print_findings(warnings, arguments);
    save(draft.model, rope, path);
  } catch (const rewrite::Refusal& refusal) {
    print_refusal(refusal, draft.model, arguments);
    return kModelHasErrors;
  }
  if (arguments.json) {
    print_result(report::json_text({{"output", path},
                                    {"changes", rewrite::changes_json(draft.changes)},
                                    {"diagnostics", report::findings_json(warnings)}}));
  } else {
    print_result(rewrite::changes_text(draft.changes, arguments.verbose) + "wrote " + printable(path) + "\n");
  }
  return kDone;
}

}  // namespace trueshape::cli
