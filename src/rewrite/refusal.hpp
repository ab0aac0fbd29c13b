#pragma once

#include <string>
#include <string_view>

#include "ir/model.hpp"
#include "trueshape/error.hpp"

namespace trueshape::rewrite {

// The code of a refusal whose causes are the errors in the draft's analysis.
constexpr std::string_view kModelHasErrors = "model-has-errors";

// Thrown by a pass that cannot keep the model's results. Nothing is written then.
class Refusal : public Error {
 public:
  // `code` is a stable name and a literal. `reason` is safe to print; `what()` puts the node before it.
  Refusal(std::string_view code, const ir::Model& model, ir::NodeId node, const std::string& reason);
  Refusal(std::string_view code, const std::string& reason) : Error(reason), code(code) {}

  std::string_view code;
  ir::NodeId node;  // none where no one node is to blame
};

}  // namespace trueshape::rewrite
