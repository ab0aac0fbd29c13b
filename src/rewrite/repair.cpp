#include <fmt/format.h>

#include "report/names.hpp"
#include "rewrite/passes.hpp"

namespace trueshape::rewrite {
namespace {

constexpr ChangeKind kSorted = {"sorted", "graphs whose nodes were sorted"};

}  // namespace

void repair(Draft& draft) {
  for (const ir::GraphId graph : sort_graphs(draft.model)) draft.note(kSorted, report::graph_text(draft.model, graph));
  // Inference took the nodes in this order already.
  std::erase_if(draft.analysis().diagnostics,
                [](const infer::Diagnostic& diagnostic) { return diagnostic.code == infer::Code::UnsortedNodes; });
}

}  // namespace trueshape::rewrite
