// How the C API's values are laid out. tables.h has one entry for each struct and call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "ladder/c.h"

namespace ladder::python {

enum Kind : uint8_t {
  kBool,
  kInt32,
  kUint32,
  kInt64,
  kUint64,
  kSize,
  kDouble,
  kText,
  kBytes,
  kTime,
  kDuration,
  kScore,
  kTarget,
  kBatch,
  kEnum,
  kRecord,
  kHandle,
  // Functions. The first two are kept, and may run on the store's threads.
  kClock,
  kListener,
  kVisitor,
  kProgress,
  kBody,
};

enum ShapeFlag : uint8_t {
  kOptional = 1,
  kBoxed = 2,   // Behind a pointer, as a record or a handle always is.
  kList = 4,    // Of such values.
  kInline = 8,  // The list holds its records, and not pointers to them.
};

struct Shape {
  Kind kind;
  uint8_t flags = 0;
  uint16_t class_index = 0;  // Of an enum, a record, a handle, or a function's argument.

  bool Is(ShapeFlag flag) const { return (flags & flag) != 0; }
  Shape Without(int some) const { return {kind, static_cast<uint8_t>(flags & ~some), class_index}; }
};

struct Field {
  const char* name;
  std::size_t offset;
  Shape shape;
};

struct Class {
  const char* name;  // Empty for the arguments of an operation, which are a tuple.
  std::size_t size = 0;
  std::vector<Field> fields{};
};

// Room for any parameter.
using Slot = ladder_score;
inline constexpr std::size_t kMostParameters = 10;

struct Function {
  const char* name;
  ladder_code (*invoke)(const Slot* arguments);
  std::vector<Shape> parameters;
  std::optional<Shape> result{};
};

template <typename T>
T Load(const void* place) {
  T value;
  std::memcpy(&value, place, sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
  return value;
}

template <typename T>
void Put(void* place, const T& value) {
  std::memcpy(place, &value, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
}

template <typename... T>
ladder_code InvokeWith(ladder_code (*function)(T...), const Slot* arguments) {
  static_assert(sizeof...(T) <= kMostParameters);
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return function(Load<T>(arguments + kIndex)...);
  }
  (std::index_sequence_for<T...>());
}

template <auto kFunction>
inline constexpr auto kInvoke =
    [](const Slot* arguments) { return InvokeWith(kFunction, arguments); };

}  // namespace ladder::python
