// From C's values to Python's.
#include "bindings/python/native/runtime.h"

namespace ladder::python {
namespace {

Ref NewInstance(const Bound::OfClass& of) {
  return Own(PyType_GenericAlloc(reinterpret_cast<PyTypeObject*>(of.type), 0));
}

// Its slots are filled directly, which is several times as fast as calling its class.
Ref RecordAt(const Bound::OfClass& of, const char* place) {
  Ref record = NewInstance(of);
  for (std::size_t i = 0; i < of.slots.size(); ++i) {
    const Field& field = of.layout->fields[i];
    Put(reinterpret_cast<char*>(record.get()) + of.slots[i],
        FromC(field.shape, place + field.offset).release());
  }
  return record;
}

Ref ScoreAt(const ladder_score& score) {
  const auto value = [&](std::size_t i) {
    return Own(score.is_double[i] ? PyFloat_FromDouble(score.values[i].as_double)
                                  : PyLong_FromLongLong(score.values[i].as_int));
  };
  if (score.size == 1) return value(0);
  Ref values = Own(PyTuple_New(score.size));
  for (uint8_t i = 0; i < score.size; ++i) PyTuple_SetItem(values.get(), i, value(i).release());
  return values;
}

Ref ListAt(Shape item, const ladder_text_list& list) {
  const std::size_t stride = item.kind == kRecord ? sizeof(void*) : sizeof(ladder_bytes);
  Ref items = Own(PyTuple_New(static_cast<Py_ssize_t>(list.count)));
  for (std::size_t i = 0; i < list.count; ++i) {
    PyTuple_SetItem(items.get(), static_cast<Py_ssize_t>(i),
                    FromC(item, reinterpret_cast<const char*>(list.items) + i * stride).release());
  }
  return items;
}

}  // namespace

Ref FromC(Shape shape, const void* place) {
  // Whatever can be absent is then zero in its first word.
  if (shape.Is(kOptional) && Load<uint64_t>(place) == 0) return Share(Py_None);
  if (shape.Is(kBoxed)) return FromC(shape.Without(kBoxed | kOptional), Load<const void*>(place));
  if (shape.Is(kList)) return ListAt(shape.Without(kList), Load<ladder_text_list>(place));
  const Bound::OfClass& of = bound.classes[shape.class_index];
  switch (shape.kind) {
    case kBool:
      return Share(Load<bool>(place) ? Py_True : Py_False);
    case kInt32:
      return Own(PyLong_FromLong(Load<int32_t>(place)));
    case kUint32:
      return Own(PyLong_FromUnsignedLong(Load<uint32_t>(place)));
    case kUint64:
    case kSize:
      return Own(PyLong_FromUnsignedLongLong(Load<uint64_t>(place)));
    case kDouble:
      return Own(PyFloat_FromDouble(Load<double>(place)));
    case kText:
    case kBytes: {
      const auto [data, size] = Load<ladder_bytes>(place);
      const auto length = static_cast<Py_ssize_t>(size);
      return Own(shape.kind == kText ? PyUnicode_DecodeUTF8(data, length, "surrogateescape")
                                     : PyBytes_FromStringAndSize(data, length));
    }
    case kTime:
    case kDuration:
      return CallWith(shape.kind == kTime ? bound.to_time : bound.to_duration,
                      FromC({kInt64}, place).get());
    case kScore:
      return ScoreAt(Load<ladder_score>(place));
    case kEnum:
      // A later library may have more constants.
      if (Load<int32_t>(place) >= PyTuple_Size(of.members)) return FromC({kInt32}, place);
      return Share(PyTuple_GetItem(of.members, Load<int32_t>(place)));
    case kRecord:
      return RecordAt(of, Load<const char*>(place));
    case kHandle: {
      Ref handle = NewInstance(of);
      if (PyObject_SetAttr(handle.get(), bound.handle_name, FromC({kUint64}, place).get()) != 0)
        throw Raised();
      return handle;
    }
    default:
      return Own(PyLong_FromLongLong(Load<int64_t>(place)));
  }
}

}  // namespace ladder::python
