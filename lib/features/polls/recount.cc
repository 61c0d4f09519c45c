#include "features/polls/recount.h"

#include <algorithm>
#include <optional>

#include "board/catalog.h"
#include "board/member_board_index.h"
#include "board/mutator.h"
#include "features/polls/vote_records.h"
#include "storage/segment_store.h"

namespace ladder::detail {
namespace {

class Recounter {
 public:
  explicit Recounter(const BoardAudit& poll)
      : poll_(poll),
        options_(poll.board.options),
        sealed_(poll.state.writable == BoardState::Writable::kNot),
        by_alias_(poll.store.core().database().folder(),
                  poll.store.core().tuning().sort_bytes / 4) {}

  void Run() {
    ReadVotes();
    CheckAliases();
    CheckTallies();
    const std::string key = OwnedKey(poll_.board.id, kListedRecords);
    std::optional<std::string> weight;
    if (poll_.board.listed && records_ > 0) weight = EncodeNumber(records_);
    if (Get(key) != weight) {
      poll_.Report(MendableRecord("its count of votes is wrong", Remedy::kRebuild, key, weight));
    }
    poll_.store.NoteArrival(last_alias_);
  }

 private:
  std::optional<std::string> Get(std::string_view key) const {
    return poll_.store.snapshot().Record(key);
  }
  void ExpectListed(IdRole role, std::string_view id) const {
    if (poll_.board.listed) poll_.store.Expect(MemberIndexKey(options_, poll_.name, role, id));
  }

  void ReadVotes() {
    const Features::HiddenTest& is_hidden = poll_.store.HiddenIn(options_.voter_space);
    for (PrefixScan scan = poll_.Scan(kVoteRecord); scan.Valid(); scan.Next()) {
      poll_.store.progress().Tick();
      const std::string key = OwnedKey(poll_.board.id, kVoteRecord, scan.key());
      const Result<StoredVote> vote = Guard([&] {
        const StoredVote decoded = DecodeVote(scan.value());
        ByteReader(key, "a vote")
            .Require(key ==
                     VoteKey(poll_.board.id, options_.votes, VoterOf(scan.key()), decoded.alias));
        return decoded;
      });
      if (!vote.ok()) {
        poll_.Report(MendableRecord("the vote " + Quote(scan.key()) + " is malformed",
                                    Remedy::kSalvage, key));
        continue;
      }
      const std::string_view voter = VoterOf(scan.key());
      ++records_;
      last_alias_ = std::max(last_alias_, vote->alias);
      ExpectListed(IdRole::kVoter, voter);
      if (sealed_) continue;
      const bool counts = !is_hidden || !is_hidden(voter);
      if (counts != vote->counted) {
        poll_.Report(MendableRecord("a vote of " + Quote(voter) +
                                        (counts ? " is not counted" : " counts in spite of a ban"),
                                    Remedy::kRebuild, key,
                                    EncodeVote({vote->alias, vote->weight, counts})));
      }
      if (counts) by_alias_.Add(MemberOfAliasKey(poll_.board.id, vote->alias), scan.value());
    }
  }

  void CheckAliases() {
    for (PrefixScan scan = poll_.Scan(kAliasOfMember); scan.Valid(); scan.Next()) {
      poll_.store.progress().Tick();
      const Result<uint64_t> alias = Guard([&] { return DecodeNumber(scan.value()); });
      if (alias.ok() && Get(MemberOfAliasKey(poll_.board.id, *alias)) == scan.key()) continue;
      poll_.Report({"the votes for " + Quote(scan.key()) + " cannot be found"});
    }
  }

  std::optional<EntryValue> ValueOf(std::string_view member) {
    const TreeId tree = poll_.board.trees.entries;
    if (const std::optional<EntryValue> value = poll_.FindVisible(member)) {
      ++visible_;
      return value;
    }
    const auto hidden = Get(OwnedKey(poll_.board.id, Owned::kHiddenEntry, member));
    const auto entry = Guard([&] { return DecodeHidden(tree, hidden.value_or("")); });
    return entry.ok() ? std::optional(entry->value) : std::nullopt;
  }

  void CheckTallies() {
    std::optional<ExternalSorter::Pair> vote = by_alias_.Next();
    for (PrefixScan scan = poll_.Scan(kMemberOfAlias); scan.Valid(); scan.Next()) {
      poll_.store.progress().Tick();
      const std::string member(scan.value());
      const std::string key = OwnedKey(poll_.board.id, kMemberOfAlias, scan.key());
      const uint64_t alias = ByteReader(scan.key(), "an alias").Ordered();
      ++records_;
      last_alias_ = std::max(last_alias_, alias);
      ExpectListed(IdRole::kMember, member);
      const std::string alias_key = OwnedKey(poll_.board.id, kAliasOfMember, member);
      if (!Get(alias_key)) {
        poll_.Report(MendableRecord("the alias of " + Quote(member) + " is missing",
                                    Remedy::kRebuild, alias_key, EncodeNumber(alias)));
      }
      std::optional<int64_t> sum;
      for (; vote && vote->key <= key; vote = by_alias_.Next()) {
        if (vote->key == key) sum = sum.value_or(0) + DecodeVote(vote->value).weight;
      }
      if (!sealed_) CheckTally(member, sum);
    }
    if (!sealed_ && visible_ != StoredSize(poll_.store.snapshot(), poll_.board.trees.entries)) {
      poll_.Report({"it has a member whose votes cannot be found"});
    }
  }

  void CheckTally(const std::string& member, std::optional<int64_t> sum) {
    const std::optional<EntryValue> value = ValueOf(member);
    const ScoreWords tally = EncodeScore(options_, sum.value_or(0));
    if (value ? value->score == tally : !sum) return;
    poll_.Report({"the tally of " + Quote(member) + " is not " + std::to_string(sum.value_or(0)) +
                      ", the sum of its votes",
                  Remedy::kRebuild, [name = poll_.name, member, tally](StoreTxn& txn) {
                    const std::shared_ptr<BoardCell> board = FindBoard(txn, name);
                    Mutator entries(txn, *board);
                    MemberSlot slot(board->options.ties, member);
                    entries.Locate(slot);
                    entries.Replace(slot, entries.Reaching(slot, tally), std::nullopt,
                                    Cause::kVote);
                  }});
  }

  const BoardAudit& poll_;
  const BoardOptions& options_;
  const bool sealed_;
  ExternalSorter by_alias_;
  uint64_t records_ = 0;
  uint64_t visible_ = 0;
  uint64_t last_alias_ = 0;
};

}  // namespace

void Recount(const BoardAudit& poll) { Recounter(poll).Run(); }

}  // namespace ladder::detail
