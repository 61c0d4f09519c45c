// The objects that C code holds. A handle is no address, but a slot of a table and that slot's
// generation, so one that is freed or made up is an error and not a crash.
#pragma once

#include <any>
#include <cstdint>

namespace ladder::c {

struct HandleSlot;

// Whatever malloc gives is even.
inline bool IsHandle(const void* given) { return reinterpret_cast<uintptr_t>(given) % 2 == 1; }

void* NewHandle(std::any object);
// The object goes once no call is using it.
void FreeHandle(const void* handle);

// Keeps a handle's object alive. Fails with kInvalidArgument if it has none.
class HeldHandle {
 public:
  explicit HeldHandle(const void* handle);
  ~HeldHandle();
  HeldHandle(const HeldHandle&) = delete;
  HeldHandle& operator=(const HeldHandle&) = delete;

  // Null if the object has another type.
  template <typename T>
  const T* If() const {
    return std::any_cast<T>(&object());
  }
  template <typename T>
  const T& As() const {
    const T* found = If<T>();
    if (found == nullptr) FailOtherType();
    return *found;
  }

 private:
  const std::any& object() const;
  [[noreturn]] static void FailOtherType();

  HandleSlot& slot_;
};

// From then on, the runtime of another language may be gone.
bool ProcessIsExiting();

}  // namespace ladder::c
