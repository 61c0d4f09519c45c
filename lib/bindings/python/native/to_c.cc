// From Python's values to C's.
#include <string_view>

#include "bindings/python/native/runtime.h"

namespace ladder::python {
namespace {

[[noreturn]] void RaiseExpected(const char* what, PyObject* found) {
  PyErr_Format(PyExc_TypeError, "expected %s, not %R", what, Py_TYPE(found));
  throw Raised();
}

template <typename T>
T NumberOf(PyObject* value) {
  int overflow = 0;
  const int64_t number = PyLong_AsLongLongAndOverflow(value, &overflow);
  if (number == -1 && PyErr_Occurred() != nullptr) throw Raised();
  if (overflow == 0 && std::in_range<T>(number)) return static_cast<T>(number);
  if (overflow > 0 && std::same_as<T, uint64_t>) {
    const uint64_t large = PyLong_AsUnsignedLongLong(value);
    if (PyErr_Occurred() != nullptr) throw Raised();
    return static_cast<T>(large);
  }
  PyErr_Format(PyExc_OverflowError, "%R is out of range", value);
  throw Raised();
}

double DoubleOf(PyObject* value) {
  const double number = PyFloat_AsDouble(value);
  if (number == -1 && PyErr_Occurred() != nullptr) throw Raised();
  return number;
}

bool IsText(PyObject* value) { return PyUnicode_Check(value) || PyBytes_Check(value); }

// A copy, because another thread may drop the original while the call runs.
ladder_bytes BytesOf(Frame& frame, PyObject* value) {
  Py_ssize_t size = 0;
  const char* data = nullptr;
  Ref escaped;
  if (!IsText(value)) RaiseExpected("str or bytes", value);
  if (PyUnicode_Check(value) && (data = PyUnicode_AsUTF8AndSize(value, &size)) == nullptr) {
    PyErr_Clear();
    escaped = Own(PyUnicode_AsEncodedString(value, "utf-8", "surrogateescape"));
    value = escaped.get();
  }
  if (data == nullptr) {
    data = PyBytes_AsString(value);
    size = PyBytes_Size(value);
  }
  return {static_cast<char*>(std::memcpy(frame.Take(size), data, size)),
          static_cast<std::size_t>(size)};
}

void AppendValue(ladder_score& score, PyObject* value) {
  if (score.size == std::size(score.values)) return;  // The library refuses that many.
  if (PyBool_Check(value)) RaiseExpected("a number", value);
  score.is_double[score.size] = !PyLong_Check(value) && PyFloat_Check(value);
  if (score.is_double[score.size]) {
    score.values[score.size++].as_double = DoubleOf(value);
  } else {
    score.values[score.size++].as_int = NumberOf<int64_t>(value);
  }
}

ladder_score ScoreOf(PyObject* value) {
  ladder_score score{};
  if (PyLong_CheckExact(value) || !(PyTuple_Check(value) || PyList_Check(value))) {
    AppendValue(score, value);
    return score;
  }
  const Ref values = Own(PySequence_Tuple(value));
  for (Py_ssize_t i = 0; i < PyTuple_Size(values.get()); ++i)
    AppendValue(score, PyTuple_GetItem(values.get(), i));
  return score;
}

Ref Attribute(PyObject* value, PyObject* name, const char* expected) {
  Ref found(PyObject_GetAttr(value, name));
  if (!found) RaiseExpected(expected, value);
  return found;
}

const void* HandleOf(PyObject* value, const char* expected) {
  return reinterpret_cast<const void*>(
      NumberOf<uint64_t>(Attribute(value, bound.handle_name, expected).get()));
}

void FillRecord(Frame& frame, PyObject* value, const Bound::OfClass& of, char* place) {
  if (!PyObject_TypeCheck(value, reinterpret_cast<PyTypeObject*>(of.type)))
    RaiseExpected(of.layout->name, value);
  Put(place, of.layout->size);
  for (std::size_t i = 0; i < of.names.size(); ++i) {
    const Field& field = of.layout->fields[i];
    ToC(frame, Own(PyObject_GetAttr(value, of.names[i])).get(), field.shape, place + field.offset);
  }
}

ladder_batch BatchOf(Frame& frame, PyObject* batch) {
  const Ref all = Own(PySequence_Tuple(Attribute(batch, bound.operations_name, "a Batch").get()));
  const auto count = static_cast<std::size_t>(PyTuple_Size(all.get()));
  auto* operations =
      reinterpret_cast<ladder_operation*>(frame.Take(count * sizeof(ladder_operation)));
  for (std::size_t i = 0; i < count; ++i) {
    PyObject* given = PyTuple_GetItem(all.get(), static_cast<Py_ssize_t>(i));
    const auto kind = NumberOf<uint32_t>(PyTuple_GetItem(given, 0));
    operations[i].struct_size = sizeof(ladder_operation);
    operations[i].kind = static_cast<ladder_operation_kind>(kind);
    Py_ssize_t next = 1;
    for (const Field& field : bound.classes[bound.operations[kind - 1]].layout->fields) {
      ToC(frame, PyTuple_GetItem(given, next++), field.shape,
          reinterpret_cast<char*>(&operations[i].as) + field.offset);
    }
  }
  return {operations, count};
}

ladder_text_list ListOf(Frame& frame, PyObject* value, Shape shape) {
  if (IsText(value)) RaiseExpected("a list", value);
  const Ref all = Own(PySequence_Tuple(value));
  const Bound::OfClass& of = bound.classes[shape.class_index];
  const std::size_t stride = shape.Is(kInline)
                                 ? of.layout->size
                                 : (shape.kind == kRecord ? sizeof(void*) : sizeof(ladder_bytes));
  const auto count = static_cast<std::size_t>(PyTuple_Size(all.get()));
  char* items = frame.Take(count * stride);
  for (std::size_t i = 0; i < count; ++i) {
    PyObject* item = PyTuple_GetItem(all.get(), static_cast<Py_ssize_t>(i));
    shape.Is(kInline) ? FillRecord(frame, item, of, items + i * stride)
                      : ToC(frame, item, shape.Without(kList), items + i * stride);
  }
  return {reinterpret_cast<ladder_text*>(items), count};
}

}  // namespace

void ToC(Frame& frame, PyObject* value, Shape shape, void* place) {
  if (value == Py_None && shape.Is(kOptional) && shape.kind != kProgress) return;
  if (shape.Is(kList)) return Put(place, ListOf(frame, value, shape));
  if (shape.Is(kBoxed)) {
    char* box = frame.Take(sizeof(int64_t));
    ToC(frame, value, shape.Without(kBoxed), box);
    return Put(place, box);
  }
  switch (shape.kind) {
    case kBool:
      if (!PyBool_Check(value)) RaiseExpected("a bool", value);
      return Put(place, value == Py_True);
    case kInt32:
    case kEnum:
      return Put(place, NumberOf<int32_t>(value));
    case kUint32:
      return Put(place, NumberOf<uint32_t>(value));
    case kInt64:
      return Put(place, NumberOf<int64_t>(value));
    case kUint64:
    case kSize:
      return Put(place, NumberOf<uint64_t>(value));
    case kDouble:
      return Put(place, DoubleOf(value));
    case kText:
    case kBytes:
      return Put(place, BytesOf(frame, value));
    case kTime:
    case kDuration:
      return Put(
          place,
          NumberOf<int64_t>(
              CallWith(shape.kind == kTime ? bound.from_time : bound.from_duration, value).get()));
    case kScore:
      return Put(place, ScoreOf(value));
    case kTarget:
      return Put(place, IsText(value)
                            ? ladder_target{nullptr, BytesOf(frame, value)}
                            : ladder_target{HandleOf(value, "a Board, a Series or a name"), {}});
    case kBatch:
      return Put(place, BatchOf(frame, value));
    case kRecord: {
      const Bound::OfClass& of = bound.classes[shape.class_index];
      char* record = frame.Take(of.layout->size);
      FillRecord(frame, value, of, record);
      return Put(place, record);
    }
    case kHandle:
      return Put(place, HandleOf(value, bound.classes[shape.class_index].layout->name));
    case kClock:
    case kListener:
    case kVisitor:
    case kProgress:
    case kBody:
      if (PyCallable_Check(value) == 0 && (value != Py_None || shape.kind != kProgress))
        RaiseExpected("a function", value);
      return frame.Wrap(value, shape, place);
  }
}

}  // namespace ladder::python
