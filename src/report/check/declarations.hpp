#pragma once

// Turns the declarations that were not proved into findings: one for all that have the same standing.

#include <span>
#include <string>
#include <vector>

#include "infer/claims.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::report {

// Which false declarations are errors.
enum class Rigor : std::uint8_t { None, Literal, All };

std::vector<Finding> describe_claims(const infer::Analysis& analysis, std::span<const infer::Claim> claims,
                                     Rigor rigor);

// A TypeProto in the form of `type_text`.
std::string declared_text(std::string_view declared);

}  // namespace trueshape::report
