// The calls of a store, and those that maintain one.
#include "c/shared_objects.h"

namespace ladder::c {
namespace {

Result<Board> OpenBoard(const Store& store, std::string_view name,
                        const std::optional<BoardOptions>& options) {
  if (options) return store.OpenBoard(name, *options);
  Result<Board> board = store.OpenBoard(name);
  if (board.status().code() != Code::kNotFound) return board;
  const Result<Board> made = store.OpenBoard(name, BoardOptions());
  // Another thread may have made it with other options.
  return made.status().code() == Code::kConflict ? store.OpenBoard(name) : made;
}

Result<Board> FindBoard(const Store& store, std::string_view name) { return store.OpenBoard(name); }

Result<Series> OpenSeries(const Store& store, std::string_view name,
                          const std::optional<SeriesOptions>& options) {
  return options ? store.OpenSeries(name, *options) : store.OpenSeries(name);
}

FeedPage ReadFeed(const Store& store, uint64_t after, std::size_t count,
                  std::chrono::milliseconds wait, const ProgressFunction& progress) {
  FeedPage page;
  WaitInSteps(wait, progress, [&](std::chrono::milliseconds step) {
    page = Must(store.ReadFeed(after, count, step));
    return page.position != after;
  });
  return page;
}

constexpr Result<VerifyReport> (*kVerifyOpen)(const Store&, const ProgressFunction&) = Verify;
constexpr Result<RepairReport> (*kRepairOpen)(const Store&, const ProgressFunction&) = Repair;
constexpr Result<VerifyReport> (*kVerifyClosed)(const std::filesystem::path&, const StoreOptions&,
                                                const ProgressFunction&) = Verify;
constexpr Result<RepairReport> (*kRepairClosed)(const std::filesystem::path&, const RepairOptions&,
                                                const ProgressFunction&) = Repair;

}  // namespace

extern "C" {

ladder_code ladder_store_open(ladder_text folder, const ladder_store_options* options,
                              ladder_store** out, char** error) {
  return Call(out, error, Store::Open, folder, options);
}

ladder_code ladder_store_close(ladder_store* self, char** error) {
  return Call(kNoResult, error, &Store::Close, self);
}

ladder_code ladder_store_sync(ladder_store* self, char** error) {
  return Call(kNoResult, error, &Store::Sync, self);
}

ladder_code ladder_store_folder(ladder_store* self, ladder_text** out, char** error) {
  return Call(out, error, &Store::folder, self);
}

ladder_code ladder_store_get_metrics(ladder_store* self, ladder_metrics** out, char** error) {
  return Call(out, error, &Store::GetMetrics, self);
}

ladder_code ladder_store_health(ladder_store* self, ladder_health_report** out, char** error) {
  return Call(out, error, &Store::Health, self);
}

ladder_code ladder_store_now(ladder_store* self, ladder_time* out, char** error) {
  return Call(out, error, &Store::Now, self);
}

ladder_code ladder_store_catch_up(ladder_store* self, char** error) {
  return Call(kNoResult, error, &Store::CatchUp, self);
}

ladder_code ladder_store_open_board(ladder_store* self, ladder_text name,
                                    const ladder_board_options* options, ladder_board** out,
                                    char** error) {
  return Call(out, error, OpenBoard, self, name, options);
}

ladder_code ladder_store_find_board(ladder_store* self, ladder_text name, ladder_board** out,
                                    char** error) {
  return Call(out, error, FindBoard, self, name);
}

ladder_code ladder_store_list_boards(ladder_store* self, ladder_text after, size_t count,
                                     ladder_board_summary_list** out, char** error) {
  return Call(out, error, &Store::ListBoards, self, after, CountOr(count));
}

ladder_code ladder_store_drop_board(ladder_store* self, ladder_text name,
                                    const ladder_write_options* write, char** error) {
  return Call(kNoResult, error, &Store::DropBoard, self, name, write);
}

ladder_code ladder_store_set_cap(ladder_store* self, ladder_text board, uint64_t cap,
                                 const ladder_write_options* write, ladder_change** out,
                                 char** error) {
  return Call(out, error, &Store::SetCap, self, board, cap, write);
}

ladder_code ladder_store_seal_board(ladder_store* self, ladder_text name, char** error) {
  return Call(kNoResult, error, &Store::SealBoard, self, name);
}

ladder_code ladder_store_open_payout(ladder_store* self, ladder_text board, ladder_tier_list tiers,
                                     ladder_payout** out, char** error) {
  return Call(out, error, &Store::OpenPayout, self, board, tiers);
}

ladder_code ladder_store_mark_ranks(ladder_store* self, ladder_target board,
                                    const ladder_write_options* write, ladder_change** out,
                                    char** error) {
  return Call(out, error, &Store::MarkRanks, self, board, write);
}

ladder_code ladder_store_open_series(ladder_store* self, ladder_text name,
                                     const ladder_series_options* options, ladder_series** out,
                                     char** error) {
  return Call(out, error, OpenSeries, self, name, options);
}

ladder_code ladder_store_list_series(ladder_store* self, ladder_series_summary_list** out,
                                     char** error) {
  return Call(out, error, &Store::ListSeries, self);
}

ladder_code ladder_store_drop_series(ladder_store* self, ladder_text name,
                                     const ladder_write_options* write, char** error) {
  return Call(kNoResult, error, &Store::DropSeries, self, name, write);
}

ladder_code ladder_store_change_series(ladder_store* self, ladder_text name,
                                       const ladder_series_change* change,
                                       const ladder_write_options* write, ladder_change** out,
                                       char** error) {
  return Call(out, error, &Store::ChangeSeries, self, name, change, write);
}

ladder_code ladder_store_hide(ladder_store* self, ladder_text member, ladder_id_space id_space,
                              const ladder_write_options* write, ladder_change** out,
                              char** error) {
  return Call(out, error, &Store::Hide, self, member, IdSpaceOr(id_space), write);
}

ladder_code ladder_store_unhide(ladder_store* self, ladder_text member, ladder_id_space id_space,
                                const ladder_write_options* write, ladder_change** out,
                                char** error) {
  return Call(out, error, &Store::Unhide, self, member, IdSpaceOr(id_space), write);
}

ladder_code ladder_store_purge_votes(ladder_store* self, ladder_text voter,
                                     ladder_id_space id_space, const ladder_write_options* write,
                                     ladder_change** out, char** error) {
  return Call(out, error, &Store::PurgeVotes, self, voter, IdSpaceOr(id_space), write);
}

ladder_code ladder_store_erase(ladder_store* self, ladder_text member, ladder_id_space id_space,
                               const ladder_write_options* write, ladder_change** out,
                               char** error) {
  return Call(out, error, &Store::Erase, self, member, IdSpaceOr(id_space), write);
}

ladder_code ladder_store_erase_keeping_ban(ladder_store* self, ladder_text member,
                                           ladder_id_space id_space,
                                           const ladder_write_options* write, ladder_change** out,
                                           char** error) {
  return Call(out, error, &Store::EraseKeepingBan, self, member, IdSpaceOr(id_space), write);
}

ladder_code ladder_store_is_hidden(ladder_store* self, ladder_text member, ladder_id_space id_space,
                                   bool* out, char** error) {
  return Call(out, error, &Store::IsHidden, self, member, IdSpaceOr(id_space));
}

ladder_code ladder_store_list_hidden(ladder_store* self, ladder_id_space id_space,
                                     ladder_text start, size_t count, ladder_text_list** out,
                                     char** error) {
  return Call(out, error, &Store::ListHidden, self, IdSpaceOr(id_space), start, CountOr(count));
}

ladder_code ladder_store_describe(ladder_store* self, ladder_text member, ladder_id_space id_space,
                                  ladder_member_report** out, char** error) {
  return Call(out, error, &Store::Describe, self, member, IdSpaceOr(id_space));
}

ladder_code ladder_store_set_group(ladder_store* self, ladder_text member, ladder_text grouping,
                                   ladder_text group, ladder_id_space id_space,
                                   const ladder_write_options* write, ladder_change** out,
                                   char** error) {
  return Call(out, error, &Store::SetGroup, self, member, grouping, group, IdSpaceOr(id_space),
              write);
}

ladder_code ladder_store_groups_of(ladder_store* self, ladder_text member, ladder_id_space id_space,
                                   ladder_membership_list** out, char** error) {
  return Call(out, error, &Store::GroupsOf, self, member, IdSpaceOr(id_space));
}

ladder_code ladder_store_set_profile(ladder_store* self, ladder_text member, ladder_bytes profile,
                                     ladder_id_space id_space, const ladder_write_options* write,
                                     ladder_change** out, char** error) {
  return Call(out, error, &Store::SetProfile, self, member, profile, IdSpaceOr(id_space), write);
}

ladder_code ladder_store_profile_of(ladder_store* self, ladder_text member,
                                    ladder_id_space id_space, ladder_bytes** out, char** error) {
  return Call(out, error, &Store::ProfileOf, self, member, IdSpaceOr(id_space));
}

ladder_code ladder_store_read_feed(ladder_store* self, uint64_t after, size_t count,
                                   ladder_duration wait, ladder_progress_function progress,
                                   ladder_feed_page** out, char** error) {
  return Call(out, error, ReadFeed, self, after, count, wait, progress);
}

ladder_code ladder_store_set_feed_limit(ladder_store* self, uint64_t events,
                                        const ladder_write_options* write, ladder_change** out,
                                        char** error) {
  return Call(out, error, &Store::SetFeedLimit, self, events, write);
}

ladder_code ladder_store_write(ladder_store* self, ladder_batch batch,
                               const ladder_write_options* write, ladder_change_list** out,
                               char** error) {
  return Call(out, error, &Store::Write, self, batch, write);
}

ladder_code ladder_store_take_snapshot(ladder_store* self, ladder_store_snapshot** out,
                                       char** error) {
  return Call(out, error, &Store::TakeSnapshot, self);
}

ladder_code ladder_store_snapshot_commit(ladder_store_snapshot* self, uint64_t* out, char** error) {
  return Call(out, error, &StoreSnapshot::commit, self);
}

ladder_code ladder_store_snapshot_open_board(ladder_store_snapshot* self, ladder_text name,
                                             ladder_board_view** out, char** error) {
  return Call(out, error, &StoreSnapshot::OpenBoard, self, name);
}

ladder_code ladder_store_snapshot_list_boards(ladder_store_snapshot* self, ladder_text after,
                                              size_t count, ladder_board_summary_list** out,
                                              char** error) {
  return Call(out, error, &StoreSnapshot::ListBoards, self, after, CountOr(count));
}

ladder_code ladder_store_verify(ladder_store* self, ladder_progress_function progress,
                                ladder_verify_report** out, char** error) {
  return Call(out, error, kVerifyOpen, self, progress);
}

ladder_code ladder_store_repair(ladder_store* self, ladder_progress_function progress,
                                ladder_repair_report** out, char** error) {
  return Call(out, error, kRepairOpen, self, progress);
}

ladder_code ladder_store_inspect(ladder_store* self, ladder_progress_function progress,
                                 ladder_store_report** out, char** error) {
  return Call(out, error, Inspect, self, progress);
}

ladder_code ladder_store_inspect_board(ladder_store* self, ladder_text name,
                                       ladder_progress_function progress, ladder_board_report** out,
                                       char** error) {
  return Call(out, error, InspectBoard, self, name, progress);
}

ladder_code ladder_store_dump(ladder_store* self, ladder_text file,
                              ladder_progress_function progress, char** error) {
  return Call(kNoResult, error, Dump, self, file, progress);
}

ladder_code ladder_store_stream_dump(ladder_store* self, ladder_dump_visitor visit, char** error) {
  const auto dump = [](const Store& store,
                       const std::function<bool(const std::string_view&)>& write) {
    return StreamDump(store, write);
  };
  return Call(kNoResult, error, dump, self, visit);
}

ladder_code ladder_store_read_audit(ladder_store* self, const ladder_audit_query* query,
                                    ladder_audit_entry_list** out, char** error) {
  return Call(out, error, &Store::ReadAudit, self, query);
}

ladder_code ladder_store_backup(ladder_store* self, ladder_text folder,
                                ladder_progress_function progress, char** error) {
  return Call(kNoResult, error, Backup, self, folder, progress);
}

ladder_code ladder_store_purge(ladder_store* self, ladder_progress_function progress,
                               char** error) {
  return Call(kNoResult, error, Purge, self, progress);
}

ladder_code ladder_store_get_digest(ladder_store* self, ladder_progress_function progress,
                                    ladder_store_digest** out, char** error) {
  return Call(out, error, Digest, self, progress);
}

ladder_code ladder_verify(ladder_text folder, const ladder_store_options* options,
                          ladder_progress_function progress, ladder_verify_report** out,
                          char** error) {
  return Call(out, error, kVerifyClosed, folder, options, progress);
}

ladder_code ladder_repair(ladder_text folder, const ladder_repair_options* options,
                          ladder_progress_function progress, ladder_repair_report** out,
                          char** error) {
  return Call(out, error, kRepairClosed, folder, options, progress);
}

ladder_code ladder_restore(ladder_text file, ladder_text folder,
                           const ladder_store_options* options, ladder_progress_function progress,
                           char** error) {
  return Call(kNoResult, error, Restore, file, folder, options, progress);
}

}  // extern "C"

}  // namespace ladder::c
