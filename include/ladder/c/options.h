// The C API's options, which the C++ structs of the same names explain. Include ladder/c.h.
#ifndef LADDER_C_OPTIONS_H
#define LADDER_C_OPTIONS_H
// NOLINTBEGIN(readability-identifier-naming,modernize-use-using)

#include "ladder/c/values.h"

// ---- Boards

// Decimals and times are integers with a display form: 10^-decimals, and milliseconds.
typedef enum ladder_column_type {
  LADDER_COLUMN_TYPE_INT64,
  LADDER_COLUMN_TYPE_DOUBLE,
  LADDER_COLUMN_TYPE_DECIMAL,
  LADDER_COLUMN_TYPE_TIME
} ladder_column_type;

typedef enum ladder_order { LADDER_ORDER_HIGH_FIRST, LADDER_ORDER_LOW_FIRST } ladder_order;

// Who comes first among equal scores. It decides positions, never ranks.
typedef enum ladder_ties {
  LADDER_TIES_FIRST,  // Whoever reached the score first.
  LADDER_TIES_LAST,
  LADDER_TIES_ID,  // The smaller id.
  LADDER_TIES_ID_DESC
} ladder_ties;

// How a submitted score combines with the member's current one.
typedef enum ladder_op {
  LADDER_OP_DEFAULT,  // The board's own, which is to set unless it has another.
  LADDER_OP_SET,
  LADDER_OP_BEST,
  LADDER_OP_ADD
} ladder_op;

// A poll is a board whose scores are the sums of votes.
typedef enum ladder_votes {
  LADDER_VOTES_NONE,
  LADDER_VOTES_PER_MEMBER,  // A voter has one vote for each member.
  LADDER_VOTES_ONE_CHOICE   // A voter has one vote, and a new one moves it.
} ladder_votes;

typedef struct ladder_column {
  size_t struct_size;
  ladder_text name;  // By default "score".
  ladder_column_type type;
  ladder_order order;
  int32_t decimals;
} ladder_column;
LADDER_DECLARE_LIST(ladder_column);

// A part of a full cohort.
typedef struct ladder_quota {
  size_t struct_size;
  uint32_t amount;
  bool is_percent;
} ladder_quota;

typedef struct ladder_division {
  size_t struct_size;
  ladder_text name;
  const ladder_quota* promote;
  const ladder_quota* demote;
} ladder_division;
LADDER_DECLARE_LIST(ladder_division);

// Only for the boards of a series.
typedef struct ladder_league_options {
  size_t struct_size;
  ladder_division_list divisions;  // The lowest first.
  uint32_t cohort;                 // By default 30.
  uint32_t min_cohort;
  LADDER_OPTIONAL const uint32_t* idle_drop;  // By default 1.
} ladder_league_options;

// Ranks the groups of a grouping by their members' scores.
typedef struct ladder_rollup {
  size_t struct_size;
  ladder_text grouping;
  uint32_t best;  // Count only this many of each group. Zero means all.
  bool points_stay;
} ladder_rollup;
LADDER_DECLARE_LIST(ladder_rollup);

typedef struct ladder_rolling_window {
  size_t struct_size;
  ladder_duration length;
  ladder_duration step;
} ladder_rolling_window;

// Fixed when a board is created.
typedef struct ladder_board_options {
  size_t struct_size;
  ladder_column_list columns;  // By default one integer, high first.
  ladder_op op;
  ladder_ties ties;
  bool dense;
  uint64_t cap;
  ladder_votes votes;
  ladder_text id_space;  // By default "players".
  ladder_text voter_space;
  bool drop_when_empty;
  bool fixed_ballot;
  const ladder_league_options* league;
  ladder_text_list split_by;
  ladder_rollup_list rollups;
  const ladder_rolling_window* window;
  ladder_duration idle_expiry;
  ladder_duration mark_every;
  ladder_duration keep_history;
  bool feed;
  uint32_t overtaken;
} ladder_board_options;

// ---- Series

typedef enum ladder_schedule_unit {
  LADDER_SCHEDULE_UNIT_MANUAL,  // A season lasts until it is closed.
  LADDER_SCHEDULE_UNIT_DAYS,
  LADDER_SCHEDULE_UNIT_MONTHS
} ladder_schedule_unit;

