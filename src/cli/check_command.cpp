#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/check/check.hpp"
#include "report/check/findings_json.hpp"

namespace trueshape::cli {

int run_check(const Arguments& arguments) {
  const Job job(arguments);
  const CheckResult result = report::check(*job.analyze(), job.options);
  print_result(arguments.json ? report::json_text(report::check_json(result))
                              : report::check_text(result, style_for(stdout, arguments)));
  return result.verdict == Verdict::Ok ? kDone : kModelHasErrors;
}

}  // namespace trueshape::cli
