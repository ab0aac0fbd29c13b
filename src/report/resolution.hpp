#pragma once

// How much is known of a value, and where the rest was lost.

#include <cstdint>
#include <string>

#include "infer/analysis.hpp"

namespace trueshape::report {

// From the most that is known to the least.
enum class Resolution : std::uint8_t {
  Resolved,     // every size is a number or a formula in the inputs' dims
  SizedByData,  // some size has no such formula, as it depends on the data or on the trip of a loop
  Unresolved,
};

Resolution resolution_of(const infer::Analysis& analysis, const infer::Type& type);

struct Blame {
  enum class Cause : std::uint8_t {
    InputWithoutShape,  // `value`
    UnknownOperator,    // `node`
    Fault,              // `node` has a diagnostic
    RuntimeInput,       // the elements of the input `value` steer `node`
    Default,            // the same, for an input that has an initializer
    RuntimeElements,    // the elements of `value`, which do not follow from sizes, steer `node`
    Rule,               // the rule of `node` can say no more
  };

  Cause cause = Cause::Rule;
  ir::NodeId node;
  ir::ValueId value;
};

// For an unresolved value: the first place at which knowledge was lost.
Blame blame(const infer::Analysis& analysis, ir::ValueId value);

// The cause, and the option or rule that would mend it, as one sentence.
std::string blame_text(const infer::Analysis& analysis, const Blame& blame);

}  // namespace trueshape::report
