#include <algorithm>

#include "api/states.hpp"
#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "infer/annotations.hpp"
#include "infer/hazards.hpp"
#include "report/check/check.hpp"
#include "report/check/findings_json.hpp"
#include "report/names.hpp"
#include "report/shapes_json.hpp"
#include "report/shapes_text.hpp"

namespace trueshape::cli {
namespace {

// Unlike `fix`, this command leaves the nodes as they are.
void warn_of_pins(infer::Analysis& analysis, const Options& options) {
  if (!options.values.empty()) {
    print_message("warning: the written shapes hold only for the values given; `trueshape fix` makes them constants\n");
  }
  if (analysis.hazards.empty() || (options.dims.empty() && options.input_shapes.empty())) return;
  wire::Annotations annotations = infer::full_annotations_of(analysis);
  const std::vector<ir::ValueId> withheld = infer::withhold_at_hazards(analysis, annotations);
  for (const infer::Hazard& hazard : infer::live_hazards(analysis)) {
    if (hazard.kind == infer::Hazard::Kind::EmptyResult && std::ranges::count(withheld, hazard.value) == 0) continue;
    return print_message("warning: at these sizes a runtime may not load the model, or may misjudge " +
                         report::node_text(analysis.model, hazard.node) + "; `trueshape fix` looks into that\n");
  }
}

}  // namespace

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
    warn_of_pins(analysis, job.options);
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
