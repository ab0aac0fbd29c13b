#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ir/model.hpp"
#include "trueshape/error.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::rewrite {

// Thrown by a pass that cannot keep the model's results. Nothing is written then.
class Refusal : public Error {
 public:
  // `code` is a stable name and a literal. `reason` is safe to print; `what()` puts the node before it.
  Refusal(std::string_view code, const ir::Model& model, ir::NodeId node, const std::string& reason);
  Refusal(std::string_view code, const std::string& reason) : Error(reason), code(code) {}

  // For faults of the model, as `check` reports them.
  Refusal(std::string_view code, const std::string& reason, std::vector<Finding> findings)
      : Error(reason), code(code), findings(std::move(findings)) {}

  std::string_view code;
  std::vector<Finding> findings;
  ir::NodeId node;  // none where no one node is to blame
};

}  // namespace trueshape::rewrite
