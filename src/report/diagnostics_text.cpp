#include "report/diagnostics_text.hpp"

#include <fmt/format.h>

#include "report/names.hpp"
#include "report/type_text.hpp"
#include "support/text.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::report {

std::string diagnostics_text(const infer::Analysis& analysis) {
  std::string text;
  for (const infer::Diagnostic& diagnostic : analysis.diagnostics) {
    text += fmt::format("{}[{}]: {}\n", diagnostic.severity == infer::Severity::Error ? "error" : "warning",
                        name_of(diagnostic.code), printable(diagnostic.message));
    if (diagnostic.node) text += fmt::format("  --> {}\n", node_text(analysis.model, diagnostic.node));
    for (const infer::Type& operand : diagnostic.operands)
      text += fmt::format("   | {}\n", type_text(analysis, operand));
    if (!diagnostic.refuted.alternatives().empty())
      text += fmt::format("   = needs {}\n", to_string(diagnostic.refuted));
  }
  return text;
}

}  // namespace trueshape::report
