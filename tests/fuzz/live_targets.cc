// The records and the flags of leagues, groups, windows, history and the feed.
#include <stdexcept>

#include "board/board_options.h"
#include "board/staged_rows.h"
#include "features/ageing/steps.h"
#include "features/audit/audit.h"
#include "features/feed/feed_records.h"
#include "features/groups/memberships.h"
#include "features/groups/stays.h"
#include "features/history/history_records.h"
#include "features/leagues/league_season.h"
#include "format/option_fields.h"
#include "fuzz/targets.h"

namespace ladder::detail {
namespace {

template <typename Recode>
void InsistSettles(std::string_view input, const Recode& recode) {
  const std::string once = recode(input);
  if (recode(once) != once)
    throw std::logic_error("an accepted input does not survive a round trip");
}

BoardOptions RollingBoard() {
  return {.op = Op::kAdd, .window = {std::chrono::hours(2), std::chrono::hours(1)}};
}

void FuzzAuditEntry(std::string_view input) {
  InsistSettles(input, [](std::string_view payload) {
    const std::string again =
        EncodeAuditEntry(DecodeAuditEntry(EncodeFrame(FrameKind::kAudit, payload, 2)));
    return std::string(DecodeFrame(FrameKind::kAudit, again, ""));
  });
}

void FuzzEvent(std::string_view input) {
  InsistSettles(
      input, [](std::string_view value) { return EncodeEvent(DecodeEvent(EventKey(1), value)); });
}

void FuzzChange(std::string_view input) {
  const TreeId tree(1, 2, true);
  InsistSettles(
      input, [&](std::string_view value) { return EncodeChange(tree, DecodeChange(tree, value)); });
}

// The first byte chooses the record.
void FuzzSmallRecords(std::string_view input) {
  ByteReader in(input, "the input");
  const uint8_t kind = in.Byte() % 7;
  const std::string_view value = in.Rest();
  const BoardOptions board = RollingBoard();
  if (kind == 0)
    InsistSettles(value,
                  [](std::string_view bytes) { return EncodeFeedState(DecodeFeedState(bytes)); });
  if (kind == 1)
    InsistSettles(
        value, [](std::string_view bytes) { return EncodeMemberships(DecodeMemberships(bytes)); });
  if (kind == 2)
    InsistSettles(value, [&](std::string_view bytes) {
      return EncodeSteps(board, DecodeSteps(board, bytes));
    });
  if (kind == 3) DecodeLastCohort(value);
  if (kind == 4) Total(board).AddExcess(DecodeGroupNumber(value).excess);
  if (kind == 5) DecodeStagedRow(board, value);
  if (kind != 6) return;
  for (const Stay& stay : DecodeStays(board, value)) SharesOf(board, stay, {});
}

// Any league that decodes and that a caller could have given has zones that never overlap.
void FuzzLeague(std::string_view input) {
  const std::string frame = EncodeFrame(FrameKind::kNested, input);
  ArchiveReader archive(FrameKind::kNested, frame, "a league");
  BoardOptions options;
  kLeagueFields(archive, options.league);
  ValidateBoardOptions(options);
  for (uint32_t division = 0; division < options.league.divisions.size(); ++division) {
    const auto zone = [&](uint64_t place) {
      return SeatAt(options, PartitionOfCohort(division, 1), place, 7, 1).zone;
    };
    for (uint64_t place = 1; place < 7; ++place) {
      if (zone(place) != zone(place + 1) &&
          (zone(place) == Zone::kDemote || zone(place + 1) == Zone::kPromote)) {
        throw std::logic_error("a cohort's zones are out of order");
      }
    }
  }
}

}  // namespace
}  // namespace ladder::detail

namespace ladder::fuzz {

std::vector<Target> LiveTargets() {
  using namespace detail;  // NOLINT(google-build-using-namespace)
  StoredEvent stored{{}, 3, "players"};
  stored.event.member = "ana";
  stored.event.after = FeedEvent::Side{{2, 0.5}, 1, 1};
  stored.event.overtaken = {"bo"};
  StoredChange change;
  change.member = "ana";
  change.before = EntryValue{{1, 2}, 3};
  change.old_metadata = "red";
  ArchiveWriter archive;
  const LeagueOptions league{{{"a", {5}}, {"b", Quota::Percent(10), {5}}, {"c", {}, {9}}}};
  kLeagueFields(archive, league);
  const std::string audited =
      EncodeAuditEntry({1, {}, 2, AuditNote{.action = "hide", .members = {"ana"}}});
  return {
      {"audit-entry", FuzzAuditEntry, {std::string(DecodeFrame(FrameKind::kAudit, audited, ""))}},
      {"feed-event", FuzzEvent, {EncodeEvent(stored)}},
      {"change", FuzzChange, {EncodeChange(TreeId(1, 2, true), change)}},
      {"live-records",
       FuzzSmallRecords,
       {'\0' + EncodeFeedState({9, 2, 5}), '\1' + EncodeMemberships({{"guild", "owls"}}),
        '\2' + EncodeSteps(RollingBoard(), {{Time(std::chrono::hours(1)), {4}}}), "\3\1\36\2bo",
        "\4\1\2", "\5\2bo\4\1red", "\6\7\4owls\1\3fox\2"}},
      {"league", FuzzLeague, {archive.payload()}}};
}

}  // namespace ladder::fuzz
