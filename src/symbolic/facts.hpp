#pragma once

// What is known about the symbols in one scope, and what follows from it. A branch or a body works on a copy.

#include <cstdint>
#include <limits>
#include <memory>

#include "symbolic/algebra.hpp"
#include "symbolic/condition.hpp"

namespace trueshape::sym {

enum class Truth : std::uint8_t { False, True, Unknown };

struct Interval {
  static constexpr std::int64_t kNoLow = std::numeric_limits<std::int64_t>::min();
  static constexpr std::int64_t kNoHigh = std::numeric_limits<std::int64_t>::max();

  std::int64_t low = kNoLow;
  std::int64_t high = kNoHigh;
};

// Queries are const, but fill caches. They take any dim of the algebra, simplified or not, and unknowns.
class Facts {
 public:
  explicit Facts(Algebra& algebra);
  Facts(const Facts& other);
  Facts& operator=(const Facts& other);
  ~Facts();

  Truth decide(const Comparison& comparison) const;
  Truth decide(const Condition& condition) const;

  // Half the work of `decide`, as it does not try to refute.
  bool proves(const Comparison& comparison) const;

  Interval bounds(Dim dim) const;

  // Takes the condition as true from now on. Returns false, and learns nothing, if it is seen to contradict the rest.
  bool assume(const Condition& condition);

  // The same for a condition that is undecided and `narrowed`.
  bool learn(const Condition& condition);

  // The condition without the alternatives that are refuted or that imply another.
  Condition narrowed(const Condition& condition) const;

  // Changes whenever `simplify` may give another result than before. No two different states share one.
  std::uint32_t epoch() const { return epoch_; }

  // An equal dim in the form in which equal dims are most often identical. It may mention internal symbols.
  Dim simplify(Dim dim) const { return dim.is_formula() ? simplify_formula(dim) : dim; }

  // An equal dim in the form in which a person would write it, with no internal symbol.
  Dim present(Dim dim) const;

  // The constructors of dim.hpp and condition.hpp, without the cases that cannot occur.
  Dim min(Dim left, Dim right) const;
  Dim max(Dim left, Dim right) const;
  Dim floor_div(Dim dividend, Dim divisor) const;
  Dim broadcast(Dim left, Dim right) const;
  Dim select(const Comparison& test, Dim then, Dim otherwise) const;

  struct State;
  const State& state() const { return *state_; }

 private:
  Dim simplify_formula(Dim dim) const;

  std::unique_ptr<State> state_;
  std::uint32_t epoch_ = 0;
};

// The same dim with each internal symbol replaced by its definition. It uses no facts.
Dim without_internal_symbols(Dim dim);

}  // namespace trueshape::sym
