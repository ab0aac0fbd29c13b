#include "infer/claims.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "infer/declarations.hpp"
#include "wire/types.hpp"

namespace trueshape::infer {
namespace {

using Standing = Claim::Standing;

// Past this many searches for a witness, a claim is false only by a proof or by a witness that is at hand.
constexpr int kMaxSearches = 32;

// The standing of one size. A proved one has none.
struct Ruling {
  std::optional<Standing> standing;
  std::optional<sym::Values> witness;
};

// Decides whether a size is what a declaration says.
class SizeJudge {
 public:
  explicit SizeJudge(Analysis& analysis) : analysis_(analysis) {}

  const Ruling& rule(Dim inferred, Dim claimed, ir::GraphId graph) {
    const auto [entry, is_new] = rulings_.try_emplace({inferred.bits(), claimed.bits(), graph});
    if (is_new) entry->second = decide(inferred, claimed, graph);
    return entry->second;
  }

  // Whether the claim names a dim that stands on no input together with those of the inferred size.
  bool names_another_input(Dim inferred, Dim claimed) const {
    const auto own = sym::symbols_in(analysis_.main.facts.present(inferred));
    const auto is_foreign = [&](sym::SymbolId named) {
      return std::ranges::find(own, named) == own.end() &&
             std::ranges::none_of(analysis_.model.graphs[analysis_.model.main].inputs, [&](const auto& input) {
               const auto is_on_input = [&](sym::SymbolId symbol) { return has_dim(input.value, symbol); };
               return is_on_input(named) && std::ranges::all_of(own, is_on_input);
             });
    };
    return std::ranges::any_of(sym::symbols_in(claimed), is_foreign) &&
           analysis_.main.facts.decide(inferred == claimed) != sym::Truth::False;
  }

 private:
  bool has_dim(ir::ValueId input, sym::SymbolId symbol) const {
    const Shape* shape = input ? analysis_.types[input].shape : nullptr;
    return shape != nullptr && std::ranges::any_of(shape->dims, [&](Dim dim) { return sym::as_symbol(dim) == symbol; });
  }

  Ruling decide(Dim inferred, Dim claimed, ir::GraphId graph) {
    const auto inside = analysis_.facts_inside.find(graph);
    const sym::Facts& facts = inside != analysis_.facts_inside.end() ? inside->second : analysis_.main.facts;
    if (analysis_.main.facts.proves(inferred == claimed)) return {};
    const sym::Truth truth = facts.decide(inferred == claimed);
    if (truth == sym::Truth::True) return {};
    const sym::Comparison goal = facts.present(inferred) != facts.present(claimed);
    const bool can_be_shown = can_be_chosen(goal.left) && can_be_chosen(goal.right);
    sym::Answer witness = can_be_shown ? find_witness(goal, facts) : sym::Answer();
    if (witness.is_impossible && truth != sym::Truth::False) return {};
    const bool is_false = witness.values || truth == sym::Truth::False;
    return {is_false ? Standing::False : Standing::Unproved, std::move(witness.values)};
  }

  // Nothing says which values a size from the data can take, so it makes no witness.
  bool can_be_chosen(Dim dim) const {
    return dim.is_known() && std::ranges::all_of(sym::symbols_in(dim), [&](sym::SymbolId symbol) {
             const Origin::Cause cause = analysis_.origins[symbol].cause;
             return cause == Origin::Cause::Input || cause == Origin::Cause::Trip;
           });
  }

  sym::Answer find_witness(const sym::Comparison& goal, const sym::Facts& facts) {
    for (const sym::Values& known : witnesses_) {
      if (sym::evaluate(goal, known) == true && admits(facts, goal, known)) return {known};
    }
    if (++searches_ > kMaxSearches) return {};
    std::vector<sym::Condition> conditions = conditions_to_run(analysis_);
    for (const sym::SymbolId symbol : chosen_symbols(goal)) {
      const Dim dim = analysis_.algebra[symbol].dim;
      const sym::Interval range = facts.bounds(dim);
      if (range.low != sym::Interval::kNoLow) conditions.emplace_back(dim >= range.low);
      if (range.high != sym::Interval::kNoHigh) conditions.emplace_back(dim <= range.high);
    }
    conditions.emplace_back(goal);
    sym::Answer found = sym::solve(analysis_.algebra, conditions);
    if (found.values && !admits(facts, goal, *found.values)) return {};
    if (found.values) witnesses_.push_back(*found.values);
    return found;
  }