// Seasons change at a local time of day, every so many days or months from a date.
typedef struct ladder_schedule {
  size_t struct_size;
  ladder_schedule_unit unit;
  uint32_t every;                           // By default 1.
  ladder_text zone;                         // An IANA name, by default "UTC".
  LADDER_OPTIONAL const ladder_time* from;  // The date, as its midnight in UTC.
  ladder_duration time_of_day;              // In whole minutes.
} ladder_schedule;

typedef struct ladder_series_options {
  size_t struct_size;
  const ladder_board_options* board;
  const ladder_schedule* schedule;
  ladder_duration grace;
  LADDER_OPTIONAL const uint32_t* keep;  // By default all seasons are kept.
  bool drop_unpaid;
} ladder_series_options;

// What is left out stays as it is.
typedef struct ladder_series_change {
  size_t struct_size;
  LADDER_OPTIONAL const uint32_t* keep;
  bool keep_all;
  LADDER_OPTIONAL const ladder_duration* grace;
} ladder_series_change;

typedef enum ladder_tier_by {
  LADDER_TIER_BY_RANK,     // This rank or a better one. In a league, a place in the cohort.
  LADDER_TIER_BY_PERCENT,  // A rank within this share of the members.
  LADDER_TIER_BY_SCORE     // This score or a better one.
} ladder_tier_by;

// A member gets the first tier of a list that it qualifies for.
typedef struct ladder_tier {
  size_t struct_size;
  ladder_text name;
  ladder_tier_by by;
  LADDER_OPTIONAL ladder_score limit;
  ladder_text division;
} ladder_tier;
LADDER_DECLARE_LIST(ladder_tier);

// ---- Reads and writes

// The scores from `best` down to `worst`. An end that is left out is open.
typedef struct ladder_score_range {
  size_t struct_size;
  LADDER_OPTIONAL ladder_score best;
  LADDER_OPTIONAL ladder_score worst;
  bool exclude_best;
  bool exclude_worst;
} ladder_score_range;

// The rows next to one member. Zero here means none.
typedef struct ladder_window {
  size_t struct_size;
  size_t above;
  size_t below;
} ladder_window;

typedef enum ladder_when {
  LADDER_WHEN_ALWAYS,
  LADDER_WHEN_IF_NEW,
  LADDER_WHEN_IF_PRESENT
} ladder_when;

typedef struct ladder_submit_options {
  size_t struct_size;
  ladder_op op;
  ladder_when when;
  LADDER_OPTIONAL ladder_bytes metadata;
  bool ranks;  // Give the ranks before and after.
} ladder_submit_options;

typedef struct ladder_remove_options {
  size_t struct_size;
  bool ranks;
} ladder_remove_options;

typedef struct ladder_vote_options {
  size_t struct_size;
  LADDER_OPTIONAL const int32_t* weight;  // By default 1.
} ladder_vote_options;

// An acknowledged write survives a killed process, and after about a second a power cut.
typedef struct ladder_write_options {
  size_t struct_size;
  bool sync;                        // Return only once it would survive a power cut.
  ladder_text request_id;           // Makes a retry safe.
  ladder_duration keep_request_id;  // By default 24 hours.
} ladder_write_options;

typedef struct ladder_load_options {
  size_t struct_size;
  ladder_op op;
  bool unique_members;
} ladder_load_options;

typedef struct ladder_load_row {
  size_t struct_size;
  ladder_text member;
  LADDER_OPTIONAL ladder_score score;
  LADDER_OPTIONAL ladder_bytes metadata;
  uint64_t line;  // Your own label, for a row that is rejected.
} ladder_load_row;

// An array, whose items all have the first one's `struct_size`.
typedef struct ladder_load_rows {
  const ladder_load_row* items;
  size_t count;
} ladder_load_rows;

// ---- Stores, replicas and servers

typedef enum ladder_log_level {
  LADDER_LOG_LEVEL_INFO,
  LADDER_LOG_LEVEL_WARNING,
  LADDER_LOG_LEVEL_ERROR
} ladder_log_level;

typedef struct ladder_log_event {
  size_t struct_size;
  ladder_log_level level;
  ladder_text event;  // A fixed name, such as "opened".
  ladder_text message;
} ladder_log_event;

// It runs on a thread of the store. Its failures are counted in the store's health.
LADDER_DECLARE_FUNCTION(ladder_log_listener, const ladder_log_event* event);
// Any thread may call it, and it must not use the store.
LADDER_DECLARE_FUNCTION(ladder_clock, ladder_time* now);

