#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "report/explain/render.hpp"

namespace trueshape::cli {

int run_explain(const Arguments& arguments) {
  const Explanation explanation = Job(arguments).infer().explain(arguments.tensor, arguments.axis);
  if (arguments.json) {
    print_result(report::json_text(report::explanation_json(explanation)));
  } else {
    print_result(arguments.dot ? report::explanation_dot(explanation) : report::explanation_text(explanation));
  }
  return kDone;
}

}  // namespace trueshape::cli
