#pragma once

// A guess at the type that a loop's state has on each trip. It starts as "never changes", and only ever gets weaker:
// each size or element stays, grows by a steady step, or is unknown.

#include <vector>

#include "ops/control/control.hpp"

namespace trueshape::ops {

// The end of one trip that began with the guess.
struct TripEnd {
  const sym::Facts& facts;
  const OuterSymbols& outer;
  Dim trip;
};

class Carried {
 public:
  Carried(Context& op, const Type& initial);

  // The type at the start of a trip, which is the type after that many trips.
  Type at(Dim trip) const;

  // Weakens the guess unless `result` fits the next trip. Returns whether it did.
  bool revise(const Type& result, const TripEnd& end);

  void forget();

 private:
  struct Progression {
    Dim first;
    Dim step = 0;

    Dim at(Dim trip) const { return step.is(0) ? first : first + trip * step; }
    bool revise(Dim next, const TripEnd& end);
  };
  using Progressions = std::vector<Progression>;

  static bool revise_all(Progressions& all, DimSpan next, const TripEnd& end);
  static Dims all_at(const Progressions& all, Dim trip);
  bool revise_tensor(const Type& result, const TripEnd& end);
  bool revise_container(const Container& result, const TripEnd& end);

  Context* op_;
  Type type_;  // what stays of the initial one
  Progressions dims_;
  Progressions elements_;
  Progression length_;
};

}  // namespace trueshape::ops
