// The module trueshape._core, which only the package calls. Its types are in _core.pyi.

#include "convert.hpp"

namespace trueshape::python {
namespace {

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

// The library writes straight into the object that Python receives.
nb::bytes new_bytes(std::size_t size) {
  PyObject* bytes = PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size));
  if (bytes == nullptr) throw nb::python_error();
  return nb::steal<nb::bytes>(bytes);
}

nb::object infer_shapes_of(const nb::bytes& model) {
  const std::string_view input(model.c_str(), model.size());
  nb::object output;
  const auto allocate = [&output](std::size_t size) {
    const nb::gil_scoped_acquire gil;
    output = new_bytes(size);
    return PyBytes_AS_STRING(output.ptr());
  };
  without_gil([&] { infer_shapes(input, {}, {}, allocate); });
  return output;
}

Model model_from(nb::handle source) {
  if (!nb::isinstance<nb::bytes>(source)) {
    const std::string path = text_from(source);
    return without_gil([&] { return Model::load(path); });
  }
  const std::shared_ptr<PyObject> owner(source.inc_ref().ptr(), [](PyObject* bytes) {
    const nb::gil_scoped_acquire gil;
    Py_DECREF(bytes);
  });
  const std::string_view bytes(PyBytes_AS_STRING(source.ptr()), PyBytes_GET_SIZE(source.ptr()));
  return without_gil([&] { return Model::view(bytes, owner); });
}

// A model with all that is said of it.
struct Request {
  Request(nb::handle source, const nb::dict& text, Rules given) : model(model_from(source)), rules(std::move(given)) {
    options = parse_options({.dims = vector_from(text["dims"], text_from),
                             .input_shapes = vector_from(text["input_shapes"], text_from),
                             .input_shapes_json = text_from(text["input_shapes_json"]),
                             .values = vector_from(text["values"], text_from),
                             .assumptions = vector_from(text["assume"], text_from),
                             .policy = text_from(text["policy"]),
                             .freeze_defaults = nb::cast<bool>(text["freeze_defaults"])},
                            model);
  }

  Model model;
  Rules rules;
  Options options;
};

