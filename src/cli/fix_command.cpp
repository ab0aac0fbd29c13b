#include <filesystem>

#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/check/faults.hpp"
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

// Declarations are left out, as the changes tell of them.
void print_faults(const infer::Analysis& analysis, const Arguments& arguments) {
  const std::vector<Finding> findings = report::describe_faults(analysis, analysis.diagnostics, {});
  print_message(report::findings_text(findings, style_for(stderr, arguments)));
}

void print_refusal(const rewrite::Refusal& refusal, const rewrite::Draft& draft, const Arguments& arguments) {
  if (refusal.code == rewrite::kModelHasErrors) print_faults(draft.analysis(), arguments);
  print_message(std::string("error: nothing was written: ") + refusal.what() + "\n");
  if (!arguments.json) return;
  const report::Json node = refusal.node ? report::Json(draft.model.nodes[refusal.node].name) : report::Json();
  print_result(report::json_text(
      {{"output", nullptr}, {"refusal", {{"code", refusal.code}, {"node", node}, {"message", refusal.what()}}}}));
}

}  // namespace

int run_fix(const Arguments& arguments) {
  Job job(arguments);
  rewrite::Draft draft(job.model, job.options, *job.rules);
  const std::string path = output_path(arguments);
  try {
    const wire::Rope rope = rewrite::fix(draft, arguments.fix);
    print_faults(draft.analysis(), arguments);
    save(draft.model, rope, path);
  } catch (const rewrite::Refusal& refusal) {
    print_refusal(refusal, draft, arguments);
    return kModelHasErrors;
  }
  if (arguments.json) {
    print_result(report::json_text({{"output", path}, {"changes", rewrite::changes_json(draft.changes)}}));
  } else {
    print_result(rewrite::changes_text(draft.changes, arguments.verbose) + "wrote " + printable(path) + "\n");
  }
  return kDone;
}

}  // namespace trueshape::cli
