#include "rewrite/batch/removal_plan.hpp"

#include <algorithm>

namespace trueshape::rewrite {
namespace {

using batch::Step;
using ops::Flow;
using ops::Label;

// Works from the last step to the first, so that all the readers of a value come before its producer.
class Planner {
 public:
  Planner(const batch::Geometry& geometry, const BatchAxes& batch_axes)
      : geometry_(geometry), batch_axes_(batch_axes), plan_{batch_axes}, readers_(batch_axes.size()) {}

  RemovalPlan plan(const std::vector<Step>& steps) && {
    const ir::Model& model = geometry_.analysis.model;
    for (const ir::Declaration& output : model.graphs[model.main].outputs) wish(output.value, std::nullopt);
    plan_.decisions.resize(steps.size());
    for (std::size_t index = steps.size(); index-- > 0;) plan_.decisions[index] = decide(steps[index]);
    return std::move(plan_);
  }

 private:
  struct Readers {
    bool are_any = false;
    bool lead_to_run = false;
    OptionalAxis wish;  // none unless they all agree
  };

  void wish(ir::ValueId value, OptionalAxis axis) {
    Readers& readers = readers_[value];
    readers.wish = !std::exchange(readers.are_any, true) || readers.wish == axis ? axis : std::nullopt;
  }

  RemovalPlan::Decision decide(const Step& step) {
    const Flow& flow = step.flow;
    if (flow.kind == Flow::Kind::Measuring) return {};
    for (const ir::ValueId output : step.outputs) {
      if (output && !plan_.axes[output] && !step.hands_over) plan_.axes[output] = readers_[output].wish;
    }
    const Label wanted = label_of(step);
    const Label label = can_lose(step, wanted) ? wanted : ops::kNoLabel;
    const bool regroups = flow.kind == Flow::Kind::Regrouping;
    const bool may_join_run = label != ops::kNoLabel && fits_in_run(step, label);
    const bool needs_axis = label == ops::kNoLabel && !regroups && !step.hands_over && flow.required != 0;

    for (std::size_t index = 0; index < step.inputs.size(); ++index) {
      const ir::ValueId input = step.inputs[index].value;
      if (!input || (regroups && label == ops::kNoLabel && index == 0)) continue;
      wish(input, label != ops::kNoLabel ? ops::axis_of(flow.inputs[index], label) : std::nullopt);
      if (batch_axes_[input]) readers_[input].lead_to_run |= needs_axis || may_join_run;
    }
    return {label, may_join_run};
  }

  Label label_of(const Step& step) const {
    if (step.flow.kind == Flow::Kind::Unknown) return ops::kNoLabel;
    for (std::size_t index = 0; index < step.outputs.size(); ++index) {
      const ir::ValueId output = step.outputs[index];
      if (output && plan_.axes[output]) return step.flow.outputs[index][*plan_.axes[output]];
    }
    for (std::size_t index = 0; index < step.inputs.size(); ++index) {
      const ir::ValueId input = step.inputs[index].value;
      const ops::Labels& labels = step.flow.inputs[index];
      if (input && batch_axes_[input] && !labels.empty()) return labels[*batch_axes_[input]];
    }
    return ops::kNoLabel;
  }

  bool can_lose(const Step& step, Label label) const {
    if (label == ops::kNoLabel || step.flow.needs(label)) return false;
    const auto is_one = [&](ir::ValueId value, const ops::Labels& labels) {
      const OptionalAxis axis = ops::axis_of(labels, label);
      return !axis || geometry_.dims(value)[*axis].is(1);
    };
    for (std::size_t index = 0; index < step.inputs.size(); ++index) {
      if (!is_one(step.inputs[index].value, step.flow.inputs[index])) return false;
    }
    for (std::size_t index = 0; index < step.outputs.size(); ++index) {
      if (!is_one(step.outputs[index], step.flow.outputs[index])) return false;
    }
    return true;
  }

  // An activation or a skip between two convolutions stays with them, so that runtimes still fuse it.
  bool fits_in_run(const Step& step, Label label) const {
    const Flow& flow = step.flow;
    if (step.hands_over || flow.is_product || flow.kind == Flow::Kind::Regrouping) return false;
    return !flow.outputs.empty() && ops::axis_of(flow.outputs[0], label) == 0U &&
           std::ranges::any_of(step.outputs,
                               [&](ir::ValueId output) { return output && readers_[output].lead_to_run; });
  }

  const batch::Geometry& geometry_;
  const BatchAxes& batch_axes_;
  RemovalPlan plan_;
  Store<ir::Value, Readers> readers_;
};

}  // namespace

RemovalPlan plan_removal(const batch::Geometry& geometry, const std::vector<Step>& steps, const BatchAxes& batch_axes) {
  return Planner(geometry, batch_axes).plan(steps);
}

}  // namespace trueshape::rewrite
