#pragma once

// A sum of very many dims, such as a model's memory. Unlike a Dim, it has no cap on its terms.

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "symbolic/facts.hpp"
#include "symbolic/integers.hpp"

namespace trueshape::sym {

class Tally {
 public:
  struct Part {
    Dim product;  // of atoms; 1 for the constant
    Wide count = 0;
  };

  // The dim must be known.
  void add(Dim dim, std::int64_t times = 1);
  void subtract(const Tally& other);

  // By the age of their products; none has a count of 0.
  const std::map<std::uint32_t, Part>& parts() const { return parts_; }

  // Unknown past the caps of a Dim.
  Dim dim() const;

 private:
  void add_part(std::uint32_t key, const Part& part);

  std::map<std::uint32_t, Part> parts_;
};

// With `values` indexed by symbol. Nothing on a division by zero, or if the sum does not fit in 64 bits.
std::optional<std::int64_t> evaluate(const Tally& tally, std::span<const std::int64_t> values);

std::string to_string(const Tally& tally);

// Compares tallies term by term, and remembers what it has proved of their atoms.
class TallyOrder {
 public:
  explicit TallyOrder(const Facts& facts) : facts_(facts) {}

  bool proves_at_least(const Tally& larger, const Tally& smaller);

 private:
  bool outweighs(const Tally& difference);
  bool covers(Dim larger, Dim smaller);
  bool matches_factors(Dim larger, Dim smaller) const;

  const Facts& facts_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, bool> covers_;
};

}  // namespace trueshape::sym
