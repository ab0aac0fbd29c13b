#include "batch/tracking.hpp"

#include <algorithm>

#include "batch/choices.hpp"
#include "batch/routes.hpp"

namespace trueshape::batch {
namespace {

// A loop hands its results back to earlier steps, so this repeats until nothing changes.
void mark_samples(Tracking& tracking) {
  for (const InputAxis& at : tracking.inputs.axes) tracking.values[at.input].holds_samples = true;
  for (bool goes_on = true; std::exchange(goes_on, false);) {
    for (const Step& step : tracking.steps) {
      bool reads_samples = false;
      for (std::size_t index = 0; index < step.inputs.size() && !step.never_runs; ++index) {
        const ir::ValueId input = step.inputs[index].value;
        reads_samples |= input && step.flow.reads(index) && tracking.values[input].holds_samples;
      }
      for (const ir::ValueId output : step.outputs) {
        if (!reads_samples || !output) continue;
        goes_on |= !std::exchange(tracking.values[output].holds_samples, true) && step.hands_over;
      }
    }
  }
}

// Carries every place that is possible forward, lets later steps rule some out, and then picks the plainest.
class Tracker {
 public:
  Tracker(const Geometry& geometry, Slices& slices, Tracking& tracking, Purpose purpose, Latitude latitude)
      : geometry_(geometry),
        slices_(slices),
        tracking_(tracking),
        purpose_(purpose),
        latitude_(latitude),
        candidates_(tracking.values.size()),
        choices_(tracking.values.size()) {}

  void run() {
    tracking_.obstacles.clear();
    for (const InputAxis& at : tracking_.inputs.axes) {
      if (geometry_.same(geometry_.dims(at.input)[at.axis], geometry_.size)) {
        candidates_[at.input] = {{at.axis}};
      } else {
        tracking_.obstacles.push_back({Obstacle::Cause::Disagrees, {}, at.input});
      }
    }
    for (std::size_t step = 0; step < tracking_.steps.size(); ++step) visit(step);
    const ir::Model& model = geometry_.analysis.model;
    for (const ir::Declaration& output : model.graphs[model.main].outputs) {
      if (output.value) settle_output(output.value);
    }
    pick_routes();
    for (ir::ValueId value{0}; value.index < candidates_.size(); ++value.index) {
      const std::vector<Place> places = open_places(value);
      tracking_.values[value].place = places.empty() ? std::nullopt : std::optional(places.front());
    }
  }

 private:
  // The routes of one step, which are the rows of one table of the choices.
  struct Options {
    std::size_t step;
    std::vector<Route> routes;
  };

  bool holds_samples(ir::ValueId value) const { return value && tracking_.values[value].holds_samples; }

  std::vector<Place> open_places(ir::ValueId value) const {
    std::vector<Place> places;
    for (std::size_t index = 0; index < candidates_[value].size(); ++index) {
      if (choices_.is_open(value, index)) places.push_back(candidates_[value][index]);
    }
    return places;
  }

  void visit(std::size_t index) {
    const Step& step = tracking_.steps[index];
    std::vector<Operand> inputs;
    for (const Port& port : step.inputs) {
      const bool counts = holds_samples(port.value) && step.flow.reads(inputs.size());
      inputs.push_back({port.value, counts, counts ? open_places(port.value) : std::vector<Place>()});
    }
    const bool reads_samples = std::ranges::any_of(inputs, &Operand::holds_samples);
    const bool yields_samples = std::ranges::any_of(step.outputs, [&](ir::ValueId id) { return holds_samples(id); });
    if (step.never_runs || (!reads_samples && !yields_samples)) return;

    // What follows from an earlier obstacle is not one itself.
    const bool follows_loss =
        std::ranges::any_of(inputs, [](const Operand& input) { return input.holds_samples && input.places.empty(); });
    Router router(geometry_, slices_, step, inputs);
    if (offer(index, router.routes(latitude_))) return;
    if (!follows_loss || tracking_.obstacles.empty()) report(router.obstacle());
    if (!offer(index, router.tracks())) recover(step, inputs);
  }

  void report(const Obstacle& obstacle) {
    std::vector<Obstacle>& obstacles = tracking_.obstacles;
    if (obstacles.empty() || obstacles.back().node != obstacle.node) obstacles.push_back(obstacle);
  }

  // The number of a place among a value's candidates. Only the step that makes the value can add one.
  std::optional<std::uint8_t> number_of(ir::ValueId value, const Place& place, bool may_add) {
    std::vector<Place>& places = candidates_[value];
    const auto found = std::ranges::find_if(places, [&](const Place& known) { return geometry_.same(known, place); });
    const auto number = static_cast<std::uint8_t>(found - places.begin());
    if (found != places.end()) return number;
    if (!may_add || places.size() == Choices::kMaxCandidates) return std::nullopt;
    places.push_back(place);
    return number;
  }

