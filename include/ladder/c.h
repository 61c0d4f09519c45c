// Ladder for C99, and for the languages that call C. Link it with `pkg-config ladder-c`.
//
// Each call is the C++ call of the same name, whose header gives its contract, cost and threading.
// docs/languages.md has examples. These rules hold for all of them:
//
// Failure. A call returns LADDER_OK or the code of a failure. It never prints, aborts or lets an
// exception out. After a failure `out` is zero, and `*error`, unless `error` is null, is a message
// for people. A handle that is null, freed or of another type is LADDER_INVALID_ARGUMENT, and one
// whose store is closed is LADDER_UNAVAILABLE.
//
// Memory. Pass each pointer that a call gives you to ladder_free, once: a handle, a message, or a
// result, which is one block together with all that it points to. Nothing that you pass in is kept
// after the call, except a function that says so.
//
// Growth. A struct with a `struct_size` may gain fields at its end. Set that to its sizeof, as
// LADDER_INIT does, and leave zero what you do not need: a field that is zero or empty takes the
// default of the C++ field. A call that is given no `out` still does its work.
#ifndef LADDER_C_H
#define LADDER_C_H
// NOLINTBEGIN(readability-identifier-naming,modernize-use-using)

#include "ladder/c/operations.h"
#include "ladder/c/options.h"
#include "ladder/c/results.h"
#include "ladder/c/values.h"

