#include "report/check/findings_text.hpp"

#include <fmt/color.h>
#include <fmt/format.h>

#include <algorithm>

#include "report/names.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

constexpr std::size_t kMaxBriefFindings = 20;
constexpr std::size_t kMaxColumn = 40;
constexpr std::size_t kMaxNameColumn = 72;
constexpr std::size_t kLineWidth = 100;

// A stretch of a text, in characters.
struct Span {
  std::size_t start = 0;
  std::size_t length = 0;
};

std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

// Where an axis stands in `float[batch, min(a, b)]`.
Span span_of_axis(std::string_view type, int axis) {
  std::size_t start = type.find('[') + 1;
  std::size_t end = start;
  for (int depth = 0; end + 1 < type.size(); ++end) {
    depth += type[end] == '(' ? 1 : type[end] == ')' ? -1 : 0;
    if (type[end] != ',' || depth != 0) continue;
    if (axis-- == 0) break;
    start = end + 2;
  }
  return {width_of(type.substr(0, start)), start < end ? width_of(type.substr(start, end - start)) : 1};
}

class Printer {
 public:
  explicit Printer(const TextStyle& style) : style_(style) {}

  std::string take() { return std::move(text_); }

  void print(std::span<const Finding> findings) {
    const std::size_t shown = style_.is_verbose ? findings.size() : std::min(findings.size(), kMaxBriefFindings);
    for (const Finding& finding : findings.first(shown)) {
      separate();
      print(finding);
    }
    if (shown < findings.size()) text_ += fmt::format("\nand {} more, which -v shows\n", findings.size() - shown);
  }

  void print(const CheckResult& result) {
    print(result.findings);
    separate();
    if (result.verdict != Verdict::Broken) {
      print(result.requirements);
      print_assumptions(result.assumptions);
    }
    if (!result.unchecked.empty()) text_ += fmt::format("{}\n  {}\n", bold("not checked"), result.unchecked);
    const auto colour = result.verdict == Verdict::Ok ? fmt::terminal_color::green : fmt::terminal_color::red;
    text_ += fmt::format("{}: {}\n", paint(name_of(result.verdict), colour), meaning_of(result));
  }

 private:
  std::string bold(std::string_view text, fmt::text_style style = {}) const {
    return style_.has_colour ? fmt::format(style | fmt::emphasis::bold, "{}", text) : std::string(text);
  }
  std::string paint(std::string_view text, fmt::terminal_color colour) const { return bold(text, fg(colour)); }
  std::string margin(std::string_view text) const { return paint(text, fmt::terminal_color::blue); }

  void separate() { text_ += text_.empty() ? "" : "\n"; }

  void print(const Finding& finding) {
    const auto colour = finding.severity == Severity::Error ? fmt::terminal_color::red : fmt::terminal_color::yellow;
    text_ += fmt::format("{}: {}\n", paint(fmt::format("{}[{}]", name_of(finding.severity), finding.code), colour),
                         bold(finding.message));
    if (finding.node) {
      text_ += fmt::format("  {} {}\n", margin("-->"), finding.node->label);
      for (const std::string& place : finding.node->inside) text_ += fmt::format("      in {}\n", place);
      if (!finding.node->source.empty()) text_ += fmt::format("      at {}\n", finding.node->source);
    }
    print(finding.operands, colour);
    for (const std::string& note : finding.notes)
      text_ += fmt::format("   {} {}: {}\n", margin("="), bold("note"), note);
    for (const std::string& help : finding.help)
      text_ += fmt::format("   {} {}: {}\n", margin("="), bold("help"), help);
  }

  void print(std::span<const Operand> operands, fmt::terminal_color colour) {
    const auto label_of = [](const Operand& operand) {
      return operand.role.starts_with("input") ? printable(operand.name) : operand.role;
    };
    std::size_t column = 0;
    for (const Operand& operand : operands)
      column = std::max(column, std::min(width_of(label_of(operand)), kMaxNameColumn));
    for (const Operand& operand : operands) {
      const std::string label = label_of(operand);
      const std::size_t indent = std::max(column, width_of(label)) + 2;
      text_ += fmt::format("   {} {}{:{}}{}{}{}\n", margin("|"), label, "", indent - width_of(label), operand.type,
                           operand.elements.empty() ? "" : " = ", operand.elements);
      if (!operand.is_marked) continue;
      const Span span = operand.axis ? span_of_axis(operand.type, *operand.axis) : Span{0, width_of(operand.type)};
      const std::string marks = std::string(span.length, '^') + (operand.origin.empty() ? "" : " " + operand.origin);
      text_ += fmt::format("   {} {}{}\n", margin("|"), std::string(indent + span.start, ' '), paint(marks, colour));
    }
  }

  void print(std::span<const SizeRequirement> requirements) {
    if (requirements.empty()) return;
    std::size_t column = 0;
    for (const SizeRequirement& each : requirements)
      column = std::max(column, std::min(each.condition.size(), kMaxColumn));
    text_ += bold("requires") + "\n";
    for (const auto& [condition, node, reason] : requirements) {
      text_ +=
          fmt::format("  {:<{}}  for {}{}\n", condition, column, node.label, style_.is_verbose ? ": " + reason : "");
      if (style_.is_verbose && !node.source.empty()) text_ += fmt::format("  {:<{}}  at {}\n", "", column, node.source);
    }
  }

  // Short ones share a line.
  void print_assumptions(std::span<const std::string> assumptions) {
    if (assumptions.empty()) return;
    text_ += bold("assumes");
    std::size_t used = kLineWidth;
    for (const std::string& assumption : assumptions) {
      const bool is_short = assumption.size() < kMaxColumn && assumption.find_first_of("<>=") != std::string::npos;
      const bool continues = is_short && used + assumption.size() < kLineWidth;
      text_.append(continues ? ", " : "\n  ").append(assumption);
      used = is_short ? (continues ? used : 0) + assumption.size() + 2 : kLineWidth;
    }
    text_ += '\n';
  }

  const TextStyle& style_;
  std::string text_;
};

}  // namespace

std::string_view name_of(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

std::string_view name_of(Verdict verdict) {
  return verdict == Verdict::Ok ? "ok" : verdict == Verdict::Stale ? "stale" : "broken";
}

std::string meaning_of(const CheckResult& result) {
  const auto count = [&](Severity severity) {
    return static_cast<std::size_t>(std::ranges::count(result.findings, severity, &Finding::severity));
  };
  if (result.verdict == Verdict::Broken) return "the model cannot run; " + count_text(count(Severity::Error), "error");
  if (result.verdict == Verdict::Stale)
    return "the graph is sound, but its annotations are not; `trueshape fix` mends them";
  const std::size_t warnings = count(Severity::Warning);
  return fmt::format("no fault found{}{}", result.requirements.empty() ? "" : " at sizes that meet the requirements",
                     warnings == 0 ? "" : "; " + count_text(warnings, "warning"));
}

std::string findings_text(std::span<const Finding> findings, const TextStyle& style) {
  Printer printer(style);
  printer.print(findings);
  return printer.take();
}

std::string check_text(const CheckResult& result, const TextStyle& style) {
  Printer printer(style);
  printer.print(result);
  return printer.take();
}

}  // namespace trueshape::report
