#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/check/findings_json.hpp"
#include "report/costs/render.hpp"
#include "trueshape/report.hpp"

namespace trueshape::cli {

int run_report(const Arguments& arguments) {
  std::optional<Budget> budget;
  if (arguments.fit) budget = Budget{parse_bytes(*arguments.fit), arguments.solve};
  const Job job(arguments);
  Report report(job.model, job.options, job.rules);
  if (!arguments.output.empty()) report.save_page(arguments.output, arguments.fix.batch);
  if (report.check().verdict == Verdict::Broken) {
    print_message(report::findings_text(report.check().findings, style_for(stderr, arguments)));
    print_message("nothing was counted, as the model does not run\n");
    if (arguments.json) print_result(report::json_text(report::check_json(report.check())));
    return kModelHasErrors;
  }
  if (!arguments.output.empty() && !arguments.json && !arguments.verbose && !budget) return kDone;
  const CostReport costs = report.costs(budget);
  print_result(arguments.json ? report::json_text(report::costs_json(costs))
                              : report::costs_text(costs, arguments.verbose));
  return costs.fit && costs.fit->bytes > costs.fit->budget.bytes ? kModelHasErrors : kDone;
}

}  // namespace trueshape::cli
