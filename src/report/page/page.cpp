#include "report/page/page.hpp"

#include <algorithm>

#include "report/check/findings_text.hpp"
#include "report/costs/render.hpp"
#include "report/page/page_text.hpp"
#include "report/page/tensor_rows.hpp"
#include "support/text.hpp"
#include "symbolic/printer.hpp"
#include "trueshape/error.hpp"

namespace trueshape::report {
namespace {

bool is_number(const DimOption& option) { return std::holds_alternative<std::int64_t>(option.size); }

std::size_t count_gaps(const Schedule& schedule) {
  return std::ranges::count_if(schedule.steps, [](const Step& step) { return step.gap != Step::Gap::None; }) +
         std::ranges::count_if(schedule.buffers,
                               [](const Buffer& buffer) { return buffer.bytes.exactness != Exactness::Exact; });
}

// The same with its dims left open, if the page can then tell all that it can with their numbers.
std::optional<Measurement> with_open_dims(const Measurement& pinned, Options options) {
  if (std::erase_if(options.dims, is_number) == 0 || pinned.checked.verdict == Verdict::Broken) return std::nullopt;
  try {
    Measurement open(pinned.analysis->model, options, pinned.analysis->registry);
    if (open.checked.verdict == Verdict::Broken || count_gaps(open.schedule) > count_gaps(pinned.schedule)) {
      return std::nullopt;
    }
    return open;
  } catch (const UsageError&) {
    return std::nullopt;  // another option, such as a value, needs the numbers
  }
}

// One entry for each name that is still a symbol, and one for each that an option has made a number.
void add_dims(Json& data, const Measurement& shown, const Measurement& given) {
  data["dims"] = data["pinned"] = Json::array();
  std::vector<bool> is_listed(shown.analysis->algebra.symbol_count());
  for (const infer::InputDim& dim : shown.analysis->input_dims) {
    const infer::InputDim* same = given.analysis->find_input_dim(dim.name);
    const std::optional<std::int64_t> size = sym::evaluate(same != nullptr ? same->dim : sym::Dim(), given.example);
    const std::string text = std::to_string(size.value_or(1));
    if (const sym::SymbolId symbol = sym::as_symbol(dim.dim); !symbol) {
      data["pinned"].push_back({{"name", dim.name}, {"size", text}});
    } else if (!is_listed[symbol.index]) {
      is_listed[symbol.index] = true;
      data["dims"].push_back({{"name", shown.analysis->algebra[symbol].name}, {"size", text}});
    }
  }
}

// An assumption has no node.
Json conditions_json(const Measurement& measurement) {
  Json list = Json::array();
  for (const SizeRequirement& each : measurement.checked.requirements) {
    list.push_back(
        {{"condition", each.condition}, {"node", each.node.label}, {"reason", each.node.label + ": " + each.reason}});
  }
  for (const sym::Condition& assumption : measurement.analysis->assumptions) {
    list.push_back({{"condition", sym::to_string(assumption)}, {"node", nullptr}, {"reason", "assumed"}});
  }
  return list;
}

Json page_data(const Measurement& shown, const Measurement& given, std::span<const std::string> batch_choices) {
  const CheckResult& checked = shown.checked;
  const std::string& path = shown.analysis->model.path;
  Json data = costs_json(costs_of(shown));
  data["peak"] = {{"complete", data["peak"]["complete"]}};  // the page finds the peak itself
  data.update({{"title", path.empty() ? "model" : printable(path.substr(path.rfind('/') + 1))},
               {"version", "trueshape " TRUESHAPE_VERSION},
               {"verdict", name_of(checked.verdict)},
               {"meaning", meaning_of(checked)},
               {"finding_count", checked.findings.size()},
               {"findings", findings_text(checked.findings)},
               {"conditions", conditions_json(shown)},
               {"assumptions", checked.assumptions}});
  add_dims(data, shown, given);
  const batch::BatchInputs batch = batch::find_batch(*shown.analysis, batch_choices);
  if (!batch.is_named && !batch.axes.empty())
    data["assumptions"].push_back("the batch is the first axis of the inputs");
  data.update(tensor_rows(shown, batch::track(*shown.analysis, batch)));
  return data;
}

// Without `<`, no text from the model can end the element or start another.
std::string data_element(const Json& data) {
  std::string text = R"(<script id="data" type="application/json">)";
  for (const char letter : data.dump(-1, ' ', true, Json::error_handler_t::replace)) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text + "</script>";
}

}  // namespace

std::string page_of(const Measurement& measurement, const Options& options, std::span<const std::string> batch) {
  constexpr std::string_view kPlace = "<!-- data -->";
  const std::optional<Measurement> open = with_open_dims(measurement, options);
  std::string page(kPageText);
  return page.replace(page.find(kPlace), kPlace.size(),
                      data_element(page_data(open ? *open : measurement, measurement, batch)));
}

}  // namespace trueshape::report
