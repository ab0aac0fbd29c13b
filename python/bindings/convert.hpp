#pragma once

// The library's data as Python objects, and back. The classes are those of the Python package.

#include <nanobind/nanobind.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trueshape/trueshape.hpp"

namespace trueshape::python {

namespace nb = nanobind;

// Takes what a function of Python's C API returns.
inline nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

nb::object data_class(const char* name);

// Bytes that are not UTF-8 survive the way there and back.
nb::object to_python(std::string_view text);
std::string text_from(nb::handle text);

inline nb::object to_python(const std::string& text) { return to_python(std::string_view(text)); }
template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
nb::object to_python(Number number) {
  return nb::cast(number);
}

nb::object to_python(const Dim& dim);
nb::object to_python(ElementType element);
nb::object to_python(const Sizes& sizes);
nb::object to_python(const Type& type);
nb::object to_python(const Tensor& tensor);
nb::object to_python(const Attribute::Value& value);  // None for a graph
nb::object to_python(const Coverage& coverage);
nb::object to_python(const Location& location);
nb::object to_python(const Operand& operand);
nb::object to_python(const Finding& finding);
nb::object to_python(const SizeRequirement& requirement);
nb::object to_python(const CheckResult& result);
nb::object to_python(const ExplanationStep& step);
nb::object to_python(const AxisExplanation& axis);
nb::object to_python(const Explanation& explanation);
nb::object to_python(const Change& change);
nb::object to_python(const BatchObstacle& obstacle);
nb::object to_python(const BatchReport& report);
nb::object to_python(const Amount& amount);
nb::object to_python(const ParameterGroup& group);
nb::object to_python(const OperatorCost& cost);
nb::object to_python(const Moment& moment);
nb::object to_python(const LiveTensor& tensor);
nb::object to_python(const Omission& omission);
nb::object to_python(const Fit& fit);
nb::object to_python(const CostReport& costs);

template <class Items, class Convert>
nb::object tuple_of(const Items& items, const Convert& convert) {
  const nb::object tuple = checked(PyTuple_New(std::ssize(items)));
  Py_ssize_t position = 0;
  for (const auto& item : items) PyTuple_SET_ITEM(tuple.ptr(), position++, nb::object(convert(item)).release().ptr());
  return tuple;
}

template <class T>
nb::object to_python(const std::vector<T>& items) {
  return tuple_of(items, [](const T& item) { return to_python(item); });
}

template <class T>
nb::object to_python(const std::optional<T>& item) {
  return item ? to_python(*item) : nb::none();
}

// The main graph, and the list of all values.
nb::tuple graph_to_python(Inference& inference);

// The type of each value by its name. Where scopes share a name, the first has it.
nb::dict types_to_python(Inference& inference);

Dim dim_from(nb::handle dim);
ElementType element_from(nb::handle element);
Sizes sizes_from(const nb::dict& sizes);
Attribute::Value attribute_from(nb::handle value);

template <class Convert>
auto vector_from(nb::handle items, const Convert& convert) {
  std::vector<decltype(convert(items))> result;
  for (const nb::handle item : nb::iter(items)) result.push_back(convert(item));
  return result;
}

inline std::optional<Shape> shape_from(nb::handle shape) {
  return shape.is_none() ? std::nullopt : std::optional(vector_from(shape, dim_from));
}

std::int64_t integer_from(nb::handle number);
inline double real_from(nb::handle number) { return static_cast<double>(nb::float_(number)); }

// Adds the classes and functions for custom rules.
void bind_rules(nb::module_& module);

}  // namespace trueshape::python
