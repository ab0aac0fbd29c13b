#include "trueshape/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "api/rules.hpp"
#include "api/states.hpp"
#include "report/costs/costs.hpp"
#include "report/costs/render.hpp"
#include "report/page/page.hpp"
#include "support/text.hpp"
#include "wire/save.hpp"

namespace trueshape {

struct Report::State {
  Model model;
  Options options;
  Rules rules;
  report::Measurement measurement{model.state()->model, options, api::registry_of(rules)};
};

Report::Report(const Model& model, const Options& options, const Rules& rules)
    : state_(new State{model, options, rules}) {}

const CheckResult& Report::check() const { return state_->measurement.checked; }

CostReport Report::costs(const std::optional<Budget>& budget) {
  if (check().verdict == Verdict::Broken) throw api::model_error(check().findings);
  return report::costs_of(state_->measurement, budget);
}

std::string Report::page(const std::vector<std::string>& batch) {
  return report::page_of(state_->measurement, state_->options, batch);
}

void Report::save_page(const std::string& path, const std::vector<std::string>& batch) {
  if (path.ends_with(".onnx")) throw UsageError("the page is HTML, and must not take the place of " + in_quotes(path));
  wire::save_text(path, page(batch));
}

std::int64_t parse_bytes(std::string_view text) {
  double number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number, std::chars_format::fixed).ptr;
  std::string unit(end, text.data() + text.size());
  std::erase(unit, ' ');
  std::ranges::transform(unit, unit.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const std::size_t prefix = unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit.front());
  const std::string rest = prefix == std::string_view::npos ? unit : unit.substr(1);
  const bool has_prefix = prefix != std::string_view::npos && (rest == "b" || rest == "ib");
  const double bytes = number * (has_prefix ? std::pow(rest == "b" ? 1000.0 : 1024.0, prefix + 1) : 1);
  constexpr double kMost = 1e18;
  if ((has_prefix || unit.empty() || unit == "b") && bytes >= 1 && bytes <= kMost) {
    return static_cast<std::int64_t>(std::floor(bytes + 1e-3));  // so that 1.001 kB is not 1000 bytes
  }
  throw UsageError(
      fmt::format("{} is no amount of memory; write it as 2GiB, 500MB or a number of bytes", in_quotes(text)));
}

std::string to_text(const CostReport& costs) { return report::costs_text(costs, false); }

}  // namespace trueshape
