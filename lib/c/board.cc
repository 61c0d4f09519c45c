// The calls of boards, series and payouts.
#include "c/shared_objects.h"

namespace ladder::c {
namespace {

constexpr Result<std::vector<Standing>> (BoardView::*kPage)(uint64_t,
                                                            std::size_t) const = &BoardView::Page;

template <typename Writable>
Result<Change> Submit(const Writable& target, std::string_view member, const Score& score,
                      const SubmitOptions& options, const WriteOptions& write) {
  return target.Submit(member, score, options, write);
}

TopUpdate WatchTop(const Board& board, std::size_t count, std::optional<uint64_t> after,
                   std::chrono::milliseconds wait, const ProgressFunction& progress) {
  TopUpdate update;
  WaitInSteps(wait, progress, [&](std::chrono::milliseconds step) {
    update = Must(board.WatchTop(count, after, step));
    after = update.position;
    return update.changed;
  });
  return update;
}

}  // namespace

extern "C" {

ladder_code ladder_board_name(ladder_board_view* self, ladder_text** out, char** error) {
  return Call(out, error, &BoardView::name, self);
}

ladder_code ladder_board_get_options(ladder_board_view* self, ladder_board_options** out,
                                     char** error) {
  return Call(out, error, &BoardView::options, self);
}

ladder_code ladder_board_without_metadata(ladder_board_view* self, ladder_board_view** out,
                                          char** error) {
  return Call(out, error, &BoardView::WithoutMetadata, self);
}

ladder_code ladder_board_with_profiles(ladder_board_view* self, ladder_board_view** out,
                                       char** error) {
  return Call(out, error, &BoardView::WithProfiles, self);
}

ladder_code ladder_board_in_group(ladder_board_view* self, ladder_text grouping, ladder_text group,
                                  ladder_board_view** out, char** error) {
  return Call(out, error, &BoardView::InGroup, self, grouping, group);
}

ladder_code ladder_board_groups(ladder_board_view* self, ladder_text grouping,
                                ladder_board_view** out, char** error) {
  return Call(out, error, &BoardView::Groups, self, grouping);
}

ladder_code ladder_board_nonblocking(ladder_board* self, ladder_board_view** out, char** error) {
  return Call(out, error, &Board::Nonblocking, self);
}

ladder_code ladder_board_format_score(ladder_board_view* self, ladder_score score,
                                      ladder_text** out, char** error) {
  return Call(out, error, &BoardView::FormatScore, self, score);
}

ladder_code ladder_board_parse_score(ladder_board_view* self, ladder_text text, ladder_score* out,
                                     char** error) {
  return Call(out, error, &BoardView::ParseScore, self, text);
}

ladder_code ladder_board_size(ladder_board_view* self, uint64_t* out, char** error) {
  return Call(out, error, &BoardView::Size, self);
}

ladder_code ladder_board_get_summary(ladder_board_view* self, ladder_board_summary** out,
                                     char** error) {
  return Call(out, error, &BoardView::Summary, self);
}

ladder_code ladder_board_score_of(ladder_board_view* self, ladder_text member, ladder_score* out,
                                  char** error) {
  return Call(out, error, &BoardView::ScoreOf, self, member);
}

ladder_code ladder_board_rank(ladder_board_view* self, ladder_text member, uint64_t* out,
                              char** error) {
  return Call(out, error, &BoardView::Rank, self, member);
}

ladder_code ladder_board_find(ladder_board_view* self, ladder_text member, ladder_standing** out,
                              char** error) {
  return Call(out, error, &BoardView::Find, self, member);
}

ladder_code ladder_board_rank_of_score(ladder_board_view* self, ladder_score score, uint64_t* out,
                                       char** error) {
  return Call(out, error, &BoardView::RankOfScore, self, score);
}

ladder_code ladder_board_percentile(ladder_board_view* self, ladder_text member, double* out,
                                    char** error) {
  return Call(out, error, &BoardView::Percentile, self, member);
}

ladder_code ladder_board_score_at_percentile(ladder_board_view* self, double percentile,
                                             ladder_score* out, char** error) {
  return Call(out, error, &BoardView::ScoreAtPercentile, self, percentile);
}

ladder_code ladder_board_cohort(ladder_board_view* self, ladder_text member,
                                ladder_standing_list** out, char** error) {
  return Call(out, error, &BoardView::Cohort, self, member);
}

ladder_code ladder_board_top(ladder_board_view* self, size_t count, ladder_standing_list** out,
                             char** error) {
  return Call(out, error, &BoardView::Top, self, count);
}

ladder_code ladder_board_page(ladder_board_view* self, uint64_t offset, size_t count,
                              ladder_standing_list** out, char** error) {
  return Call(out, error, kPage, self, offset, count);
}

ladder_code ladder_board_page_after(ladder_board_view* self, ladder_text cursor, size_t count,
                                    ladder_cursor_page** out, char** error) {
  return Call(out, error, &BoardView::PageAfter, self, cursor, count);
}

ladder_code ladder_board_page_before(ladder_board_view* self, ladder_text cursor, size_t count,
                                     ladder_cursor_page** out, char** error) {
  return Call(out, error, &BoardView::PageBefore, self, cursor, count);
}

ladder_code ladder_board_around(ladder_board_view* self, ladder_text member,
                                const ladder_window* window, ladder_standing_list** out,
                                char** error) {
  return Call(out, error, &BoardView::Around, self, member, window);
}

ladder_code ladder_board_screen(ladder_board_view* self, ladder_text member, size_t top_count,
                                const ladder_window* window, ladder_leaderboard_screen** out,
                                char** error) {
  return Call(out, error, &BoardView::Screen, self, member, top_count, window);
}

ladder_code ladder_board_count_in_range(ladder_board_view* self, const ladder_score_range* range,
                                        uint64_t* out, char** error) {
  return Call(out, error, &BoardView::CountInRange, self, range);
}

ladder_code ladder_board_page_in_range(ladder_board_view* self, const ladder_score_range* range,
                                       uint64_t offset, size_t count, ladder_standing_list** out,
                                       char** error) {
  return Call(out, error, &BoardView::PageInRange, self, range, offset, count);
}

ladder_code ladder_board_among(ladder_board_view* self, ladder_text_list members,
                               ladder_friend_standing_list** out, char** error) {
  return Call(out, error, &BoardView::Among, self, members);
}

ladder_code ladder_board_scan(ladder_board* self, ladder_standing_visitor visit, char** error) {
  return Call(kNoResult, error, &Board::Scan, self, visit);
}

ladder_code ladder_board_watch_top(ladder_board* self, size_t count, const uint64_t* after,
                                   ladder_duration wait, ladder_progress_function progress,
                                   ladder_top_update** out, char** error) {
  return Call(out, error, WatchTop, self, count, after, wait, progress);
}

ladder_code ladder_board_submit(ladder_board* self, ladder_text member, ladder_score score,
                                const ladder_submit_options* options,
                                const ladder_write_options* write, ladder_change** out,
                                char** error) {
  return Call(out, error, Submit<Board>, self, member, score, options, write);
}

ladder_code ladder_board_remove(ladder_board* self, ladder_text member,
                                const ladder_remove_options* options,
                                const ladder_write_options* write, ladder_change** out,
                                char** error) {
  return Call(out, error, &Board::Remove, self, member, options, write);
}

ladder_code ladder_board_set_metadata(ladder_board* self, ladder_text member, ladder_bytes metadata,
                                      const ladder_write_options* write, ladder_change** out,
                                      char** error) {
  return Call(out, error, &Board::SetMetadata, self, member, metadata, write);
}

ladder_code ladder_board_remove_positions(ladder_board* self, int64_t first, int64_t last,
                                          const ladder_write_options* write, ladder_change** out,
                                          char** error) {
  return Call(out, error, &Board::RemovePositions, self, first, last, write);
}

ladder_code ladder_board_remove_in_range(ladder_board* self, const ladder_score_range* range,
                                         const ladder_write_options* write, ladder_change** out,
                                         char** error) {
  return Call(out, error, &Board::RemoveInRange, self, range, write);
}

ladder_code ladder_board_vote(ladder_board* self, ladder_text voter, ladder_text member,
                              const ladder_vote_options* options, const ladder_write_options* write,
                              ladder_change** out, char** error) {
  return Call(out, error, &Board::Vote, self, voter, member, options, write);
}

ladder_code ladder_board_retract(ladder_board* self, ladder_text voter, ladder_text member,
                                 const ladder_write_options* write, ladder_change** out,
                                 char** error) {
  return Call(out, error, &Board::Retract, self, voter, member, write);
}

ladder_code ladder_board_nominate(ladder_board* self, ladder_text member,
                                  const ladder_write_options* write, ladder_change** out,
                                  char** error) {
  return Call(out, error, &Board::Nominate, self, member, write);
}

ladder_code ladder_board_votes_of(ladder_board* self, ladder_text voter,
                                  ladder_cast_vote_list** out, char** error) {
  return Call(out, error, &Board::VotesOf, self, voter);
}

ladder_code ladder_board_voters(ladder_board* self, ladder_text after, size_t count,
                                ladder_cast_vote_list** out, char** error) {
  return Call(out, error, &Board::Voters, self, after, count);
}

ladder_code ladder_board_history(ladder_board* self, ladder_text member, size_t count,
                                 ladder_history_entry_list** out, char** error) {
  return Call(out, error, &Board::History, self, member, CountOr(count, 1000));
}

ladder_code ladder_board_revert(ladder_board* self, ladder_time to, ladder_text member,
                                const ladder_write_options* write, ladder_change** out,
                                char** error) {
  return Call(out, error, &Board::Revert, self, to, member, write);
}

ladder_code ladder_board_preview_revert(ladder_board* self, ladder_time to, ladder_text member,
                                        ladder_restoration_visitor visit, char** error) {
  return Call(kNoResult, error, &Board::PreviewRevert, self, to, member, visit);
}

ladder_code ladder_series_name(ladder_series* self, ladder_text** out, char** error) {
  return Call(out, error, &Series::name, self);
}

ladder_code ladder_series_get_options(ladder_series* self, ladder_series_options** out,
                                      char** error) {
  return Call(out, error, &Series::options, self);
}

ladder_code ladder_series_submit(ladder_series* self, ladder_text member, ladder_score score,
                                 const ladder_submit_options* options,
                                 const ladder_write_options* write, ladder_change** out,
                                 char** error) {
  return Call(out, error, Submit<Series>, self, member, score, options, write);
}

ladder_code ladder_series_vote(ladder_series* self, ladder_text voter, ladder_text member,
                               const ladder_vote_options* options,
                               const ladder_write_options* write, ladder_change** out,
                               char** error) {
  return Call(out, error, &Series::Vote, self, voter, member, options, write);
}

ladder_code ladder_series_retract(ladder_series* self, ladder_text voter, ladder_text member,
                                  const ladder_write_options* write, ladder_change** out,
                                  char** error) {
  return Call(out, error, &Series::Retract, self, voter, member, write);
}

ladder_code ladder_series_cohort(ladder_series* self, ladder_text member,
                                 ladder_standing_list** out, char** error) {
  return Call(out, error, &Series::Cohort, self, member);
}

ladder_code ladder_series_current(ladder_series* self, ladder_season** out, char** error) {
  return Call(out, error, &Series::Current, self);
}

ladder_code ladder_series_seasons(ladder_series* self, ladder_season_list** out, char** error) {
  return Call(out, error, &Series::Seasons, self);
}

ladder_code ladder_series_open_season(ladder_series* self, uint64_t number, ladder_board** out,
                                      char** error) {
  return Call(out, error, &Series::OpenSeason, self, number);
}

ladder_code ladder_series_close(ladder_series* self, uint64_t season,
                                const ladder_write_options* write, char** error) {
  return Call(kNoResult, error, &Series::Close, self, season, write);
}

ladder_code ladder_series_seal(ladder_series* self, uint64_t season, char** error) {
  return Call(kNoResult, error, &Series::Seal, self, season);
}

ladder_code ladder_series_open_payout(ladder_series* self, uint64_t season, ladder_tier_list tiers,
                                      ladder_payout** out, char** error) {
  return Call(out, error, &Series::OpenPayout, self, season, tiers);
}

ladder_code ladder_payout_next(ladder_payout* self, size_t count, ladder_payout_row_list** out,
                               char** error) {
  return Call(out, error, &Payout::Next, self, count);
}

ladder_code ladder_payout_acknowledge(ladder_payout* self, uint64_t position,
                                      const ladder_write_options* write, char** error) {
  return Call(kNoResult, error, &Payout::Acknowledge, self, position, write);
}

}  // extern "C"

}  // namespace ladder::c
