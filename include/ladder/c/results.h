// The C API's results, which the C++ structs of the same names explain. Include ladder/c.h.
#ifndef LADDER_C_RESULTS_H
#define LADDER_C_RESULTS_H
// NOLINTBEGIN(readability-identifier-naming,modernize-use-using)

#include "ladder/c/options.h"

// ---- Rows

typedef enum ladder_zone { LADDER_ZONE_STAY, LADDER_ZONE_PROMOTE, LADDER_ZONE_DEMOTE } ladder_zone;

// Where a member stands in a league.
typedef struct ladder_seat {
  size_t struct_size;
  uint32_t cohort;
  uint32_t place;
  uint32_t division;  // An index of the league's divisions.
  ladder_zone zone;
} ladder_seat;

// One row of a board. The examples are for the scores 90, 80, 80, 70.
typedef struct ladder_standing {
  size_t struct_size;
  ladder_text member;
  ladder_score score;
  uint64_t rank;                   // 1, 2, 2, 4.
  uint64_t position;               // 1, 2, 3, 4.
  LADDER_OPTIONAL uint64_t dense;  // 1, 2, 2, 3, on a board that keeps dense ranks.
  uint64_t total;
  ladder_bytes metadata;
  bool anonymous;  // Erased from a sealed season.
  LADDER_OPTIONAL uint64_t previous_rank;
  LADDER_OPTIONAL const ladder_seat* seat;
  ladder_bytes profile;  // Only from a view with profiles.
} ladder_standing;
LADDER_DECLARE_LIST(ladder_standing);
LADDER_DECLARE_FUNCTION(ladder_standing_visitor, const ladder_standing* row);

typedef struct ladder_friend_standing {
  size_t struct_size;
  const ladder_standing* standing;
  uint64_t local_rank;  // Among the listed members.
} ladder_friend_standing;
LADDER_DECLARE_LIST(ladder_friend_standing);

typedef struct ladder_leaderboard_screen {
  size_t struct_size;
  ladder_standing_list top;
  LADDER_OPTIONAL const ladder_standing* me;
  ladder_standing_list around;
  uint64_t total;
} ladder_leaderboard_screen;

// Rows, with the cursors that continue from them. A cursor outlives writes and restarts.
typedef struct ladder_cursor_page {
  size_t struct_size;
  ladder_standing_list rows;
  ladder_text previous;
  ladder_text next;
  bool has_previous;
  bool has_next;
} ladder_cursor_page;

typedef struct ladder_top_update {
  size_t struct_size;
  uint64_t position;  // In the feed, for the next call.
  bool changed;
  ladder_standing_list rows;
} ladder_top_update;

typedef struct ladder_cast_vote {
  size_t struct_size;
  ladder_text voter;
  ladder_text member;
  int32_t weight;
} ladder_cast_vote;
LADDER_DECLARE_LIST(ladder_cast_vote);

// ---- Writes

typedef enum ladder_outcome {
  LADDER_OUTCOME_INSERTED,
  LADDER_OUTCOME_UPDATED,
  LADDER_OUTCOME_UNCHANGED,
  LADDER_OUTCOME_REMOVED,
  LADDER_OUTCOME_SKIPPED
} ladder_outcome;

// What one operation did. A score or rank is absent where the member was not on the board.
typedef struct ladder_change {
  size_t struct_size;
  ladder_outcome outcome;
  LADDER_OPTIONAL ladder_score old_score;
  LADDER_OPTIONAL ladder_score new_score;
  LADDER_OPTIONAL uint64_t old_rank;  // Only on request.
  LADDER_OPTIONAL uint64_t new_rank;
  uint64_t commit;
  uint64_t count;  // The rows that a range removal took, or that moderation changed.
  bool duplicate;  // Its request id was known.
} ladder_change;
LADDER_DECLARE_LIST(ladder_change);

// An outcome that is a part of a result.
typedef struct ladder_status {
  size_t struct_size;
  ladder_code code;
  ladder_text message;
} ladder_status;

// What a blocking write would have given.
typedef struct ladder_write_result {
  size_t struct_size;
  const ladder_status* status;
  ladder_change_list changes;
} ladder_write_result;
LADDER_DECLARE_LIST(ladder_write_result);
// It runs on a thread of the store, in the order of the writes.
LADDER_DECLARE_FUNCTION(ladder_write_listener, const ladder_write_result* result);
// The library frees the transaction's handle.
LADDER_DECLARE_FUNCTION(ladder_transaction_body, ladder_transaction* transaction);

typedef struct ladder_progress {
  size_t struct_size;
  ladder_text stage;
  uint64_t done;
  uint64_t total;  // Zero if it is not known.
} ladder_progress;
// Called now and then during long work, on the caller's thread, which it can cancel.
LADDER_DECLARE_FUNCTION(ladder_progress_function, const ladder_progress* progress);

