#pragma once

// A body that runs many times, each trip on the state that the last one left. Trial passes weaken a guess at the
// state until a trip preserves it, which proves it for every trip; one more pass then states the body's types.

#include <functional>
#include <vector>

#include "ops/control/carried.hpp"
#include "ops/control/control.hpp"

namespace trueshape::ops {

enum class StateShapes : std::uint8_t { MayChange, MustStay };

class Recurrence {
 public:
  // Makes the body's inputs from the state and the number of the trip.
  using Inputs = std::function<Types(const Types& state, Dim trip)>;

  // The next state stands among the body's outputs from `first_state` on. There are at most `limit` trips.
  Recurrence(Context& op, ir::GraphId body, std::span<const Type> initial, std::size_t first_state, Dim limit,
             Inputs inputs, StateShapes shapes = StateShapes::MayChange);

  const Type& result(std::size_t index) const { return results_[index]; }
  bool body_fails() const { return scope_.has_failed; }
  bool body_proves(const sym::Comparison& comparison) const { return scope_.facts.proves(comparison); }

  // How many trips there are, given one, if the loop goes on while `test` holds at the end of a trip. May be unknown.
  Dim trips_while(const sym::Comparison& test) const;

  // Runs the pass that counts, and takes over what the body requires. Does not return if the body fails.
  void finish(Dim trips);

  Type final_state(std::size_t index) const;

  // What holds for an output of the body on every trip.
  Type on_every_trip(std::size_t index) const;

 private:
  void run(Dim limit, bool is_trial, bool is_certain);
  bool revise();
  Dim at_trip(Dim dim, Dim trip) const;
  void adopt_requirements();

  Context& op_;
  ir::GraphId body_;
  std::size_t first_state_;
  Inputs inputs_;
  StateShapes shapes_;
  std::vector<Carried> state_;
  OuterSymbols outer_;
  Dim trip_;
  Dim trips_;
  Scope scope_;
  Types results_;
};

}  // namespace trueshape::ops
