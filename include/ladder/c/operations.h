// The C API's batch, which is one array of operations. Include ladder/c.h.
#ifndef LADDER_C_OPERATIONS_H
#define LADDER_C_OPERATIONS_H
// NOLINTBEGIN(readability-identifier-naming,modernize-use-using)

#include "ladder/c/options.h"

// ---- Operations by name

typedef enum ladder_parameter_type {
  LADDER_PARAMETER_TYPE_TEXT,
  LADDER_PARAMETER_TYPE_INTEGER,
  LADDER_PARAMETER_TYPE_FLAG
} ladder_parameter_type;

typedef struct ladder_parameter_info {
  size_t struct_size;
  ladder_text name;
  ladder_text help;
  ladder_parameter_type type;
  bool required;
} ladder_parameter_info;
LADDER_DECLARE_LIST(ladder_parameter_info);

typedef struct ladder_operation_info {
  size_t struct_size;
  ladder_text name;
  ladder_text help;
  ladder_parameter_info_list parameters;
} ladder_operation_info;
LADDER_DECLARE_LIST(ladder_operation_info);

// It has the one value that its type names.
typedef struct ladder_argument {
  size_t struct_size;
  ladder_text name;
  ladder_parameter_type type;
  ladder_text text;
  int64_t integer;
  bool flag;
} ladder_argument;
LADDER_DECLARE_LIST(ladder_argument);

// ---- The arguments of each operation, as the C++ Batch takes them

typedef struct ladder_submit_arguments {
  ladder_target board;
  ladder_text member;
  ladder_score score;
  LADDER_OPTIONAL const ladder_submit_options* options;
} ladder_submit_arguments;

typedef struct ladder_remove_arguments {
  ladder_target board;
  ladder_text member;
  LADDER_OPTIONAL const ladder_remove_options* options;
} ladder_remove_arguments;

typedef struct ladder_metadata_arguments {
  ladder_target board;
  ladder_text member;
  ladder_bytes metadata;
} ladder_metadata_arguments;

typedef struct ladder_positions_arguments {
  ladder_target board;
  int64_t first;
  int64_t last;
} ladder_positions_arguments;

typedef struct ladder_range_arguments {
  ladder_target board;
  const ladder_score_range* range;
} ladder_range_arguments;

typedef struct ladder_vote_arguments {
  ladder_target poll;
  ladder_text voter;
  ladder_text member;
  LADDER_OPTIONAL const ladder_vote_options* options;
} ladder_vote_arguments;

typedef struct ladder_audit_arguments {
  const ladder_audit_note* note;
} ladder_audit_arguments;

typedef struct ladder_retract_arguments {
  ladder_target poll;
  ladder_text voter;
  ladder_text member;
} ladder_retract_arguments;

typedef struct ladder_nominate_arguments {
  ladder_target poll;
  ladder_text member;
} ladder_nominate_arguments;

typedef struct ladder_revert_arguments {
  ladder_target board;
  ladder_time to;
  LADDER_OPTIONAL ladder_text member;
} ladder_revert_arguments;

typedef struct ladder_require_arguments {
  ladder_target board;
  ladder_text member;
  LADDER_OPTIONAL ladder_score score;
} ladder_require_arguments;

typedef struct ladder_target_arguments {
  ladder_target board;
} ladder_target_arguments;

typedef struct ladder_name_arguments {
  ladder_text name;
} ladder_name_arguments;

typedef struct ladder_board_arguments {
  ladder_text name;
  LADDER_OPTIONAL const ladder_board_options* options;
} ladder_board_arguments;

typedef struct ladder_series_arguments {
  ladder_text name;
  const ladder_series_options* options;
} ladder_series_arguments;

typedef struct ladder_id_arguments {
  ladder_text member;
  LADDER_OR_DEFAULT ladder_id_space id_space;
} ladder_id_arguments;

typedef struct ladder_cap_arguments {
  ladder_text board;
  uint64_t cap;
} ladder_cap_arguments;

typedef struct ladder_series_change_arguments {
  ladder_text name;
  const ladder_series_change* change;
} ladder_series_change_arguments;

typedef struct ladder_group_arguments {
  ladder_text member;
  ladder_text grouping;
  ladder_text group;
  LADDER_OR_DEFAULT ladder_id_space id_space;
} ladder_group_arguments;

typedef struct ladder_profile_arguments {
  ladder_text member;
  ladder_bytes profile;
  LADDER_OR_DEFAULT ladder_id_space id_space;
} ladder_profile_arguments;

typedef struct ladder_feed_limit_arguments {
  uint64_t events;
} ladder_feed_limit_arguments;

typedef struct ladder_rename_arguments {
  ladder_text name;
  ladder_text new_name;
} ladder_rename_arguments;