  SmallVector<sym::SymbolId> chosen_symbols(const sym::Comparison& goal) const {
    SmallVector<sym::SymbolId> symbols = sym::symbols_in(sym::Condition(goal));
    for (const InputDim& input : analysis_.input_dims) {
      if (const sym::SymbolId symbol = sym::as_symbol(input.dim)) symbols.push_back(symbol);
    }
    return symbols;
  }

  // A branch or a body must be able to run at the sizes of a witness.
  bool admits(sym::Facts facts, const sym::Comparison& goal, const sym::Values& values) const {
    return std::ranges::all_of(chosen_symbols(goal), [&](sym::SymbolId symbol) {
      return facts.assume(analysis_.algebra[symbol].dim == values[symbol.index]);
    });
  }

  Analysis& analysis_;
  std::map<std::tuple<std::uint64_t, std::uint64_t, ir::GraphId>, Ruling> rulings_;
  std::vector<sym::Values> witnesses_;
  int searches_ = 0;
};

class ClaimChecker {
 public:
  explicit ClaimChecker(Analysis& analysis) : analysis_(analysis), model_(analysis.model), judge_(analysis) {}

  std::vector<Claim> check_all() && {
    check_graph(model_.main);
    for (const ir::Function& function : model_.functions) check_graph(function.body);
    return std::move(claims_);
  }

 private:
  struct Named {
    Dim size;
    ir::ValueId value;
  };

  void check_graph(ir::GraphId id) {
    if (id != model_.main && !analysis_.was_visited[id.index]) return;
    const ir::Graph& graph = model_.graphs[id];
    const auto check_own = [&](ir::ValueId value) {
      if (value) check(value, model_.values[value].declared, id);
    };
    for (const ir::Declaration& input : graph.inputs) {
      if (id != model_.main) check_own(input.value);
    }
    for (const ir::ValueId initializer : graph.initializers) {
      if (!model_.values[initializer].is_input) check_own(initializer);
    }
    for (const ir::NodeId node_id : analysis_.nodes_in_order(id)) {
      const ir::Node& node = model_.nodes[node_id];
      for (const ir::Attribute& attribute : node.has_bodies ? model_.attributes(node) : std::span<ir::Attribute>()) {
        if (attribute.graph) check_graph(attribute.graph);
      }
      std::ranges::for_each(model_.outputs(node), check_own);
    }
    // What a graph says of an outer value, or of an input that it passes on, is not the value's own declaration.
    for (const ir::Declaration& entry : graph.value_infos) {
      if (entry.value && model_.values[entry.value].graph != id) check(entry.value, entry.type, id);
    }
    for (const ir::Declaration& entry : graph.outputs) {
      if (entry.value && entry.type != model_.values[entry.value].declared) check(entry.value, entry.type, id);
    }
  }

  void check(ir::ValueId value, std::string_view declared, ir::GraphId graph) {
    if (declared.empty()) return;
    const Type& type = analysis_.types[value];
    // Layers repeat, and so do their declarations.
    const auto key = std::tuple(type.shape, type.element, type.container, graph, declared);
    if (proved_.contains(key)) return;
    subject_ = {value, declared};
    graph_ = graph;
    worst_.reset();
    compare(wire::decode_type(declared), type, false);
    if (worst_) {
      claims_.push_back(std::move(*worst_));
    } else {
      proved_.insert(key);
    }
  }

