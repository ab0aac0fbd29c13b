#include "report/costs/schedule.hpp"

#include <algorithm>
#include <climits>
#include <map>

#include "ops/builtin.hpp"
#include "report/costs/multiplies.hpp"
#include "report/explain/site.hpp"
#include "symbolic/tally.hpp"

namespace trueshape::report {
namespace {

using infer::Visit;
using sym::Dim;
using Gap = Step::Gap;

constexpr std::uint32_t kNoBuffer = UINT32_MAX;

// Recurses as deeply as bodies and functions nest, which the engine limits.
class Scheduler {
 public:
  Scheduler(const infer::Analysis& analysis, std::span<const std::int64_t> sizes)
      : analysis_(analysis),
        model_(analysis.model),
        sizes_(sizes),
        sizer_(analysis),
        types_(analysis.types),
        buffer_of_(model_.values.size(), kNoBuffer) {
    for (const ir::Operator& op : model_.operators) counts_.add(multiply_count_of(op));
  }

  Schedule run() && {
    add_inputs(model_.main);
    add_nodes(model_.main, nullptr);
    if (schedule_.steps.empty()) schedule_.steps.emplace_back();
    keep_outputs(model_.main);
    return std::move(schedule_);
  }

 private:
  using Visits = std::vector<const Visit*>;

  std::uint32_t next_step() const { return static_cast<std::uint32_t>(schedule_.steps.size()); }

  void allocate(ir::ValueId value, std::uint32_t first) {
    if (!value) return;
    buffer_of_[value] = is_constant(model_, value) ? kNoBuffer : static_cast<std::uint32_t>(schedule_.buffers.size());
    if (buffer_of_[value] == kNoBuffer) return;
    schedule_.buffers.push_back({value, types_[value], sizer_.bytes(types_[value]), first, next_step()});
  }

  void use(ir::ValueId value, std::uint32_t step) {
    if (!value || buffer_of_[value] == kNoBuffer) return;
    Buffer& buffer = schedule_.buffers[buffer_of_[value]];
    buffer.last = std::max(buffer.last, step);
    uses_.push_back(buffer_of_[value]);
  }

  void add_inputs(ir::GraphId graph) {
    for (const ir::Declaration& input : model_.graphs[graph].inputs) allocate(input.value, next_step());
  }

  void keep_outputs(ir::GraphId graph) {
    for (const ir::Declaration& output : model_.graphs[graph].outputs) use(output.value, std::max(next_step(), 1U) - 1);
  }

  // Those that the nodes of one graph made themselves.
  std::map<ir::NodeId, Visits> visits_within(const Visit* outer) const {
    const std::vector<Visit>& all = analysis_.visits;
    std::map<ir::NodeId, Visits> found;
    const std::size_t first = outer != nullptr ? outer->first_inner : 0;
    for (std::size_t end = outer != nullptr ? outer - all.data() : all.size(); end > first;) {
      const Visit& visit = all[end - 1];
      found[visit.node].insert(found[visit.node].begin(), &visit);
      end = visit.first_inner;
    }
    return found;
  }

  void add_nodes(ir::GraphId graph, const Visit* visit) {
    const std::map<ir::NodeId, Visits> inner = visits_within(visit);
    const std::vector<ir::NodeId>& nodes = analysis_.nodes_in_order(graph);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
      const ir::NodeId id = nodes[index];
      const auto bodies = inner.find(id);
      if (bodies == inner.end()) {
        add_step(count(id, visit != nullptr ? visit->attributes[index] : model_.attributes(model_.nodes[id])),
                 next_step());
      } else if (model_.graphs[bodies->second.front()->graph].owner) {
        add_control(id, bodies->second);
      } else {
        add_call(*bodies->second.front());
      }
    }
  }

  void add_step(Step step, std::uint32_t outputs_from) {
    const ir::Node& node = model_.nodes[step.node];
    for (const ir::ValueId input : model_.inputs(node)) use(input, next_step());
    for (const ir::ValueId output : model_.outputs(node)) allocate(output, outputs_from);
    step.call = call_;
    schedule_.steps.push_back(step);
  }

  Step count(ir::NodeId id, std::span<const ir::Attribute> attributes) {
    const ir::Node& node = model_.nodes[id];
    const ir::Operator& op = model_.operators[node.op];
    // A caller's own rule tells sizes, but not work.
    if (ops::builtin_rules().find(op.domain, op.name, INT_MAX) == nullptr)
      return {.node = id, .gap = Gap::UnknownOperator};
    if (node.has_bodies) return {.node = id, .gap = Gap::ClosedBody};
    if (counts_[node.op] == nullptr) return {id};

    bool is_exact = true;
    const auto size = [&](Dim dim) {
      const Counted counted = sizer_.size(dim);
      is_exact &= counted.exactness == Exactness::Exact;
      return counted.exactness == Exactness::Unknown ? Dim::unknown() : counted.dim;
    };
    const auto shape_of = [&](ir::ValueId value) -> std::optional<infer::Dims> {
      if (types_[value].shape == nullptr) return std::nullopt;
      infer::Dims dims;
      for (const Dim dim : types_[value].shape->dims) dims.push_back(size(dim));
      return dims;
    };
    const auto integer_in = [&](ir::ValueId value) {
      const infer::Dims elements = integers_of(analysis_, value, types_[value]);
      return elements.size() == 1 ? size(elements.front()) : Dim::unknown();
    };
    const Dim total = sizer_.over_all_runs(
        counts_[node.op]({model_.inputs(node), model_.outputs(node), attributes, shape_of, integer_in}));
    if (!total.is_known()) return {.node = id, .gap = Gap::NoCount};
    return {.node = id, .multiplies = total, .gap = is_exact ? Gap::None : Gap::SizedByData};
  }

