#include "infer/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "infer/declarations.hpp"
#include "infer/given_values.hpp"
#include "infer/input_names.hpp"
#include "support/text.hpp"
#include "trueshape/error.hpp"
#include "wire/types.hpp"

namespace trueshape::infer {
namespace {

constexpr std::size_t kNoName = SIZE_MAX;

struct Input {
  ir::ValueId value;
  ir::DeclaredType declared;
  SmallVector<std::size_t> names;  // for each axis, its place in `input_dims`, or kNoName for a number
  std::vector<Size> given;         // empty where no option gives a shape
  const Content* content = nullptr;
};

class InputBinder {
 public:
  explicit InputBinder(Analysis& analysis) : analysis_(analysis), model_(analysis.model) {}

  void bind(const Options& options) {
    collect(options);
    replacements_.resize(analysis_.input_dims.size());
    for (const DimOption& option : options.dims) replace_dim(option);
    for (const ShapeOption& option : options.input_shapes) replace_shape(find_input(option.input), option.sizes);
    for (const ValueOption& option : options.values) give_value(find_input(option.input), option);
    symbols_.resize(analysis_.input_dims.size());
    replacements_.resize(analysis_.input_dims.size());
    for (std::size_t index = 0; index < analysis_.input_dims.size(); ++index) {
      analysis_.input_dims[index].dim = resolve(replacements_[index], index);
    }
    for (const Input& input : inputs_) assign_type(input);
  }

 private:
  void collect(const Options& options) {
    inputs_.reserve(model_.graphs[model_.main].inputs.size());
    for (const ir::Declaration& entry : model_.graphs[model_.main].inputs) {
      if (!entry.value || !is_free_input(model_, entry.value, options)) continue;
      inputs_.push_back({entry.value, wire::decode_type(model_.values[entry.value].declared)});
      Input& input = inputs_.back();
      for (const ir::DeclaredDim& dim : input.declared.dims) {
        const bool is_named = dim.value < 0 && is_usable_name(dim.name);
        input.names.push_back(is_named ? add_input_dim(analysis_, dim.name, entry.value, input.names.size()) : kNoName);
      }
    }
    // Only now, so that no new name can take one that the model uses.
    for (Input& input : inputs_) {
      for (std::size_t axis = 0; axis < input.names.size(); ++axis) {
        const ir::DeclaredDim& dim = input.declared.dims[axis];
        if (dim.value >= 0 || input.names[axis] != kNoName) continue;
        input.names[axis] = name_input_dim(analysis_, dim.name, input.value, axis);
      }
    }
  }

  Input& find_input(std::string_view name) {
    std::vector<std::string_view> known;
    Input* only = nullptr;
    for (Input& input : inputs_) {
      const ir::Value& value = model_.values[input.value];
      if (value.name == name) return input;
      if (value.initializer) continue;
      only = &input;
      known.push_back(value.name);
    }
    if (name.empty() && known.size() == 1) return *only;
    const std::string problem = name.empty() ? "name the input" : "the model has no input " + in_quotes(name);
    throw UsageError(fmt::format("{}; its inputs are: {}", problem, list_names(known)));
  }

  void replace_dim(const DimOption& option) {
    const auto found = analysis_.input_dims_by_name.find(option.name);
    if (found == analysis_.input_dims_by_name.end() || found->second >= replacements_.size()) {
      throw UsageError(no_such_dim(analysis_, option.name));
    }
    const InputDim dim = analysis_.input_dims[found->second];
    check_size(option.size, dim.input, static_cast<std::size_t>(dim.axis));
    Size& replacement = replacements_[found->second];
    if (replacement.index() != 0 && replacement != option.size) {
      throw UsageError(fmt::format("the dim {} is given two different sizes", in_quotes(option.name)));
    }
    replacement = option.size;
  }

  void check_size(const Size& size, ir::ValueId input, std::size_t axis) {
    if (const auto* number = std::get_if<std::int64_t>(&size); number != nullptr && *number < 0) {
      throw UsageError(fmt::format("{} is no size", *number));
    }
    const auto* name = std::get_if<std::string>(&size);
    if (name == nullptr || analysis_.input_dims_by_name.contains(*name)) return;
    if (!is_usable_name(*name)) {
      throw UsageError(fmt::format("{}, given for axis {} of {}, is neither a size nor a name that a formula can use",
                                   in_quotes(*name), axis, in_quotes(analysis_.model.values[input].name)));
    }
    add_input_dim(analysis_, analysis_.store.arena().copy(*name), input, axis);
  }

