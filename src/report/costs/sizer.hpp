#pragma once

// Turns the sizes that inference found into formulas in the input dims alone, and tells where that loses something.

#include <deque>
#include <map>

#include "infer/analysis.hpp"

namespace trueshape::report {

// From the most that is counted to the least.
enum class Exactness : std::uint8_t {
  Exact,
  AtLeast,  // a size depends on the data, and counts at the least that it is known to be
  Unknown,  // counts as 0
  Strings,  // the same, as their lengths are data
};

struct Counted {
  sym::Dim dim = 0;  // always known
  Exactness exactness = Exactness::Exact;
};

// Keeps track of the bodies around the node that is being counted.
class Sizer {
 public:
  explicit Sizer(const infer::Analysis& analysis) : analysis_(analysis) {}

  void enter(sym::Dim runs, sym::Dim trip) { bodies_.push_front({runs, trip}); }
  void leave() { bodies_.pop_front(); }

  // A formula in the input dims and the trips of the loops around.
  Counted size(sym::Dim dim);

  // On the last trip of each loop, and 0 at the sizes at which the body does not run.
  Counted bytes(const infer::Type& type);

  // The sum, over all runs of the bodies around, of a count made of sizes. May be unknown.
  sym::Dim over_all_runs(sym::Dim count) const;

 private:
  struct Body {
    sym::Dim runs;
    sym::Dim trip;  // unknown for a branch
  };

  bool is_countable(sym::SymbolId symbol) const;
  Counted least(sym::Dim dim) const;
  Counted at_last_trip(sym::Dim dim) const;
  Counted bytes_in_one_run(const infer::Type& type);
  Counted product(Counted one, Counted other) const;
  sym::Dim replaced(sym::Dim dim, sym::Dim symbol, sym::Dim value) const;

  const infer::Analysis& analysis_;
  std::deque<Body> bodies_;                 // innermost first
  std::map<std::uint64_t, Counted> sizes_;  // by Dim::bits
};

// Elements of fewer than 8 bits are packed, and the last byte is padded.
sym::Dim bytes_of(sym::Dim elements, ElementType element);

}  // namespace trueshape::report
