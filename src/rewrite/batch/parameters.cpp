#include "rewrite/batch/parameters.hpp"

#include <algorithm>

namespace trueshape::rewrite {
namespace {

using ops::Parameter;
using Role = Parameter::Role;

// An axis that counts from the back still does.
std::int64_t renumbered(std::int64_t axis, const ops::Labels& labels, ops::Label label) {
  const std::optional<std::size_t> gone = ops::axis_of(labels, label);
  if (!gone) return axis;
  const auto position = static_cast<std::size_t>(axis < 0 ? axis + std::ssize(labels) : axis);
  if (axis < 0) return *gone > position ? axis + 1 : axis;
  return *gone < position ? axis - 1 : axis;
}

class Restater {
 public:
  Restater(Draft& draft, Builder& builder, const batch::Step& step, ops::Label label, Fate fate)
      : draft_(draft), builder_(builder), step_(step), label_(label), goes_(fate == Fate::AxisGoes) {}

  void run() {
    for (const Parameter& parameter : step_.flow.parameters) {
      if (parameter.role == Role::Equation) restate_equation(parameter);
      if (parameter.role == Role::Equation || parameter.role == Role::Sizes) continue;
      const Numbers kept = entries_kept(parameter);
      if (kept.empty()) return become_identity();
      restate_list(parameter, kept);
    }
  }

 private:
  ir::ValueId input(std::size_t index) const { return draft_.model.inputs(draft_.model.nodes[step_.node])[index]; }

  void become_identity() { builder_.turn_into(step_.node, "Identity", {input(0)}); }

  Numbers entries_kept(const Parameter& parameter) const {
    const bool loses_entries = goes_ || step_.flow.kind == ops::Flow::Kind::Slicing;
    Numbers kept;
    for (std::int64_t entry = 0; entry < std::ssize(parameter.labels); ++entry) {
      if (!loses_entries || parameter.labels[entry] != label_) kept.push_back(entry);
    }
    return kept;
  }

  void restate_equation(const Parameter& parameter) {
    if (!goes_) return;
    std::string equation(parameter.text);
    std::erase(equation, static_cast<char>(parameter.numbers[label_]));
    draft_.editor.set_attribute(step_.node, draft_.editor.string_attribute(parameter.attribute, equation));
  }

  void restate_list(const Parameter& parameter, const Numbers& kept) {
    if (parameter.numbers.size() != parameter.labels.size()) {
      if (kept.size() == parameter.labels.size()) return;
      const ir::ValueId list = input(parameter.input);
      return draft_.editor.set_input(
          step_.node, parameter.input,
          builder_.gather(list, kept, parameter.entry_axis, builder_.stem(list, "_entries")));
    }
    const ops::Labels& axes = parameter.role == Role::Axes ? step_.flow.inputs[0] : step_.flow.outputs[0];
    Numbers numbers;
    for (const std::int64_t entry : kept) {
      const std::int64_t number = parameter.numbers[entry];
      numbers.push_back(goes_ && parameter.role != Role::PerAxis ? renumbered(number, axes, label_) : number);
    }
    // ONNX Runtime fuses a Transpose of two axes into a Gemm without a look at its order.
    if (goes_ && parameter.attribute == "perm" && std::ranges::is_sorted(numbers)) return become_identity();
    if (numbers != parameter.numbers || parameter.is_implied) write(parameter, numbers);
  }

  void write(const Parameter& parameter, const Numbers& numbers) {
    wire::Editor& editor = draft_.editor;
    if (!parameter.attribute.empty()) {
      return editor.set_attribute(step_.node, parameter.is_list
                                                  ? editor.ints_attribute(parameter.attribute, numbers)
                                                  : editor.int_attribute(parameter.attribute, numbers[0]));
    }
    // A list that was left out has the type of the first one.
    const std::size_t model = parameter.is_implied ? 1 : parameter.input;
    const ir::ValueId former = model < step_.inputs.size() ? step_.inputs[model].value : ir::ValueId();
    const ElementType type = former ? draft_.analysis().types[former].element : ElementType::Int64;
    editor.set_input(step_.node, parameter.input,
                     parameter.is_list ? builder_.list(numbers, type) : builder_.scalar(numbers[0], type));
  }

  Draft& draft_;
  Builder& builder_;
  const batch::Step& step_;
  ops::Label label_;
  bool goes_;
};

}  // namespace

std::optional<std::map<std::size_t, ir::ValueId>> new_sizes(SizeMaker& sizes, Builder& builder, const ops::Flow& flow,
                                                            const Sizes& dims, std::optional<std::size_t> gone) {
  std::map<std::size_t, ir::ValueId> lists;
  for (const Parameter& parameter : flow.parameters) {
    if (parameter.role != Role::Sizes) continue;
    Sizes wanted;
    for (const std::int64_t axis : parameter.numbers) {
      if (gone != static_cast<std::size_t>(axis)) wanted.push_back(dims[axis]);
    }
    const ir::ValueId list = sizes.list(builder, wanted);
    if (!list) return std::nullopt;
    lists[parameter.input] = list;
  }
  return lists;
}

void restate_axes(Draft& draft, Builder& builder, const batch::Step& step, ops::Label label, Fate fate) {
  Restater(draft, builder, step, label, fate).run();
}

}  // namespace trueshape::rewrite
