#include "report/page/tensor_rows.hpp"

#include <fmt/format.h>

#include <map>

#include "report/batch.hpp"
#include "report/explain/tracer.hpp"
#include "report/names.hpp"
#include "report/type_text.hpp"
#include "support/text.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::report {
namespace {

class RowBuilder {
 public:
  RowBuilder(const Measurement& measurement, const batch::Tracking& tracking)
      : analysis_(*measurement.analysis),
        model_(analysis_.model),
        schedule_(measurement.schedule),
        tracking_(tracking),
        tracer_(analysis_) {}

  Json build() && {
    Json steps = Json::array();
    for (const Step& step : schedule_.steps) steps.push_back(label_of(step));
    Json tensors = Json::array();
    for (const Buffer& buffer : schedule_.buffers) tensors.push_back(row_of(buffer));
    return {{"steps", std::move(steps)},
            {"tensors", std::move(tensors)},
            {"shapes", std::move(shapes_)},
            {"texts", std::move(texts_)}};
  }

 private:
  struct Origins {
    std::string brief;  // of the last axis that a node computes, else of the last that is a formula
    std::string all;
  };

  std::string label_of(const Step& step) const {
    if (!step.node) return "the inputs";
    return node_text(model_, step.node) + (step.call ? " in " + node_text(model_, step.call) : "");
  }

  Json row_of(const Buffer& buffer) {
    const ir::Value& value = model_.values[buffer.value];
    // What is known of a function's values holds for all its calls, and not for this one.
    const bool is_traced = !ir::is_in_function(model_, value.graph);
    const Origins origins = is_traced ? origins_of(buffer.value) : Origins();
    const std::string batch = is_traced ? place_text(analysis_, tracking_.values[buffer.value]) : "";
    return Json::array({printable(value.name),
                        text_index(value.producer ? operator_text(model_, value.producer) : "input"),
                        shape_index(buffer), text_index(batch), text_index(origins.brief), text_index(origins.all),
                        buffer.first, buffer.last});
  }

  Origins origins_of(ir::ValueId value) {
    const infer::Shape* shape = analysis_.types[value].shape;
    Origins origins;
    if (shape == nullptr) return origins;
    bool is_computed = false;
    for (std::size_t axis = 0; axis < shape->dims.size(); ++axis) {
      if (!shape->dims[axis].is_formula()) continue;
      const Site site{value, false, static_cast<int>(axis)};
      const ir::Value& root = model_.values[tracer_.root_of(site).site.value];
      origins.all += fmt::format("axis {}: {}\n", axis, tracer_.origin_text(site));
      if (is_computed && !root.producer) continue;
      is_computed = static_cast<bool>(root.producer);
      origins.brief = is_computed ? node_text(model_, root.producer) : "input " + in_quotes(root.name);
    }
    return origins;
  }

  std::size_t text_index(const std::string& text) {
    const auto [place, is_new] = text_indices_.try_emplace(text, texts_.size());
    if (is_new) texts_.push_back(text);
    return place->second;
  }

  std::size_t shape_index(const Buffer& buffer) {
    const infer::Type& type = buffer.type;
    const Key key{type.kind, type.element, type.shape, type.container, buffer.bytes.dim.bits(), buffer.bytes.exactness};
    const auto [place, is_new] = shape_indices_.try_emplace(key, shapes_.size());
    if (!is_new) return place->second;
    Json dims;
    if (type.shape != nullptr) {
      dims = Json::array();
      for (const sym::Dim dim : type.shape->dims) dims.push_back(dim_text(analysis_, dim));
    }
    shapes_.push_back({{"type", type_text(analysis_, type)},
                       {"dims", std::move(dims)},
                       {"bytes", sym::to_string(buffer.bytes.dim)},
                       {"exact", buffer.bytes.exactness == Exactness::Exact}});
    return place->second;
  }

  using Key = std::tuple<ir::TypeKind, ElementType, const void*, const void*, std::uint64_t, Exactness>;

  const infer::Analysis& analysis_;
  const ir::Model& model_;
  const Schedule& schedule_;
  const batch::Tracking& tracking_;
  Tracer tracer_;
  Json shapes_ = Json::array();
  Json texts_ = Json::array();
  std::map<Key, std::size_t> shape_indices_;
  std::map<std::string, std::size_t> text_indices_;
};

}  // namespace

Json tensor_rows(const Measurement& measurement, const batch::Tracking& tracking) {
  return RowBuilder(measurement, tracking).build();
}

}  // namespace trueshape::report