// A repeated member, or a sum that overflows.
typedef struct ladder_rejected_row {
  size_t struct_size;
  ladder_text member;
  uint64_t line;
  LADDER_OPTIONAL const uint64_t* first_line;
  const ladder_status* reason;
} ladder_rejected_row;
LADDER_DECLARE_FUNCTION(ladder_rejected_row_visitor, const ladder_rejected_row* row);

typedef struct ladder_load_report {
  size_t struct_size;
  uint64_t rows;
  uint64_t skipped;
  uint64_t members;
} ladder_load_report;

// ---- Boards, seasons and payouts

// A season goes through these in order.
typedef enum ladder_season_state {
  LADDER_SEASON_STATE_OPEN,
  LADDER_SEASON_STATE_GRACE,
  LADDER_SEASON_STATE_CLOSED,
  LADDER_SEASON_STATE_SEALED,
  LADDER_SEASON_STATE_PAID
} ladder_season_state;

typedef struct ladder_board_summary {
  size_t struct_size;
  ladder_text name;
  const ladder_board_options* options;
  uint64_t size;
  LADDER_OPTIONAL const ladder_time* expires;
  LADDER_OPTIONAL const ladder_season_state* season;
  bool sealed;
  bool paid;
  bool catching_up;
  bool marked;
} ladder_board_summary;
LADDER_DECLARE_LIST(ladder_board_summary);

typedef struct ladder_series_summary {
  size_t struct_size;
  ladder_text name;
  const ladder_series_options* options;
} ladder_series_summary;
LADDER_DECLARE_LIST(ladder_series_summary);

typedef struct ladder_season {
  size_t struct_size;
  uint64_t number;
  ladder_text board;
  ladder_season_state state;
  ladder_time start;
  LADDER_OPTIONAL const ladder_time* end;
  uint64_t size;
  uint64_t acknowledged;
} ladder_season;
LADDER_DECLARE_LIST(ladder_season);

typedef struct ladder_payout_row {
  size_t struct_size;
  const ladder_standing* standing;
  ladder_text tier;
  ladder_text key;  // The same at every delivery of this row, and unlike any other.
  bool hidden;      // The member has been hidden since the seal.
} ladder_payout_row;
LADDER_DECLARE_LIST(ladder_payout_row);

// ---- History and the feed

// Why an entry changed.
typedef enum ladder_cause {
  LADDER_CAUSE_WRITE,
  LADDER_CAUSE_REMOVAL,
  LADDER_CAUSE_CAP,
  LADDER_CAUSE_VISIBILITY,
  LADDER_CAUSE_ERASURE,
  LADDER_CAUSE_VOTE,
  LADDER_CAUSE_TIME,
  LADDER_CAUSE_REVERT
} ladder_cause;

typedef struct ladder_history_entry {
  size_t struct_size;
  ladder_time time;
  uint64_t commit;
  ladder_text request_id;
  ladder_cause cause;
  LADDER_OPTIONAL ladder_score old_score;
  LADDER_OPTIONAL ladder_score new_score;
} ladder_history_entry;
LADDER_DECLARE_LIST(ladder_history_entry);

typedef struct ladder_audit_entry {
  size_t struct_size;
  uint64_t position;
  ladder_time time;
  uint64_t commit;
  const ladder_audit_note* note;
} ladder_audit_entry;
LADDER_DECLARE_LIST(ladder_audit_entry);

// The next bytes of a dump.
typedef struct ladder_dump_piece {
  size_t struct_size;
  ladder_bytes data;
} ladder_dump_piece;
LADDER_DECLARE_FUNCTION(ladder_dump_visitor, const ladder_dump_piece* piece);

// One member that a revert changes.
typedef struct ladder_restoration {
  size_t struct_size;
  ladder_text member;
  LADDER_OPTIONAL ladder_score score;
  LADDER_OPTIONAL ladder_score restored_score;
} ladder_restoration;
LADDER_DECLARE_FUNCTION(ladder_restoration_visitor, const ladder_restoration* restoration);

typedef enum ladder_feed_kind {
  LADDER_FEED_KIND_ENTRY,
  LADDER_FEED_KIND_CREATED,
  LADDER_FEED_KIND_DROPPED
} ladder_feed_kind;

// A member on a board, just before or just after a change.
typedef struct ladder_feed_side {
  size_t struct_size;
  ladder_score score;
  uint64_t rank;
  uint64_t position;
} ladder_feed_side;

typedef struct ladder_feed_event {
  size_t struct_size;
  uint64_t position;
  ladder_time time;
  uint64_t commit;
  ladder_feed_kind kind;
  ladder_text board;
  ladder_cause cause;
  LADDER_OPTIONAL ladder_text member;  // Absent once it has been erased.
  LADDER_OPTIONAL const ladder_feed_side* before;
  LADDER_OPTIONAL const ladder_feed_side* after;
  ladder_text_list overtaken;
} ladder_feed_event;
LADDER_DECLARE_LIST(ladder_feed_event);

typedef struct ladder_feed_page {
  size_t struct_size;
  ladder_feed_event_list events;
  uint64_t position;  // For the next call.
  uint64_t missed;    // Events that were asked for, and that the feed no longer keeps.
  uint64_t latest;
} ladder_feed_page;

