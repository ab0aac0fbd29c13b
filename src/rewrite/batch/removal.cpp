#include "rewrite/batch/removal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/names.hpp"
#include "rewrite/batch/parameters.hpp"
#include "support/text.hpp"
#include "wire/types.hpp"

namespace trueshape::rewrite {
namespace {

using batch::Port;
using batch::Step;
using ops::Flow;
using ops::Label;

constexpr ChangeKind kLost = {"batch-removed", "tensors that lost the batch axis"};
constexpr ChangeKind kKept = {"batch-kept", "tensors that keep the batch axis"};

Sizes without(Sizes dims, OptionalAxis axis) {
  if (axis) dims.erase(dims.begin() + static_cast<std::ptrdiff_t>(*axis));
  return dims;
}

// A value keeps its name in the form in which its node yields it. Other forms are made for the readers that ask.
class Remover {
 public:
  Remover(Draft& draft, const BatchAxes& batch_axes)
      : draft_(draft),
        model_(draft.model),
        geometry_(draft.analysis(), 1),
        batch_axes_(batch_axes),
        steps_(batch::steps_of(draft.analysis())),
        plan_(plan_removal(geometry_, steps_, batch_axes)),
        builders_(draft),
        sizes_(draft),
        lost_(batch_axes.size()),
        is_settled_(batch_axes.size()) {}

  void run() {
    for (const ir::Declaration& input : std::vector(model_.graphs[model_.main].inputs)) {
      settle(input.value, batch_axes_[input.value], {});
      offer_sizes(input.value);
    }
    for (std::size_t index = 0; index < steps_.size(); ++index) rewrite(steps_[index], plan_.decisions[index]);
    for (std::size_t index = 0; index < model_.graphs[model_.main].outputs.size(); ++index) restate_output(index);
  }

 private:
  Sizes dims_now(ir::ValueId value) const { return without(geometry_.dims(value), lost_[value]); }
  void offer_sizes(ir::ValueId value) { sizes_.offer(value, dims_now(value)); }

  // `reason` is why it keeps its batch axis, if it does.
  void settle(ir::ValueId id, OptionalAxis axis, std::string_view reason) {
    if (!id || is_settled_[id.index]) return;
    is_settled_[id.index] = true;
    lost_[id] = axis;
    if (axis) model_.values[id].declared = declared_without(id, *axis);
    if (!batch_axes_[id]) return;
    draft_.note(axis ? kLost : kKept, printable(model_.values[id].name), std::string(axis ? "" : reason));
  }

  std::string_view declared_without(ir::ValueId value, std::size_t axis) {
    if (model_.values[value].declared.empty()) return {};
    ir::DeclaredType type = wire::decode_type(model_.values[value].declared);
    if (axis < type.dims.size()) type.dims.erase_at(axis);
    return wire::encode_type(type, model_.arena);
  }

  // The value without `axis`, or with all its axes.
  ir::ValueId form(ir::ValueId value, OptionalAxis axis) {
    if (lost_[value] == axis) return value;
    if (const auto known = forms_.find({value, axis}); known != forms_.end()) return known->second;
    Builder& builder = builders_.in(model_.values[value].graph);
    const std::string stem = builder.stem(value, axis ? "_unbatched" : "_batched");
    ir::ValueId made = axis ? reshaped_constant(value, *axis, stem) : ir::ValueId();
    if (!made) {
      made = axis ? builder.add_with_axis("Squeeze", form(value, {}), *axis, stem)
                  : builder.add_with_axis("Unsqueeze", value, *lost_[value], stem);
    }
    return forms_[{value, axis}] = made;
  }

  ir::ValueId reshaped_constant(ir::ValueId value, std::size_t axis, std::string_view stem) {
    const ir::ConstantId stored = ops::stored_constant(geometry_.analysis, value);
    const ir::GraphId graph = model_.values[value].graph;
    if (!stored || !takes_constants(model_, graph)) return {};
    Numbers dims;
    for (const Dim dim : without(geometry_.dims(value), axis)) dims.push_back(dim.value());
    const ir::ConstantId constant = wire::with_dims(model_, stored, dims);
    return constant ? draft_.editor.add_initializer(graph, stem, constant) : ir::ValueId();
  }

  void rewrite(const Step& step, RemovalPlan::Decision decision) {
    for (const Port& port : step.inputs) {
      if (port.value && port.index != Port::kImplicit) offer_sizes(port.value);
    }
    if (step.flow.kind == Flow::Kind::Measuring) return measure(step);
    if (step.hands_over) return hand_over(step, decision.label);
    if (step.flow.kind == Flow::Kind::Regrouping && !passes_along(step, decision.label)) return regroup(step);
    if (decision.label == ops::kNoLabel) return wrap(step, reason_to_keep(step));
    if (decision.may_join_run && follows_run(step)) return wrap(step, "it lies between operators that need the axis");
    if (!lose_label(step, decision.label)) wrap(step, "its sizes are only known at run time");
  }

  std::string reason_to_keep(const Step& step) const {
    const std::string name = report::operator_text(model_, step.node);
    if (step.flow.kind == Flow::Kind::Unknown) return fmt::format("what {} does with its axes is not known", name);
    return fmt::format("{} {} the axis", name, step.flow.required != 0 ? "needs" : "works along");
  }

