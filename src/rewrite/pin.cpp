// What the caller says of the inputs becomes part of the model.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "infer/annotations.hpp"
#include "infer/hazards.hpp"
#include "infer/inputs.hpp"
#include "report/check/declarations.hpp"
#include "report/check/faults.hpp"
#include "report/type_text.hpp"
#include "rewrite/functions.hpp"
#include "rewrite/hazards.hpp"
#include "rewrite/inline_branches.hpp"
#include "rewrite/passes.hpp"
#include "support/text.hpp"
#include "symbolic/printer.hpp"
#include "wire/tensors.hpp"
#include "wire/types.hpp"

namespace trueshape::rewrite {
namespace {

constexpr ChangeKind kPinned = {"input-shape", "inputs with a new shape"};
constexpr ChangeKind kValued = {"input-value", "inputs made constants"};
constexpr ChangeKind kFrozen = {"frozen-default", "defaults made constants"};

constexpr std::string_view kBranching[] = {"If"};

// One number may fill an input of any size.
constexpr std::uint64_t kMostGivenElements = 1 << 24;

ir::ValueId input_named(const Draft& draft, std::string_view name) {
  const auto& inputs = draft.model.graphs[draft.model.main].inputs;
  return std::ranges::find_if(inputs,
                              [&](const ir::Declaration& input) {
                                const ir::Value& value = draft.model.values[input.value];
                                return name.empty() ? !value.initializer : value.name == name;
                              })
      ->value;
}

template <class T>
std::vector<T> given_elements(const ValueOption& given, std::size_t count) {
  std::vector<T> elements;
  for (const auto& number : given.elements) {
    elements.push_back(std::visit([](auto value) { return static_cast<T>(value); }, number));
  }
  if (elements.size() == 1) elements.assign(count, T{elements.front()});
  return elements;
}

ir::ConstantId constant_of(const ValueOption& given, const infer::Type& type, ir::Model& model) {
  infer::Ints dims;
  for (const sym::Dim dim : type.shape->dims) dims.push_back(dim.value());
  const std::uint64_t count = wire::element_count(dims).value_or(UINT64_MAX);
  if (count > kMostGivenElements) {
    throw UsageError(fmt::format("the value given for {} would have more than {} elements, which is our limit",
                                 in_quotes(given.input), kMostGivenElements));
  }
  const ir::ConstantId constant =
      is_floating(type.element)
          ? wire::make_reals(model, type.element, dims, given_elements<double>(given, count))
          : wire::make_integers(model, type.element, dims, given_elements<std::int64_t>(given, count));
  if (constant) return constant;
  throw UsageError(
      fmt::format("a value of the type {} cannot be given, as for {}", name_of(type.element), in_quotes(given.input)));
}

void give_values(Draft& draft) {
  // All are found first, as an input that has been made a constant is no longer there. Of two for one, the last counts.
  std::vector<ir::ValueId> inputs;
  for (const ValueOption& given : draft.options.values) inputs.push_back(input_named(draft, given.input));
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const infer::Type& type = draft.analysis().types[inputs[index]];
    draft.editor.set_constant(inputs[index], constant_of(draft.options.values[index], type, draft.model));
    draft.note(kValued, printable(draft.model.values[inputs[index]].name), report::type_text(draft.analysis(), type));
  }
}

void freeze_defaults(Draft& draft) {
  ir::Model& model = draft.model;
  std::erase_if(model.graphs[model.main].inputs, [&](const ir::Declaration& input) {
    ir::Value& value = model.values[input.value];
    if (!value.initializer || !infer::is_free_input(model, input.value, {})) return false;
    value.is_input = false;
    draft.note(kFrozen, printable(value.name));
    return true;
  });
}

// A runtime does not load a model whose default has another shape than its input.
void require_default_fits(const ir::Model& model, const ir::Value& input, std::string_view type) {
  const std::span<const std::int64_t> dims = model.dims(model.constants[input.initializer]);
  const auto fits = [](const ir::DeclaredDim& dim, std::int64_t size) { return dim.value < 0 || dim.value == size; };
  if (std::ranges::equal(wire::decode_type(type).dims, dims, fits)) return;
  throw Refusal("default-does-not-fit",
                fmt::format("the input {} would be {}, but its default has the shape [{}]; --value replaces it",
                            in_quotes(input.name), report::declared_text(type), fmt::join(dims, ", ")));
}

// The diagnostics of one kind that only the new sizes bring about.
template <class IsOfKind>
std::vector<infer::Diagnostic> new_diagnostics(const Draft& draft, const IsOfKind& is_of_kind) {
  std::vector<infer::Diagnostic> faults = draft.analysis().diagnostics;
  std::erase_if(faults, std::not_fn(is_of_kind));
  if (faults.empty()) return faults;
  const std::unique_ptr<infer::Analysis> unpinned = infer::analyze(draft.model, {}, draft.rules);
  for (const infer::Diagnostic& earlier : unpinned->diagnostics) {
    std::erase_if(faults,
                  [&](const infer::Diagnostic& fault) { return is_of_kind(earlier) && fault.node == earlier.node; });
  }
  return faults;
}

// A runtime skips an empty input of a Concat as it runs, but holds its stated sizes against the others as it loads.
void require_empty_parts_fit(const Draft& draft) {
  const std::vector<infer::Diagnostic> faults = new_diagnostics(draft, [&](const infer::Diagnostic& diagnostic) {
    return diagnostic.code == infer::Code::OutsideSpec && diagnostic.node &&
           draft.model.operators[draft.model.nodes[diagnostic.node].op].name == "Concat";
  });
  if (faults.empty()) return;
  throw Refusal("empty-input-conflict",
                "at these sizes an empty input of a Concat does not match the others, so a runtime may not load the "
                "model; give it the sizes of the others on every axis but the joined one",
                report::describe_faults(draft.analysis(), faults, {}));
}

// A runtime checks every body against the inputs' sizes when it loads a model, whether or not the body will run.
void require_bodies_fit(const Draft& draft) {
  const std::vector<infer::Diagnostic> faults = new_diagnostics(draft, std::mem_fn(&infer::Diagnostic::may_not_run));
  if (faults.empty()) return;
  throw Refusal("body-fails",
                "a branch or a loop's body fails at these sizes, so a runtime may not load the model; "
                "--value can give the input that decides whether it runs",
                report::describe_faults(draft.analysis(), faults, {}));
}

// For the same reason, a branch that the new sizes rule out has to go.
void drop_excluded_branches(Draft& draft) {
  do {
    const std::unique_ptr<infer::Analysis> analysis = draft.analyze(infer::Purpose::Folding);
    if (!analysis->has_errors()) inline_branches(draft, Coverage(*analysis), *analysis);
    draft.refresh();
  } while (specialize_functions(draft, kBranching));
}

// Every declaration is restated, since that of an operator with no rule is evidence, and may use the former sizes.
void restate_declarations(Draft& draft) {
  ir::Model& model = draft.model;
  const wire::Annotations annotations = infer::annotations_of(draft.analysis());
  for (const ir::ValueId id : draft.analysis().changed_inputs) {
    const ir::Value& input = model.values[id];
    if (!infer::is_free_input(model, id, draft.options)) continue;
    if (input.initializer) require_default_fits(model, input, annotations[id]);
    draft.note(kPinned, printable(input.name),
               report::declared_text(input.declared) + " -> " + report::declared_text(annotations[id]));
  }
  for (ir::ValueId id{0}; id.index < annotations.size(); ++id.index) {
    std::string_view& declared = model.values[id].declared;
    if (!declared.empty() && declared != annotations[id]) declared = model.arena.copy(annotations[id]);
  }
}

// In the dims' new names.
std::vector<std::string> restated_assumptions(const infer::Analysis& analysis) {
  std::vector<std::string> texts;
  const auto is_input = [&](const infer::Origin& origin) {
    return origin.cause == infer::Origin::Cause::Input && origin.value;
  };
  // The list starts with our own assumption for each input dim.
  const auto own = static_cast<std::size_t>(std::ranges::count_if(analysis.origins, is_input));
  for (const sym::Condition& given : std::span(analysis.assumptions).subspan(own))
    texts.push_back(sym::to_string(given));
  return texts;
}

}  // namespace

bool has_pins(const Options& options) {
  return !options.dims.empty() || !options.input_shapes.empty() || !options.values.empty() || options.freeze_defaults;
}

void pin(Draft& draft) {
  Options& options = draft.options;
  const bool pins = has_pins(options);
  const bool changes_inputs = pins || !draft.analysis().changed_inputs.empty();
  const bool drops_branches =
      pins || std::ranges::any_of(infer::live_hazards(draft.analysis()), &infer::Hazard::is_never_reached);
  if (pins) require_bodies_fit(draft);
  if (pins) require_empty_parts_fit(draft);
  give_values(draft);
  restate_declarations(draft);
  if (options.freeze_defaults) freeze_defaults(draft);
  if (!options.assumptions.empty()) options.assumptions = restated_assumptions(draft.analysis());
  options = {.policy = options.policy, .assumptions = std::move(options.assumptions)};
  if (drops_branches && draft.model.graphs.size() > 1) {
    drop_excluded_branches(draft);
  } else if (changes_inputs) {
    draft.refresh();
  }
  if (pins) round_pools_down(draft);
}

}  // namespace trueshape::rewrite
