#include "report/costs/omissions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/names.hpp"
#include "support/text.hpp"

namespace trueshape::report {
namespace {

template <class Cause>
struct Wording {
  Cause cause;
  std::string_view code;
  std::string_view message;  // with places for how many there are, and for the first few
};

constexpr Wording<Step::Gap> kOfSteps[] = {
    {Step::Gap::UnknownOperator, "unknown-operator", "the work of {} without a built-in rule is not counted: {}"},
    {Step::Gap::ClosedBody, "closed-body", "what runs inside {} is not counted: {}"},
    {Step::Gap::NoCount, "no-count", "the multiply-accumulates of {} could not be counted: {}"},
    {Step::Gap::SizedByData, "work-by-data", "the work of {} depends on the data, and counts at its least: {}"},
    {Step::Gap::TripsByData, "trips-by-data",
     "the trips of {} depend on the data, and count at their fewest, but at least once: {}"},
    {Step::Gap::BranchByData, "branch-by-data",
     "the data chooses the branch of {}; both count for memory, and the costlier for compute: {}"},
};

constexpr Wording<Exactness> kOfBuffers[] = {
    {Exactness::AtLeast, "sized-by-data", "the size of {} is only known at run time, and counts at its least: {}"},
    {Exactness::Unknown, "unknown-size", "the size of {} is not known, and is not counted: {}"},
    {Exactness::Strings, "strings", "the strings in {} are not counted: {}"},
};

// One more than `brief_list` shows, so that it tells that there are more.
constexpr std::size_t kMaxExamples = 5;

template <class Cause, class Item, class CauseOf, class NameOf>
void add_omission(std::vector<Omission>& omissions, const Wording<Cause>& wording, const std::vector<Item>& items,
                  std::string_view noun, const CauseOf& cause_of, const NameOf& name_of) {
  std::size_t count = 0;
  std::vector<std::string> examples;
  for (const Item& item : items) {
    if (cause_of(item) != wording.cause) continue;
    ++count;
    if (examples.size() == kMaxExamples) continue;
    std::string name = name_of(item);
    if (std::ranges::find(examples, name) == examples.end()) examples.push_back(std::move(name));
  }
  if (count == 0) return;
  omissions.push_back({std::string(wording.code),
                       fmt::format(fmt::runtime(wording.message), count_text(count, noun), brief_list(examples))});
}

}  // namespace

void add_omissions(const ir::Model& model, const Schedule& schedule, CostReport& report) {
  std::vector<Omission>& omissions = report.left_out;
  for (const auto& wording : kOfSteps) {
    add_omission(
        omissions, wording, schedule.steps, "node", [](const Step& step) { return step.gap; },
        [&](const Step& step) { return operator_text(model, step.node); });
  }
  for (const auto& wording : kOfBuffers) {
    add_omission(
        omissions, wording, schedule.buffers, "tensor", [](const Buffer& buffer) { return buffer.bytes.exactness; },
        [&](const Buffer& buffer) { return in_quotes(model.values[buffer.value].name); });
  }
  for (const Step& step : schedule.steps) {
    report.counts_all_work &= step.gap == Step::Gap::None || step.gap == Step::Gap::BranchByData;
    report.counts_all_memory &= step.gap != Step::Gap::ClosedBody && step.gap != Step::Gap::TripsByData;
  }
  for (const Buffer& buffer : schedule.buffers) report.counts_all_memory &= buffer.bytes.exactness == Exactness::Exact;
}

}  // namespace trueshape::report
