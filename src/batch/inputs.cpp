#include "batch/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "infer/input_names.hpp"
#include "support/text.hpp"
#include "trueshape/error.hpp"
#include "wire/types.hpp"

namespace trueshape::batch {
namespace {

using infer::Analysis;
using sym::Dim;

bool is_batch_like(std::string_view name) {
  std::string lower(name);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower.find("batch") != std::string::npos || name == "N" || name == "B" || lower == "bs" || lower == "bsz";
}

std::optional<std::int64_t> number_in(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

class Finder {
 public:
  explicit Finder(const Analysis& analysis) : analysis_(analysis), model_(analysis.model) {
    for (const ir::Declaration& input : model_.graphs[model_.main].inputs) {
      if (!input.value || model_.values[input.value].initializer) continue;
      const infer::Type& type = analysis.types[input.value];
      if (type.shape != nullptr && type.content == nullptr) inputs_.push_back(input.value);
    }
  }

  BatchInputs find(std::span<const std::string> choices) {
    std::vector<std::string_view> for_one_input;
    std::optional<std::string_view> for_all;
    for (const std::string& choice : choices) {
      if (choice.find(':') != std::string::npos && analysis_.find_input_dim(choice) == nullptr) {
        for_one_input.push_back(choice);
      } else if (std::exchange(for_all, choice)) {
        throw UsageError("the batch is one dim or one axis; INPUT:AXIS sets it for a single input");
      }
    }
    BatchInputs batch{.axes = for_all ? chosen(*for_all) : by_name()};
    batch.is_named = !choices.empty() || !batch.axes.empty();
    if (batch.axes.empty() && !for_all) batch.axes = by_axis(0);
    for (const std::string_view choice : for_one_input) apply(choice, batch.axes);
    return batch;
  }

 private:
  infer::DimSpan dims(ir::ValueId input) const { return analysis_.types[input].shape->dims; }

  // The dim as the model has it, which an option may have made a number, or as an option has named it.
  const infer::InputDim* named_dim(ir::ValueId input, std::size_t axis) const {
    const ir::DeclaredType declared = wire::decode_type(model_.values[input].declared);
    const infer::InputDim* own =
        axis < declared.dims.size() ? analysis_.find_input_dim(declared.dims[axis].name) : nullptr;
    return own != nullptr ? own : symbol_at(input, axis);
  }

  const infer::InputDim* symbol_at(ir::ValueId input, std::size_t axis) const {
    const sym::SymbolId symbol = sym::as_symbol(dims(input)[axis]);
    return symbol ? analysis_.find_input_dim(analysis_.algebra[symbol].name) : nullptr;
  }

  template <class IsBatch>
  std::vector<InputAxis> where(const IsBatch& is_batch) const {
    std::vector<InputAxis> axes;
    for (const ir::ValueId input : inputs_) {
      for (std::size_t axis = 0; axis < dims(input).size(); ++axis) {
        if (!is_batch(named_dim(input, axis)) && !is_batch(symbol_at(input, axis))) continue;
        axes.push_back({input, axis});
        break;
      }
    }
    return axes;
  }

  std::vector<InputAxis> by_name() const {
    return where([](const infer::InputDim* dim) {
      return dim != nullptr && is_batch_like(dim->was_renamed ? dim->original : dim->name);
    });
  }

  // Exporters give each unnamed dim a placeholder of its own, so those count as agreeing.
  std::vector<InputAxis> by_axis(std::int64_t chosen) const {
    const auto is_unnamed = [&](const InputAxis& at) {
      const infer::InputDim* dim = named_dim(at.input, at.axis);
      return dim != nullptr && (dim->was_renamed || dim->name.starts_with("unk__"));
    };
    std::vector<InputAxis> axes;
    for (const ir::ValueId input : inputs_) {
      const std::size_t rank = dims(input).size();
      const InputAxis at{input, static_cast<std::size_t>(chosen) + (chosen < 0 ? rank : 0)};
      if (at.axis >= rank) continue;
      const InputAxis& first = axes.empty() ? at : axes.front();
      if (dims(input)[at.axis].is(dims(first.input)[first.axis]) || (is_unnamed(at) && is_unnamed(first))) {
        axes.push_back(at);
      }
    }
    return axes;
  }

  std::vector<InputAxis> chosen(std::string_view choice) const {
    if (const std::optional<std::int64_t> axis = number_in(choice)) {
      std::vector<InputAxis> axes = by_axis(*axis);
      if (axes.empty()) throw UsageError(fmt::format("no input has an axis {} that could be the batch", *axis));
      return axes;
    }
    const infer::InputDim* wanted = analysis_.find_input_dim(choice);
    if (wanted == nullptr) throw UsageError(infer::no_such_dim(analysis_, choice));
    return where([&](const infer::InputDim* dim) { return dim == wanted; });
  }

  void apply(std::string_view choice, std::vector<InputAxis>& axes) const {
    const std::string_view name = choice.substr(0, choice.rfind(':'));
    const std::string_view text = choice.substr(name.size() + 1);
    const auto input = std::ranges::find(inputs_, name, [&](ir::ValueId id) { return model_.values[id].name; });
    if (input == inputs_.end())
      throw UsageError(fmt::format("the model has no input {} with a shape", in_quotes(name)));
    std::erase_if(axes, [&](const InputAxis& at) { return at.input == *input; });
    if (text == "none") return;
    const std::optional<std::int64_t> axis = number_in(text);
    const std::size_t rank = dims(*input).size();
    const std::size_t position = axis ? static_cast<std::size_t>(*axis) + (*axis < 0 ? rank : 0) : rank;
    if (position >= rank) {
      throw UsageError(
          fmt::format("{} is no axis of the input {}, of rank {}", in_quotes(text), in_quotes(name), rank));
    }
    axes.push_back({*input, position});
  }

  const Analysis& analysis_;
  const ir::Model& model_;
  std::vector<ir::ValueId> inputs_;
};

}  // namespace

BatchInputs find_batch(const Analysis& analysis, std::span<const std::string> choices) {
  return Finder(analysis).find(choices);
}

Dim size_of(const Analysis& analysis, const BatchInputs& batch) {
  const auto [input, axis] = batch.axes.front();
  return analysis.main.facts.simplify(analysis.types[input].shape->dims[axis]);
}

}  // namespace trueshape::batch
