#include "batch/routes.hpp"

#include <algorithm>
#include <functional>

namespace trueshape::batch {

using ops::Flow;
using Cause = Obstacle::Cause;
using Manner = Route::Manner;

std::vector<Route> Router::routes(Latitude latitude) {
  obstacle_ = {Cause::Unknown, step_.node};
  std::vector<Route> routes;
  if (flow_.kind == Flow::Kind::Unknown) return routes;
  blame(Cause::Mixes);
  add_along(routes, true);
  const bool only_first_holds_samples =
      !inputs_.empty() && std::none_of(inputs_.begin() + 1, inputs_.end(), std::mem_fn(&Operand::holds_samples));
  if (flow_.kind == Flow::Kind::Regrouping && only_first_holds_samples) {
    blame(Cause::Spreads);
    add_regrouped(routes, Manner::Regrouped);
    if (latitude == Latitude::Moving) add_regrouped(routes, Manner::Moved);
  }
  if (flow_.kind == Flow::Kind::Joining || flow_.kind == Flow::Kind::Slicing) add_stacked(routes);
  if (latitude != Latitude::None || !geometry_.size.is(1)) {
    if (flow_.kind == Flow::Kind::Gathering) add_gathered(routes);
    if (flow_.kind == Flow::Kind::Scattering) add_scattered(routes);
  }
  if (!routes.empty()) blame(Cause::Disagrees);
  return routes;
}

std::vector<Route> Router::tracks() {
  std::vector<Route> routes;
  if (flow_.kind != Flow::Kind::Unknown) add_along(routes, false);
  return routes;
}

Route Router::blank(Manner manner) const {
  return {.manner = manner,
          .inputs = std::vector<std::optional<Place>>(inputs_.size()),
          .outputs = std::vector<std::optional<Place>>(step_.outputs.size())};
}

bool Router::is_indexed(const Place& data) const {
  const ops::Label label = flow_.inputs[0][data.axis];
  return label == ops::kNoLabel || flow_.mixes(label);
}

// The later a cause is in its list, the more it says.
void Router::blame(Cause cause, ir::ValueId tensor) {
  if (cause > obstacle_.cause) obstacle_ = {cause, step_.node, tensor};
}

void Router::add_along(std::vector<Route>& routes, bool must_keep_apart) {
  if (flow_.kind == Flow::Kind::Measuring) return;  // it has no labels
  const auto add = [&](const ops::Labels& labels, const std::vector<Place>& places) {
    for (const Place& place : places) {
      const ops::Label label = place.axis < labels.size() ? labels[place.axis] : ops::kNoLabel;
      if (label == ops::kNoLabel || (must_keep_apart && flow_.mixes(label))) continue;
      if (std::optional<Route> route = along(label, place, must_keep_apart)) routes.push_back(std::move(*route));
    }
  };
  const auto first = std::ranges::find_if(inputs_, [](const Operand& input) { return !input.places.empty(); });
  if (first != inputs_.end()) return add(flow_.inputs[first - inputs_.begin()], first->places);
  // A loop's first state comes from no sample, though the later ones do.
  if (std::ranges::none_of(inputs_, &Operand::holds_samples) && step_.outputs[0]) {
    add(flow_.outputs[0], geometry_.places_in(geometry_.dims(step_.outputs[0])));
  }
}

std::optional<Route> Router::along(ops::Label label, const Place& place, bool must_keep_apart) {
  Route route = blank(Manner::Along);
  route.label = label;
  const Dim size = place.outer * geometry_.size * place.inner;
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    if (!fit_input(route, input, place, size, must_keep_apart) && must_keep_apart) return std::nullopt;
  }
  for (std::size_t output = 0; output < step_.outputs.size(); ++output) {
    // A sequence of maps has no axes.
    if (!step_.outputs[output] || ops::labelled_shape(geometry_.analysis.types[step_.outputs[output]]) == nullptr)
      continue;
    const std::optional<std::size_t> axis = ops::axis_of(flow_.outputs[output], label);
    if (axis && geometry_.same(geometry_.dims(step_.outputs[output])[*axis], size)) {
      route.outputs[output] = place.on_axis(*axis);
    } else if (must_keep_apart) {
      return std::nullopt;
    }
  }
  return route;
}

bool Router::fit_input(Route& route, std::size_t input, const Place& place, Dim size, bool must_keep_apart) {
  const Operand& operand = inputs_[input];
  const std::optional<std::size_t> axis = ops::axis_of(flow_.inputs[input], route.label);
  if (operand.holds_samples) {
    const auto fits = [&](const Place& own) { return axis && geometry_.same(own, place.on_axis(*axis)); };
    const auto found = std::ranges::find_if(operand.places, fits);
    if (found != operand.places.end()) route.inputs[input] = *found;
    if (found != operand.places.end() || operand.places.empty()) return true;
    if (axis) blame(Cause::Disagrees);
    return false;
  }
  if (!axis || !must_keep_apart) return true;
  const Dim own = geometry_.dims(operand.value)[*axis];
  if (own.is(1) && flow_.broadcasts[input]) return true;
  route.inputs[input] = place.on_axis(*axis);
  const bool can_repeat = geometry_.analysis.types[operand.value].is_tensor() && geometry_.same(own, size);
  if (can_repeat && slices_.are_equal(operand.value, place.on_axis(*axis))) return true;
  blame(Cause::Differs, operand.value);
  return false;
}