  void compare(const ir::DeclaredType& declared, const Type& type, bool is_item) {
    // ONNX Runtime passes a value and an optional that holds it for each other.
    if (declared.kind == TypeKind::Optional) return declared.item ? compare(*declared.item, type, true) : void();
    if (type.kind == TypeKind::Optional) {
      return type.container != nullptr ? compare(declared, type.container->item, true) : void();
    }
    if (kinds_differ(declared, type)) return refute(Code::ElementTypeConflict);
    if (declared.item && type.container != nullptr) return compare(*declared.item, type.container->item, true);
    if (!declared.has_shape) return;
    if (type.shape != nullptr && type.shape->dims.size() != declared.dims.size()) return refute(Code::RankConflict);
    if (analysis_.inputs_were_resized) return;
    for (std::size_t axis = 0; axis < declared.dims.size(); ++axis) {
      const Dim size = type.shape != nullptr ? type.shape->dims[axis] : Dim::unknown();
      // One name may stand for another size in each item of a sequence, and in each call of a function.
      if (declared.dims[axis].value < 0 && (is_item || ir::is_in_function(model_, graph_))) continue;
      compare(declared.dims[axis], size, is_item || type.shape == nullptr ? -1 : static_cast<int>(axis));
    }
  }

  static bool kinds_differ(const ir::DeclaredType& declared, const Type& type) {
    const auto dense = [](TypeKind kind) { return kind == TypeKind::SparseTensor ? TypeKind::Tensor : kind; };
    if (declared.kind == TypeKind::Unknown || type.kind == TypeKind::Unknown || type.kind == TypeKind::Omitted) {
      return false;
    }
    const bool has_elements = declared.element != ElementType::Unknown && type.element != ElementType::Unknown;
    return dense(declared.kind) != dense(type.kind) || (has_elements && declared.element != type.element);
  }

  void compare(const ir::DeclaredDim& declared, Dim size, int axis) {
    if (declared.value < 0 && is_placeholder(declared.name)) return;
    Claim claim = subject_;
    claim.axis = axis;
    claim.claimed = meaning(declared);
    if (!claim.claimed.is_known()) {
      const auto [first, is_new] = names_.try_emplace({graph_, declared.name}, Named{size, claim.value});
      if (is_new) return;
      claim.claimed = first->second.size;
      claim.namesake = first->second.value;
    }
    if (size.is(claim.claimed)) return;
    const Ruling& ruling = judge_.rule(size, claim.claimed, graph_);
    if (!ruling.standing) return;
    claim.standing = *ruling.standing;
    if (claim.standing == Standing::False && judge_.names_another_input(size, claim.claimed)) {
      claim.standing = Standing::OtherName;
    }
    claim.is_literal = declared.value >= 0 && size.is_known() && analysis_.stated(size).is_constant();
    claim.witness = ruling.witness;
    keep_if_worse(std::move(claim));
  }

  Dim meaning(const ir::DeclaredDim& declared) {
    if (declared.value >= 0) return declared.value;
    const auto [entry, is_new] = meanings_.try_emplace(declared.name);
    if (is_new) entry->second = meaning_of(declared, analysis_);
    return entry->second;
  }

  void refute(Code conflict) {
    Claim claim = subject_;
    claim.standing = Standing::False;
    claim.conflict = conflict;
    claim.is_literal = true;
    keep_if_worse(std::move(claim));
  }

  void keep_if_worse(Claim claim) {
    const auto weight = [](const Claim& each) { return std::pair(each.standing, each.is_literal); };
    if (!worst_ || weight(*worst_) < weight(claim)) worst_ = std::move(claim);
  }

  Analysis& analysis_;
  const ir::Model& model_;
  SizeJudge judge_;
  std::vector<Claim> claims_;
  std::set<std::tuple<const Shape*, ElementType, const Container*, ir::GraphId, std::string_view>> proved_;
  std::map<std::string_view, Dim> meanings_;
  std::map<std::pair<ir::GraphId, std::string_view>, Named> names_;  // the first use of each name that is no input's

  // The declaration that is being checked.
  Claim subject_;
  ir::GraphId graph_;
  std::optional<Claim> worst_;
};

}  // namespace

std::vector<Claim> doubtful_claims(Analysis& analysis) {
  if (analysis.policy == Policy::Override) return {};
  return ClaimChecker(analysis).check_all();
}

std::vector<sym::Condition> conditions_to_run(const Analysis& analysis) {
  std::vector<sym::Condition> conditions = analysis.assumptions;
  for (const Requirement& requirement : analysis.main.requirements) conditions.push_back(requirement.condition);
  return conditions;
}

}  // namespace trueshape::infer
