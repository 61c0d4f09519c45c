// Which field of a C struct is which of a C++ one, and likewise for enums.
#pragma once

#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>
#include <concepts>
#include <type_traits>
#include <vector>

#include "ladder/c.h"
#include "ladder/ladder.h"

namespace ladder::c {

template <typename C, typename Plain>
concept Is = std::same_as<std::remove_const_t<C>, Plain>;

#define LADDER_VISIT_FIELD(unused, nothing, field) visit(c.field, cpp.field);
#define LADDER_VISIT_FIELDS(...) \
  BOOST_PP_SEQ_FOR_EACH(LADDER_VISIT_FIELD, , BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__))
// It stops compiling once the C++ struct has a field that is not listed.
#define LADDER_FIELDS(type, ...)                                     \
  void VisitFields(Is<type> auto& c, auto& cpp, const auto& visit) { \
    [[maybe_unused]] const auto& [__VA_ARGS__] = cpp;                \
    LADDER_VISIT_FIELDS(__VA_ARGS__)                                 \
  }
// For a C++ struct that also has functions, which C passes in another way.
#define LADDER_SOME_FIELDS(type, ...)                                \
  void VisitFields(Is<type> auto& c, auto& cpp, const auto& visit) { \
    LADDER_VISIT_FIELDS(__VA_ARGS__)                                 \
  }

LADDER_FIELDS(ladder_column, name, type, order, decimals)
LADDER_FIELDS(ladder_quota, amount, is_percent)
LADDER_FIELDS(ladder_division, name, promote, demote)
LADDER_FIELDS(ladder_league_options, divisions, cohort, min_cohort, idle_drop)
LADDER_FIELDS(ladder_rollup, grouping, best, points_stay)
LADDER_FIELDS(ladder_rolling_window, length, step)
LADDER_FIELDS(ladder_board_options, columns, op, ties, dense, cap, votes, id_space, voter_space,
              drop_when_empty, fixed_ballot, league, split_by, rollups, window, idle_expiry,
              mark_every, keep_history, feed, overtaken)
LADDER_FIELDS(ladder_schedule, unit, every, zone, from, time_of_day)
LADDER_FIELDS(ladder_series_options, board, schedule, grace, keep, drop_unpaid)
LADDER_FIELDS(ladder_series_change, keep, keep_all, grace)
LADDER_FIELDS(ladder_tier, name, by, limit, division)
LADDER_FIELDS(ladder_score_range, best, worst, exclude_best, exclude_worst)
LADDER_FIELDS(ladder_window, above, below)
LADDER_FIELDS(ladder_submit_options, op, when, metadata, ranks)
LADDER_FIELDS(ladder_remove_options, ranks)
LADDER_FIELDS(ladder_vote_options, weight)
LADDER_FIELDS(ladder_write_options, sync, request_id, keep_request_id)
LADDER_SOME_FIELDS(ladder_load_options, op, unique_members)
LADDER_FIELDS(ladder_load_row, member, score, metadata, line)
LADDER_FIELDS(ladder_log_event, level, event, message)
LADDER_FIELDS(ladder_store_options, memory_budget_bytes, create_if_missing, read_only, sync,
              async_queue_operations, clock, log)
LADDER_FIELDS(ladder_repair_options, memory_budget_bytes, salvage)
LADDER_FIELDS(ladder_broker_options, urls, user, password, token, credentials_file, tls_ca_file,
              tls_certificate_file, tls_key_file, tls_ca_only)
LADDER_SOME_FIELDS(ladder_replica_options, broker, stream, create_stream, stream_copies,
                   stream_max_age, timeout, store, stream_max_bytes)
LADDER_FIELDS(ladder_entry_id, writer, number, seen)
LADDER_FIELDS(ladder_key_space, prefix, id_space)
LADDER_SOME_FIELDS(ladder_server_options, port, address, socket, password, max_connections,
                   max_request_bytes, max_unread_bytes, patience, write_timeout, key_spaces,
                   scripts, script_timeout, script_memory_bytes)
