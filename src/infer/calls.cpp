// Calls to the functions that a model defines.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "infer/engine.hpp"

namespace trueshape::infer {
namespace {

template <class T>
void append_bytes(std::string& key, const T& value) {
  const auto bytes = std::bit_cast<std::array<char, sizeof(T)>>(value);
  key.append(bytes.data(), bytes.size());
}

}  // namespace

std::string call_key(const ir::Function& function, const Scope& scope, std::span<const Type> inputs,
                     std::span<const ir::Attribute> attributes) {
  std::string key;
  append_bytes(key, std::array<std::size_t, 4>{function.body.index, scope.serial, scope.facts.epoch(), inputs.size()});
  for (const Type& input : inputs) {
    append_bytes(key, input.kind);
    append_bytes(key, input.element);
    append_bytes(key, std::array<const void*, 3>{input.shape, input.content, input.container});
  }
  for (const ir::Attribute& attribute : attributes) {
    append_bytes(key, std::array{attribute.name.size(), attribute.bytes.size()});
    key.append(attribute.name).append(attribute.bytes);
  }
  return key;
}

std::span<const ir::Attribute> Engine::resolve_references(const ir::Node& node) {
  const std::span<const ir::Attribute> own = model_.attributes(node);
  if (std::none_of(own.begin(), own.end(), [](const ir::Attribute& one) { return one.is_reference; })) return own;
  const std::span<ir::Attribute> resolved = analysis_.store.arena().allocate<ir::Attribute>(own.size());
  std::size_t count = 0;
  for (const ir::Attribute& attribute : own) {
    const ir::Attribute* source = &attribute;
    if (attribute.is_reference) {
      source = ir::find_attribute(callers_attributes_->given, attribute.text);
      if (source == nullptr) source = ir::find_attribute(callers_attributes_->defaults, attribute.text);
      if (source == nullptr) continue;
    }
    resolved[count] = *source;
    resolved[count++].name = attribute.name;
  }
  return resolved.first(count);
}

void Engine::call(ir::NodeId id, const ir::Function& function) {
  const ir::Node& node = model_.nodes[id];
  const ir::Graph& body = model_.graphs[function.body];
  if (node.inputs.count > body.inputs.size() || node.outputs.count > body.outputs.size()) {
    report({.code = Code::WrongArity,
            .node = id,
            .message = fmt::format("the function has {} inputs and {} outputs, but the call has {} and {}",
                                   body.inputs.size(), body.outputs.size(), node.inputs.count, node.outputs.count)});
    return;
  }
  if (is_running_[function.body.index]) {
    report({.code = Code::RecursiveFunction, .node = id, .message = "the function calls itself"});
    return;
  }

  Types inputs(body.inputs.size(), Type{TypeKind::Omitted});
  for (std::size_t index = 0; index < node.inputs.count; ++index) {
    if (const ir::ValueId input = model_.inputs(node)[index]) inputs[index] = analysis_.types[input];
  }
  const Types results = run_function(id, function, inputs, attributes_of(node));
  for (std::size_t index = 0; index < node.outputs.count; ++index) {
    if (const ir::ValueId output = model_.outputs(node)[index]) analysis_.types[output] = results[index];
  }
}

Types Engine::run_function(ir::NodeId id, const ir::Function& function, std::span<const Type> inputs,
                           std::span<const ir::Attribute> attributes) {
  std::string key = call_key(function, *scope_, inputs, attributes);
  if (const auto known = call_cache_.find(key); known != call_cache_.end()) return Types(known->second);

  const std::uint32_t symbols_before = analysis_.algebra.symbol_count();
  const CallersAttributes given{attributes, model_.defaults(function)};
  const CallersAttributes* outer_attributes = std::exchange(callers_attributes_, &given);
  const std::vector<ir::Opset>* outer_imports = std::exchange(imports_, &function.opsets);
  const Types results = run_body(id, function.body, inputs, *scope_);
  callers_attributes_ = outer_attributes;
  imports_ = outer_imports;

  // A new symbol stands for a size of this call alone, and every call has its own cost.
  if (analysis_.algebra.symbol_count() == symbols_before && analysis_.purpose != Purpose::Costs) {
    call_cache_.try_emplace(std::move(key), results.begin(), results.end());
  }
  return results;
}

}  // namespace trueshape::infer
