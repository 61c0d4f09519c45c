// The C API's handles and small values. Include ladder/c.h.
#ifndef LADDER_C_VALUES_H
#define LADDER_C_VALUES_H
// NOLINTBEGIN(readability-identifier-naming,modernize-use-using)

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// It rises with each release that adds a call, a field or an operation.
#define LADDER_ABI_VERSION 1

// The bindings are generated from these headers, and read these two marks.
#ifndef LADDER_OPTIONAL
// It may be absent: a null pointer, text with null data, a score of no columns, or the number zero.
#define LADDER_OPTIONAL
// A parameter that takes its default if it is empty or zero.
#define LADDER_OR_DEFAULT
#endif

// For a struct's first field: `ladder_window window = {LADDER_INIT(ladder_window), .above = 2};`
#define LADDER_INIT(type) .struct_size = sizeof(type)

// A list holds pointers, so that its items can grow.
#define LADDER_DECLARE_LIST(item) \
  typedef struct item##_list {    \
    const item* const* items;     \
    size_t count;                 \
  } item##_list

// A function of yours, with its context. It is absent if `call` is null. Its argument lasts until
// it returns, and it returns false to stop or to fail. If `keep` is set, the library calls it with
// 1 when it begins to hold the function and with -1, on any thread, when it has done with it. No
// function is called once the process has begun to exit.
#define LADDER_DECLARE_FUNCTION(name, parameter) \
  typedef struct name {                          \
    bool (*call)(void* context, parameter);      \
    void* context;                               \
    void (*keep)(void* context, int change);     \
  } name

// After a write that fails with any code but the unknown outcome, nothing has changed.
typedef enum ladder_code {
  LADDER_OK,
  LADDER_INVALID_ARGUMENT,  // The call is wrong or past a limit. Repeating it cannot help.
  LADDER_NOT_FOUND,         // There is no such store or board, or the board was dropped.
  LADDER_CONFLICT,          // A precondition failed, or what exists is not what the call expects.
  LADDER_REQUEST_REUSED,    // The request id was used for a write with other content.
  LADDER_BUSY,              // The write queue is full, or another opener holds the store.
  LADDER_NOT_IN_MEMORY,     // A non-blocking read needs the disk. Ask again.
  LADDER_CANCELLED,         // The caller's own function stopped the work.
  LADDER_UNAVAILABLE,       // The store is closed, read-only, a replica, or stopped by a failure.
  LADDER_IO_ERROR,          // The disk or the memory allocator failed.
  LADDER_OUTCOME_UNKNOWN,   // This write may have landed. Reopen the store and look.
  LADDER_DAMAGED,           // Stored bytes are wrong or missing.
  LADDER_NEWER_FORMAT       // A later version of Ladder wrote this.
} ladder_code;

// A folder that holds any number of named boards. Like all handles, threads may share it.
typedef struct ladder_store ladder_store;
// Members ordered by score.
typedef struct ladder_board ladder_board;
// The reads of a board. Each sees one consistent state.
typedef struct ladder_board ladder_board_view;
// A series of boards on a schedule, of which one season is always open.
typedef struct ladder_series ladder_series;
// A durable walk over a sealed season or board. A row is delivered until it is acknowledged.
typedef struct ladder_payout ladder_payout;
// A write that is queued. Dropping the handle does not cancel it.
typedef struct ladder_pending_write ladder_pending_write;
// The store as the body of a transaction sees it. It is only for that body, on its thread.
typedef struct ladder_transaction ladder_transaction;
// One state of a store. The disk keeps what later writes replace for as long as it is held.
typedef struct ladder_store_snapshot ladder_store_snapshot;
// Rows on their way into a board. Dropping it discards them. It takes one call at a time.
typedef struct ladder_loader ladder_loader;
// A store that follows a NATS JetStream stream.
typedef struct ladder_replica ladder_replica;
// A store that follows a log of the caller's. It takes one call at a time.
typedef struct ladder_follower ladder_follower;
// A server that speaks Redis's protocol.
typedef struct ladder_server ladder_server;
// The users, TLS, log, metrics and backups that a store's servers share.
typedef struct ladder_supervisor ladder_supervisor;
// A server of the JSON API, metrics and the web console.
typedef struct ladder_http_server ladder_http_server;
// The socket through which the `ladder` command reaches an open store.
typedef struct ladder_inspector ladder_inspector;

// Any bytes. In a result they are followed by a zero that `size` does not count.
typedef struct ladder_bytes {
  const char* data;
  size_t size;
} ladder_bytes;
// Any bytes too, but usually text: an id, a name, a path or a message.
typedef ladder_bytes ladder_text;
typedef ladder_text ladder_id_space;

typedef struct ladder_text_list {
  const ladder_text* items;
  size_t count;
} ladder_text_list;

typedef struct ladder_bytes_list {
  const ladder_bytes* items;
  size_t count;
} ladder_bytes_list;

typedef int64_t ladder_time;      // Milliseconds since 1970.
typedef int64_t ladder_duration;  // Milliseconds.

// One value for each of a board's columns, in raw units. There is room for more than a board takes.
typedef struct ladder_score {
  uint8_t size;
  bool is_double[7];
  union {
    int64_t as_int;
    double as_double;
  } values[7];
} ladder_score;

// A board, or a series for its open season, or either by its name if `handle` is null.
typedef struct ladder_target {
  const void* handle;
  ladder_text name;
} ladder_target;

// `text` must outlive the result.
static inline ladder_text ladder_string(const char* text) {
  ladder_text result = {text, 0};
  if (text) result.size = strlen(text);
  return result;
}

static inline ladder_score ladder_int(int64_t value) {
  ladder_score score = {1, {false}, {{0}}};
  score.values[0].as_int = value;
  return score;
}

static inline ladder_score ladder_double(double value) {
  ladder_score score = {1, {true}, {{0}}};
  score.values[0].as_double = value;
  return score;
}

// NOLINTEND(readability-identifier-naming,modernize-use-using)
#endif  // LADDER_C_VALUES_H