  void take_types(const Visit& visit) {
    for (const auto& [value, type] : visit.types) types_[value] = type;
  }

  // As if the function's nodes stood in the place of the call.
  void add_call(const Visit& visit) {
    const ir::Graph& body = model_.graphs[visit.graph];
    const std::span<const ir::ValueId> arguments = model_.inputs(model_.nodes[visit.node]);
    const std::span<const ir::ValueId> results = model_.outputs(model_.nodes[visit.node]);
    take_types(visit);
    for (std::size_t index = 0; index < body.inputs.size(); ++index) {
      if (!body.inputs[index].value) continue;
      const bool is_given = index < arguments.size() && arguments[index];
      buffer_of_[body.inputs[index].value] = is_given ? buffer_of_[arguments[index]] : kNoBuffer;
    }
    const std::size_t first_own = schedule_.buffers.size();
    const ir::NodeId outer = std::exchange(call_, visit.node);
    add_nodes(visit.graph, &visit);
    call_ = outer;
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (!results[index] || !body.outputs[index].value) continue;
      const std::uint32_t buffer = buffer_of_[results[index]] = buffer_of_[body.outputs[index].value];
      if (buffer != kNoBuffer && buffer >= first_own) schedule_.buffers[buffer].value = results[index];
    }
  }

  // Scan in opset 8 runs its body for each sample of a batch.
  Dim samples_of(const ir::Node& node) const {
    const bool is_batched =
        model_.operators[node.op].name == "Scan" && std::ranges::any_of(model_.opsets, [](const ir::Opset& opset) {
          return opset.domain.empty() && opset.version == 8;
        });
    if (!is_batched) return 1;
    const infer::Shape* shape = types_[model_.inputs(node).back()].shape;
    return shape != nullptr ? shape->dims.front() : Dim::unknown();
  }

  Gap add_body(const Visit& visit) {
    const Counted samples = sizer_.size(samples_of(model_.nodes[visit.node]));
    Counted runs = sizer_.size(visit.runs);
    const bool is_exact = runs.exactness == Exactness::Exact && samples.exactness == Exactness::Exact;
    if (!is_exact) runs.dim = analysis_.main.facts.max(runs.dim, 1);
    if (runs.dim.is(0)) return Gap::None;
    take_types(visit);
    sizer_.enter(samples.dim, Dim::unknown());
    sizer_.enter(runs.dim, visit.trip);
    const std::uint32_t first = next_step();
    add_inputs(visit.graph);
    add_nodes(visit.graph, &visit);
    if (next_step() > first) keep_outputs(visit.graph);
    sizer_.leave();
    sizer_.leave();
    return is_exact ? Gap::None : visit.trip.is_known() ? Gap::TripsByData : Gap::BranchByData;
  }

  void drop_cheaper_branch(std::uint32_t first, std::uint32_t second) {
    const std::span<Step> steps = schedule_.steps;
    const std::span<Step> one = steps.subspan(first, second - first);
    const std::span<Step> other = steps.subspan(second);
    sym::Tally lead;
    for (const Step& step : one) lead.add(step.multiplies);
    for (const Step& step : other) lead.add(step.multiplies, -1);
    for (Step& step : sym::evaluate(lead, sizes_).value_or(0) >= 0 ? other : one) step.multiplies = 0;
  }

  // What the bodies read from outside stays until the node is done. A loop fills its results as it goes.
  void add_control(ir::NodeId node, const Visits& bodies) {
    const std::uint32_t first_step = next_step();
    const std::size_t first_buffer = schedule_.buffers.size();
    const std::size_t first_use = uses_.size();
    Step own{node};
    std::uint32_t last_start = first_step;
    for (const Visit* body : bodies) {
      last_start = next_step();
      own.gap = std::max(own.gap, add_body(*body));
    }
    if (own.gap == Gap::BranchByData && bodies.size() == 2) drop_cheaper_branch(first_step, last_start);
    for (const std::uint32_t buffer : std::span(uses_).subspan(first_use)) {
      if (buffer < first_buffer) schedule_.buffers[buffer].last = next_step();
    }
    add_step(own, bodies.front()->trip.is_known() ? first_step : next_step());
  }

  const infer::Analysis& analysis_;
  const ir::Model& model_;
  std::span<const std::int64_t> sizes_;
  Sizer sizer_;
  Store<ir::Value, infer::Type> types_;        // as they are in the visits that are being laid out
  Store<ir::Value, std::uint32_t> buffer_of_;  // the same
  Store<ir::Operator, MultiplyCount> counts_;
  std::vector<std::uint32_t> uses_;  // of buffers, so far
  ir::NodeId call_;
  Schedule schedule_;
};

}  // namespace

Schedule schedule_of(const infer::Analysis& analysis, std::span<const std::int64_t> sizes) {
  return Scheduler(analysis, sizes).run();
}

}  // namespace trueshape::report
