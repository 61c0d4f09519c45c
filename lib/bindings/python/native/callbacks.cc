// Python's functions, for the library to call.
#include <thread>

#include "bindings/python/native/runtime.h"

namespace ladder::python {

struct Callback {
  Ref function;
  Shape shape;
  std::atomic<int> holders = 1;
  std::array<Ref, 3> raised{};  // As PyErr_Fetch gives it.
};

namespace {

std::atomic<bool> callbacks_stopped = false;
std::atomic<int> threads_inside = 0;
thread_local bool is_ending_interpreter = false;

// Any other thread that asked for the GIL while the interpreter ends would be ended on the spot.
template <typename Work>
bool WithGil(const Work& work) {
  bool answer = false;
  ++threads_inside;
  if (!callbacks_stopped || is_ending_interpreter) {
    const PyGILState_STATE state = PyGILState_Ensure();
    answer = work();
    PyGILState_Release(state);
  }
  --threads_inside;
  return answer;
}

Ref Answer(const Callback& callback, void* argument) {
  const Kind kind = callback.shape.kind;
  PyObject* function = callback.function.get();
  if (kind == kProgress && PyErr_CheckSignals() != 0) throw Raised();
  if (function == Py_None) return Share(Py_None);
  if (kind == kClock) {
    Frame frame;
    ToC(frame, Own(PyObject_CallNoArgs(function)).get(), {kTime}, argument);
    return Share(Py_None);
  }
  return CallWith(
      function,
      FromC({kind == kBody ? kHandle : kRecord, 0, callback.shape.class_index}, &argument).get());
}

bool CallPython(void* context, void* argument) {
  Callback& callback = *static_cast<Callback*>(context);
  const Kind kind = callback.shape.kind;
  return WithGil([&] {
    callback.raised = {};
    const Ref answer(Catching([&] { return Answer(callback, argument); }));
    if (answer) return answer.get() != Py_False || kind == kListener;
    if (kind <= kListener) {
      PyErr_WriteUnraisable(callback.function.get());
    } else {
      std::array<PyObject*, 3> parts{};
      PyErr_Fetch(&parts[0], &parts[1], &parts[2]);
      callback.raised = {Ref(parts[0]), Ref(parts[1]), Ref(parts[2])};
    }
    return false;
  });
}

void KeepPython(void* context, int change) {
  auto* callback = static_cast<Callback*>(context);
  if ((callback->holders += change) > 0) return;
  WithGil([&] {
    delete callback;
    return true;
  });
}

}  // namespace

Frame::~Frame() {
  for (Callback* callback : callbacks_) KeepPython(callback, -1);
}

void Frame::Wrap(PyObject* function, Shape shape, void* place) {
  callbacks_.reserve(callbacks_.size() + 1);
  callbacks_.push_back(new Callback{Share(function), shape});
  // All of the C API's functions are laid out like this one.
  struct {
    bool (*call)(void*, void*);
    void* context;
    void (*keep)(void*, int);
  } wrapped{CallPython, callbacks_.back(), KeepPython};
  static_assert(sizeof(wrapped) == sizeof(ladder_clock));
  Put(place, wrapped);
}

void Frame::RaiseFromFunction() {
  for (Callback* callback : callbacks_) {
    auto& [type, value, traceback] = callback->raised;
    if (!type) continue;
    PyErr_Restore(type.release(), value.release(), traceback.release());
    throw Raised();
  }
}

void StopCallbacks() {
  callbacks_stopped = true;
  is_ending_interpreter = true;
  PyThreadState* thread = PyEval_SaveThread();
  while (threads_inside > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  PyEval_RestoreThread(thread);
}

}  // namespace ladder::python
