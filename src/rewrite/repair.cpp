// The writer states what was inferred in the place of every declaration. This pass tells what that changes.

#include <algorithm>
#include <set>

#include "infer/annotations.hpp"
#include "infer/claims.hpp"
#include "report/check/declarations.hpp"
#include "report/names.hpp"
#include "rewrite/hazards.hpp"
#include "rewrite/passes.hpp"
#include "support/text.hpp"
#include "wire/types.hpp"

namespace trueshape::rewrite {
namespace {

constexpr ChangeKind kSorted = {"sorted", "graphs whose nodes were sorted"};
constexpr ChangeKind kFalse = {"false-shape", "false declarations replaced"};
constexpr ChangeKind kUnproved = {"unproved-shape", "unproved declarations replaced"};
constexpr ChangeKind kOutput = {"output-shape", "outputs with a new shape"};
constexpr ChangeKind kMissing = {"missing-shapes", "graphs with missing shapes filled in"};

// With -1 for a size that is no number.
std::optional<std::vector<std::int64_t>> numbers_in(std::string_view type) {
  const ir::DeclaredType declared = wire::decode_type(type);
  std::vector<std::int64_t> numbers;
  for (const ir::DeclaredDim& dim : declared.dims) numbers.push_back(std::max<std::int64_t>(dim.value, -1));
  return declared.has_shape ? std::optional(numbers) : std::nullopt;
}

class RepairList {
 public:
  explicit RepairList(Draft& draft)
      : draft_(draft), model_(draft.model), annotations_(infer::annotations_of(draft.analysis())) {}

  void note_all(bool lists_outputs) {
    for (const infer::Claim& claim : infer::doubtful_claims(draft_.analysis())) {
      note(claim.standing == infer::Claim::Standing::False ? kFalse : kUnproved, claim.value, claim.declared);
    }
    for (const ir::Declaration& output : model_.graphs[model_.main].outputs) {
      if (lists_outputs) note(kOutput, output.value, output.type);
    }
    for (ir::GraphId graph{0}; graph.index < model_.graphs.size(); ++graph.index) {
      if (!ir::is_in_function(model_, graph)) note_missing(graph);
    }
    note_scan_outputs();
  }

 private:
  static std::string text_of(std::string_view type) { return type.empty() ? "nothing" : report::declared_text(type); }

  void note(const ChangeKind& kind, ir::ValueId value, std::string_view declared) {
    const std::string before = text_of(declared);
    const std::string after = text_of(annotations_[value]);
    if (before == after || !noted_.insert(value).second) return;
    draft_.note(kind, printable(model_.values[value].name), before + " -> " + after);
  }

  void note_missing(ir::GraphId graph) {
    std::size_t count = 0;
    for (const ir::NodeId node : model_.graphs[graph].nodes) {
      for (const ir::ValueId output : model_.outputs(model_.nodes[node])) {
        if (output && model_.values[output].declared.empty() && !annotations_[output].empty()) ++count;
      }
    }
    if (count > 0) draft_.note(kMissing, report::graph_text(model_, graph), report::count_text(count, "value"));
  }

  // With no trip there is no tensor to take the shape from, so ONNX Runtime takes the numbers that the body declares.
  void note_scan_outputs() {
    std::set<ir::ValueId> results;
    for (const infer::Hazard& hazard : draft_.analysis().hazards) {
      if (hazard.kind == infer::Hazard::Kind::EmptyResult) results.insert(hazard.value);
    }
    for (const ir::ValueId result : results) {
      const ir::Value& value = model_.values[result];
      if (numbers_in(value.declared) == numbers_in(annotations_[result])) continue;
      draft_.note(kNoTrips, printable(value.name), text_of(value.declared) + " -> " + text_of(annotations_[result]));
    }
  }

  Draft& draft_;
  const ir::Model& model_;
  wire::Annotations annotations_;
  std::set<ir::ValueId> noted_;
};

}  // namespace

void repair(Draft& draft, bool lists_outputs) {
  for (const ir::GraphId graph : sort_graphs(draft.model)) draft.note(kSorted, report::graph_text(draft.model, graph));
  // Inference took the nodes in this order already.
  std::erase_if(draft.analysis().diagnostics,
                [](const infer::Diagnostic& diagnostic) { return diagnostic.code == infer::Code::UnsortedNodes; });
  RepairList(draft).note_all(lists_outputs);
}

}  // namespace trueshape::rewrite
