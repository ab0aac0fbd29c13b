#include "report/shapes_json.hpp"

#include <array>

#include "report/batch.hpp"
#include "report/names.hpp"
#include "report/summary.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::report {
namespace {

using batch::Tracking;
using infer::Analysis;

Json dim_json(const Analysis& analysis, sym::Dim dim) {
  const sym::Dim stated = analysis.stated(dim);
  if (!stated.is_known()) return nullptr;
  return stated.is_constant() ? Json(stated.value()) : Json(sym::to_string(stated));
}

Json dims_json(const Analysis& analysis, infer::DimSpan dims) {
  Json list = Json::array();
  for (const sym::Dim dim : dims) list.push_back(dim_json(analysis, dim));
  return list;
}

Json place_json(const Analysis& analysis, const std::optional<batch::Place>& place) {
  if (!place) return {{"axis", nullptr}};
  return {
      {"axis", place->axis}, {"outer", dim_json(analysis, place->outer)}, {"inner", dim_json(analysis, place->inner)}};
}

Json batch_json(const Analysis& analysis, const Tracking& tracking) {
  if (tracking.inputs.axes.empty()) return nullptr;
  Json obstacles = Json::array();
  for (const BatchObstacle& obstacle : batch_report(analysis, tracking).obstacles) {
    obstacles.push_back({{"code", obstacle.code}, {"node", obstacle.name}, {"message", obstacle.message}});
  }
  return {{"size", dim_json(analysis, tracking.size)}, {"obstacles", obstacles}};
}

Json value_json(const Analysis& analysis, const Tracking& tracking, ir::ValueId id) {
  const ir::Value& value = analysis.model.values[id];
  const infer::Type& type = analysis.types[id];
  Json json = {{"name", value.name}};
  json.update(type_json(analysis, type));
  if (value.producer) json["operator"] = operator_text(analysis.model, value.producer);
  if (value.graph != analysis.model.main) json["graph"] = graph_text(analysis.model, value.graph);
  if (type.content != nullptr && type.content->kind == infer::Content::Kind::Elements && !is_floating(type.element)) {
    json["elements"] = dims_json(analysis, type.content->elements);
  }
  const batch::Carrier& carrier = tracking.values[id];
  if (carrier.holds_samples || carrier.place) json["batch"] = place_json(analysis, carrier.place);
  return json;
}

Json interface_json(const Analysis& analysis, const Tracking& tracking, const std::vector<ir::Declaration>& entries) {
  Json list = Json::array();
  for (const ir::Declaration& entry : entries) {
    if (entry.value) list.push_back(value_json(analysis, tracking, entry.value));
  }
  return list;
}

Json tensors_json(const Analysis& analysis, const Tracking& tracking) {
  const ir::Model& model = analysis.model;
  Json list = Json::array();
  for (const ir::GraphId graph : graphs_that_run(analysis)) {
    for (const ir::NodeId node : analysis.nodes_in_order(graph)) {
      for (const ir::ValueId output : model.outputs(model.nodes[node])) {
        if (output) list.push_back(value_json(analysis, tracking, output));
      }
    }
  }
  return list;
}

Json summary_json(const Analysis& analysis) {
  const ir::Model& model = analysis.model;
  const Summary summary = summarize(analysis);
  Json json = {{"values", summary.values},
               {"resolved", summary.resolved},
               {"sized_by_data", summary.sized_by_data},
               {"unresolved", summary.unresolved},
               {"first_cause", nullptr},
               {"fresh_symbols", Json::array()},
               {"renamed_dims", Json::array()},
               {"trusted_declarations", Json::array()}};
  if (const std::optional<Blame>& loss = summary.first_loss) {
    json["first_cause"] = {{"node", loss->node ? Json(model.nodes[loss->node].name) : Json()},
                           {"message", blame_text(analysis, *loss)}};
  }
  for (const FreshSize& size : summary.fresh_sizes) {
    json["fresh_symbols"].push_back({{"name", size.name},
                                     {"meaning", size.meaning},
                                     {"lowest", size.lowest},
                                     {"highest", size.highest.empty() ? Json() : Json(size.highest)}});
  }
  for (const infer::InputDim& dim : analysis.input_dims) {
    if (!dim.was_renamed) continue;
    json["renamed_dims"].push_back(
        {{"name", dim.name}, {"original", dim.original}, {"input", model.values[dim.input].name}, {"axis", dim.axis}});
  }
  for (const ir::ValueId value : analysis.trusted) json["trusted_declarations"].push_back(model.values[value].name);
  return json;
}

}  // namespace

Json type_json(const Analysis& analysis, const infer::Type& type) {
  constexpr std::array kKinds = {"unknown",  "tensor", "sparse_tensor", "sequence",
                                 "optional", "map",    "opaque",        "omitted"};
  Json json = {{"kind", kKinds.at(static_cast<std::size_t>(type.kind))}};
  if (type.is_tensor() || type.kind == ir::TypeKind::Map) {
    json["element_type"] = type.element == ElementType::Unknown ? Json() : Json(name_of(type.element));
  }
  if (type.is_tensor()) json["shape"] = type.shape != nullptr ? dims_json(analysis, type.shape->dims) : Json();
  if (type.container != nullptr) {
    json["item"] = type_json(analysis, type.container->item);
    json["length"] = dim_json(analysis, type.container->length);
  }
  return json;
}

Json shapes_json(const Analysis& analysis, const Tracking& tracking) {
  const ir::Graph& main = analysis.model.graphs[analysis.model.main];
  return {{"inputs", interface_json(analysis, tracking, main.inputs)},
          {"outputs", interface_json(analysis, tracking, main.outputs)},
          {"tensors", tensors_json(analysis, tracking)},
          {"batch", batch_json(analysis, tracking)},
          {"summary", summary_json(analysis)}};
}

}  // namespace trueshape::report
