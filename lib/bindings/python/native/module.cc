// ladder._native: a function for each call of the C API, which runs without the GIL.
#include "bindings/python/native/runtime.h"

// After Python.h.
#include <structmember.h>

#include <string_view>

#include "bindings/python/native/tables.h"

namespace ladder::python {
namespace {

using Given = std::unique_ptr<const void, void (*)(const void*)>;

Ref CallLibrary(const Function& function, PyObject* const* arguments, Py_ssize_t count) {
  if (count != std::ssize(function.parameters) || bound.classes.empty()) {
    PyErr_Format(PyExc_TypeError, "%s is only for the package itself", function.name);
    throw Raised();
  }
  Frame frame;
  std::array<Slot, kMostParameters> slots;
  Slot* next = slots.data();
  for (const Shape shape : function.parameters) ToC(frame, *arguments++, shape, &(*next++ = {}));
  Slot out{};
  char* message = nullptr;
  if (function.result) Put(next++, &out);
  Put(next, &message);

  PyThreadState* thread = PyEval_SaveThread();
  const ladder_code code = function.invoke(slots.data());
  PyEval_RestoreThread(thread);

  const Given owned_message(message, ladder_free);
  // A visitor that raises only stops the call, which then succeeds.
  const Shape shape = function.result.value_or(Shape{kBool});
  const Given block(shape.Is(kBoxed) || shape.kind == kRecord ? Load<const void*>(&out) : nullptr,
                    ladder_free);
  frame.RaiseFromFunction();
  if (code != LADDER_OK) {
    const Ref error = Own(PyObject_CallFunction(bound.make_error, "iy", code,
                                                message != nullptr ? message : "out of memory"));
    PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(error.get())), error.get());
    throw Raised();
  }
  if (!function.result) return Share(Py_None);
  Ref result = FromC(shape, &out);
  return shape.Is(kList) ? Own(PySequence_List(result.get())) : std::move(result);
}

PyObject* Dispatch(PyObject* index, PyObject* const* arguments, Py_ssize_t count) {
  return Catching(
      [&] { return CallLibrary(all_functions[PyLong_AsSize_t(index)], arguments, count); });
}

// The last handle of a store waits for its threads, which may be waiting for the GIL.
PyObject* Free(PyObject* /*module*/, PyObject* handle) {
  const void* given = PyLong_AsVoidPtr(handle);
  if (PyErr_Occurred() != nullptr) return nullptr;
  PyThreadState* thread = PyEval_SaveThread();
  ladder_free(given);
  PyEval_RestoreThread(thread);
  Py_RETURN_NONE;
}

Bound::OfClass BindClass(const Class& layout, PyObject* type) {
  Bound::OfClass of{&layout, type};
  if (PyObject_HasAttrString(type, "__members__") != 0)
    of.members = Own(PySequence_Tuple(type)).release();
  for (const Field& field : layout.fields) {
    of.names.push_back(Own(PyUnicode_InternFromString(field.name)).release());
    const auto* member = static_cast<PyMemberDef*>(
        PyType_GetSlot(reinterpret_cast<PyTypeObject*>(type), Py_tp_members));
    while (member->name != std::string_view(field.name)) ++member;
    of.slots.push_back(member->offset);
  }
  return of;
}

PyObject* Bind(PyObject* /*module*/, PyObject* names) {
  const auto find = [&](const char* name) {
    return Own(PyMapping_GetItemString(names, name)).release();
  };
  return Catching([&] {
    Bound all{.operations = all_operations,
              .handle_name = Own(PyUnicode_InternFromString("_handle")).release(),
              .operations_name = Own(PyUnicode_InternFromString("_operations")).release(),
              .from_time = find("from_time"),
              .to_time = find("to_time"),
              .from_duration = find("from_duration"),
              .to_duration = find("to_duration"),
              .make_error = find("make_error")};
    for (const Class& layout : all_classes) {
      all.classes.push_back(*layout.name != 0 ? BindClass(layout, find(layout.name))
                                              : Bound::OfClass{&layout});
    }
    bound = std::move(all);
    return Share(Py_None);
  });
}

PyObject* Stop(PyObject* /*module*/, PyObject* /*nothing*/) {
  StopCallbacks();
  Py_RETURN_NONE;
}

Ref MakeModule() {
  static PyMethodDef methods[] = {{"free", Free, METH_O, nullptr},
                                  {"bind", Bind, METH_O, nullptr},
                                  {"stop_callbacks", Stop, METH_NOARGS, nullptr},
                                  {}};
  static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "ladder._native", nullptr, -1, methods};
  if (ladder_abi_version() < LADDER_ABI_VERSION) {
    PyErr_SetString(PyExc_ImportError, "libladder_c is older than this package");
    throw Raised();
  }
  Ref module = Own(PyModule_Create(&definition));
  for (std::size_t i = 0; i < all_functions.size(); ++i) {
    const auto dispatch = reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(Dispatch));
    auto* method = new PyMethodDef{all_functions[i].name, dispatch, METH_FASTCALL, nullptr};
    const Ref function = Own(PyCFunction_New(method, Own(PyLong_FromSize_t(i)).get()));
    if (PyModule_AddObjectRef(module.get(), method->ml_name, function.get()) != 0) throw Raised();
  }
  return module;
}

}  // namespace
}  // namespace ladder::python

PyMODINIT_FUNC PyInit__native() {  // NOLINT(readability-identifier-naming)
  return ladder::python::Catching(ladder::python::MakeModule);
}