  bool follows_run(const Step& step) const {
    const auto has_batch = [&](const Port& port) { return port.value && batch_axes_[port.value]; };
    const auto has_lost_it = [&](const Port& port) { return has_batch(port) && lost_[port.value]; };
    return std::ranges::any_of(step.inputs, has_batch) && std::ranges::none_of(step.inputs, has_lost_it);
  }

  // Whether a Squeeze or an Unsqueeze can stay one, with no other beside it.
  bool passes_along(const Step& step, Label label) const {
    return label != ops::kNoLabel && ops::axis_of(step.flow.inputs[0], label) == lost_[step.inputs[0].value];
  }

  void connect(const Step& step, const Port& port, OptionalAxis axis) {
    if (!port.value || port.index == Port::kImplicit) return;
    builders_.at(step, port).connect(step.node, port, form(port.value, axis));
  }

  void wrap(const Step& step, std::string_view reason) {
    for (const Port& port : step.inputs) connect(step, port, {});
    for (const ir::ValueId output : step.outputs) settle(output, {}, reason);
  }

  void connect_along(const Step& step, Label label) {
    for (std::size_t index = 0; index < step.inputs.size(); ++index) {
      connect(step, step.inputs[index], ops::axis_of(step.flow.inputs[index], label));
    }
    for (std::size_t index = 0; index < step.outputs.size(); ++index) {
      settle(step.outputs[index], ops::axis_of(step.flow.outputs[index], label), reason_to_keep(step));
    }
  }

  bool lose_label(const Step& step, Label label) {
    Builder& builder = builders_.at(step);
    const auto lists =
        new_sizes(sizes_, builder, step.flow, step.outputs[0] ? geometry_.dims(step.outputs[0]) : Sizes(),
                  ops::axis_of(step.flow.outputs[0], label));
    if (!lists) return false;
    connect_along(step, label);
    for (const auto& [input, list] : *lists) draft_.editor.set_input(step.node, input, list);
    restate_axes(draft_, builder, step, label, Fate::AxisGoes);
    return true;
  }

  // A Reshape takes its input in any form, and yields any.
  void regroup(const Step& step) {
    const ir::ValueId input = step.inputs[0].value;
    const ir::ValueId output = step.outputs[0];
    if (!output || (!lost_[input] && !plan_.axes[output])) return wrap(step, {});
    Builder& builder = builders_.at(step);
    const Sizes from = dims_now(input);
    const Sizes to = without(geometry_.dims(output), plan_.axes[output]);
    if (std::ranges::equal(from, to, [&](Dim one, Dim other) { return geometry_.same(one, other); })) {
      builder.turn_into(step.node, "Identity", {input});
    } else if (const ir::ValueId target = sizes_.target(builder, from, to)) {
      builder.turn_into(step.node, "Reshape", {input, target});
    } else {
      return wrap(step, "its sizes are only known at run time");
    }
    settle(output, plan_.axes[output], {});
  }

  void measure(const Step& step) {
    const ir::ValueId input = step.inputs[0].value;
    if (!lost_[input] || is_standard(model_, step.node, "Size")) return;
    if (!sizes_.restate(builders_.at(step), step.node, geometry_.dims(input))) wrap(step, {});
  }

  // An earlier step may have settled the same target, or the same result of a function; then this one follows it.
  void hand_over(const Step& step, Label label) {
    const bool is_labelled = step.flow.kind != Flow::Kind::Unknown;
    if (!step.outputs.empty() && step.outputs[0] && is_settled_[step.outputs[0].index]) {
      return connect(step, step.inputs[0], lost_[step.outputs[0]]);
    }
    if (is_labelled && !step.inputs.empty() && step.inputs[0].body) {
      label = result_labels_.try_emplace({step.inputs[0].body, step.inputs[0].index}, label).first->second;
    }
    label == ops::kNoLabel ? wrap(step, reason_to_keep(step)) : connect_along(step, label);
  }

  // The model's output keeps its name, in the form that it is to have.
  void restate_output(std::size_t index) {
    const ir::ValueId original = model_.graphs[model_.main].outputs[index].value;
    const OptionalAxis axis = batch_axes_[original];
    const bool is_new = !restated_.contains(original);
    ir::ValueId& result = restated_[original];
    if (is_new) result = form(original, axis);
    if (is_new && result != original) {
      Builder& builder = builders_.in(model_.main);
      if (!model_.values[result].producer) result = builder.add("Identity", {result}, "result");
      const std::string name(model_.values[original].name);
      draft_.editor.rename(original, draft_.editor.unique_name(name + (axis ? "_batched" : "_unbatched")));
      draft_.editor.rename(result, name);
    }
    model_.graphs[model_.main].outputs[index].value = result;
  }

  Draft& draft_;
  ir::Model& model_;
  const batch::Geometry geometry_;
  const BatchAxes& batch_axes_;
  const std::vector<Step> steps_;
  const RemovalPlan plan_;
  Builders builders_;
  SizeMaker sizes_;
  BatchAxes lost_;
  std::vector<bool> is_settled_;  // by value
  std::map<std::pair<ir::ValueId, OptionalAxis>, ir::ValueId> forms_;
  std::map<std::pair<ir::GraphId, std::size_t>, Label> result_labels_;
  std::map<ir::ValueId, ir::ValueId> restated_;
};

}  // namespace

void remove_axes(Draft& draft, const BatchAxes& batch_axes) { Remover(draft, batch_axes).run(); }

}  // namespace trueshape::rewrite