typedef struct ladder_expiry_arguments {
  ladder_text name;
  LADDER_OPTIONAL const ladder_time* when;
} ladder_expiry_arguments;

typedef struct ladder_season_arguments {
  ladder_text series;
  uint64_t season;
} ladder_season_arguments;

typedef struct ladder_payout_arguments {
  ladder_text series;
  uint64_t season;
  ladder_tier_list tiers;
} ladder_payout_arguments;

typedef struct ladder_acknowledge_arguments {
  ladder_text series;
  uint64_t season;
  uint64_t position;
} ladder_acknowledge_arguments;

typedef struct ladder_named_arguments {
  ladder_text operation;
  LADDER_OR_DEFAULT ladder_argument_list arguments;
} ladder_named_arguments;

// ---- Batches

// Each names a member of the union below.
typedef enum ladder_operation_kind {
  LADDER_DO_NOTHING,  // It is refused, so that a kind cannot be forgotten.
  LADDER_DO_SUBMIT,
  LADDER_DO_REMOVE,
  LADDER_DO_SET_METADATA,
  LADDER_DO_REMOVE_POSITIONS,
  LADDER_DO_REMOVE_IN_RANGE,
  LADDER_DO_VOTE,
  LADDER_DO_RETRACT,
  LADDER_DO_NOMINATE,
  LADDER_DO_REVERT,
  LADDER_DO_REQUIRE,
  LADDER_DO_CREATE_BOARD,
  LADDER_DO_DROP_BOARD,
  LADDER_DO_CREATE_SERIES,
  LADDER_DO_DROP_SERIES,
  LADDER_DO_HIDE,
  LADDER_DO_UNHIDE,
  LADDER_DO_PURGE_VOTES,
  LADDER_DO_ERASE,
  LADDER_DO_ERASE_KEEPING_BAN,
  LADDER_DO_SET_CAP,
  LADDER_DO_CHANGE_SERIES,
  LADDER_DO_SEAL_BOARD,
  LADDER_DO_MARK_RANKS,
  LADDER_DO_SET_GROUP,
  LADDER_DO_SET_PROFILE,
  LADDER_DO_SET_FEED_LIMIT,
  LADDER_DO_RENAME_BOARD,
  LADDER_DO_EXPIRE_BOARD,
  LADDER_DO_CLOSE_SEASON,
  LADDER_DO_SEAL_SEASON,
  LADDER_DO_START_PAYOUT,
  LADDER_DO_ACKNOWLEDGE_PAYOUT,
  LADDER_DO_ADD,
  LADDER_DO_AUDIT
} ladder_operation_kind;

typedef struct ladder_operation {
  size_t struct_size;
  ladder_operation_kind kind;
  union {
    ladder_submit_arguments submit;
    ladder_remove_arguments remove;
    ladder_metadata_arguments set_metadata;
    ladder_positions_arguments remove_positions;
    ladder_range_arguments remove_in_range;
    ladder_vote_arguments vote;
    ladder_retract_arguments retract;
    ladder_nominate_arguments nominate;
    ladder_revert_arguments revert;
    // Fails the batch unless the member has this score, or without one is not on the board. It
    // gives no change.
    ladder_require_arguments require;
    // If the board exists, it checks its options.
    ladder_board_arguments create_board;
    ladder_name_arguments drop_board;
    ladder_series_arguments create_series;
    ladder_name_arguments drop_series;
    ladder_id_arguments hide;
    ladder_id_arguments unhide;
    ladder_id_arguments purge_votes;
    ladder_id_arguments erase;
    ladder_id_arguments erase_keeping_ban;
    ladder_cap_arguments set_cap;
    ladder_series_change_arguments change_series;
    ladder_name_arguments seal_board;
    ladder_target_arguments mark_ranks;
    ladder_group_arguments set_group;
    ladder_profile_arguments set_profile;
    ladder_feed_limit_arguments set_feed_limit;
    // The new name must be free, and handles stay with the old one.
    ladder_rename_arguments rename_board;
    // Drops the board at that time, or without one never.
    ladder_expiry_arguments expire_board;
    ladder_season_arguments close_season;
    ladder_season_arguments seal_season;
    // For a sealed board, give its name and the season 0.
    ladder_payout_arguments start_payout;
    ladder_acknowledge_arguments acknowledge_payout;
    // One of the named operations.
    ladder_named_arguments add;
    // Adds an entry to the audit trail. It gives no change.
    ladder_audit_arguments audit;
  } as;
} ladder_operation;

// Operations on any boards of one store that commit together or not at all, in order. All have the
// first one's `struct_size`.
typedef struct ladder_batch {
  const ladder_operation* items;
  size_t count;
} ladder_batch;

// NOLINTEND(readability-identifier-naming,modernize-use-using)
#endif  // LADDER_C_OPERATIONS_H
