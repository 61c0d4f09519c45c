// Turns C arguments into C++ ones, and fails with kInvalidArgument for those that cannot be right.
#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <utility>

#include "base/error.h"
#include "c/handles.h"
#include "c/pack.h"

namespace ladder::c {

[[noreturn]] void FailArgument(const std::string& message);
// No list may be longer than a batch, so a wild count is refused before any item is read.
void CheckList(const void* items, std::size_t count);
// Copies a struct of whatever size its caller was compiled with, into one that is all zero.
void CopyRecord(const void* from, void* to, std::size_t own_size);

// An enum of C may hold any number, which C++ may not read as that enum.
template <typename C>
int NumberOf(const C& constant) {
  int number = 0;
  static_assert(sizeof(C) == sizeof(number));
  std::memcpy(&number, &constant, sizeof(number));
  return number;
}

template <typename C>
concept Function = requires(C c) {
  c.keep;
};

template <typename C>
bool IsAbsent(const C& from) {
  if constexpr (List<C>) {
    return from.count == 0;
  } else if constexpr (Function<C>) {
    return from.call == nullptr;
  } else if constexpr (std::same_as<C, ladder_bytes>) {
    return from.data == nullptr && from.size == 0;
  } else if constexpr (std::same_as<C, ladder_score>) {
    return from.size == 0;
  } else if constexpr (std::is_enum_v<C>) {
    return NumberOf(from) == 0;
  } else {
    return from == C();
  }
}

// Visits the structs of an array whose stride is that of its caller.
template <typename C, typename Visit>
void ForEachRecord(const C* items, std::size_t count, const Visit& visit) {
  CheckList(items, count);
  for (std::size_t i = 0; i < count; ++i) {
    const char* place = reinterpret_cast<const char*>(items) + i * items->struct_size;
    C item{};
    CopyRecord(place, &item, sizeof(C));
    if (item.struct_size != items->struct_size) FailArgument("an array's structs differ in size");
    visit(item);
  }
}

// One of the caller's functions, for as long as the library holds it.
template <Function C>
class KeptFunction {
 public:
  explicit KeptFunction(const C& function) : function_(function) { Keep(1); }
  ~KeptFunction() { Keep(-1); }
  KeptFunction(const KeptFunction&) = delete;
  KeptFunction& operator=(const KeptFunction&) = delete;

  template <typename Argument>
  bool Call(Argument* argument) const {
    return !ProcessIsExiting() && function_.call(function_.context, argument);
  }
  template <typename T>
  bool CallPacked(const T& argument) const {
    return Call(PackFor(function_.call, argument).get());
  }

 private:
  template <typename Argument, typename T>
  static Packed<Argument> PackFor(bool (* /*call*/)(void*, const Argument*), const T& argument) {
    return Pack<Argument>(argument);
  }
  void Keep(int change) const {
    if (function_.keep != nullptr && !ProcessIsExiting()) function_.keep(function_.context, change);
  }

  const C function_;
};

void Convert(const ladder_bytes& from, std::string_view& to);
void Convert(const ladder_bytes& from, std::string& to);
void Convert(const ladder_bytes& from, std::filesystem::path& to);
void Convert(const ladder_score& from, Score& to);
void Convert(const ladder_score& from, Value& to);
void Convert(ladder_time from, Time& to);
void Convert(ladder_time from, std::chrono::year_month_day& to);
void Convert(const ladder_clock& from, std::function<Time()>& to);

template <typename Count, typename Unit>
void Convert(ladder_duration from, std::chrono::duration<Count, Unit>& to) {
  to = std::chrono::floor<std::chrono::duration<Count, Unit>>(std::chrono::milliseconds(from));
  if (std::chrono::milliseconds(from) % std::chrono::duration<Count, Unit>(1) != to.zero())
    FailArgument(std::to_string(from) + " ms is not a whole number of its option's unit");
}

// A listener's failure becomes an exception, which the store counts.
template <Function C, typename Returned, typename T>
void Convert(const C& from, std::function<Returned(const T&)>& to) {
  if (IsAbsent(from) && (Is<C, ladder_standing_visitor> || Is<C, ladder_restoration_visitor> ||
                         Is<C, ladder_dump_visitor>))
    FailArgument("this call needs a function to show its rows to");
  if (IsAbsent(from)) return;
  to = [kept = std::make_shared<KeptFunction<C>>(from)](const T& argument) {
    const bool answer = kept->CallPacked(argument);
    if constexpr (std::is_void_v<Returned>) {
      if (!answer) detail::Fail(Code::kCancelled, "the listener failed");
    } else {
      return answer;
    }
  };
}

// `to` starts as the default, and stays so where `from` is absent.
template <typename C, typename T>
void Unpack(const C& from, T& to) {
  if constexpr (kIsOptional<T>) {
    if (!IsAbsent(from)) Unpack(from, to.emplace());
  } else if constexpr (std::is_pointer_v<C>) {
    using Pointee = std::remove_const_t<std::remove_pointer_t<C>>;
    if (from == nullptr) return;
    if constexpr (Record<Pointee>) {
      Pointee whole{};
      CopyRecord(from, &whole, sizeof(whole));
      Unpack(whole, to);
    } else {
      Unpack(*from, to);
    }
  } else if constexpr (List<C>) {
    CheckList(from.items, from.count);
    to = T(from.count);
    for (std::size_t i = 0; i < from.count; ++i) {
      if constexpr (std::is_pointer_v<std::remove_cvref_t<decltype(*from.items)>>) {
        if (from.items[i] == nullptr) FailArgument("an item of a list is null");
      }
      Unpack(from.items[i], to[i]);
    }
  } else if constexpr (Record<C>) {
    VisitFields(from, to, []<typename Field, typename Member>(const Field& field, Member& member) {
      if constexpr (std::same_as<Field, ladder_bytes> && !kIsOptional<Member>) {
        if (field.size == 0) return;
      }
      if (!IsAbsent(field) || std::same_as<T, Window>) Unpack(field, member);
    });
  } else if constexpr (std::is_enum_v<T>) {
    const int64_t number = int64_t{NumberOf(from)} - kEnumShift<T>;
    if (number < 0 || number > static_cast<int>(LastOf(to)))
      FailArgument(std::to_string(NumberOf(from)) + " is no constant of its enum");
    to = static_cast<T>(number);
  } else if constexpr (std::same_as<C, T>) {
    to = from;
  } else if constexpr (std::integral<T>) {
    if (!std::in_range<T>(from))
      FailArgument(std::to_string(from) + " is too large for its option");
    to = static_cast<T>(from);
  } else {
    Convert(from, to);
  }
}

template <typename T, typename C>
T Unpacked(const C& from) {
  T to{};
  Unpack(from, to);
  return to;
}

// Keeps alive the handle that a Target refers to.
class HeldTarget {
 public:
  explicit HeldTarget(const ladder_target& target);
  Target get() const;

 private:
  std::optional<HeldHandle> held_;
  std::string_view name_;
};

inline ladder_text IdSpaceOr(ladder_id_space space) {
  return space.size > 0 ? space : ladder_text{kDefaultIdSpace.data(), kDefaultIdSpace.size()};
}
inline std::size_t CountOr(std::size_t count, std::size_t usual = SIZE_MAX) {
  return count > 0 ? count : usual;
}

Batch BatchOf(const ladder_batch& batch);

}  // namespace ladder::c
