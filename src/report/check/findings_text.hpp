#pragma once

// Findings and verdicts as a compiler prints them.

#include <span>
#include <string>
#include <string_view>

#include "trueshape/findings.hpp"

namespace trueshape::report {

struct TextStyle {
  bool has_colour = false;
  bool is_verbose = false;  // else long lists are cut short
};

std::string_view name_of(Severity severity);
std::string_view name_of(Verdict verdict);

// What the verdict means for this model, in one line.
std::string meaning_of(const CheckResult& result);

std::string findings_text(std::span<const Finding> findings, const TextStyle& style = {});
std::string check_text(const CheckResult& result, const TextStyle& style = {});

}  // namespace trueshape::report
