#include "api/states.hpp"
#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/check/check.hpp"
#include "report/check/findings_json.hpp"
#include "report/shapes_json.hpp"
#include "report/shapes_text.hpp"

namespace trueshape::cli {

int run_infer(const Arguments& arguments) {
  const Job job(arguments);
  Inference inference = job.infer();
  infer::Analysis& analysis = inference.state().analysis();
  const batch::BatchInputs batch = batch::find_batch(analysis, arguments.fix.batch);
  const std::vector<Finding> findings = inference.findings();
  print_message(report::findings_text(findings, style_for(stderr, arguments)));
  const bool writes = !arguments.output.empty();
  if (writes && report::has_errors(findings)) {
    print_message("nothing was written, as the model has errors\n");
  } else if (writes) {
    if (!job.options.values.empty()) {
      print_message(
          "warning: the written shapes hold only for the values given; `trueshape fix` makes them constants\n");
    }
    save(inference.annotated(), arguments.output);
  }
  if (arguments.json) {
    report::Json json = report::shapes_json(analysis, batch::track(analysis, batch));
    json["diagnostics"] = report::findings_json(findings);
    print_result(report::json_text(json));
  } else if (arguments.verbose && batch.is_named) {
    const batch::Tracking tracking = batch::track(analysis, batch);
    print_result(report::shapes_text(analysis, true, &tracking));
  } else if (!writes || arguments.verbose) {
    print_result(report::shapes_text(analysis, arguments.verbose));
  }
  return report::has_errors(findings) ? kModelHasErrors : kDone;
}

}  // namespace trueshape::cli
