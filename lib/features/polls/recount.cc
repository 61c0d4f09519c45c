#include "features/polls/recount.h"

#include <algorithm>
#include <optional>

#include "board/board_scan.h"
#include "board/catalog.h"
#include "board/mutator.h"
#include "storage/external_sorter.h"

namespace ladder::detail {
namespace {

class Recount {
 public:
  explicit Recount(const PollCheck& poll)
      : poll_(poll),
        options_(poll.board.options),
        sealed_(poll.board.season && poll.board.season->state >= SeasonState::kSealed),
        by_alias_(poll.engine.database().folder(), poll.engine.tuning().sort_bytes / 4) {}

  uint64_t Run() {
    ReadVotes();
    CheckAliases();
    CheckTallies();
    const std::string key = OwnedKey(poll_.board.id, Owned::kRosterWeight);
    std::optional<std::string> weight;
    if (poll_.board.listed && records_ > 0) weight = EncodeNumber(records_);
    if (Get(key) != weight) {
      poll_.report(MendableRecord("its count of votes is wrong", Remedy::kRebuild, key, weight));
    }
    return last_alias_;
  }

 private:
  std::optional<std::string> Get(std::string_view key) const {
    return poll_.snapshot.Get(Family::kRecords, key);
  }
  PrefixScan Scan(Owned kind) const {
    return {poll_.snapshot, Family::kRecords, OwnedKey(poll_.board.id, kind)};
  }

  void ReadVotes() {
    const bool any_bans = HasBans(poll_.snapshot, options_.voter_space);
    for (PrefixScan scan = Scan(Owned::kVote); scan.Valid(); scan.Next()) {
      poll_.progress.Tick();
      const std::string key = OwnedKey(poll_.board.id, Owned::kVote, scan.key());
      const Result<StoredVote> vote = Guard([&] {
        const StoredVote decoded = DecodeVote(scan.value());
        ByteReader(key, "a vote")
            .Require(key ==
                     VoteKey(poll_.board.id, options_.votes, VoterOf(scan.key()), decoded.alias));
        return decoded;
      });
      if (!vote.ok()) {
        poll_.report(MendableRecord("the vote " + Quote(scan.key()) + " is malformed",
                                    Remedy::kSalvage, key));
        continue;
      }
      const std::string_view voter = VoterOf(scan.key());
      ++records_;
      last_alias_ = std::max(last_alias_, vote->alias);
      poll_.found(IdRole::kVoter, voter);
      if (sealed_) continue;
      const bool counts =
          !any_bans || !Get(SpaceKey(RecordKind::kBan, options_.voter_space, voter));
      if (counts != vote->counted) {
        poll_.report(MendableRecord("a vote of " + Quote(voter) +
                                        (counts ? " is not counted" : " counts in spite of a ban"),
                                    Remedy::kRebuild, key,
                                    EncodeVote({vote->alias, vote->weight, counts})));
      }
      if (counts) by_alias_.Add(MemberOfAliasKey(poll_.board.id, vote->alias), scan.value());
    }
  }

  void CheckAliases() {
    for (PrefixScan scan = Scan(Owned::kAliasOfMember); scan.Valid(); scan.Next()) {
      poll_.progress.Tick();
      const Result<uint64_t> alias = Guard([&] { return DecodeNumber(scan.value()); });
      if (alias.ok() && Get(MemberOfAliasKey(poll_.board.id, *alias)) == scan.key()) continue;
      poll_.report({"the votes for " + Quote(scan.key()) + " cannot be found"});
    }
  }

  std::optional<EntryValue> ValueOf(std::string_view member) {
    const TreeId tree = poll_.board.trees.entries;
    if (const auto place =
            poll_.snapshot.Get(Family::kMembers, TreeKey(tree, StoredId(options_.ties, member)))) {
      ++visible_;
      return DecodeEntryValue(tree, *place);
    }
    const auto hidden = Get(OwnedKey(poll_.board.id, Owned::kHiddenEntry, member));
    const auto entry = Guard([&] { return DecodeHidden(tree, hidden.value_or("")); });
    return entry.ok() ? std::optional(entry->value) : std::nullopt;
  }

  void CheckTallies() {
    std::optional<ExternalSorter::Pair> vote = by_alias_.Next();
    for (PrefixScan scan = Scan(Owned::kMemberOfAlias); scan.Valid(); scan.Next()) {
      poll_.progress.Tick();
      const std::string member(scan.value());
      const std::string key = OwnedKey(poll_.board.id, Owned::kMemberOfAlias, scan.key());
      const uint64_t alias = ByteReader(scan.key(), "an alias").Ordered();
      ++records_;
      last_alias_ = std::max(last_alias_, alias);
      poll_.found(IdRole::kMember, member);
      const std::string alias_key = OwnedKey(poll_.board.id, Owned::kAliasOfMember, member);
      if (!Get(alias_key)) {
        poll_.report(MendableRecord("the alias of " + Quote(member) + " is missing",
                                    Remedy::kRebuild, alias_key, EncodeNumber(alias)));
      }
      std::optional<int64_t> sum;
      for (; vote && vote->key <= key; vote = by_alias_.Next()) {
        if (vote->key == key) sum = sum.value_or(0) + DecodeVote(vote->value).weight;
      }
      if (!sealed_) CheckTally(member, sum);
    }
    if (!sealed_ && visible_ != StoredSize(poll_.snapshot, poll_.board.trees.entries)) {
      poll_.report({"it has a member whose votes cannot be found"});
    }
  }

  void CheckTally(const std::string& member, std::optional<int64_t> sum) {
    const std::optional<EntryValue> place = ValueOf(member);
    const ScoreWords tally = EncodeScore(options_, sum.value_or(0));
    if (place ? place->score == tally : !sum) return;
    poll_.report({"the tally of " + Quote(member) + " is not " + std::to_string(sum.value_or(0)) +
                      ", the sum of its votes",
                  Remedy::kRebuild,
                  [name = poll_.name, member, tally](Engine& engine, WriteTxn& txn) {
                    const std::shared_ptr<BoardCell> board = FindBoard(engine, txn, name);
                    Mutator entries(txn, *board);
                    MemberSlot slot(board->options.ties, member);
                    entries.Locate(slot);
                    entries.Replace(slot, entries.Reaching(slot, tally), std::nullopt);
                  }});
  }

  const PollCheck& poll_;
  const BoardOptions& options_;
  const bool sealed_;
  ExternalSorter by_alias_;
  uint64_t records_ = 0;
  uint64_t visible_ = 0;
  uint64_t last_alias_ = 0;
};

}  // namespace

uint64_t CheckPoll(const PollCheck& poll) { return Recount(poll).Run(); }

}  // namespace ladder::detail
