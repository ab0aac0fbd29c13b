#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "infer/annotations.hpp"
#include "report/diagnostics_text.hpp"
#include "report/shapes_json.hpp"
#include "report/shapes_text.hpp"

namespace trueshape::cli {

int run_infer(const Arguments& arguments) {
  const Job job(arguments);
  const std::unique_ptr<infer::Analysis> analysis = job.analyze();
  print_message(report::diagnostics_text(*analysis));
  const bool writes = !arguments.output.empty();
  if (writes && analysis->has_errors()) {
    print_message("nothing was written, as the model has errors\n");
  } else if (writes) {
    if (!job.options.values.empty()) {
      print_message(
          "warning: the written shapes hold only for the values given; `trueshape fix` makes them constants\n");
    }
    save(job.model, wire::write_model(job.model, infer::annotations_of(*analysis)), arguments.output);
  }
  if (arguments.json) {
    print_result(report::json_text(report::shapes_json(*analysis)));
  } else if (!writes || arguments.verbose) {
    print_result(report::shapes_text(*analysis, arguments.verbose));
  }
  return analysis->has_errors() ? kModelHasErrors : kDone;
}

}  // namespace trueshape::cli
