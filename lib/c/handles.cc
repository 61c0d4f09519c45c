#include "c/handles.h"

#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "base/error.h"

namespace ladder::c {

// `state` holds the generation, which is odd while the handle is valid, above the number of
// holders. The handle's owner counts as one. A generation that has run out is never used again.
struct alignas(64) HandleSlot {
  std::atomic<uint64_t> state = 0;
  std::any object;
  uint64_t index = 0;
  HandleSlot* next_free = nullptr;
};

namespace {

static_assert(sizeof(void*) == 8);
constexpr int kHolderBits = 32;
constexpr uint64_t kOneGeneration = uint64_t{1} << kHolderBits;
constexpr uint64_t kGenerations = uint64_t{1} << 31;
constexpr uint64_t kChunkSlots = 1 << 10;
constexpr uint64_t kChunks = 1 << 16;
// So that no garbage collector takes a handle for one of its own addresses.
constexpr uint64_t kHandleMark = uint64_t{1} << 63 | 1;

// None of this is ever destroyed, because a thread may use a handle while the process exits.
std::array<std::atomic<HandleSlot*>, kChunks> chunks;
std::mutex table_mutex;
uint64_t slots_made = 0;
HandleSlot* first_free = nullptr;
std::atomic<bool> exiting = false;

HandleSlot& TakeSlot() {
  const std::lock_guard lock(table_mutex);
  if (first_free != nullptr) return *std::exchange(first_free, first_free->next_free);
  if (slots_made == kChunks * kChunkSlots) detail::Fail(Code::kIoError, "too many open handles");
  std::atomic<HandleSlot*>& chunk = chunks[slots_made / kChunkSlots];
  if (chunk == nullptr) chunk = new HandleSlot[kChunkSlots];
  HandleSlot& slot = chunk[slots_made % kChunkSlots];
  slot.index = slots_made++;
  return slot;
}

// Adds to the state of a valid handle's slot. Null for any other handle.
HandleSlot* ChangeIfValid(const void* handle, uint64_t addend) {
  const auto bits = reinterpret_cast<uint64_t>(handle);
  const uint64_t generation = (bits >> kHolderBits) % kGenerations;
  const uint64_t index = bits % kOneGeneration / 2;
  if ((bits & kHandleMark) != kHandleMark || generation % 2 == 0 || index >= kChunks * kChunkSlots)
    return nullptr;
  HandleSlot* chunk = chunks[index / kChunkSlots];
  if (chunk == nullptr) return nullptr;
  HandleSlot& slot = chunk[index % kChunkSlots];
  for (uint64_t state = slot.state; state >> kHolderBits == generation;) {
    if (slot.state.compare_exchange_weak(state, state + addend)) return &slot;
  }
  return nullptr;
}

void LetGo(HandleSlot& slot) {
  const uint64_t state = --slot.state;
  if (state % kOneGeneration != 0) return;
  slot.object.reset();
  if (state >> kHolderBits == kGenerations) return;
  const std::lock_guard lock(table_mutex);
  slot.next_free = std::exchange(first_free, &slot);
}

HandleSlot& Hold(const void* handle) {
  if (HandleSlot* slot = ChangeIfValid(handle, 1)) return *slot;
  detail::Fail(Code::kInvalidArgument, handle == nullptr
                                           ? "a handle is null"
                                           : "a handle has been freed, or never was one");
}

}  // namespace

void* NewHandle(std::any object) {
  // A store is open by now, so this runs before the library closes those that are left.
  [[maybe_unused]] static const int registered = std::atexit([] { exiting = true; });
  HandleSlot& slot = TakeSlot();
  slot.object = std::move(object);
  const uint64_t generation = (slot.state += kOneGeneration + 1) >> kHolderBits;
  return reinterpret_cast<void*>(generation << kHolderBits | slot.index * 2 | kHandleMark);
}

void FreeHandle(const void* handle) {
  if (HandleSlot* slot = ChangeIfValid(handle, kOneGeneration)) LetGo(*slot);
}

HeldHandle::HeldHandle(const void* handle) : slot_(Hold(handle)) {}

HeldHandle::~HeldHandle() { LetGo(slot_); }

const std::any& HeldHandle::object() const { return slot_.object; }

void HeldHandle::FailOtherType() {
  detail::Fail(Code::kInvalidArgument, "a handle is of the wrong type, as a view is for a write");
}

bool ProcessIsExiting() { return exiting; }

}  // namespace ladder::c
