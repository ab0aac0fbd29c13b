#include <filesystem>

#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/check/findings_json.hpp"
#include "rewrite/changes_report.hpp"
#include "support/text.hpp"
#include "trueshape/fix.hpp"

namespace trueshape::cli {
namespace {

std::string output_path(const Arguments& arguments) {
  if (!arguments.output.empty()) return arguments.output;
  std::filesystem::path path = arguments.model;
  if (!std::filesystem::is_regular_file(path) || path == "/dev/stdin" || path.parent_path() == "/dev/fd") {
    throw UsageError("the model is no file to write beside; name the output with -o");
  }
  return path.replace_filename(path.stem().string() + "_shape_fixed.onnx").string();
}

void print_refusal(const RefusedError& refusal, const Arguments& arguments) {
  print_message(report::findings_text(refusal.findings, style_for(stderr, arguments)));
  print_message(std::string("error: nothing was written: ") + refusal.what() + "\n");
  if (!arguments.json) return;
  report::Json json = {{"code", refusal.code}, {"message", refusal.what()}};
  json.update(report::node_json(refusal.node));
  print_result(report::json_text(
      {{"output", nullptr}, {"refusal", json}, {"diagnostics", report::findings_json(refusal.findings)}}));
}

void write(const FixResult& fixed, const Arguments& arguments) {
  const std::string path = output_path(arguments);
  print_message(report::findings_text(fixed.warnings, style_for(stderr, arguments)));
  save(fixed.model, path);
  if (arguments.json) {
    print_result(report::json_text({{"output", path},
                                    {"changes", rewrite::changes_json(fixed.changes)},
                                    {"diagnostics", report::findings_json(fixed.warnings)}}));
  } else {
    print_result(rewrite::changes_text(fixed.changes, arguments.verbose) + "wrote " + printable(path) + "\n");
  }
}

}  // namespace

int run_fix(const Arguments& arguments) {
  const Job job(arguments);
  try {
    write(fix(job.model, arguments.fix, job.options, job.rules), arguments);
    return kDone;
  } catch (const RefusedError& refusal) {
    print_refusal(refusal, arguments);
    return kModelHasErrors;
  }
}

}  // namespace trueshape::cli
