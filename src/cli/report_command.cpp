#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/check/findings_json.hpp"
#include "report/costs/costs.hpp"
#include "report/costs/fit.hpp"
#include "report/costs/render.hpp"
#include "report/page/page.hpp"
#include "wire/save.hpp"

namespace trueshape::cli {
namespace {

void write_page(const report::Measurement& measurement, const Job& job, const Arguments& arguments) {
  if (!arguments.output.empty())
    wire::save_text(arguments.output, report::page_of(measurement, job.options, arguments.fix.batch));
}

}  // namespace

int run_report(const Arguments& arguments) {
  std::optional<Budget> budget;
  if (arguments.fit) budget = Budget{report::parse_bytes(*arguments.fit), arguments.solve};
  const Job job(arguments);
  const report::Measurement measurement(job.model, job.options, *job.rules);
  if (measurement.checked.verdict == Verdict::Broken) {
    write_page(measurement, job, arguments);
    print_message(report::findings_text(measurement.checked.findings, style_for(stderr, arguments)));
    print_message("nothing was counted, as the model does not run\n");
    if (arguments.json) print_result(report::json_text(report::check_json(measurement.checked)));
    return kModelHasErrors;
  }
  const CostReport costs = report::costs_of(measurement, budget);
  write_page(measurement, job, arguments);
  if (arguments.json) {
    print_result(report::json_text(report::costs_json(costs)));
  } else if (arguments.output.empty() || arguments.verbose || budget) {
    print_result(report::costs_text(costs, arguments.verbose));
  }
  return costs.fit && costs.fit->bytes > budget->bytes ? kModelHasErrors : kDone;
}

}  // namespace trueshape::cli
