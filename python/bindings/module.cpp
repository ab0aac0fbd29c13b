#include <nanobind/nanobind.h>

#include <cstddef>

#include "trueshape/error.hpp"
#include "trueshape/infer_shapes.hpp"

namespace nb = nanobind;

namespace {

nb::bytes infer_shapes(const nb::bytes& model) {
  const std::string_view input(model.c_str(), model.size());
  nb::object output;
  // The library writes straight into the bytes object that Python receives.
  const auto allocate = [&output](std::size_t size) {
    const nb::gil_scoped_acquire gil;
    output = nb::steal(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size)));
    if (!output.is_valid()) throw nb::python_error();
    return PyBytes_AsString(output.ptr());
  };
  {
    const nb::gil_scoped_release released;
    trueshape::infer_shapes(input, trueshape::Options{}, allocate);
  }
  return nb::borrow<nb::bytes>(output);
}

}  // namespace

NB_MODULE(_core, module) {
  const nb::exception<trueshape::Error> error(module, "Error");
  module.def("infer_shapes", &infer_shapes, nb::arg("model"));
}
