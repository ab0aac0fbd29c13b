#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/costs/render.hpp"
#include "report/names.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

constexpr std::size_t kMaxBriefRows = 6;
constexpr std::size_t kMaxBriefRivals = 2;
constexpr std::size_t kMaxBriefFormula = 400;
constexpr std::size_t kMaxColumn = 56;

struct Scale {
  double base;
  std::array<std::string_view, 7> units;
};

constexpr Scale kCount = {1000, {"", " k", " M", " G", " T", " P", " E"}};
constexpr Scale kBytes = {1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"}};

std::string rounded(std::int64_t number, const Scale& scale) {
  auto value = static_cast<double>(number);
  std::size_t power = 0;
  while (value >= scale.base) {
    value /= scale.base;
    ++power;
  }
  const int decimals = power == 0 || value >= 100 ? 0 : value >= 10 ? 1 : 2;
  return fmt::format("{:.{}f}{}", value, decimals, scale.units.at(power));
}

std::string in_full(std::int64_t number, const Scale& scale) {
  const std::string text = rounded(number, scale);
  return static_cast<double>(number) < scale.base ? text : fmt::format("{} ({})", text, number);
}

class Printer {
 public:
  Printer(const CostReport& report, bool is_verbose) : report_(report), is_verbose_(is_verbose) {}

  std::string text() const { return parameters() + multiplies() + peak() + left_out() + fit(); }

 private:
  using Row = std::array<std::string, 3>;

  // A formula is shown whole or not at all, as a part of it would be another formula.
  std::string amount(const Amount& amount, const Scale& scale, bool is_total = false) const {
    if (amount.value) return is_total ? in_full(*amount.value, scale) : rounded(*amount.value, scale);
    if (!is_verbose_ && amount.formula.size() > kMaxBriefFormula) return "a long formula, which -v prints";
    return amount.formula + (&scale == &kBytes ? " bytes" : "");
  }

  std::string table(std::span<const Row> rows, std::string_view indent, std::size_t most = SIZE_MAX) const {
    const std::span<const Row> shown = rows.first(is_verbose_ ? rows.size() : std::min(rows.size(), most));
    std::array<std::size_t, 2> widths{};
    for (const Row& row : shown) {
      for (const std::size_t at : {0, 1}) widths[at] = std::max(widths[at], std::min(row[at].size(), kMaxColumn));
    }
    std::string text;
    for (const Row& row : shown) {
      text += fmt::format("{}{:<{}}  {:<{}}  {}\n", indent, row[0], widths[0], row[1], widths[1], row[2]);
    }
    if (shown.size() == rows.size()) return text;
    return text + fmt::format("{}and {} more, which -v lists\n", indent, rows.size() - shown.size());
  }

  std::string parameters() const {
    std::vector<Row> rows;
    for (const ParameterGroup& group : report_.parameters) {
      rows.push_back({std::string(name_of(group.element)),
                      fmt::format("{} in {}", rounded(group.elements, kCount), count_text(group.tensors, "tensor")),
                      group.bytes ? rounded(*group.bytes, kBytes) : "size not counted"});
    }
    return fmt::format("parameters: {}, taking {}\n{}", in_full(report_.parameter_count, kCount),
                       rounded(report_.parameter_bytes, kBytes), table(rows, "  "));
  }

  std::string multiplies() const {
    std::vector<Row> rows;
    for (const OperatorCost& cost : report_.operators) {
      rows.push_back({cost.op, count_text(cost.nodes, "node"),
                      report_.operators.size() == 1 ? "all" : amount(cost.multiply_accumulates, kCount)});
    }
    return fmt::format("multiply-accumulates: {}{}\n{}", report_.counts_all_work ? "" : "at least ",
                       amount(report_.multiply_accumulates, kCount, true), table(rows, "  "));
  }

  static std::string place(const Moment& moment) {
    if (!moment.node) return "at the inputs";
    std::string text = "at " + moment.node->label;
    for (const std::string& body : moment.node->inside) text += ", in " + body;
    return text;
  }

  std::string peak() const {
    std::vector<Row> rows;
    for (const LiveTensor& tensor : report_.live_at_peak) {
      rows.push_back(
          {printable(tensor.name), tensor.type, (tensor.is_exact ? "" : "at least ") + amount(tensor.bytes, kBytes)});
    }
    const std::span<const Moment> moments = report_.peak_candidates;
    const std::string title =
        report_.counts_all_memory ? "peak activation memory: " : "peak activation memory: at least ";
    if (moments.size() == 1) {
      return title + fmt::format("{}\n  {}, which holds\n{}", amount(report_.peak_bytes, kBytes, true),
                                 place(moments[0]), table(rows, "    ", kMaxBriefRows));
    }
    std::string text = title + fmt::format("the largest of {} formulas\n  {}\n    {}, which holds\n{}", moments.size(),
                                           amount(moments[0].bytes, kBytes, true), place(moments[0]),
                                           table(rows, "      ", kMaxBriefRows));
    const std::size_t shown = is_verbose_ ? moments.size() : std::min(moments.size(), kMaxBriefRivals + 1);
    for (const Moment& moment : moments.subspan(1, shown - 1)) {
      text += fmt::format("  {}\n    {}\n", amount(moment.bytes, kBytes, true), place(moment));
    }
    if (shown == moments.size()) return text;
    return text + fmt::format("  and {} more, which -v lists; --dim gives one number\n", moments.size() - shown);
  }

  std::string left_out() const {
    std::string text = report_.left_out.empty() ? "" : "left out:\n";
    for (const Omission& omission : report_.left_out) text += "  " + omission.message + "\n";
    return text + "A runtime's own buffers come on top, and fusing nodes may save some tensors.\n";
  }

  std::string fit() const {
    if (!report_.fit) return {};
    const Fit& fit = *report_.fit;
    const std::string dim = printable(fit.budget.dim);
    const std::string budget = in_full(fit.budget.bytes, kBytes);
    const std::string taken = "parameters and activations take " + in_full(fit.bytes, kBytes);
    const char* caveat = report_.counts_all_memory ? "" : ", without what is left out";
    if (fit.limit == Fit::Limit::None) return fmt::format("every {} fits in {}{}\n", dim, budget, caveat);
    if (!fit.size) return fmt::format("no {} fits in {}: at the smallest, {}\n", dim, budget, taken);
    std::string size = std::to_string(*fit.size);
    for (const auto& [name, value] : fit.tied) size += fmt::format(", with {} {}", name, value);
    if (fit.limit == Fit::Limit::Requirement) size += ", the most that the model accepts";
    return fmt::format("the largest {} that fits in {} is {}\n  {}{}\n", dim, budget, size, taken, caveat);
  }

  const CostReport& report_;
  bool is_verbose_;
};

}  // namespace

std::string costs_text(const CostReport& report, bool is_verbose) { return Printer(report, is_verbose).text(); }

}  // namespace trueshape::report
