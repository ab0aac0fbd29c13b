#include "convert.hpp"

#include <array>
#include <unordered_map>

namespace trueshape::python {
namespace {

constexpr const char* kKeepBytes = "surrogateescape";

template <class... Fields>
nb::object make(nb::handle kind, const Fields&... fields) {
  const auto convert = []<class Field>(const Field& field) -> nb::object {
    if constexpr (std::is_base_of_v<nb::object, Field>) {
      return field;
    } else {
      return to_python(field);
    }
  };
  return kind(convert(fields)...);
}

template <class... Fields>
nb::object make(const char* name, const Fields&... fields) {
  return make(data_class(name), fields...);
}

// While many objects are made that all stay, Python's collector would only walk them again and again.
class CollectorPause {
 public:
  CollectorPause() = default;
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

// Layers repeat, and a Type never changes, so equal ones are one object.
class TypeConverter {
 public:
  const nb::object& convert(const Type& type) {
    key_ = type.text;
    for (const Dim& element : type.elements.value_or(std::vector<Dim>())) key_.append(1, '\0').append(element.text());
    key_ += type.elements ? '=' : ' ';
    nb::object& known = objects_[key_];
    if (!known) known = to_python(type);
    return known;
  }

 private:
  std::string key_;
  std::unordered_map<std::string, nb::object> objects_;
};

template <class Enum, std::size_t Count>
std::string_view name_in(const std::array<const char*, Count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

// Values come first, and the links from them to nodes last, so that no chain of nodes is followed.
class GraphConverter {
 public:
  nb::tuple convert(Inference& inference) {
    objects_.reserve(2 * inference.values().size());
    for (const Value* value : inference.values()) {
      objects_[value] = make(value_class_, value->name, types_.convert(value->type), value->initializer);
    }
    const nb::object main = graph(inference.graph());
    for (const Value* value : inference.values()) {
      const nb::object& object = objects_[value];
      object.attr(producer_) = object_of(value->producer);
      object.attr(consumers_) = objects_of(value->consumers);
    }
    return nb::make_tuple(main, objects_of(inference.values()));
  }

 private:
  nb::object object_of(const void* part) const {
    const auto found = objects_.find(part);
    return found != objects_.end() ? found->second : nb::none();
  }

  template <class Part>
  nb::object objects_of(const std::vector<const Part*>& parts) const {
    return tuple_of(parts, [this](const Part* part) { return object_of(part); });
  }

  nb::object graph(const Graph& source) {
    for (const Node* node : source.nodes) {
      const nb::dict attributes;
      for (const auto& [name, value] : node->attributes) {
        const auto* body = std::get_if<const Graph*>(&value);
        attributes[to_python(name)] = body != nullptr ? graph(**body) : to_python(value);
      }
      objects_[node] = make(node_class_, node->name, node->domain, node->op_type, objects_of(node->inputs),
                            objects_of(node->outputs), attributes);
    }
    return make("Graph", source.name, objects_of(source.inputs), objects_of(source.outputs),
                objects_of(source.initializers), objects_of(source.nodes));
  }

  CollectorPause pause_;
  nb::object value_class_ = data_class("Value");
  nb::object node_class_ = data_class("Node");
  nb::object producer_ = checked(PyUnicode_InternFromString("producer"));
  nb::object consumers_ = checked(PyUnicode_InternFromString("consumers"));
  TypeConverter types_;
  std::unordered_map<const void*, nb::object> objects_;
};

}  // namespace

nb::object data_class(const char* name) {
  // Like the module, it lives as long as the interpreter.
  static const nb::handle module = nb::module_::import_("trueshape._api").release();
  return module.attr(name);
}

nb::object to_python(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), kKeepBytes));
}

