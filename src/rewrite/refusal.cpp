#include "rewrite/refusal.hpp"

#include "report/names.hpp"

namespace trueshape::rewrite {

Refusal::Refusal(std::string_view code, const ir::Model& model, ir::NodeId node, const std::string& reason)
    : Error(node ? report::node_text(model, node) + ": " + reason : reason), code(code), node(node) {}

}  // namespace trueshape::rewrite
