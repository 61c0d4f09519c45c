// The records behind moderation, votes, seasons and request ids. docs/format.md describes each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/catalog.h"
#include "format/keys.h"
#include "ladder/seasons.h"

namespace ladder::detail {

// The value of a record that holds one number.
std::string EncodeNumber(uint64_t number);
// An absent record counts as zero.
uint64_t DecodeNumber(std::optional<std::string_view> value);

// Of RecordKind::kDeadline or kRequestExpiry, which sort by time.
std::string DeadlineKey(RecordKind kind, Time time, std::string_view subject = {});
struct Deadline {
  Time time;
  std::string subject;
};
Deadline DecodeDeadlineKey(std::string_view key);

// Of RecordKind::kBan (rest: a member) or kUnlisted (rest: a board's name).
std::string SpaceKey(RecordKind kind, std::string_view space, std::string_view rest = {});

std::vector<std::string> UnlistedKeys(const BoardOptions& options, std::string_view board);

enum class IdRole : char { kMember = 'm', kVoter = 'v' };
// What follows it is one byte of Role, and then a board's name.
std::string MemberIndexPrefix(std::string_view space, std::string_view id);
std::string MemberIndexKey(const BoardOptions& options, std::string_view board, IdRole role,
                           std::string_view id);

// The kinds of record that a board owns. They outlast its rebuilds, and go when it is dropped.
enum class Owned : char {
  kAliasOfMember = 'a',
  kMemberOfAlias = 'b',
  kRosterWeight = 'n',
  kTiers = 'p',
  kAcknowledged = 'q',
  kVote = 'v',
  kHiddenEntry = 'x',
};
// An id under which there is no tree, only the board's own records.
inline TreeId OwnerOf(uint64_t board_id) { return {board_id, 1, false}; }
std::string OwnedKey(uint64_t board_id, Owned kind, std::string_view rest = {});
std::string MemberOfAliasKey(uint64_t board_id, uint64_t alias);
// Begins the keys of all of a voter's votes.
std::string VoterPrefix(uint64_t board_id, std::string_view voter);
std::string VoteKey(uint64_t board_id, Votes votes, std::string_view voter, uint64_t alias);
// Of what follows OwnedKey(board, Owned::kVote).
std::string_view VoterOf(std::string_view rest);

struct HiddenEntry {
  EntryValue value;
  std::string metadata;
};
std::string EncodeHidden(TreeId tree, const HiddenEntry& entry);
HiddenEntry DecodeHidden(TreeId tree, std::string_view value);

// It names its member by an alias, so that erasing the member need not find the votes for it.
struct StoredVote {
  uint64_t alias = 0;
  int32_t weight = 0;
  bool counted = false;

  friend bool operator==(const StoredVote&, const StoredVote&) = default;
};
std::string EncodeVote(const StoredVote& vote);
StoredVote DecodeVote(std::string_view value);

struct SeriesRecord {
  uint64_t birth = 0;  // As in BoardRecord.
  SeriesOptions options;
  uint64_t open_season = 0;
  uint64_t salt = 0;  // Sets its payout keys apart from those of any other series, in any store.
};
std::string EncodeSeries(const SeriesRecord& series);
SeriesRecord DecodeSeries(std::string_view frame);

std::string SeasonName(std::string_view series, uint64_t number);
// The series to which a board of this name would belong.
std::optional<std::string_view> SeriesOfName(std::string_view board);

// From `since` on, local time is this far ahead of UTC. Both are in seconds.
struct ZoneOffset {
  int64_t since = 0;
  int64_t offset = 0;
};
// Ascending, and never empty.
using ZoneRules = std::vector<ZoneOffset>;
inline constexpr std::size_t kMaxZoneRulesBytes = 64 << 10;
std::string EncodeZone(const ZoneRules& rules);
ZoneRules DecodeZone(std::string_view value);

// A sealed season never changes, so every kind of tier comes down to a rank.
struct RankedTier {
  std::string name;
  uint64_t worst_rank = 0;
};
std::string EncodeTiers(const std::vector<RankedTier>& tiers);
std::vector<RankedTier> DecodeTiers(std::string_view frame);

struct RequestRecord {
  Time expiry;
  uint64_t content = 0;  // A hash of the write.
  std::vector<Change> changes;
};
std::string EncodeRequest(const RequestRecord& request);
RequestRecord DecodeRequest(std::string_view frame);

}  // namespace ladder::detail
