#include "infer/caches.hpp"

#include <map>
#include <set>

#include "infer/engine.hpp"
#include "wire/attributes.hpp"

namespace trueshape::infer {
namespace {

// Follows a cache back from where it is used to the input that it is.
class CacheFinder {
 public:
  explicit CacheFinder(Engine& engine) : engine_(engine), model_(engine.analysis().model) {
    roles_.reserve(model_.operators.size());
    for (ir::OperatorId op{0}; op.index < model_.operators.size(); ++op.index) roles_.add(role_of(op));
  }

  std::vector<CacheAxis> find() {
    for (const ir::Node& node : model_.nodes) {
      if (roles_[node.op] >= Role::Concat) add_uses(node);
    }
    std::vector<CacheAxis> found;
    while (!pending_.empty()) {
      const CacheAxis cache = pending_.back();
      pending_.pop_back();
      const ir::Value& value = model_.values[cache.value];
      if (value.is_input && value.graph == model_.main) {
        found.push_back(cache);
      } else if (seen_.insert(cache).second) {
        value.is_input ? follow_parameter(cache) : follow_producer(cache);
      }
    }
    return found;
  }

 private:
  enum class Role : std::uint8_t { None, Copy, Transpose, Concat, Attention, Call };

  Role role_of(ir::OperatorId op) {
    const Meaning& meaning = engine_.meaning_of(op);
    if (meaning.rule == nullptr) return meaning.function != nullptr ? Role::Call : Role::None;
    if (meaning.rule->pasts != 0) return Role::Attention;
    const std::string_view name = meaning.rule->name;
    if (name == "Concat") return Role::Concat;
    if (name == "Transpose") return Role::Transpose;
    return name == "Identity" || name == "Cast" || name == "CastLike" ? Role::Copy : Role::None;
  }

  void add(ir::ValueId id, std::int64_t axis) {
    if (!id) return;
    const ir::Value& value = model_.values[id];
    const Role role = value.producer ? roles_[model_.nodes[value.producer].op] : Role::None;
    if (value.is_input || role == Role::Copy || role == Role::Transpose) pending_.push_back({id, axis});
  }

  void add_uses(const ir::Node& node) {
    const std::span<const ir::ValueId> inputs = model_.inputs(node);
    const Meaning& meaning = engine_.meaning_of(node.op);
    if (roles_[node.op] == Role::Call) {
      callers_[meaning.function->body].push_back(&node);
    } else if (roles_[node.op] == Role::Concat) {
      const ir::Attribute* axis = ir::find_attribute(model_.attributes(node), "axis");
      const bool is_given = axis != nullptr && !axis->is_reference;
      for (const ir::ValueId input : inputs) add(input, is_given ? axis->integer : CacheAxis::kEvery);
    } else {
      for (std::size_t index = 0; index < std::min<std::size_t>(inputs.size(), 32); ++index) {
        if (((meaning.rule->pasts >> index) & 1U) != 0) add(inputs[index], -2);
      }
    }
  }

  void follow_producer(CacheAxis cache) {
    const ir::Node& node = model_.nodes[model_.values[cache.value].producer];
    if (node.inputs.count == 0) return;
    if (roles_[node.op] == Role::Transpose && cache.axis != CacheAxis::kEvery) {
      const ir::Attribute* attribute = ir::find_attribute(model_.attributes(node), "perm");
      const Ints perm = attribute != nullptr ? wire::read_ints(*attribute) : Ints();
      const std::size_t position = static_cast<std::size_t>(cache.axis) + (cache.axis < 0 ? perm.size() : 0);
      cache.axis = position < perm.size() ? perm[position] : CacheAxis::kEvery;
    }
    add(model_.inputs(node)[0], cache.axis);
  }

  // A function's inputs, and the state of a Loop or a Scan, have the positions of the node's.
  void follow_parameter(CacheAxis cache) {
    const ir::GraphId id = model_.values[cache.value].graph;
    const ir::Graph& graph = model_.graphs[id];
    std::size_t position = 0;
    while (position < graph.inputs.size() && graph.inputs[position].value != cache.value) ++position;
    for (const ir::Node* node : graph.owner ? std::vector{&model_.nodes[graph.owner]} : callers_[id]) {
      if (position < node->inputs.count) add(model_.inputs(*node)[position], cache.axis);
    }
  }

  Engine& engine_;
  const ir::Model& model_;
  Store<ir::Operator, Role> roles_;
  std::map<ir::GraphId, std::vector<const ir::Node*>> callers_;
  std::vector<CacheAxis> pending_;
  std::set<CacheAxis> seen_;
};

}  // namespace

std::vector<CacheAxis> find_cache_axes(Engine& engine) { return CacheFinder(engine).find(); }

}  // namespace trueshape::infer
