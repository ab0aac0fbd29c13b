#include "report/check/findings_json.hpp"
#include "report/costs/render.hpp"

namespace trueshape::report {
namespace {

// A number or a formula, as a dim is.
Json json_of(const Amount& amount) { return amount.value ? Json(*amount.value) : Json(amount.formula); }

Json number_or_null(const std::optional<std::int64_t>& number) { return number ? Json(*number) : Json(); }

Json json_of(const ParameterGroup& group) {
  return {{"element_type", name_of(group.element)},
          {"tensors", group.tensors},
          {"elements", group.elements},
          {"bytes", number_or_null(group.bytes)}};
}

Json json_of(const OperatorCost& cost) {
  return {{"operator", cost.op}, {"nodes", cost.nodes}, {"count", json_of(cost.multiply_accumulates)}};
}

Json json_of(const Moment& moment) {
  Json json = node_json(moment.node);
  json["bytes"] = json_of(moment.bytes);
  return json;
}

Json json_of(const LiveTensor& tensor) {
  return {
      {"name", tensor.name}, {"type", tensor.type}, {"bytes", json_of(tensor.bytes)}, {"complete", tensor.is_exact}};
}

Json json_of(const Omission& omission) { return {{"code", omission.code}, {"message", omission.message}}; }

Json json_of(const Fit& fit) {
  const Json limit =
      fit.limit == Fit::Limit::None ? Json() : Json(fit.limit == Fit::Limit::Memory ? "memory" : "requirement");
  Json tied = Json::object();
  for (const auto& [name, size] : fit.tied) tied[name] = size;
  return {{"dim", fit.budget.dim}, {"budget", fit.budget.bytes}, {"size", number_or_null(fit.size)}, {"tied", tied},
          {"limit", limit},        {"bytes", fit.bytes}};
}

template <class T>
Json list_of(const std::vector<T>& items) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(json_of(item));
  return list;
}

}  // namespace

Json costs_json(const CostReport& report) {
  return {{"parameters",
           {{"elements", report.parameter_count},
            {"bytes", report.parameter_bytes},
            {"by_type", list_of(report.parameters)}}},
          {"multiply_accumulates",
           {{"count", json_of(report.multiply_accumulates)},
            {"complete", report.counts_all_work},
            {"by_operator", list_of(report.operators)}}},
          {"peak",
           {{"bytes", json_of(report.peak_bytes)},
            {"complete", report.counts_all_memory},
            {"candidates", list_of(report.peak_candidates)},
            {"live", list_of(report.live_at_peak)}}},
          {"left_out", list_of(report.left_out)},
          {"fit", report.fit ? json_of(*report.fit) : Json()}};
}

}  // namespace trueshape::report
