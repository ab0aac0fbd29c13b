#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/check/findings_json.hpp"

namespace trueshape::cli {

int run_check(const Arguments& arguments) {
  const CheckResult result = Job(arguments).infer().check();
  print_result(arguments.json ? report::json_text(report::check_json(result))
                              : report::check_text(result, style_for(stdout, arguments)));
  return result.verdict == Verdict::Ok ? kDone : kModelHasErrors;
}

}  // namespace trueshape::cli