#ifdef __cplusplus
extern "C" {
#endif

// Null and a handle that is freed already are ignored. A store closes with the last handle from it.
void ladder_free(const void* given);
// The library's LADDER_ABI_VERSION. It must not be below that of these headers.
uint32_t ladder_abi_version(void);
// Such as "0.1.0".
ladder_code ladder_version(ladder_text** out, char** error);
// A few lower-case words, such as "invalid argument".
ladder_code ladder_code_name(ladder_code code, ladder_text** out, char** error);

// Reads one column's value from text such as "12.50" or "1:27.452".
ladder_code ladder_parse_value(const ladder_column* column, ladder_text text, ladder_score* out,
                               char** error);
// The text of a score that has this one column.
ladder_code ladder_format_value(const ladder_column* column, ladder_score value, ladder_text** out,
                                char** error);
// The operations that a batch can add by name.
ladder_code ladder_named_operations(ladder_operation_info_list** out, char** error);

// ---- Stores

// Opens the store in this folder, or creates it. One process at a time may write to it.
ladder_code ladder_store_open(ladder_text folder,
                              LADDER_OPTIONAL const ladder_store_options* options,
                              ladder_store** out, char** error);
// Finishes queued writes, syncs and releases the folder, whatever handles are left.
ladder_code ladder_store_close(ladder_store* self, char** error);
// Makes every acknowledged write survive a power cut.
ladder_code ladder_store_sync(ladder_store* self, char** error);
ladder_code ladder_store_folder(ladder_store* self, ladder_text** out, char** error);
ladder_code ladder_store_get_metrics(ladder_store* self, ladder_metrics** out, char** error);
ladder_code ladder_store_health(ladder_store* self, ladder_health_report** out, char** error);
// By the store's clock.
ladder_code ladder_store_now(ladder_store* self, ladder_time* out, char** error);
// Does all that time has made due, and waits for it.
ladder_code ladder_store_catch_up(ladder_store* self, char** error);

// With options, it creates the board or checks that it has them. Without, it opens the board as it
// is, or creates a plain one.
ladder_code ladder_store_open_board(ladder_store* self, ladder_text name,
                                    LADDER_OPTIONAL const ladder_board_options* options,
                                    ladder_board** out, char** error);
// Opens only a board that exists.
ladder_code ladder_store_find_board(ladder_store* self, ladder_text name, ladder_board** out,
                                    char** error);
// Those whose names come after `after`, in byte order. A count of zero means all.
ladder_code ladder_store_list_boards(ladder_store* self, LADDER_OR_DEFAULT ladder_text after,
                                     LADDER_OR_DEFAULT size_t count,
                                     ladder_board_summary_list** out, char** error);
ladder_code ladder_store_drop_board(ladder_store* self, ladder_text name,
                                    LADDER_OPTIONAL const ladder_write_options* write,
                                    char** error);
// Keeps only the best members from now on. Zero means no cap.
ladder_code ladder_store_set_cap(ladder_store* self, ladder_text board, uint64_t cap,
                                 LADDER_OPTIONAL const ladder_write_options* write,
                                 ladder_change** out, char** error);
// Fixes the board's ranks for good.
ladder_code ladder_store_seal_board(ladder_store* self, ladder_text name, char** error);
// Starts or resumes the payout of a sealed board.
ladder_code ladder_store_open_payout(ladder_store* self, ladder_text board, ladder_tier_list tiers,
                                     ladder_payout** out, char** error);
// From now on, rows carry the rank that they have now as their previous rank.
ladder_code ladder_store_mark_ranks(ladder_store* self, ladder_target board,
                                    LADDER_OPTIONAL const ladder_write_options* write,
                                    ladder_change** out, char** error);

// With options, it creates the series or checks that it has them. Without, the series must exist.
ladder_code ladder_store_open_series(ladder_store* self, ladder_text name,
                                     LADDER_OPTIONAL const ladder_series_options* options,
                                     ladder_series** out, char** error);
ladder_code ladder_store_list_series(ladder_store* self, ladder_series_summary_list** out,
                                     char** error);
// With all its seasons.
ladder_code ladder_store_drop_series(ladder_store* self, ladder_text name,
                                     LADDER_OPTIONAL const ladder_write_options* write,
                                     char** error);
ladder_code ladder_store_change_series(ladder_store* self, ladder_text name,
                                       const ladder_series_change* change,
                                       LADDER_OPTIONAL const ladder_write_options* write,
                                       ladder_change** out, char** error);

// Takes a member and its votes out of all ranks, except in sealed seasons. Here and below, an empty
// id space means "players".
ladder_code ladder_store_hide(ladder_store* self, ladder_text member,
                              LADDER_OR_DEFAULT ladder_id_space id_space,
                              LADDER_OPTIONAL const ladder_write_options* write,
                              ladder_change** out, char** error);
// Gives a hidden member its places back.
ladder_code ladder_store_unhide(ladder_store* self, ladder_text member,
                                LADDER_OR_DEFAULT ladder_id_space id_space,
                                LADDER_OPTIONAL const ladder_write_options* write,
                                ladder_change** out, char** error);
// Retracts all of a voter's votes, except in sealed seasons.
ladder_code ladder_store_purge_votes(ladder_store* self, ladder_text voter,
                                     LADDER_OR_DEFAULT ladder_id_space id_space,
                                     LADDER_OPTIONAL const ladder_write_options* write,
                                     ladder_change** out, char** error);
// Forgets the id everywhere. In a sealed season its row stays, anonymous.
ladder_code ladder_store_erase(ladder_store* self, ladder_text member,
                               LADDER_OR_DEFAULT ladder_id_space id_space,
                               LADDER_OPTIONAL const ladder_write_options* write,
                               ladder_change** out, char** error);
// Erases an id, which stays hidden if it was.
ladder_code ladder_store_erase_keeping_ban(ladder_store* self, ladder_text member,
                                           LADDER_OR_DEFAULT ladder_id_space id_space,
                                           LADDER_OPTIONAL const ladder_write_options* write,
                                           ladder_change** out, char** error);
ladder_code ladder_store_is_hidden(ladder_store* self, ladder_text member,
                                   LADDER_OR_DEFAULT ladder_id_space id_space, bool* out,
                                   char** error);
// In byte order, from the first that is `start` or later. A count of zero means all.
ladder_code ladder_store_list_hidden(ladder_store* self, LADDER_OR_DEFAULT ladder_id_space id_space,
                                     LADDER_OR_DEFAULT ladder_text start,
                                     LADDER_OR_DEFAULT size_t count, ladder_text_list** out,
                                     char** error);
// All that the store holds on one id.
ladder_code ladder_store_describe(ladder_store* self, ladder_text member,
                                  LADDER_OR_DEFAULT ladder_id_space id_space,
                                  ladder_member_report** out, char** error);

// Puts the id in a group, such as "NZ" of "country", or with an empty group in none.
ladder_code ladder_store_set_group(ladder_store* self, ladder_text member, ladder_text grouping,
                                   ladder_text group, LADDER_OR_DEFAULT ladder_id_space id_space,
                                   LADDER_OPTIONAL const ladder_write_options* write,
                                   ladder_change** out, char** error);
ladder_code ladder_store_groups_of(ladder_store* self, ladder_text member,
                                   LADDER_OR_DEFAULT ladder_id_space id_space,
                                   ladder_membership_list** out, char** error);
// One small value for the id on all boards. An empty one is the same as none.
ladder_code ladder_store_set_profile(ladder_store* self, ladder_text member, ladder_bytes profile,
                                     LADDER_OR_DEFAULT ladder_id_space id_space,
                                     LADDER_OPTIONAL const ladder_write_options* write,
                                     ladder_change** out, char** error);
ladder_code ladder_store_profile_of(ladder_store* self, ladder_text member,
                                    LADDER_OR_DEFAULT ladder_id_space id_space, ladder_bytes** out,
                                    char** error);

// The events past the position `after`. It waits up to `wait` for the first.
ladder_code ladder_store_read_feed(ladder_store* self, uint64_t after, size_t count,
                                   LADDER_OR_DEFAULT ladder_duration wait,
                                   LADDER_OPTIONAL ladder_progress_function progress,
                                   ladder_feed_page** out, char** error);
// The audit trail, newest first.
ladder_code ladder_store_read_audit(ladder_store* self,
                                    LADDER_OPTIONAL const ladder_audit_query* query,
                                    ladder_audit_entry_list** out, char** error);
// How many of the newest events the feed keeps.
ladder_code ladder_store_set_feed_limit(ladder_store* self, uint64_t events,
                                        LADDER_OPTIONAL const ladder_write_options* write,
                                        ladder_change** out, char** error);

// Commits all of the batch or none, and gives a change for each operation.
ladder_code ladder_store_write(ladder_store* self, ladder_batch batch,
                               LADDER_OPTIONAL const ladder_write_options* write,
                               ladder_change_list** out, char** error);
// Queues the batch and returns at once. `on_done` is kept, and runs once on a thread of the store.
ladder_code ladder_store_write_async(ladder_store* self, ladder_batch batch,
                                     LADDER_OPTIONAL const ladder_write_options* write,
                                     LADDER_OPTIONAL ladder_write_listener on_done,
                                     ladder_pending_write** out, char** error);
// Runs `body` on this thread while other writers wait, and commits its writes unless it fails. It
// may run more than once.
ladder_code ladder_store_transact(ladder_store* self, ladder_transaction_body body,
                                  LADDER_OPTIONAL const ladder_write_options* write, char** error);
// A transaction that only reads, and so also works on a replica and on a read-only store.
ladder_code ladder_store_examine(ladder_store* self, ladder_transaction_body body, char** error);
// The store as it is now, for any number of reads. It holds up no writer.
ladder_code ladder_store_take_snapshot(ladder_store* self, ladder_store_snapshot** out,
                                       char** error);
// Starts a load of any number of rows, as one commit.
ladder_code ladder_store_load(ladder_store* self, ladder_text name,
                              LADDER_OPTIONAL const ladder_board_options* options,
                              LADDER_OPTIONAL const ladder_load_options* load, ladder_loader** out,
                              char** error);

// ---- Reading a board

ladder_code ladder_board_name(ladder_board_view* self, ladder_text** out, char** error);
// As when the handle was opened.
ladder_code ladder_board_get_options(ladder_board_view* self, ladder_board_options** out,
                                     char** error);
// A view whose rows have no metadata, so that none is loaded.
ladder_code ladder_board_without_metadata(ladder_board_view* self, ladder_board_view** out,
                                          char** error);
// A view whose rows have profiles.
ladder_code ladder_board_with_profiles(ladder_board_view* self, ladder_board_view** out,
                                       char** error);
// A view of one group's members alone.
ladder_code ladder_board_in_group(ladder_board_view* self, ladder_text grouping, ladder_text group,
                                  ladder_board_view** out, char** error);
// A view with a row for each group of a rollup.
ladder_code ladder_board_groups(ladder_board_view* self, ladder_text grouping,
                                ladder_board_view** out, char** error);
// A view whose reads never wait for the disk. One that would fails, and succeeds a little later.
ladder_code ladder_board_nonblocking(ladder_board* self, ladder_board_view** out, char** error);
ladder_code ladder_board_format_score(ladder_board_view* self, ladder_score score,
                                      ladder_text** out, char** error);
ladder_code ladder_board_parse_score(ladder_board_view* self, ladder_text text, ladder_score* out,
                                     char** error);

ladder_code ladder_board_size(ladder_board_view* self, uint64_t* out, char** error);
ladder_code ladder_board_get_summary(ladder_board_view* self, ladder_board_summary** out,
                                     char** error);
ladder_code ladder_board_score_of(ladder_board_view* self, ladder_text member,
                                  LADDER_OPTIONAL ladder_score* out, char** error);
// One more than the members with a better score, or none if the member is not on the board.
ladder_code ladder_board_rank(ladder_board_view* self, ladder_text member,
                              LADDER_OPTIONAL uint64_t* out, char** error);
// The member's row, if it has one.
ladder_code ladder_board_find(ladder_board_view* self, ladder_text member,
                              LADDER_OPTIONAL ladder_standing** out, char** error);
// The rank that this score would get.
ladder_code ladder_board_rank_of_score(ladder_board_view* self, ladder_score score, uint64_t* out,
                                       char** error);
// The percentage of members whose score is no better than this member's.
ladder_code ladder_board_percentile(ladder_board_view* self, ladder_text member,
                                    LADDER_OPTIONAL double* out, char** error);
// The worst score on the board that has at least this percentile.
ladder_code ladder_board_score_at_percentile(ladder_board_view* self, double percentile,
                                             LADDER_OPTIONAL ladder_score* out, char** error);
// In a season of a league: the member's cohort, ranked alone.
ladder_code ladder_board_cohort(ladder_board_view* self, ladder_text member,
                                ladder_standing_list** out, char** error);
ladder_code ladder_board_top(ladder_board_view* self, size_t count, ladder_standing_list** out,
                             char** error);
// Skips `offset` rows, at no cost, and takes up to `count`.
ladder_code ladder_board_page(ladder_board_view* self, uint64_t offset, size_t count,
                              ladder_standing_list** out, char** error);
// Paging that neither repeats nor skips a member whose score stays the same. An empty cursor starts
// at the top.
ladder_code ladder_board_page_after(ladder_board_view* self, ladder_text cursor, size_t count,
                                    ladder_cursor_page** out, char** error);
// Paging upwards. An empty cursor starts at the bottom.
ladder_code ladder_board_page_before(ladder_board_view* self, ladder_text cursor, size_t count,
                                     ladder_cursor_page** out, char** error);
// The member and its neighbours, by default five on each side.
ladder_code ladder_board_around(ladder_board_view* self, ladder_text member,
                                LADDER_OPTIONAL const ladder_window* window,
                                ladder_standing_list** out, char** error);
// The top, the member, its neighbours and the total, from one state.
ladder_code ladder_board_screen(ladder_board_view* self, ladder_text member, size_t top_count,
                                LADDER_OPTIONAL const ladder_window* window,
                                ladder_leaderboard_screen** out, char** error);
ladder_code ladder_board_count_in_range(ladder_board_view* self, const ladder_score_range* range,
                                        uint64_t* out, char** error);
ladder_code ladder_board_page_in_range(ladder_board_view* self, const ladder_score_range* range,
                                       uint64_t offset, size_t count, ladder_standing_list** out,
                                       char** error);
// A friends' board. Repeated and unknown ids are ignored.
ladder_code ladder_board_among(ladder_board_view* self, ladder_text_list members,
                               ladder_friend_standing_list** out, char** error);
// Shows every row of one state, best first, until `visit` says no. It forces a checkpoint.
ladder_code ladder_board_scan(ladder_board* self, ladder_standing_visitor visit, char** error);
// With the feed on: waits up to `wait` until the top `count` changes past the position `after`.
ladder_code ladder_board_watch_top(ladder_board* self, size_t count,
                                   LADDER_OPTIONAL const uint64_t* after,
                                   LADDER_OR_DEFAULT ladder_duration wait,
                                   LADDER_OPTIONAL ladder_progress_function progress,
                                   ladder_top_update** out, char** error);

// ---- Writing to a board. Each call is one commit, and a batch is several times faster.

ladder_code ladder_board_submit(ladder_board* self, ladder_text member, ladder_score score,
                                LADDER_OPTIONAL const ladder_submit_options* options,
                                LADDER_OPTIONAL const ladder_write_options* write,
                                ladder_change** out, char** error);
ladder_code ladder_board_remove(ladder_board* self, ladder_text member,
                                LADDER_OPTIONAL const ladder_remove_options* options,
                                LADDER_OPTIONAL const ladder_write_options* write,
                                ladder_change** out, char** error);
// Keeps the score and the position.
ladder_code ladder_board_set_metadata(ladder_board* self, ladder_text member, ladder_bytes metadata,
                                      LADDER_OPTIONAL const ladder_write_options* write,
                                      ladder_change** out, char** error);
// Positions count from 1, or back from -1 for the last, and both ends are included.
ladder_code ladder_board_remove_positions(ladder_board* self, int64_t first, int64_t last,
                                          LADDER_OPTIONAL const ladder_write_options* write,
                                          ladder_change** out, char** error);
ladder_code ladder_board_remove_in_range(ladder_board* self, const ladder_score_range* range,
                                         LADDER_OPTIONAL const ladder_write_options* write,
                                         ladder_change** out, char** error);

// On a poll. The vote replaces the voter's earlier one.
ladder_code ladder_board_vote(ladder_board* self, ladder_text voter, ladder_text member,
                              LADDER_OPTIONAL const ladder_vote_options* options,
                              LADDER_OPTIONAL const ladder_write_options* write,
                              ladder_change** out, char** error);
ladder_code ladder_board_retract(ladder_board* self, ladder_text voter, ladder_text member,
                                 LADDER_OPTIONAL const ladder_write_options* write,
                                 ladder_change** out, char** error);
// Puts a member on the poll with a tally of zero.
ladder_code ladder_board_nominate(ladder_board* self, ladder_text member,
                                  LADDER_OPTIONAL const ladder_write_options* write,
                                  ladder_change** out, char** error);
ladder_code ladder_board_votes_of(ladder_board* self, ladder_text voter,
                                  ladder_cast_vote_list** out, char** error);
// The votes of up to `count` voters after the voter `after`.
ladder_code ladder_board_voters(ladder_board* self, LADDER_OPTIONAL ladder_text after, size_t count,
                                ladder_cast_vote_list** out, char** error);

// A member's changes, newest first, on a board that keeps them. A count of zero means 1,000.
ladder_code ladder_board_history(ladder_board* self, ladder_text member,
                                 LADDER_OR_DEFAULT size_t count, ladder_history_entry_list** out,
                                 char** error);
// Puts the board, or one member, back as it was at that time.
ladder_code ladder_board_revert(ladder_board* self, ladder_time to,
                                LADDER_OPTIONAL ladder_text member,
                                LADDER_OPTIONAL const ladder_write_options* write,
                                ladder_change** out, char** error);
// Shows what that would change, until `visit` says no.
ladder_code ladder_board_preview_revert(ladder_board* self, ladder_time to,
                                        LADDER_OPTIONAL ladder_text member,
                                        ladder_restoration_visitor visit, char** error);

// ---- Queued writes, transactions, snapshots and loads

// Never blocks. Until it is true, a crash may lose the write.
ladder_code ladder_pending_write_ready(ladder_pending_write* self, bool* out, char** error);
// What a blocking write would have given.
ladder_code ladder_pending_write_wait(ladder_pending_write* self, ladder_change_list** out,
                                      char** error);

// Only a board that exists, as the transaction sees it.
ladder_code ladder_transaction_open_board(ladder_transaction* self, ladder_text name,
                                          ladder_board** out, char** error);
ladder_code ladder_transaction_list_boards(ladder_transaction* self,
                                           LADDER_OR_DEFAULT ladder_text after,
                                           LADDER_OR_DEFAULT size_t count,
                                           ladder_board_summary_list** out, char** error);
// The score that a write would change, so a hidden member's too.
ladder_code ladder_transaction_score_of(ladder_transaction* self, ladder_board* board,
                                        ladder_text member, LADDER_OPTIONAL ladder_score* out,
                                        char** error);
// For every other read. It sees the transaction's writes, and fails once the body has returned.
ladder_code ladder_transaction_view(ladder_transaction* self, ladder_board* board,
                                    ladder_board_view** out, char** error);
// A number that differs in a later transaction if this handle's board has been written meanwhile.
ladder_code ladder_transaction_revision(ladder_transaction* self, ladder_board* board,
                                        uint64_t* out, char** error);
ladder_code ladder_transaction_submit(ladder_transaction* self, ladder_board* board,
                                      ladder_text member, ladder_score score,
                                      LADDER_OPTIONAL const ladder_submit_options* options,
                                      ladder_change** out, char** error);
ladder_code ladder_transaction_remove(ladder_transaction* self, ladder_board* board,
                                      ladder_text member,
                                      LADDER_OPTIONAL const ladder_remove_options* options,
                                      ladder_change** out, char** error);
ladder_code ladder_transaction_set_metadata(ladder_transaction* self, ladder_board* board,
                                            ladder_text member, ladder_bytes metadata,
                                            ladder_change** out, char** error);
// For every other write.
ladder_code ladder_transaction_write(ladder_transaction* self, ladder_batch batch,
                                     ladder_change_list** out, char** error);

// The number of its last commit.
ladder_code ladder_store_snapshot_commit(ladder_store_snapshot* self, uint64_t* out, char** error);
ladder_code ladder_store_snapshot_open_board(ladder_store_snapshot* self, ladder_text name,
                                             ladder_board_view** out, char** error);
ladder_code ladder_store_snapshot_list_boards(ladder_store_snapshot* self,
                                              LADDER_OR_DEFAULT ladder_text after,
                                              LADDER_OR_DEFAULT size_t count,
                                              ladder_board_summary_list** out, char** error);

// A row that is refused is left out, and the loader stays usable.
ladder_code ladder_loader_add(ladder_loader* self, ladder_text member, ladder_score score,
                              char** error);
// Stops at the first row that is refused, and names it. Those before it stay added.
ladder_code ladder_loader_add_rows(ladder_loader* self, ladder_load_rows rows, char** error);
// Publishes the rows, synced. A row that `on_rejected` does not agree to skip fails the load.
ladder_code ladder_loader_finish(ladder_loader* self,
                                 LADDER_OPTIONAL ladder_rejected_row_visitor on_rejected,
                                 LADDER_OPTIONAL ladder_progress_function progress,
                                 ladder_load_report** out, char** error);
// From any thread. The board stays as it was, unless the rows are published already.
ladder_code ladder_loader_cancel(ladder_loader* self, char** error);

// ---- Seasons and payouts

ladder_code ladder_series_name(ladder_series* self, ladder_text** out, char** error);
ladder_code ladder_series_get_options(ladder_series* self, ladder_series_options** out,
                                      char** error);
// To the open season.
ladder_code ladder_series_submit(ladder_series* self, ladder_text member, ladder_score score,
                                 LADDER_OPTIONAL const ladder_submit_options* options,
                                 LADDER_OPTIONAL const ladder_write_options* write,
                                 ladder_change** out, char** error);
ladder_code ladder_series_vote(ladder_series* self, ladder_text voter, ladder_text member,
                               LADDER_OPTIONAL const ladder_vote_options* options,
                               LADDER_OPTIONAL const ladder_write_options* write,
                               ladder_change** out, char** error);
ladder_code ladder_series_retract(ladder_series* self, ladder_text voter, ladder_text member,
                                  LADDER_OPTIONAL const ladder_write_options* write,
                                  ladder_change** out, char** error);
// The member's cohort in the latest season of a league.
ladder_code ladder_series_cohort(ladder_series* self, ladder_text member,
                                 ladder_standing_list** out, char** error);
// The latest season.
ladder_code ladder_series_current(ladder_series* self, ladder_season** out, char** error);
// All that are kept, oldest first.
ladder_code ladder_series_seasons(ladder_series* self, ladder_season_list** out, char** error);
// A season's board, the latest by default. The handle stays with that season.
ladder_code ladder_series_open_season(ladder_series* self, LADDER_OPTIONAL uint64_t number,
                                      ladder_board** out, char** error);
// Ends the season now, if it is still open.
ladder_code ladder_series_close(ladder_series* self, uint64_t season,
                                LADDER_OPTIONAL const ladder_write_options* write, char** error);
// Fixes the ranks of a closed season for good.
ladder_code ladder_series_seal(ladder_series* self, uint64_t season, char** error);
// Starts or resumes the payout of a sealed season. No tiers mean those that it was started with.
ladder_code ladder_series_open_payout(ladder_series* self, uint64_t season, ladder_tier_list tiers,
                                      ladder_payout** out, char** error);

// The rows after the last acknowledged one. There are none once all are paid.
ladder_code ladder_payout_next(ladder_payout* self, size_t count, ladder_payout_row_list** out,
                               char** error);
// Acknowledges every row up to this position.
ladder_code ladder_payout_acknowledge(ladder_payout* self, uint64_t position,
                                      LADDER_OPTIONAL const ladder_write_options* write,
                                      char** error);

// ---- Maintenance

// Reads every key. Damage is a report, not a failure.
ladder_code ladder_store_verify(ladder_store* self,
                                LADDER_OPTIONAL ladder_progress_function progress,
                                ladder_verify_report** out, char** error);
// Rebuilds each damaged board from its members.
ladder_code ladder_store_repair(ladder_store* self,
                                LADDER_OPTIONAL ladder_progress_function progress,
                                ladder_repair_report** out, char** error);
ladder_code ladder_store_inspect(ladder_store* self,
                                 LADDER_OPTIONAL ladder_progress_function progress,
                                 ladder_store_report** out, char** error);
ladder_code ladder_store_inspect_board(ladder_store* self, ladder_text name,
                                       LADDER_OPTIONAL ladder_progress_function progress,
                                       ladder_board_report** out, char** error);
// Writes all that the store holds into one new, portable file.
ladder_code ladder_store_dump(ladder_store* self, ladder_text file,
                              LADDER_OPTIONAL ladder_progress_function progress, char** error);
// The same as a stream, until `visit` says no.
ladder_code ladder_store_stream_dump(ladder_store* self, ladder_dump_visitor visit, char** error);
// Copies the store into a folder that is missing or empty.
ladder_code ladder_store_backup(ladder_store* self, ladder_text folder,
                                LADDER_OPTIONAL ladder_progress_function progress, char** error);
// Rewrites every file, so that what was erased leaves them.
ladder_code ladder_store_purge(ladder_store* self,
                               LADDER_OPTIONAL ladder_progress_function progress, char** error);
// It is the same for all stores that hold the same.
ladder_code ladder_store_get_digest(ladder_store* self,
                                    LADDER_OPTIONAL ladder_progress_function progress,
                                    ladder_store_digest** out, char** error);
// Verifies a store that is not open.
ladder_code ladder_verify(ladder_text folder, LADDER_OPTIONAL const ladder_store_options* options,
                          LADDER_OPTIONAL ladder_progress_function progress,
                          ladder_verify_report** out, char** error);
// Repairs a store that is not open, and perhaps cannot be opened.
ladder_code ladder_repair(ladder_text folder, LADDER_OPTIONAL const ladder_repair_options* options,
                          LADDER_OPTIONAL ladder_progress_function progress,
                          ladder_repair_report** out, char** error);
// Makes a new store from a dump.
ladder_code ladder_restore(ladder_text file, ladder_text folder,
                           LADDER_OPTIONAL const ladder_store_options* options,
                           LADDER_OPTIONAL ladder_progress_function progress, char** error);

// ---- Replicas through NATS

// Opens a store that follows a stream. It shows `progress` each failed attempt to reach that.
ladder_code ladder_replica_open(ladder_text folder, const ladder_replica_options* options,
                                LADDER_OPTIONAL ladder_progress_function progress,
                                ladder_replica** out, char** error);
// For reads, backups and checks. Close the replica, and not this.
ladder_code ladder_replica_store(ladder_replica* self, ladder_store** out, char** error);
// This replica's store shows the write when it returns.
ladder_code ladder_replica_write(ladder_replica* self, ladder_batch batch,
                                 LADDER_OPTIONAL const ladder_write_options* write,
                                 ladder_change_list** out, char** error);
// A write that times out sooner than the replica's options say.
ladder_code ladder_replica_write_within(ladder_replica* self, ladder_batch batch,
                                        ladder_duration timeout,
                                        LADDER_OPTIONAL const ladder_write_options* write,
                                        ladder_change_list** out, char** error);
// Returns at once. Writes land in the order of the calls.
ladder_code ladder_replica_write_async(ladder_replica* self, ladder_batch batch,
                                       LADDER_OPTIONAL const ladder_write_options* write,
                                       ladder_pending_write** out, char** error);
// Waits until the store shows every write that any replica has acknowledged.
ladder_code ladder_replica_catch_up(ladder_replica* self, char** error);
ladder_code ladder_replica_get_state(ladder_replica* self, ladder_replica_state** out,
                                     char** error);
// Serves the store to Redis clients, and sends their writes to the stream.
ladder_code ladder_replica_serve(ladder_replica* self, const ladder_server_options* options,
                                 ladder_server** out, char** error);
// A supervisor whose servers send their writes to the stream.
ladder_code ladder_replica_supervise(ladder_replica* self,
                                     LADDER_OPTIONAL const ladder_supervisor_options* options,
                                     ladder_supervisor** out, char** error);
// Leaves the stream and closes the store.
ladder_code ladder_replica_close(ladder_replica* self, char** error);

// ---- Replicas through any other log

// A write as bytes, for an entry of the log.
ladder_code ladder_encode_write(ladder_batch batch,
                                LADDER_OPTIONAL const ladder_write_options* write,
                                ladder_bytes** out, char** error);
ladder_code ladder_encode_entry(const ladder_entry_id* id, ladder_bytes_list writes,
                                ladder_bytes** out, char** error);
// Opens a store that changes only through a log.
ladder_code ladder_follower_open(ladder_text folder,
                                 LADDER_OPTIONAL const ladder_store_options* options,
                                 ladder_follower** out, char** error);
ladder_code ladder_follower_store(ladder_follower* self, ladder_store** out, char** error);
// There is none until it has joined a log.
ladder_code ladder_follower_position(ladder_follower* self,
                                     LADDER_OPTIONAL ladder_log_position** out, char** error);
// A unique name for a log that starts from what this store holds.
ladder_code ladder_follower_name_new_log(ladder_follower* self, ladder_text** out, char** error);
ladder_code ladder_follower_join(ladder_follower* self, ladder_text log, char** error);
// Takes the entry after the position. After a failure, the entry must not be skipped.
ladder_code ladder_follower_apply(ladder_follower* self, uint64_t sequence, ladder_time time,
                                  ladder_bytes entry, ladder_applied_entry** out, char** error);
// On a quiet log, append an empty write at this time.
ladder_code ladder_follower_next_deadline(ladder_follower* self, LADDER_OPTIONAL ladder_time** out,
                                          char** error);
// Makes a follower's store, which is not open, an ordinary one again.
ladder_code ladder_detach(ladder_text folder, LADDER_OPTIONAL const ladder_store_options* options,
                          char** error);

// ---- Opening a store to other processes. Stop these before closing it.

// Serves the store to Redis clients, on threads of its own.
ladder_code ladder_server_start(ladder_store* store, const ladder_server_options* options,
                                ladder_server** out, char** error);
// Zero if it has only a Unix socket.
ladder_code ladder_server_port(ladder_server* self, uint32_t* out, char** error);
ladder_code ladder_server_stop(ladder_server* self, char** error);
ladder_code ladder_supervisor_start(ladder_store* store,
                                    LADDER_OPTIONAL const ladder_supervisor_options* options,
                                    ladder_supervisor** out, char** error);
// Serves Redis clients, with the supervisor's users, TLS and metrics.
ladder_code ladder_supervisor_serve(ladder_supervisor* self, const ladder_server_options* options,
                                    ladder_server** out, char** error);
ladder_code ladder_supervisor_serve_http(ladder_supervisor* self,
                                         LADDER_OPTIONAL const ladder_http_options* options,
                                         ladder_http_server** out, char** error);
// Reads the users and the certificate again.
ladder_code ladder_supervisor_reload(ladder_supervisor* self, char** error);
// Fails with the reason if the store takes no writes or the replica is stale.
ladder_code ladder_supervisor_ready(ladder_supervisor* self, char** error);
// In Prometheus's text format.
ladder_code ladder_supervisor_metrics_text(ladder_supervisor* self, ladder_text** out,
                                           char** error);
ladder_code ladder_supervisor_stop(ladder_supervisor* self, char** error);
ladder_code ladder_http_server_port(ladder_http_server* self, uint32_t* out, char** error);
ladder_code ladder_http_server_stop(ladder_http_server* self, char** error);
// Lets the `ladder` command work on a store that this process holds.
ladder_code ladder_inspector_start(ladder_store* store,
                                   LADDER_OPTIONAL const ladder_inspector_options* options,
                                   ladder_inspector** out, char** error);
ladder_code ladder_inspector_stop(ladder_inspector* self, char** error);

#ifdef __cplusplus
}
#endif

// NOLINTEND(readability-identifier-naming,modernize-use-using)
#endif  // LADDER_C_H