void Router::add_regrouped(std::vector<Route>& routes, Manner manner) {
  if (!step_.outputs[0]) return;
  const Sizes from = geometry_.dims(inputs_[0].value);
  const Sizes to = geometry_.dims(step_.outputs[0]);
  for (const Place& place : inputs_[0].places) {
    if (manner == Manner::Regrouped && flow_.inputs[0][place.axis] != ops::kNoLabel) continue;
    for (const Place& next : manner == Manner::Moved ? geometry_.places_in(to) : geometry_.regrouped(from, place, to)) {
      routes.push_back(blank(manner));
      routes.back().inputs[0] = place;
      routes.back().outputs[0] = next;
    }
  }
}

// Whole batches may lie one after another along an axis, and be joined or cut there.
void Router::add_stacked(std::vector<Route>& routes) {
  const std::size_t parts = flow_.joins_inputs ? inputs_.size() : 1;
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    if (inputs_[input].holds_samples != (input < parts)) return;
  }
  for (const Place& first : inputs_[0].places) {
    const Dim stretch = geometry_.size * first.inner;
    const bool is_slice = flow_.kind == Flow::Kind::Slicing;
    if (is_slice ? !is_indexed(first) || !is_aligned(flow_.starts[first.axis], stretch)
                 : first.axis != flow_.index_axis)
      continue;
    bool fits = true;
    const auto place_in = [&](ir::ValueId value) -> std::optional<Place> {
      if (!value) return std::nullopt;
      const Dim outer = geometry_.quotient(geometry_.dims(value)[first.axis], stretch);
      fits &= outer.is_known() && !outer.is(0);
      return Place{first.axis, outer, first.inner};
    };
    Route route = blank(Manner::Stacked);
    for (std::size_t input = 0; input < parts; ++input) route.inputs[input] = place_in(inputs_[input].value);
    std::ranges::transform(step_.outputs, route.outputs.begin(), place_in);
    if (fits) routes.push_back(std::move(route));
  }
}

bool Router::is_aligned(Dim start, Dim stretch) const {
  return geometry_.analysis.main.facts.proves(start >= 0) && geometry_.quotient(start, stretch).is_known();
}

// The places in the indices by which each sample's slice stays within that sample's data.
std::vector<Place> Router::own_index_places(const Place& data) {
  const Sizes dims = geometry_.dims(inputs_[1].value);
  if (inputs_[1].holds_samples) {
    std::vector<Place> places = inputs_[1].places;
    std::erase_if(places, [&](const Place& place) { return !geometry_.size.is(1) || place.axis >= flow_.index_rank; });
    return places;
  }
  // A lone index into a batch of 1 picks the first sample; it does not stand for each.
  if (geometry_.size.is(1)) {
    const bool counts_samples = flow_.index_rank >= 2 && dims[0].is(1);
    return counts_samples ? std::vector<Place>{{}} : std::vector<Place>();
  }
  if (data.axis != flow_.index_axis || !data.outer.is(1)) return {};
  std::vector<Place> places = geometry_.places_in(dims);
  std::erase_if(places, [&](const Place& place) {
    return place.axis >= flow_.index_rank ||
           !slices_.count_up(inputs_[1].value, place, data.inner, dims.size() > flow_.index_rank);
  });
  return places;
}

void Router::add_gathered(std::vector<Route>& routes) {
  for (const Place& data : inputs_[0].places) {
    if (!is_indexed(data)) continue;
    for (const Place& place : own_index_places(data)) {
      routes.push_back(blank(Manner::Indexed));
      routes.back().inputs = {data, place};
      routes.back().outputs[0] = place.on_axis(flow_.index_axis + place.axis);
    }
  }
}

void Router::add_scattered(std::vector<Route>& routes) {
  const Operand& data = inputs_[0];
  const Operand& updates = inputs_[2];
  for (const Place& place : data.holds_samples ? data.places : geometry_.places_in(geometry_.dims(data.value))) {
    if (!is_indexed(place) || (!data.holds_samples && !slices_.are_equal(data.value, place))) continue;
    for (const Place& rows : own_index_places(place)) {
      if (!updates.holds_samples && !slices_.are_equal(updates.value, rows)) continue;
      for (const Place& given : updates.holds_samples ? updates.places : std::vector{rows}) {
        if (!geometry_.size.is(1) && !geometry_.same(given, rows)) continue;
        routes.push_back(blank(Manner::Indexed));
        routes.back().inputs = {place, rows, given};
        routes.back().outputs[0] = place;
      }
    }
  }
}

}  // namespace trueshape::batch
