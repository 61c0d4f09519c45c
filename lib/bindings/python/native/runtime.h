// What the parts of the extension share. All of it requires the GIL.
#pragma once

#include <Python.h>

#include <array>
#include <atomic>
#include <memory>
#include <memory_resource>
#include <vector>

#include "bindings/python/native/schema.h"

namespace ladder::python {

// Thrown while Python's own exception is set.
struct Raised {};

struct Decref {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Ref = std::unique_ptr<PyObject, Decref>;

// Takes a new reference, or throws for the null that a failed call gives.
inline Ref Own(PyObject* object) {
  if (object == nullptr) throw Raised();
  return Ref(object);
}
inline Ref Share(PyObject* object) { return Ref(Py_NewRef(object)); }
inline Ref CallWith(PyObject* function, PyObject* argument) {
  return Own(PyObject_CallFunctionObjArgs(function, argument, nullptr));
}

// Where Python calls in: it gives what `work` gives, or null with an exception set.
template <typename Work>
PyObject* Catching(const Work& work) {
  try {
    return work().release();
  } catch (const Raised&) {
    return nullptr;
  } catch (const std::bad_alloc&) {
    return PyErr_NoMemory();
  }
}

// The package's own classes and functions, which last as long as the process.
struct Bound {
  struct OfClass {
    const Class* layout = nullptr;
    PyObject* type = nullptr;
    PyObject* members = nullptr;    // Of an enum, as a tuple.
    std::vector<PyObject*> names;   // Of a record's fields,
    std::vector<Py_ssize_t> slots;  // and where an instance keeps them.
  };

  std::vector<OfClass> classes;
  std::vector<uint16_t> operations;
  PyObject* handle_name = nullptr;
  PyObject* operations_name = nullptr;
  PyObject* from_time = nullptr;
  PyObject* to_time = nullptr;
  PyObject* from_duration = nullptr;
  PyObject* to_duration = nullptr;
  PyObject* make_error = nullptr;
};
inline Bound& bound = *new Bound();

struct Callback;

// The memory and the functions of one call's arguments.
class Frame {
 public:
  Frame() = default;
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame();

  // All zero.
  char* Take(std::size_t bytes) {
    return static_cast<char*>(std::memset(memory_.allocate(bytes + 1), 0, bytes));
  }
  void Wrap(PyObject* function, Shape shape, void* place);
  // Raises again what one of its functions raised, if any did.
  void RaiseFromFunction();

 private:
  std::array<char, 1024> first_bytes_;
  std::pmr::monotonic_buffer_resource memory_{first_bytes_.data(), first_bytes_.size()};
  std::vector<Callback*> callbacks_;
};

// `place` is all zero.
void ToC(Frame& frame, PyObject* value, Shape shape, void* place);
Ref FromC(Shape shape, const void* place);
// As the last thing before the interpreter ends: no other thread enters it again.
void StopCallbacks();

}  // namespace ladder::python
