#include "report/check/findings_json.hpp"

#include "report/check/findings_text.hpp"

namespace trueshape::report {
namespace {

Json operand_json(const Operand& operand) {
  return {{"name", operand.name},
          {"role", operand.role},
          {"type", operand.type},
          {"elements", text_or_null(operand.elements)},
          {"marked", operand.is_marked},
          {"axis", operand.axis ? Json(*operand.axis) : Json()},
          {"origin", text_or_null(operand.origin)}};
}

Json finding_json(const Finding& finding) {
  Json json = {{"severity", name_of(finding.severity)}, {"code", finding.code}};
  if (!finding.conflict.empty()) json["conflict"] = finding.conflict;
  json.update(node_json(finding.node));
  json.update({{"tensor", text_or_null(finding.tensor)},
               {"message", finding.message},
               {"operands", Json::array()},
               {"notes", finding.notes},
               {"help", finding.help},
               {"sizes", Json::object()},
               {"related", finding.related}});
  for (const Operand& operand : finding.operands) json["operands"].push_back(operand_json(operand));
  for (const auto& [name, size] : finding.sizes) json["sizes"][name] = size;
  return json;
}

}  // namespace

Json node_json(const std::optional<Location>& node) {
  if (!node) return {{"node", nullptr}, {"location", nullptr}};
  return {{"node", text_or_null(node->name)},
          {"location", {{"label", node->label}, {"inside", node->inside}, {"source", text_or_null(node->source)}}}};
}

Json findings_json(std::span<const Finding> findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) list.push_back(finding_json(finding));
  return list;
}

Json check_json(const CheckResult& result) {
  Json requirements = Json::array();
  for (const SizeRequirement& requirement : result.requirements) {
    Json json = {{"condition", requirement.condition}, {"reason", requirement.reason}};
    json.update(node_json(requirement.node));
    requirements.push_back(std::move(json));
  }
  return {{"verdict", name_of(result.verdict)},
          {"diagnostics", findings_json(result.findings)},
          {"requirements", std::move(requirements)},
          {"assumptions", result.assumptions},
          {"unchecked", text_or_null(result.unchecked)}};
}

}  // namespace trueshape::report
