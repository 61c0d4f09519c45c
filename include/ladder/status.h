// How every call reports failure.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ladder {

// After a write that fails with any code but kOutcomeUnknown, nothing has changed.
enum class Code {
  kOk,
  kInvalidArgument,  // The call is wrong or past a limit. Repeating it cannot help.
  kNotFound,         // There is no such store or board, or the board was dropped.
  kConflict,         // A precondition failed, or what exists differs from what the call expects.
  kRequestReused,    // The request id was used for a write with other content, which has landed.
  kBusy,             // The write queue is full, or another opener holds the store. Try later.
  kNotInMemory,      // A non-blocking read needs the disk. It is being fetched: ask again.
  kCancelled,        // The caller's own function stopped the work.
  kUnavailable,      // The store is closed, read-only, a replica, or stopped by an earlier failure.
  kIoError,          // The disk or the memory allocator failed.
  kOutcomeUnknown,   // This write may have landed. Reopen the store and look before repeating it.
  kDamaged,          // Stored bytes are wrong or missing. Repair the store or restore a backup.
  kNewerFormat,      // A later version of Ladder wrote this. Upgrade.
};

// A few lower-case words, such as "invalid argument".
std::string_view CodeName(Code code);

class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Code code, std::string message) : code_(code), message_(std::move(message)) {}

  bool ok() const { return code_ == Code::kOk; }
  Code code() const { return code_; }
  // Names the cause, for people. Ids and names in it are quoted, with control bytes escaped.
  const std::string& message() const { return message_; }
  // "ok", or the code's name and the message.
  std::string ToString() const;

 private:
  Code code_ = Code::kOk;
  std::string message_;
};

namespace detail {
[[noreturn]] void StopOnUncheckedResult(const Status& status);
}

// A value, or the error that prevented it. Using the value of an error is the caller's bug: it
// prints that error and aborts.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  // `error` must not be ok.
  Result(Status error) : status_(std::move(error)) {}

  bool ok() const { return value_.has_value(); }
  const Status& status() const& { return status_; }
  Status status() && { return std::move(status_); }

  T& operator*() & { return Checked(*this); }
  const T& operator*() const& { return Checked(*this); }
  // By value, so that `for (auto& row : *board.Top(10))` cannot dangle.
  T operator*() && { return std::move(Checked(*this)); }
  // As with any pointer, what these give lasts only as long as the Result.
  T* operator->() { return &Checked(*this); }
  const T* operator->() const { return &Checked(*this); }

 private:
  template <typename Self>
  static auto& Checked(Self& self) {
    if (!self.value_.has_value()) detail::StopOnUncheckedResult(self.status_);
    return *self.value_;
  }

  Status status_;
  std::optional<T> value_;
};

}  // namespace ladder