LADDER_SOME_FIELDS(ladder_supervisor_options, users_file, password, tls_certificate_file,
                   tls_key_file, log, slow_request, backup_folder, backup_every, backups_kept,
                   stale_after, stale_lag)
LADDER_FIELDS(ladder_http_options, port, address, max_connections, max_body_bytes, max_reply_bytes,
              patience, write_timeout)
LADDER_FIELDS(ladder_audit_note, action, user, reason, board, id_space, members, details)
LADDER_FIELDS(ladder_audit_query, count, before, member, id_space)
LADDER_FIELDS(ladder_audit_entry, position, time, commit, note)
LADDER_FIELDS(ladder_inspector_options, read_only)
LADDER_FIELDS(ladder_parameter_info, name, help, type, required)
LADDER_FIELDS(ladder_operation_info, name, help, parameters)
LADDER_FIELDS(ladder_argument, name, type, text, integer, flag)
LADDER_FIELDS(ladder_seat, cohort, place, division, zone)
LADDER_FIELDS(ladder_standing, member, score, rank, position, dense, total, metadata, anonymous,
              previous_rank, seat, profile)
LADDER_FIELDS(ladder_leaderboard_screen, top, me, around, total)
LADDER_FIELDS(ladder_cursor_page, rows, previous, next, has_previous, has_next)
LADDER_FIELDS(ladder_top_update, position, changed, rows)
LADDER_FIELDS(ladder_cast_vote, voter, member, weight)
LADDER_FIELDS(ladder_change, outcome, old_score, new_score, old_rank, new_rank, commit, count,
              duplicate)
LADDER_FIELDS(ladder_progress, stage, done, total)
LADDER_FIELDS(ladder_rejected_row, member, line, first_line, reason)
LADDER_FIELDS(ladder_load_report, rows, skipped, members)
LADDER_FIELDS(ladder_board_summary, name, options, size, expires, season, sealed, paid, catching_up,
              marked)
LADDER_FIELDS(ladder_series_summary, name, options)
LADDER_FIELDS(ladder_season, number, board, state, start, end, size, acknowledged)
LADDER_FIELDS(ladder_history_entry, time, commit, request_id, cause, old_score, new_score)
LADDER_FIELDS(ladder_restoration, member, score, restored_score)
LADDER_FIELDS(ladder_feed_side, score, rank, position)
LADDER_FIELDS(ladder_feed_event, position, time, commit, kind, board, cause, member, before, after,
              overtaken)
LADDER_FIELDS(ladder_feed_page, events, position, missed, latest)
LADDER_FIELDS(ladder_member_entry, board, score, metadata, rank)
LADDER_FIELDS(ladder_member_vote, board, member, weight, counted)
LADDER_FIELDS(ladder_member_report, hidden, entries, votes, groups, profile, remembered_by,
              feed_events)
LADDER_FIELDS(ladder_metrics, last_commit, synced_commit, checkpointed_commit, cache_hits,
              cache_misses, evictions, cache_bytes, dirty_bytes, checkpoints,
              checkpoint_microseconds, stalls, stall_microseconds)
LADDER_FIELDS(ladder_health_report, status, background_errors, last_background_error)
LADDER_FIELDS(ladder_verify_report, problems, boards, members)
LADDER_FIELDS(ladder_repair_report, problems, dropped, remaining, rebuilt_boards)
LADDER_FIELDS(ladder_key_range_size, name, keys, bytes)
LADDER_FIELDS(ladder_store_report, format_version, file_bytes, last_commit, journal_commits,
              journal_bytes, key_ranges, boards)
LADDER_FIELDS(ladder_counted_range, depth, first_position, count, best, worst)
LADDER_FIELDS(ladder_histogram_bar, low, high, count)
LADDER_FIELDS(ladder_board_report, board, key_ranges, depth, nodes, segments, node_fill,
              segment_fill, top_levels, histogram)