template <class... Details>
void raise(const char* name, const Error& error, const Details&... details) {
  const nb::object type = data_class(name);
  PyErr_SetObject(type.ptr(), type(to_python(std::string_view(error.what())), to_python(details)...).ptr());
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const RefusedError& error) {
    raise("RefusedError", error, error.findings, error.code, error.node);
  } catch (const ModelError& error) {
    raise("ModelError", error, error.findings);
  } catch (const FileError& error) {
    raise("FileError", error);
  } catch (const UsageError& error) {
    raise("UsageError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

void bind_dims(nb::module_& module) {
  module.def("simplify", [](const nb::str& text) { return to_python(dim_from(text)); });
  module.def("names", [](nb::handle dim) { return to_python(dim_from(dim).names()); });
  module.def("substitute", [](nb::handle dim, const nb::dict& sizes) {
    return to_python(dim_from(dim).substitute(sizes_from(sizes)));
  });
  module.def("evaluate",
             [](nb::handle dim, const nb::dict& sizes) { return dim_from(dim).evaluate(sizes_from(sizes)); });
  module.def("decide", [](const nb::str& condition, const nb::dict& sizes) {
    return to_python(Condition(text_from(condition)).decide(sizes_from(sizes)));
  });
}

void bind_data(nb::module_& module) {
  nb::class_<Tensor>(module, "Tensor")
      .def_static("parse", [](const nb::bytes& proto) { return Tensor::parse({proto.c_str(), proto.size()}); })
      .def("integers", [](const Tensor& tensor) { return to_python(tensor.integers()); })
      .def("reals", [](const Tensor& tensor) { return to_python(tensor.reals()); })
      .def("proto", [](const Tensor& tensor) { return nb::bytes(tensor.proto().data(), tensor.proto().size()); });

  nb::class_<OutputModel>(module, "OutputModel")
      .def("to_bytes",
           [](const OutputModel& model) {
             nb::bytes bytes = new_bytes(model.size());
             without_gil([&] { model.copy_to(PyBytes_AS_STRING(bytes.ptr())); });
             return bytes;
           })
      .def("save", [](const OutputModel& model, const nb::str& name) {
        const std::string path = text_from(name);
        const auto heed_interrupt = [](std::uint64_t, std::uint64_t) {
          const nb::gil_scoped_acquire gil;
          if (PyErr_CheckSignals() != 0) throw nb::python_error();
        };
        return to_python(without_gil([&] { return model.save(path, heed_interrupt); }));
      });
}

// The package calls the methods of one Inference under a lock.
void bind_inference(nb::module_& module) {
  nb::class_<Inference>(module, "Inference")
      .def("graph",
           [](Inference& self) {
             without_gil([&] { self.graph(); });
             return graph_to_python(self);
           })
      .def("types",
           [](Inference& self) {
             without_gil([&] { self.graph(); });
             return types_to_python(self);
           })
      .def("coverage", [](Inference& self) { return to_python(without_gil([&] { return self.coverage(); })); })
      .def("findings", [](Inference& self) { return to_python(without_gil([&] { return self.findings(); })); })
      .def("check", [](Inference& self) { return to_python(without_gil([&] { return self.check(); })); })
      .def("sample_sizes", [](Inference& self) { return to_python(without_gil([&] { return self.sample_sizes(); })); })
      .def("track_batch",
           [](Inference& self, nb::handle choices) {
             const std::vector<std::string> batch = vector_from(choices, text_from);
             return to_python(without_gil([&] { return self.track_batch(batch); }));
           })
      .def("annotated", [](Inference& self) { return without_gil([&] { return self.annotated(); }); })
      .def("raise_if_errors", [](Inference& self) { without_gil([&] { self.throw_if_errors(); }); })
      .def(
          "explain",
          [](Inference& self, const nb::str& name, nb::handle number) {
            const std::string tensor = text_from(name);
            const std::optional<int> axis = number.is_none() ? std::nullopt : std::optional(nb::cast<int>(number));
            return to_python(without_gil([&] { return self.explain(tensor, axis); }));
          },
          nb::arg("tensor"), nb::arg("axis").none());
}

nb::tuple fix_model(const Request& request, const nb::dict& flags) {
  const FixOptions rewrites{.fold = nb::cast<bool>(flags["fold"]),
                            .remove_batch = nb::cast<bool>(flags["remove_batch"]),
                            .dynamic_batch = nb::cast<bool>(flags["dynamic_batch"]),
                            .particle_transformer = nb::cast<bool>(flags["particle_transformer"]),
                            .batch = vector_from(flags["batch"], text_from)};
  FixResult result = without_gil([&] { return fix(request.model, rewrites, request.options, request.rules); });
  return nb::make_tuple(std::move(result.model), to_python(result.changes), to_python(result.warnings));
}

// An empty text stands for an argument that is not given.
nb::object report_on(const Request& request, const nb::dict& wishes) {
  const std::string fit = text_from(wishes["fit"]);
  const std::string page = text_from(wishes["page"]);
  const std::vector<std::string> batch = vector_from(wishes["batch"], text_from);
  std::optional<Budget> budget;
  if (!fit.empty()) budget = Budget{parse_bytes(fit), text_from(wishes["solve"])};
  return to_python(without_gil([&] {
    Report report(request.model, request.options, request.rules);
    if (!page.empty()) report.save_page(page, batch);
    return report.costs(budget);
  }));
}

void bind_all(nb::module_& module) {
  // A rule that refers to its own Rules makes a cycle that the collector cannot see, and lives until the exit.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(&translate);
  bind_dims(module);
  bind_data(module);
  bind_rules(module);
  bind_inference(module);
  nb::class_<Request>(module, "Request")
      .def(nb::init<nb::handle, const nb::dict&, Rules>())
      .def("infer",
           [](const Request& self) {
             return without_gil([&] { return Inference(self.model, self.options, self.rules); });
           })
      .def("fix", &fix_model)
      .def("report", &report_on);
  module.def("infer_shapes", &infer_shapes_of);
  module.attr("version") = TRUESHAPE_VERSION;
}

}  // namespace
}  // namespace trueshape::python

NB_MODULE(_core, module) { trueshape::python::bind_all(module); }
