#pragma once

// Holds the types that a model declares against those that were inferred. No other pass needs this one.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "infer/analysis.hpp"
#include "symbolic/search.hpp"

namespace trueshape::infer {

// A declaration that was not proved. Where it has several doubtful parts, this tells of the worst.
struct Claim {
  enum class Standing : std::uint8_t {
    Unproved,   // too little is known of the value
    OtherName,  // it names another input's dim, which may be meant as equal
    False,      // at sizes that the model accepts
  };

  ir::ValueId value;
  std::string_view declared;  // the TypeProto
  Standing standing = Standing::Unproved;
  Code conflict = Code::DimConflict;   // or RankConflict, or ElementTypeConflict
  bool is_literal = false;             // two numbers, ranks or element types differ, which the policy `strict` refuses
  int axis = -1;                       // of a tensor whose rank is as declared
  Dim claimed;                         // what the declaration says of that axis
  ir::ValueId namesake;                // the value that has `claimed`, where both declare one name that is no input's
  std::optional<sym::Values> witness;  // sizes at which it is false, unless it is false at all sizes
};

// In the order in which the values are computed, with a body before the node that holds it. Empty under `override`.
std::vector<Claim> doubtful_claims(Analysis& analysis);

// The assumptions and the requirements: all that is known of the sizes at which the model runs.
std::vector<sym::Condition> conditions_to_run(const Analysis& analysis);

}  // namespace trueshape::infer