LADDER_FIELDS(ladder_log_position, log, sequence, partial, time)
LADDER_FIELDS(ladder_store_digest, digest, position)
LADDER_FIELDS(ladder_applied_entry, id, ignored, results)
LADDER_FIELDS(ladder_replica_state, applied, lag, since_contact, trouble, stopped)

void VisitFields(ladder_friend_standing& c, const FriendStanding& cpp, const auto& visit) {
  visit(c.standing, static_cast<const Standing&>(cpp));
  LADDER_VISIT_FIELDS(local_rank)
}

void VisitFields(ladder_payout_row& c, const PayoutRow& cpp, const auto& visit) {
  visit(c.standing, static_cast<const Standing&>(cpp));
  LADDER_VISIT_FIELDS(tier, key, hidden)
}

void VisitFields(ladder_membership& c, const auto& cpp, const auto& visit) {
  visit(c.grouping, cpp.first);
  visit(c.group, cpp.second);
}

void VisitFields(ladder_dump_piece& c, std::string_view cpp, const auto& visit) {
  visit(c.data, cpp);
}

void VisitFields(ladder_status& c, const Status& cpp, const auto& visit) {
  visit(c.code, cpp.code());
  visit(c.message, cpp.message());
}

void VisitFields(ladder_write_result& c, const Result<std::vector<Change>>& cpp,
                 const auto& visit) {
  visit(c.status, cpp.status());
  if (cpp.ok()) visit(c.changes, *cpp);
}

// What C's constants are above C++'s enumerators.
template <typename Enum>
inline constexpr int kEnumShift = std::same_as<Enum, Op> ? LADDER_OP_SET : 0;

#define LADDER_LAST_CONSTANT(constant, enumerator)                   \
  constexpr auto LastOf(decltype(enumerator)) { return enumerator; } \
  static_assert((constant) == static_cast<int>(enumerator) + kEnumShift<decltype(enumerator)>)

LADDER_LAST_CONSTANT(LADDER_NEWER_FORMAT, Code::kNewerFormat);
LADDER_LAST_CONSTANT(LADDER_COLUMN_TYPE_TIME, ColumnType::kTime);
LADDER_LAST_CONSTANT(LADDER_ORDER_LOW_FIRST, Order::kLowFirst);
LADDER_LAST_CONSTANT(LADDER_TIES_ID_DESC, Ties::kIdDesc);
LADDER_LAST_CONSTANT(LADDER_OP_ADD, Op::kAdd);
LADDER_LAST_CONSTANT(LADDER_VOTES_ONE_CHOICE, Votes::kOneChoice);
LADDER_LAST_CONSTANT(LADDER_SCHEDULE_UNIT_MONTHS, Schedule::Unit::kMonths);
LADDER_LAST_CONSTANT(LADDER_TIER_BY_SCORE, Tier::By::kScore);
LADDER_LAST_CONSTANT(LADDER_WHEN_IF_PRESENT, When::kIfPresent);
LADDER_LAST_CONSTANT(LADDER_LOG_LEVEL_ERROR, LogLevel::kError);
LADDER_LAST_CONSTANT(LADDER_PARAMETER_TYPE_FLAG, ParameterType::kFlag);
LADDER_LAST_CONSTANT(LADDER_ZONE_DEMOTE, Zone::kDemote);
LADDER_LAST_CONSTANT(LADDER_OUTCOME_SKIPPED, Outcome::kSkipped);
LADDER_LAST_CONSTANT(LADDER_SEASON_STATE_PAID, SeasonState::kPaid);
LADDER_LAST_CONSTANT(LADDER_CAUSE_REVERT, Cause::kRevert);
LADDER_LAST_CONSTANT(LADDER_FEED_KIND_DROPPED, FeedEvent::Kind::kDropped);

}  // namespace ladder::c
