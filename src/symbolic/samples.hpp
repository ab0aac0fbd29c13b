#pragma once

// A few points at which the facts hold. Most goals that the prover is given are false at one of them, and to see that
// costs far less than to run out of steps. They only ever end a search, so they cannot cause a false proof.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "symbolic/knowledge.hpp"

namespace trueshape::sym {

class Samples {
 public:
  // Whether `goal` is negative at a point at which the facts hold and no premise is negative.
  bool refute(const Knowledge& known, Dim goal, std::span<const Dim> premises);

  struct Point {
    std::vector<std::int64_t> values;  // by symbol, where a fact has moved it from its start
    std::uint64_t untrusted = 0;       // as in Summary::symbols: those that are tied to a fact that does not hold
    std::uint32_t epoch = 0;
    std::uint32_t position = 0;                               // changes whenever a value may have
    std::vector<Stamped<std::optional<std::int64_t>>> atoms;  // by id, stamped with the position
  };

 private:
  std::array<Point, 4> points_;
};

}  // namespace trueshape::sym
