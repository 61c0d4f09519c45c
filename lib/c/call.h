// The one way from a C function into C++.
#pragma once

#include <boost/callable_traits/args.hpp>
#include <functional>
#include <tuple>

#include "c/unpack.h"

namespace ladder::c {

// A handle's struct is never defined.
template <typename C>
concept Opaque = std::is_class_v<C> && !requires {
  sizeof(C);
};

// What a C++ parameter of type T is made from a C argument. It lasts as long as the call.
template <typename T, typename C>
class Argument {
 public:
  explicit Argument(const C& from) { Unpack(from, value_); }
  T& get() { return value_; }

 private:
  T value_{};
};

template <typename T, Opaque C>
class Argument<T, C*> {
 public:
  explicit Argument(const C* handle) : held_(handle) {}
  const T& get() const {
    if constexpr (std::same_as<T, BoardView>) {
      if (const auto* board = held_.If<Board>()) return *board;
    }
    return held_.As<T>();
  }

 private:
  const HeldHandle held_;
};

template <>
class Argument<Target, ladder_target> : public HeldTarget {
  using HeldTarget::HeldTarget;
};

template <>
class Argument<Batch, ladder_batch> {
 public:
  explicit Argument(const ladder_batch& from) : batch_(BatchOf(from)) {}
  Batch&& get() { return std::move(batch_); }

 private:
  Batch batch_;
};

template <typename T>
T Must(Result<T>&& result) {
  detail::Check(result.status());
  return *std::move(result);
}

// Gives C a result: as a handle, as a block, or as a plain value.
template <typename Out, typename T>
void Deliver(Out* out, const T& result) {
  using Pointee = std::remove_pointer_t<Out>;
  if (out == nullptr) return;
  if constexpr (!std::is_pointer_v<Out>) {
    Packer().Put(*out, result);
  } else if constexpr (Opaque<Pointee>) {
    *out = static_cast<Out>(NewHandle(result));
  } else if constexpr (Is<Pointee, ladder_change> || Is<Pointee, ladder_change_list>) {
    const Status packed = detail::Guard([&] { *out = Pack<Pointee>(result).release(); });
    if (!packed.ok()) detail::Fail(Code::kOutcomeUnknown, packed.message());
  } else {
    *out = Pack<Pointee>(result).release();
  }
}

template <typename Out, typename T>
void Deliver(Out* out, const Result<T>& result) {
  detail::Check(result.status());
  Deliver(out, *result);
}

// For a call that gives nothing.
struct Nothing {};
inline constexpr Nothing* kNoResult = nullptr;
inline void Deliver(Nothing* /*out*/, const Status& status) { detail::Check(status); }

// Only inside a catch block.
ladder_code ReportFailure(char** error);

// Calls a function, a member function or a lambda, with each argument made into its parameter's
// type.
template <typename Out, typename Callee, typename... C>
ladder_code Call(Out* out, char** error, const Callee& callee, const C&... arguments) {
  using Parameters = boost::callable_traits::args_t<Callee>;
  static_assert(std::tuple_size_v<Parameters> == sizeof...(C));
  if (out != nullptr) *out = Out();
  if (error != nullptr) *error = nullptr;
  try {
    [&]<typename... T>(std::tuple<T...>* /*parameters*/) {
      Deliver(out, std::invoke(callee, Argument<std::remove_cvref_t<T>, C>(arguments).get()...));
    }(static_cast<Parameters*>(nullptr));
    return LADDER_OK;
  } catch (...) {
    return ReportFailure(error);
  }
}

}  // namespace ladder::c
