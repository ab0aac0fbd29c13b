#include "report/check/refusal.hpp"

#include <algorithm>
#include <map>

#include "report/check/baked.hpp"
#include "report/check/requirements.hpp"
#include "wire/types.hpp"

namespace trueshape::report {
namespace {

using infer::Analysis;
using sym::Dim;
using Pins = std::map<sym::SymbolId, std::int64_t>;

// The declaration of the input that an option names.
ir::DeclaredType declaration_of(const ir::Model& model, const ShapeOption& option) {
  for (const ir::Declaration& input : model.graphs[model.main].inputs) {
    if (!input.value) continue;
    const ir::Value& value = model.values[input.value];
    if (option.input.empty() ? !value.initializer : value.name == option.input)
      return wire::decode_type(value.declared);
  }
  return {};
}

// Nothing if no option gives a number that the model does not have itself.
std::optional<Options> without_numbers(const ir::Model& model, Options options) {
  bool is_changed = 0 < std::erase_if(options.dims, [](const DimOption& option) {
                      return std::holds_alternative<std::int64_t>(option.size);
                    });
  for (ShapeOption& option : options.input_shapes) {
    const ir::DeclaredType declared = declaration_of(model, option);
    for (std::size_t axis = 0; axis < option.sizes.size(); ++axis) {
      const auto* number = std::get_if<std::int64_t>(&option.sizes[axis]);
      if (number == nullptr || (axis < declared.dims.size() && declared.dims[axis].value == *number)) continue;
      option.sizes[axis] = std::monostate();
      is_changed = true;
    }
  }
  return is_changed ? std::optional(std::move(options)) : std::nullopt;
}

// The number that each free dim of `loose` has in `pinned`. None at all where one name was given two numbers.
Pins pins_of(const Analysis& pinned, const Analysis& loose) {
  Pins pins;
  for (const ir::Declaration& input : pinned.model.graphs[pinned.model.main].inputs) {
    const infer::Shape* shape = input.value ? loose.types[input.value].shape : nullptr;
    for (int axis = 0; shape != nullptr && std::cmp_less(axis, shape->dims.size()); ++axis) {
      const sym::SymbolId symbol = sym::as_symbol(shape->dims[axis]);
      const Dim size = size_at(pinned, {input.value, false, axis});
      if (symbol && size.is_constant() && pins.try_emplace(symbol, size.value()).first->second != size.value())
        return {};
    }
  }
  return pins;
}

class Refuser {
 public:
  Refuser(Analysis& loose, Pins pins)
      : loose_(loose),
        pins_(std::move(pins)),
        requirements_(input_requirements(loose)),
        conditions_(loose.assumptions) {
    for (const InputRequirement& requirement : requirements_) conditions_.push_back(requirement.condition);
  }

  std::vector<Refusal> refusals() {
    sym::Facts given = assumed_facts(loose_);
    for (const auto& [symbol, size] : pins_) given.assume(loose_.algebra[symbol].dim == size);
    std::vector<Refusal> refusals;
    for (const InputRequirement& requirement : requirements_) {
      if (!given.assume(requirement.condition)) refusals.push_back(describe(requirement));
    }
    return refusals;
  }

 private:
  Refusal describe(const InputRequirement& requirement) {
    Refusal refusal{requirement.text, requirement.source.node};
    sym::Values values = sym::find_values(loose_.algebra, conditions_).value_or(sym::Values());
    values.resize(loose_.algebra.symbol_count(), 1);
    for (const auto& [symbol, size] : pins_) values[symbol.index] = size;
    for (const sym::SymbolId symbol : sym::symbols_in(requirement.condition)) {
      if (!pins_.contains(symbol)) continue;
      refusal.sizes.push_back(
          {name_of(symbol), pins_.at(symbol), sym::nearest_values(loose_.algebra, conditions_, values, symbol)});
    }
    if (const std::optional<BakedSize> baked = baked_size(loose_, requirement); baked && baked->constant) {
      refusal.constant = baked->constant;
      refusal.constant_text = constant_text(loose_, *baked->constant);
    }
    return refusal;
  }

  std::string name_of(sym::SymbolId symbol) const {
    const std::string_view name = loose_.algebra[symbol].name;
    const infer::InputDim& dim = *loose_.find_input_dim(name);
    if (!dim.was_renamed || !dim.original.empty()) return std::string(name);
    return std::string(name) + " (" + site_text(loose_.model, {dim.input, false, dim.axis}) + ")";
  }

  Analysis& loose_;
  Pins pins_;
  std::vector<InputRequirement> requirements_;
  std::vector<sym::Condition> conditions_;
};

}  // namespace

std::vector<Refusal> refusals_of(const Analysis& pinned, const Options& options) {
  const std::optional<Options> loosened = without_numbers(pinned.model, options);
  if (!loosened) return {};
  const std::unique_ptr<Analysis> loose = infer::analyze(pinned.model, *loosened, pinned.registry);
  Pins pins = pins_of(pinned, *loose);
  if (loose->has_errors() || pins.empty()) return {};
  return Refuser(*loose, std::move(pins)).refusals();
}

}  // namespace trueshape::report
