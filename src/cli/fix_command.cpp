#include <filesystem>

#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/diagnostics_text.hpp"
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

void print_refusal(const rewrite::Refusal& refusal, const rewrite::Draft& draft, bool as_json) {
  if (refusal.code == rewrite::kModelHasErrors) print_message(report::diagnostics_text(draft.analysis()));
  print_message(std::string("error: nothing was written: ") + refusal.what() + "\n");
  if (!as_json) return;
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
    print_message(report::diagnostics_text(draft.analysis()));
    save(draft.model, rope, path);
  } catch (const rewrite::Refusal& refusal) {
    print_refusal(refusal, draft, arguments.json);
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
