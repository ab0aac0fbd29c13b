#pragma once

// The ways in which the batch can get through one step.

#include "batch/slices.hpp"
#include "batch/tracking.hpp"

namespace trueshape::batch {

// What may be assumed of a batch of 1, of which an export keeps no trace.
enum class Latitude : std::uint8_t { None, Indexing, Moving };

// An operand of a step, with the places that are still possible. One that holds samples and has none is lost.
struct Operand {
  ir::ValueId value;
  bool holds_samples = false;
  std::vector<Place> places;
};

class Router {
 public:
  Router(const Geometry& geometry, Slices& slices, const Step& step, std::vector<Operand> inputs)
      : geometry_(geometry), slices_(slices), step_(step), flow_(step.flow), inputs_(std::move(inputs)) {}

  // Those that keep the samples apart, the plainest first.
  std::vector<Route> routes(Latitude latitude);

  // Those that only say where the axis goes.
  std::vector<Route> tracks();

  // Why there is no route, or why none fits the steps before.
  const Obstacle& obstacle() const { return obstacle_; }

 private:
  void add_along(std::vector<Route>& routes, bool must_keep_apart);
  std::optional<Route> along(ops::Label label, const Place& place, bool must_keep_apart);
  bool fit_input(Route& route, std::size_t input, const Place& place, Dim size, bool must_keep_apart);
  void add_regrouped(std::vector<Route>& routes, Route::Manner manner);
  void add_stacked(std::vector<Route>& routes);
  bool is_aligned(Dim start, Dim stretch) const;
  void add_gathered(std::vector<Route>& routes);
  void add_scattered(std::vector<Route>& routes);
  std::vector<Place> own_index_places(const Place& data);
  bool is_indexed(const Place& data) const;
  Route blank(Route::Manner manner) const;
  void blame(Obstacle::Cause cause, ir::ValueId tensor = {});

  const Geometry& geometry_;
  Slices& slices_;
  const Step& step_;
  const ops::Flow& flow_;
  std::vector<Operand> inputs_;
  Obstacle obstacle_;
};

}  // namespace trueshape::batch
