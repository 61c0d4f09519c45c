// Turns a C++ result into C structs, all in one block.
#pragma once

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <memory>
#include <new>
#include <optional>
#include <string_view>

#include "c/fields.h"

namespace ladder::c {

template <typename T>
inline constexpr bool kIsOptional = false;
template <typename T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <typename C>
concept Record = requires(C c) {
  c.struct_size;
};
template <typename C>
concept List = requires(C c) {
  c.items[c.count];
};

// A result is gone through twice: without a block to learn its size, and then to fill one.
class Packer {
 public:
  explicit Packer(char* block = nullptr) : block_(block) {}

  std::size_t size() const { return size_; }

  template <typename C, typename T>
  void Put(C& to, const T& from) {
    if constexpr (kIsOptional<T>) {
      if (from) Put(to, *from);
    } else if constexpr (std::is_pointer_v<C>) {
      to = PutEach<std::remove_const_t<std::remove_pointer_t<C>>>(&from, 1);
    } else if constexpr (List<C>) {
      to.count = std::size(from);
      to.items = PutEach<std::remove_cvref_t<decltype(*to.items)>>(std::begin(from), to.count);
    } else if constexpr (Record<C>) {
      to.struct_size = sizeof(C);
      VisitFields(to, from, [this](auto& field, const auto& value) { this->Put(field, value); });
    } else if constexpr (std::is_enum_v<T>) {
      to = static_cast<C>(static_cast<int>(from) + kEnumShift<T>);
    } else if constexpr (std::is_arithmetic_v<T>) {
      to = C{from};
    } else if constexpr (std::same_as<T, std::filesystem::path>) {
      to = Plain(from.native());
    } else {
      to = Plain(from);
    }
  }

 private:
  template <typename C>
  C* Take(std::size_t count) {
    size_ = (size_ + alignof(C) - 1) / alignof(C) * alignof(C);
    char* place = block_ != nullptr ? block_ + size_ : nullptr;
    size_ += count * sizeof(C);  // NOLINT(bugprone-sizeof-expression): C may be a pointer.
    return reinterpret_cast<C*>(place);
  }

  template <typename C, typename Iterator>
  C* PutEach(Iterator from, std::size_t count) {
    C* items = Take<C>(count);
    for (std::size_t i = 0; i < count; ++i, ++from) {
      C measured;
      Put(*new (items != nullptr ? items + i : &measured) C(), *from);
    }
    return items;
  }

  ladder_bytes Plain(std::string_view bytes) {
    char* copy = Take<char>(bytes.size() + 1);
    if (copy != nullptr) copy[bytes.copy(copy, bytes.size())] = 0;
    return {copy, bytes.size()};
  }
  static ladder_score Plain(const Score& score) {
    ladder_score plain{.size = static_cast<uint8_t>(score.size())};
    for (std::size_t i = 0; i < score.size(); ++i) {
      plain.is_double[i] = score[i].is_double();
      if (plain.is_double[i]) {
        plain.values[i].as_double = score[i].AsDouble();
      } else {
        plain.values[i].as_int = score[i].AsInt();
      }
    }
    return plain;
  }
  static ladder_duration Plain(std::chrono::milliseconds span) { return span.count(); }
  static ladder_time Plain(Time time) { return time.time_since_epoch().count(); }
  static ladder_time Plain(std::chrono::year_month_day date) {
    return Plain(Time(std::chrono::sys_days(date)));
  }

  char* const block_;
  std::size_t size_ = 0;
};

template <typename C>
using Packed = std::unique_ptr<C, decltype(&std::free)>;

// Null for nullopt. The struct comes first in its block, so freeing it frees all.
template <typename C, typename T>
Packed<C> Pack(const T& result) {
  C* root = nullptr;
  Packer measure;
  measure.Put(root, result);
  if (measure.size() == 0) return {nullptr, std::free};
  void* block = std::malloc(measure.size());
  if (block == nullptr) throw std::bad_alloc();
  Packer(static_cast<char*>(block)).Put(root, result);
  return {static_cast<C*>(block), std::free};
}

}  // namespace ladder::c
