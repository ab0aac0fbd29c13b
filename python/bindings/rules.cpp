// Custom rules, and the inference of a single node.

#include <exception>

#include "convert.hpp"

namespace trueshape::python {
namespace {

// A rule's context, which Python may hold for longer than the call.
class Context {
 public:
  explicit Context(RuleContext& op) : op_(&op) {}

  // The exception by which the library ends a rule cannot pass through Python, so it waits here.
  template <class Use>
  auto use(const Use& action) {
    if (op_ == nullptr) throw UsageError("a context is valid only until its rule returns");
    if (!end_) {
      try {
        return action(*op_);
      } catch (const std::exception&) {
        throw;
      } catch (...) {
        end_ = std::current_exception();
      }
    }
    PyErr_SetNone(nb::module_::import_("trueshape._errors").attr("RuleEnded").ptr());
    throw nb::python_error();
  }

  std::string label() const { return op_ != nullptr ? op_->label() : std::string(); }

  void close() {
    op_ = nullptr;
    if (end_) std::rethrow_exception(end_);
  }

 private:
  RuleContext* op_;
  std::exception_ptr end_;
};

void call_rule(const nb::object& rule, RuleContext& op) {
  const nb::gil_scoped_acquire gil;
  const nb::object context = nb::cast(Context(op));
  try {
    rule(context);
  } catch (const nb::python_error&) {
    nb::cast<Context&>(context).close();
    throw;
  }
  nb::cast<Context&>(context).close();
}

void add_rule(Rules& rules, const nb::str& domain, const nb::str& op_type, int since, nb::object rule) {
  // The library copies and drops its rules without the GIL.
  const std::shared_ptr<nb::object> kept(new nb::object(std::move(rule)), [](nb::object* object) {
    const nb::gil_scoped_acquire gil;
    delete object;
  });
  rules.add(text_from(domain), text_from(op_type), since, [kept](RuleContext& op) { call_rule(*kept, op); });
}

// Binds a function of the library's context as a method.
template <class... Arguments, class Method>
void add_method(nb::class_<Context>& type, const char* name, Method method) {
  type.def(name, [method](Context& self, Arguments... arguments) {
    return self.use([&](RuleContext& op) { return method(op, arguments...); });
  });
}

void bind_context(nb::module_& module) {
  using Op = RuleContext&;
  using Index = std::size_t;
  using Any = nb::handle;
  using Text = const nb::str&;
  nb::class_<Context> type(module, "Context");
  add_method<>(type, "opset", [](Op op) { return op.opset(); });
  type.def("label", [](const Context& self) { return to_python(self.label()); });
  add_method<>(type, "proto", [](Op op) { return nb::bytes(op.proto().data(), op.proto().size()); });
  add_method<>(type, "input_count", [](Op op) { return op.input_count(); });
  add_method<>(type, "output_count", [](Op op) { return op.output_count(); });
  add_method<Index>(type, "has_input", [](Op op, Index index) { return op.has_input(index); });
  add_method<Index>(type, "has_rank", [](Op op, Index index) { return op.has_rank(index); });
  add_method<Index>(type, "element_type", [](Op op, Index index) { return to_python(op.element_type(index)); });
  add_method<Index>(type, "shape", [](Op op, Index index) { return to_python(op.shape(index)); });
  add_method<Index, Index>(type, "shape_of_rank",
                           [](Op op, Index index, Index rank) { return to_python(op.shape(index, rank)); });
  add_method<Index>(type, "elements", [](Op op, Index index) { return to_python(op.elements(index)); });
  add_method<Text>(type, "attribute", [](Op op, Text name) { return to_python(op.attribute(text_from(name))); });
  add_method<Text, Text>(type, "require", [](Op op, Text condition, Text reason) {
    op.require(Condition(text_from(condition)), text_from(reason));
  });
  add_method<Text>(type, "proves", [](Op op, Text condition) { return op.proves(Condition(text_from(condition))); });
  add_method<Any, Any>(type, "broadcast", [](Op op, Any one, Any other) {
    return to_python(op.broadcast(vector_from(one, dim_from), vector_from(other, dim_from)));
  });
  add_method<Any>(type, "size_from_data", [](Op op, Any bounds) {
    return to_python(op.size_from_data(dim_from(bounds[0]), dim_from(bounds[1])));
  });
  add_method<Text>(type, "fail", [](Op op, Text message) { op.fail(text_from(message)); });
  add_method<Index, Any>(type, "set_output", [](Op op, Index index, Any element_and_shape) {
    op.set_output(index, element_from(element_and_shape[0]), shape_from(element_and_shape[1]));
  });
  add_method<Index, Index>(type, "set_output_like",
                           [](Op op, Index index, Index input) { op.set_output_like(index, input); });
  add_method<Index, Any>(type, "set_elements",
                         [](Op op, Index index, Any items) { op.set_elements(index, vector_from(items, dim_from)); });
}

std::optional<NodeInput> input_from(nb::handle input) {
  if (input.is_none()) return std::nullopt;
  NodeInput result{element_from(input.attr("element_type")), shape_from(input.attr("shape"))};
  const nb::object elements = input.attr("elements");
  if (elements.is_none()) return result;
  if (is_floating(result.element)) {
    result.reals = vector_from(elements, real_from);
  } else {
    result.integers = vector_from(elements, dim_from);
  }
  return result;
}

nb::object infer_single_node(const nb::str& domain, const nb::str& op_type, nb::handle inputs,
                             const nb::dict& attributes, std::size_t output_count, int opset, const Rules& rules) {
  NodeCall call{text_from(op_type), vector_from(inputs, input_from), {}, output_count, text_from(domain)};
  for (const auto [name, value] : attributes) call.attributes.push_back({text_from(name), attribute_from(value)});
  if (opset != 0) call.opset = opset;
  return to_python(infer_node(call, rules));
}

}  // namespace

void bind_rules(nb::module_& module) {
  bind_context(module);
  nb::class_<Rules>(module, "Rules")
      .def(nb::init<>())
      .def_static("none", &Rules::none)
      .def("add", &add_rule)
      .def("load", [](Rules& rules, const nb::str& path) { rules.load(text_from(path)); })
      .def("parse", [](Rules& rules, const nb::str& text) { rules.parse(text_from(text)); });
  module.def("infer_node", &infer_single_node);
}

}  // namespace trueshape::python