  void replace_shape(Input& input, const std::vector<Size>& sizes) {
    const std::string name = in_quotes(model_.values[input.value].name);
    if (input.declared.kind != TypeKind::Tensor && input.declared.kind != TypeKind::SparseTensor) {
      throw UsageError(fmt::format("the input {} is no tensor, so it takes no shape", name));
    }
    if (input.declared.has_shape && input.names.size() != sizes.size()) {
      throw UsageError(
          fmt::format("the input {} has rank {}, but {} sizes are given", name, input.names.size(), sizes.size()));
    }
    if (!input.declared.has_shape) analysis_.changed_inputs.push_back(input.value);
    input.declared.has_shape = true;
    input.declared.dims.resize(sizes.size());
    input.names.resize(sizes.size(), kNoName);
    input.given = sizes;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      check_size(sizes[axis], input.value, axis);
      std::size_t& named = input.names[axis];
      if (named == kNoName && sizes[axis].index() == 0) {
        analysis_.inputs_were_resized |= input.declared.dims[axis].value >= 0;
        named = name_input_dim(analysis_, {}, input.value, axis);
      }
      // Dims with one name are equal, so the other inputs follow, unless they are given shapes of their own.
      if (named < replacements_.size() && replacements_[named].index() == 0) replacements_[named] = sizes[axis];
    }
  }

  void give_value(Input& input, const ValueOption& option) {
    const std::vector<std::int64_t> shape = shape_of_given(option, input.declared);
    replace_shape(input, {shape.begin(), shape.end()});
    input.content = content_of_given(option, input.declared.element, analysis_.store);
  }

  // `size`, or where that is not given the symbol of the input dim `named`.
  Dim resolve(const Size& size, std::size_t named) {
    if (const auto* number = std::get_if<std::int64_t>(&size)) return *number;
    if (const auto* name = std::get_if<std::string>(&size)) {
      named = analysis_.input_dims_by_name.at(*name);
      if (const auto* number = std::get_if<std::int64_t>(&replacements_[named])) return *number;
    }
    if (!symbols_[named].is_known()) {
      const InputDim& dim = analysis_.input_dims[named];
      symbols_[named] =
          analysis_.add_symbol(sym::SymbolKind::Input, {Origin::Cause::Input, {}, dim.input, dim.axis}, dim.name);
    }
    return symbols_[named];
  }

  void assign_type(const Input& input) {
    Type& type = analysis_.types[input.value];
    if (!input.declared.has_shape) {
      type = type_from(input.declared, analysis_.store, [&](const auto& dim) { return meaning_of(dim, analysis_); });
      return;
    }
    Dims dims;
    bool is_changed = false;
    for (std::size_t axis = 0; axis < input.names.size(); ++axis) {
      const std::size_t named = input.names[axis];
      const ir::DeclaredDim& declared = input.declared.dims[axis];
      const Dim own = named == kNoName ? number_in(declared) : analysis_.input_dims[named].dim;
      const bool is_given = !input.given.empty() && input.given[axis].index() != 0;
      const Dim size = is_given ? resolve(input.given[axis], named) : own;
      analysis_.inputs_were_resized |= own.is_known() && !size.is(own);
      is_changed |= size.is_constant() ? size.value() != declared.value
                                       : analysis_.algebra[sym::as_symbol(size)].name != declared.name;
      dims.push_back(size);
    }
    type = {input.declared.kind, input.declared.element, analysis_.store.shape(dims), input.content};
    if (is_changed) analysis_.changed_inputs.push_back(input.value);
  }

  Analysis& analysis_;
  const ir::Model& model_;
  std::vector<Input> inputs_;
  std::vector<Size> replacements_;  // by input dim
  Dims symbols_;                    // by input dim
};

}  // namespace

bool is_free_input(const ir::Model& model, ir::ValueId value, const Options& options) {
  constexpr std::int64_t kFirstWithDefaults = 4;
  const ir::Value& input = model.values[value];
  if (!input.is_input || input.graph != model.main) return false;
  return !input.initializer || (model.ir_version >= kFirstWithDefaults && !options.freeze_defaults);
}

void bind_inputs(Analysis& analysis, const Options& options) {
  InputBinder(analysis).bind(options);
  std::vector<ir::ValueId>& changed = analysis.changed_inputs;
  std::sort(changed.begin(), changed.end());
  changed.erase(std::unique(changed.begin(), changed.end()), changed.end());
}

}  // namespace trueshape::infer