// ---- Members

typedef struct ladder_member_entry {
  size_t struct_size;
  ladder_text board;
  ladder_score score;
  ladder_bytes metadata;
  LADDER_OPTIONAL uint64_t rank;  // Absent where it is hidden.
} ladder_member_entry;
LADDER_DECLARE_LIST(ladder_member_entry);

typedef struct ladder_member_vote {
  size_t struct_size;
  ladder_text board;
  ladder_text member;
  int32_t weight;
  bool counted;
} ladder_member_vote;
LADDER_DECLARE_LIST(ladder_member_vote);

typedef struct ladder_membership {
  size_t struct_size;
  ladder_text grouping;
  ladder_text group;
} ladder_membership;
LADDER_DECLARE_LIST(ladder_membership);

typedef struct ladder_member_report {
  size_t struct_size;
  bool hidden;
  ladder_member_entry_list entries;
  ladder_member_vote_list votes;
  ladder_membership_list groups;
  ladder_bytes profile;
  ladder_text_list remembered_by;
  uint64_t feed_events;
} ladder_member_report;

// ---- Health and maintenance

// Totals count from the moment the store was opened.
typedef struct ladder_metrics {
  size_t struct_size;
  uint64_t last_commit;
  uint64_t synced_commit;
  uint64_t checkpointed_commit;
  uint64_t cache_hits;
  uint64_t cache_misses;
  uint64_t evictions;
  uint64_t cache_bytes;
  uint64_t dirty_bytes;
  uint64_t checkpoints;
  uint64_t checkpoint_microseconds;
  uint64_t stalls;
  uint64_t stall_microseconds;
} ladder_metrics;

typedef struct ladder_health_report {
  size_t struct_size;
  const ladder_status* status;  // Ok, or what has stopped all writes.
  uint64_t background_errors;
  const ladder_status* last_background_error;
} ladder_health_report;

typedef struct ladder_verify_report {
  size_t struct_size;
  ladder_text_list problems;  // None if the store is sound.
  uint64_t boards;
  uint64_t members;
} ladder_verify_report;

typedef struct ladder_repair_report {
  size_t struct_size;
  ladder_text_list problems;
  ladder_text_list dropped;
  ladder_text_list remaining;  // None if the store is now sound.
  uint64_t rebuilt_boards;
} ladder_repair_report;

typedef struct ladder_key_range_size {
  size_t struct_size;
  ladder_text name;
  uint64_t keys;
  uint64_t bytes;
} ladder_key_range_size;
LADDER_DECLARE_LIST(ladder_key_range_size);

typedef struct ladder_store_report {
  size_t struct_size;
  uint32_t format_version;
  uint64_t file_bytes;
  uint64_t last_commit;
  uint64_t journal_commits;
  uint64_t journal_bytes;
  ladder_key_range_size_list key_ranges;
  ladder_board_summary_list boards;
} ladder_store_report;

// A node or a segment of the count tree.
typedef struct ladder_counted_range {
  size_t struct_size;
  int32_t depth;
  uint64_t first_position;
  uint64_t count;
  LADDER_OPTIONAL ladder_score best;
  LADDER_OPTIONAL ladder_score worst;
} ladder_counted_range;
LADDER_DECLARE_LIST(ladder_counted_range);

// Of the first column.
typedef struct ladder_histogram_bar {
  size_t struct_size;
  ladder_score low;
  ladder_score high;
  uint64_t count;
} ladder_histogram_bar;
LADDER_DECLARE_LIST(ladder_histogram_bar);

typedef struct ladder_board_report {
  size_t struct_size;
  const ladder_board_summary* board;
  ladder_key_range_size_list key_ranges;
  int32_t depth;
  uint64_t nodes;
  uint64_t segments;
  double node_fill;
  double segment_fill;
  ladder_counted_range_list top_levels;
  ladder_histogram_bar_list histogram;
} ladder_board_report;

// ---- Replicas

typedef struct ladder_log_position {
  size_t struct_size;
  ladder_text log;
  uint64_t sequence;  // Of the last entry that is wholly applied.
  bool partial;
  ladder_time time;
} ladder_log_position;

typedef struct ladder_store_digest {
  size_t struct_size;
  ladder_text digest;
  LADDER_OPTIONAL const ladder_log_position* position;
} ladder_store_digest;

typedef struct ladder_applied_entry {
  size_t struct_size;
  const ladder_entry_id* id;
  bool ignored;  // It is a retry, or may be one.
  ladder_write_result_list results;
} ladder_applied_entry;

typedef struct ladder_replica_state {
  size_t struct_size;
  uint64_t applied;
  uint64_t lag;
  ladder_duration since_contact;
  const ladder_status* trouble;  // Why it is not following the stream just now, or ok.
  bool stopped;
} ladder_replica_state;

// NOLINTEND(readability-identifier-naming,modernize-use-using)
#endif  // LADDER_C_RESULTS_H