std::string text_from(nb::handle text) {
  if (!nb::isinstance<nb::str>(text)) throw nb::type_error(nb::str("expected a str, not {!r}").format(text).c_str());
  const auto bytes = nb::borrow<nb::bytes>(checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", kKeepBytes)));
  return {bytes.c_str(), bytes.size()};
}

nb::object to_python(const Dim& dim) {
  if (const std::optional<std::int64_t> number = dim.number()) return to_python(*number);
  return dim.is_known() ? data_class("Dim").attr("_from_text")(to_python(dim.text())) : nb::none();
}

nb::object to_python(ElementType element) { return name_of(element) == "?" ? nb::none() : to_python(name_of(element)); }

nb::object to_python(const Sizes& sizes) {
  nb::dict result;
  for (const auto& [name, size] : sizes) result[to_python(name)] = size;
  return result;
}

nb::object to_python(const Type& type) {
  constexpr std::array kKinds = {"unknown", "tensor", "sparse_tensor", "sequence", "optional", "map", "opaque"};
  return make("Type", name_in(kKinds, type.kind), type.element, type.shape, type.elements,
              type.item ? to_python(*type.item) : nb::none(), type.length, type.text);
}

nb::object to_python(const Tensor& tensor) {
  return make("Tensor", tensor.element_type(), tensor.shape(), nb::cast(tensor));
}

nb::object to_python(const Attribute::Value& value) {
  return std::visit(
      []<class Item>(const Item& item) -> nb::object {
        if constexpr (std::is_same_v<Item, std::monostate> || std::is_pointer_v<Item>) {
          return nb::none();
        } else {
          return to_python(item);
        }
      },
      value);
}

nb::object to_python(const Coverage& coverage) {
  return make("Coverage", coverage.resolved, coverage.sized_by_data, coverage.unresolved, coverage.first_cause);
}

nb::object to_python(const Location& location) {
  return make("Location", location.name, location.label, location.inside, location.source);
}

nb::object to_python(const Operand& operand) {
  return make("Operand", operand.name, operand.role, operand.type, operand.elements, operand.is_marked, operand.axis,
              operand.origin);
}

nb::object to_python(const Finding& finding) {
  return make("Diagnostic", name_in(std::array{"warning", "error"}, finding.severity), finding.code, finding.conflict,
              finding.node, finding.tensor, finding.message, finding.operands, finding.notes, finding.help,
              Sizes(finding.sizes.begin(), finding.sizes.end()), finding.related, to_text(finding));
}

nb::object to_python(const SizeRequirement& requirement) {
  return make("Requirement", make("Condition", requirement.condition), requirement.node, requirement.reason);
}

nb::object to_python(const CheckResult& result) {
  return make("CheckResult", name_in(std::array{"ok", "stale", "broken"}, result.verdict), result.findings,
              result.requirements, result.assumptions, result.unchecked, to_text(result));
}

nb::object to_python(const ExplanationStep& step) {
  return make("ExplanationStep", step.tensor, step.place, step.size, step.reason, step.node, step.sources);
}

nb::object to_python(const AxisExplanation& axis) { return make("AxisExplanation", axis.axis, axis.size, axis.steps); }

nb::object to_python(const Explanation& explanation) {
  return make("Explanation", explanation.tensor, explanation.type, explanation.axes, explanation.loss,
              explanation.lost_at, to_text(explanation));
}

nb::object to_python(const Change& change) { return make("Change", change.kind.code, change.subject, change.detail); }

nb::object to_python(const BatchObstacle& obstacle) {
  return make("BatchObstacle", obstacle.code, obstacle.name, obstacle.message);
}

nb::object to_python(const BatchReport& report) {
  const nb::dict places;
  for (const auto& [name, graph, place] : report.tensors) {
    const nb::object key = to_python(name);
    if (places.contains(key)) continue;
    places[key] = place ? make("BatchPlace", place->axis, Dim::from_text(place->outer), Dim::from_text(place->inner))
                        : nb::none();
  }
  return make("BatchReport", report.size.empty() ? Dim() : Dim::from_text(report.size), places, report.obstacles);
}

nb::object to_python(const Amount& amount) { return make("Amount", amount.formula, amount.value); }

nb::object to_python(const ParameterGroup& group) {
  return make("ParameterGroup", group.element, group.tensors, group.elements, group.bytes);
}

nb::object to_python(const OperatorCost& cost) {
  return make("OperatorCost", cost.op, cost.nodes, cost.multiply_accumulates);
}

nb::object to_python(const Moment& moment) { return make("Moment", moment.node, moment.bytes); }

nb::object to_python(const LiveTensor& tensor) {
  return make("LiveTensor", tensor.name, tensor.type, tensor.bytes, tensor.is_exact);
}

nb::object to_python(const Omission& omission) { return make("Omission", omission.code, omission.message); }

nb::object to_python(const Fit& fit) {
  const nb::object limit =
      fit.limit == Fit::Limit::None ? nb::none() : to_python(name_in(std::array{"memory", "requirement"}, fit.limit));
  return make("Fit", fit.budget.dim, fit.budget.bytes, limit, fit.size, fit.bytes,
              Sizes(fit.tied.begin(), fit.tied.end()));
}

nb::object to_python(const CostReport& costs) {
  return make("CostReport", costs.parameters, costs.parameter_count, costs.parameter_bytes, costs.multiply_accumulates,
              costs.operators, costs.peak_bytes, costs.peak_candidates, costs.live_at_peak, costs.left_out,
              costs.counts_all_work, costs.counts_all_memory, costs.fit, to_text(costs));
}

nb::tuple graph_to_python(Inference& inference) { return GraphConverter().convert(inference); }

nb::dict types_to_python(Inference& inference) {
  TypeConverter types;
  const nb::dict by_name;
  for (const Value* value : inference.values()) {
    if (PyDict_SetDefault(by_name.ptr(), to_python(value->name).ptr(), types.convert(value->type).ptr()) == nullptr) {
      throw nb::python_error();
    }
  }
  return by_name;
}

std::int64_t integer_from(nb::handle number) {
  const std::int64_t value = PyLong_AsLongLong(number.ptr());
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  return value;
}

Dim dim_from(nb::handle dim) {
  if (dim.is_none()) return {};
  if (nb::isinstance<nb::str>(dim)) return Dim(text_from(dim));
  return nb::isinstance(dim, data_class("Dim")) ? Dim::from_text(text_from(nb::str(dim))) : Dim(integer_from(dim));
}

ElementType element_from(nb::handle element) {
  if (element.is_none()) return ElementType::Unknown;
  std::optional<ElementType> type;
  if (nb::isinstance<nb::str>(element)) {
    type = element_type_named(text_from(element));
  } else if (const std::int64_t number = integer_from(element); number >= 0 && number <= UINT8_MAX) {
    type = static_cast<ElementType>(number);
  }
  if (!type) throw UsageError(text_from(nb::repr(element)) + " is no element type, such as 'float' or 'int64'");
  return *type;
}

Sizes sizes_from(const nb::dict& sizes) {
  Sizes result;
  for (const auto [name, size] : sizes) result.emplace(text_from(name), integer_from(size));
  return result;
}

Attribute::Value attribute_from(nb::handle value) {
  const auto float_from = [](nb::handle number) { return static_cast<float>(real_from(number)); };
  const auto is_integer = [](nb::handle item) { return PyIndex_Check(item.ptr()) != 0; };
  if (nb::isinstance<nb::str>(value)) return text_from(value);
  if (nb::isinstance<Tensor>(value)) return nb::cast<Tensor>(value);
  if (!nb::isinstance<nb::list>(value) && !nb::isinstance<nb::tuple>(value)) {
    return is_integer(value) ? Attribute::Value(integer_from(value)) : Attribute::Value(float_from(value));
  }
  bool are_integers = true;
  for (const nb::handle item : value) {
    if (nb::isinstance<nb::str>(item)) return vector_from(value, text_from);
    are_integers = are_integers && is_integer(item);
  }
  return are_integers ? Attribute::Value(vector_from(value, integer_from)) : vector_from(value, float_from);
}

}  // namespace trueshape::python