typedef struct ladder_store_options {
  size_t struct_size;
  size_t memory_budget_bytes;                     // By default 256 MiB.
  LADDER_OPTIONAL const bool* create_if_missing;  // By default true.
  bool read_only;
  bool sync;
  size_t async_queue_operations;
  LADDER_OPTIONAL ladder_clock clock;  // The store keeps this and the next.
  LADDER_OPTIONAL ladder_log_listener log;
} ladder_store_options;

typedef struct ladder_repair_options {
  size_t struct_size;
  size_t memory_budget_bytes;
  bool salvage;  // Allows giving up what cannot be read.
} ladder_repair_options;

// How to reach the NATS servers, and how to log in to them.
typedef struct ladder_broker_options {
  size_t struct_size;
  ladder_text_list urls;
  ladder_text user;
  ladder_text password;
  ladder_text token;
  ladder_text credentials_file;
  ladder_text tls_ca_file;
  ladder_text tls_certificate_file;
  ladder_text tls_key_file;
  bool tls_ca_only;
} ladder_broker_options;

typedef struct ladder_replica_options {
  size_t struct_size;
  const ladder_broker_options* broker;
  ladder_text stream;
  LADDER_OPTIONAL const bool* create_stream;  // By default true.
  int32_t stream_copies;                      // By default 3.
  ladder_duration stream_max_age;             // In whole seconds.
  ladder_duration timeout;                    // By default 5 seconds.
  const ladder_store_options* store;
  uint64_t stream_max_bytes;
} ladder_replica_options;

// An entry of a log is applied only if its number is above all that its writer has had applied.
typedef struct ladder_entry_id {
  size_t struct_size;
  uint64_t writer;
  uint64_t number;
  uint64_t seen;
} ladder_entry_id;

// The id space of the keys that Redis commands make, if their names have this prefix.
typedef struct ladder_key_space {
  size_t struct_size;
  ladder_text prefix;
  ladder_text id_space;
} ladder_key_space;
LADDER_DECLARE_LIST(ladder_key_space);

// Give a port, a socket or both.
typedef struct ladder_server_options {
  size_t struct_size;
  LADDER_OPTIONAL const uint32_t* port;  // Zero takes any free one.
  ladder_text address;                   // By default "127.0.0.1".
  ladder_text socket;
  ladder_text password;
  size_t max_connections;
  size_t max_request_bytes;
  size_t max_unread_bytes;
  ladder_duration patience;
  ladder_duration write_timeout;
  ladder_key_space_list key_spaces;
  bool scripts;
  ladder_duration script_timeout;
  size_t script_memory_bytes;
} ladder_server_options;

typedef struct ladder_supervisor_options {
  size_t struct_size;
  ladder_text users_file;
  ladder_text password;
  ladder_text tls_certificate_file;
  ladder_text tls_key_file;
  LADDER_OPTIONAL ladder_log_listener log;
  ladder_duration slow_request;
  ladder_text backup_folder;
  ladder_duration backup_every;
  size_t backups_kept;
  ladder_duration stale_after;
  uint64_t stale_lag;
} ladder_supervisor_options;

typedef struct ladder_http_options {
  size_t struct_size;
  uint32_t port;        // Zero takes any free one.
  ladder_text address;  // By default "127.0.0.1".
  size_t max_connections;
  size_t max_body_bytes;
  size_t max_reply_bytes;
  ladder_duration patience;
  ladder_duration write_timeout;
} ladder_http_options;

// Who made a write, and why. Only `action` is required.
typedef struct ladder_audit_note {
  size_t struct_size;
  ladder_text action;
  ladder_text user;
  ladder_text reason;
  ladder_text board;
  ladder_text id_space;
  ladder_text_list members;
  ladder_text details;
} ladder_audit_note;

typedef struct ladder_audit_query {
  size_t struct_size;
  size_t count;                            // By default 100.
  LADDER_OPTIONAL const uint64_t* before;  // Only entries at lower positions.
  LADDER_OPTIONAL ladder_text member;      // Only those that list this id.
  ladder_text id_space;
} ladder_audit_query;

typedef struct ladder_inspector_options {
  size_t struct_size;
  bool read_only;
} ladder_inspector_options;

// NOLINTEND(readability-identifier-naming,modernize-use-using)
#endif  // LADDER_C_OPTIONS_H