  // Adds the route to the table. The first route settles which operands the table has.
  bool add_row(Choices::Table& table, const Step& step, const Route& route, std::span<const ir::ValueId> new_values) {
    std::vector<ir::ValueId> values;
    std::vector<std::uint8_t> row;
    const auto add = [&](ir::ValueId value, const std::optional<Place>& place) {
      if (!place || !holds_samples(value)) return true;
      const std::optional<std::uint8_t> number = number_of(value, *place, std::ranges::count(new_values, value) > 0);
      values.push_back(value);
      row.push_back(number.value_or(0));
      // A value that is read twice has one place.
      return number && row[std::ranges::find(values, value) - values.begin()] == *number;
    };
    for (std::size_t index = 0; index < step.inputs.size(); ++index) {
      if (!add(step.inputs[index].value, route.inputs[index])) return false;
    }
    for (std::size_t index = 0; index < step.outputs.size(); ++index) {
      if (!add(step.outputs[index], route.outputs[index])) return false;
    }
    if (!table.rows.empty() && table.values != values) return false;
    table.values = std::move(values);
    table.rows.push_back(std::move(row));
    return true;
  }

  bool offer(std::size_t index, std::vector<Route> routes) {
    const Step& step = tracking_.steps[index];
    std::vector<ir::ValueId> new_values;
    for (const ir::ValueId output : step.outputs) {
      if (output && candidates_[output].empty()) new_values.push_back(output);
    }
    Choices::Table table;
    Options options{index};
    for (Route& route : routes) {
      if (add_row(table, step, route, new_values)) options.routes.push_back(std::move(route));
    }
    if (options.routes.empty() || !choices_.add(std::move(table))) {
      for (const ir::ValueId value : new_values) candidates_[value].clear();
      return false;
    }
    options_.push_back(std::move(options));
    return true;
  }

  // A named batch shows in the sizes again.
  void recover(const Step& step, const std::vector<Operand>& inputs) {
    const auto known = std::ranges::find_if(inputs, [](const Operand& input) { return !input.places.empty(); });
    const bool may_guess = purpose_ == Purpose::Removing && known != inputs.end();
    for (const ir::ValueId output : step.outputs) {
      if (!output || !candidates_[output].empty()) continue;
      const Sizes dims = geometry_.dims(output);
      const auto is_batch = [&](Dim dim) { return dim.is(geometry_.size); };
      if (geometry_.size.is_formula() && std::ranges::count_if(dims, is_batch) == 1) {
        candidates_[output] = {{*geometry_.axis_with_its_size(dims)}};
      } else if (may_guess && known->places[0].axis < dims.size() && is_batch(dims[known->places[0].axis])) {
        candidates_[output] = {{known->places[0].axis}};
      }
    }
  }

  void settle_output(ir::ValueId output) {
    Choices::Set whole_axis = 0;
    Choices::Set in_order = 0;
    for (std::size_t index = 0; index < candidates_[output].size(); ++index) {
      whole_axis |= Choices::Set{candidates_[output][index].is_whole_axis()} << index;
      in_order |= Choices::Set{candidates_[output][index].outer.is(1)} << index;
    }
    if (candidates_[output].empty() || choices_.restrict(output, whole_axis)) return;
    if (!choices_.restrict(output, in_order) && purpose_ == Purpose::Growing) {
      report({Obstacle::Cause::Interleaves, geometry_.analysis.model.values[output].producer, output});
    }
  }

  void pick_routes() {
    tracking_.routes.assign(tracking_.steps.size(), std::nullopt);
    for (std::size_t table = 0; table < options_.size(); ++table) {
      auto& [step, routes] = options_[table];
      std::size_t row = 0;
      while (row < routes.size() && !choices_.choose(table, row)) ++row;
      if (row < routes.size()) {
        tracking_.routes[step] = std::move(routes[row]);
      } else {
        report({Obstacle::Cause::Disagrees, tracking_.steps[step].node});
      }
    }
  }

  const Geometry& geometry_;
  Slices& slices_;
  Tracking& tracking_;
  Purpose purpose_;
  Latitude latitude_;
  Store<ir::Value, std::vector<Place>> candidates_;
  Choices choices_;
  std::vector<Options> options_;
};

// A mask or a class token that has been expanded to a named batch.
void place_by_size(const Geometry& geometry, Tracking& tracking) {
  for (ir::ValueId value{0}; value.index < tracking.values.size(); ++value.index) {
    if (tracking.values[value].holds_samples) continue;
    const std::optional<std::size_t> axis = geometry.axis_with_its_size(geometry.dims(value));
    if (axis) tracking.values[value].place = Place{*axis};
  }
}

}  // namespace

Tracking track(const infer::Analysis& analysis, const BatchInputs& inputs, Purpose purpose) {
  Tracking tracking{.inputs = inputs, .values = Store<ir::Value, Carrier>(analysis.types.size())};
  if (inputs.axes.empty()) return tracking;
  tracking.size = size_of(analysis, inputs);
  tracking.steps = steps_of(analysis);
  mark_samples(tracking);

  const Geometry geometry(analysis, tracking.size);
  Slices slices(geometry, tracking.steps);
  for (const Latitude latitude : {Latitude::None, Latitude::Indexing, Latitude::Moving}) {
    if (latitude == Latitude::Moving && purpose == Purpose::Report) break;
    Tracker(geometry, slices, tracking, purpose, latitude).run();
    if (tracking.obstacles.empty() || !tracking.size.is(1)) break;
  }
  if (tracking.size.is_formula()) place_by_size(geometry, tracking);
  return tracking;
}

}  // namespace trueshape::batch
