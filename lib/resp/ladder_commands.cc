// LADDER.*: what a sorted set cannot do. These go best first, count from 1, and give a score as the
// board's own text, so they work on every board.
#include <algorithm>

#include "resp/command.h"
#include "resp/selection.h"

namespace ladder::resp {
namespace {

void WriteNumber(std::string_view name, uint64_t number, Replies& replies) {
  replies.Bulk(name);
  replies.Integer(static_cast<int64_t>(number));
}

void WriteStanding(const Key& key, const Standing& row, Replies& replies,
                   std::optional<uint64_t> local_rank = std::nullopt) {
  replies.Map(5 + (row.dense ? 1 : 0) + (row.metadata.empty() ? 0 : 1) + (local_rank ? 1 : 0));
  replies.Bulk("member");
  row.anonymous ? replies.Null() : replies.Bulk(row.member);
  replies.Bulks({"score", key.view.FormatScore(row.score)});
  WriteNumber("rank", row.rank, replies);
  WriteNumber("position", row.position, replies);
  WriteNumber("total", row.total, replies);
  if (row.dense) WriteNumber("dense", *row.dense, replies);
  if (local_rank) WriteNumber("local_rank", *local_rank, replies);
  if (!row.metadata.empty()) replies.Bulks({"metadata", row.metadata});
  replies.RequireRoom();
}

void WriteStandings(const Key& key, const std::vector<Standing>& rows, Replies& replies) {
  replies.Array(rows.size());
  for (const Standing& row : rows) WriteStanding(key, row, replies);
}

uint64_t CountAt(const Call& call, std::size_t index, uint64_t otherwise) {
  if (index >= call.size()) return otherwise;
  if (call.Integer(index) < 0) Refuse("value is out of range, must be positive");
  return call.Integer(index);
}

void LadderRank(const Call& call) {
  const Key* key = call.keys.Find(call[1]);
  const std::optional<uint64_t> rank =
      key != nullptr ? Must(key->view.Rank(call[2])) : std::nullopt;
  rank ? call.replies.Integer(static_cast<int64_t>(*rank)) : call.replies.Null();
}

void LadderFind(const Call& call) {
  const Key* key = call.keys.Find(call[1]);
  const std::optional<Standing> row = key != nullptr ? Must(key->view.Find(call[2])) : std::nullopt;
  row ? WriteStanding(*key, *row, call.replies) : call.replies.NullArray();
}

void LadderTop(const Call& call) {
  if (call.size() > 4) RefuseSyntax();
  const uint64_t count = CountAt(call, 2, 10);
  const uint64_t offset = CountAt(call, 3, 0);
  const Key* key = call.keys.Find(call[1]);
  if (key == nullptr) return call.replies.Array(0);
  if (count <= kRowsAtOnce) {
    return WriteStandings(*key, Must(key->view.Page(offset, count)), call.replies);
  }
  call.keys.RequireOneState();
  const uint64_t rows = std::min(count, key->size - std::min(offset, key->size));
  call.replies.Array(rows);
  for (uint64_t done = 0; done < rows; done += kRowsAtOnce) {
    const auto page = Must(key->view.Page(offset + done, std::min(kRowsAtOnce, rows - done)));
    for (const Standing& row : page) WriteStanding(*key, row, call.replies);
  }
}

void LadderAround(const Call& call) {
  if (call.size() != 3 && call.size() != 5) RefuseSyntax();
  const Window window = {CountAt(call, 3, Window().above), CountAt(call, 4, Window().below)};
  const Key* key = call.keys.Find(call[1]);
  if (key == nullptr) return call.replies.Array(0);
  WriteStandings(*key, Must(key->view.Around(call[2], window)), call.replies);
}

void LadderAmong(const Call& call) {
  const Key* key = call.keys.Find(call[1]);
  if (key == nullptr) return call.replies.Array(0);
  const auto rows = Must(key->view.Among({call.words.begin() + 2, call.words.end()}));
  call.replies.Array(rows.size());
  for (const FriendStanding& row : rows) WriteStanding(*key, row, call.replies, row.local_rank);
}

void LadderSeason(const Call& call) {
  Result<Series> series = call.keys.store().OpenSeries(call[1]);
  if (series.status().code() == Code::kNotFound) return call.replies.Null();
  call.replies.Bulk(Must(Must(std::move(series)).Current()).board);
}

std::string_view IdSpaceOf(const Call& call) {
  if (call.size() > 3) RefuseSyntax();
  return call.size() == 3 ? call[2] : kDefaultIdSpace;
}

template <void (Batch::*kAction)(std::string_view, std::string_view)>
Answer Moderate(const Call& call, Plan& plan) {
  const std::size_t first = plan.changes();
  (plan.batch().*kAction)(call[1], IdSpaceOf(call));
  return plan.AnswerFrom(first, Answer::kRows);
}

void LadderDescribe(const Call& call) {
  const MemberReport report = Must(call.keys.store().Describe(call[1], IdSpaceOf(call)));
  Replies& replies = call.replies;
  replies.Map(3);
  WriteNumber("hidden", report.hidden ? 1 : 0, replies);
  replies.Bulk("entries");
  replies.Array(report.entries.size());
  for (const MemberReport::Entry& entry : report.entries) {
    const Key* key = call.keys.Find(entry.board);
    replies.Map(4);
    replies.Bulks({"board", entry.board, "metadata", entry.metadata, "score"});
    key != nullptr ? replies.Bulk(key->view.FormatScore(entry.score)) : replies.Null();
    replies.Bulk("rank");
    entry.rank ? replies.Integer(static_cast<int64_t>(*entry.rank)) : replies.Null();
    replies.RequireRoom();
    call.keys.Trim();
  }
  replies.Bulk("votes");
  replies.Array(report.votes.size());
  for (const MemberReport::Vote& vote : report.votes) {
    replies.Map(4);
    replies.Bulks({"board", vote.board, "member", vote.member, "weight"});
    replies.Integer(vote.weight);
    WriteNumber("counted", vote.counted ? 1 : 0, replies);
    replies.RequireRoom();
  }
}

}  // namespace

std::vector<Command> LadderCommands() {
  return {
      {.name = "ladder.rank", .arity = 3, .run = LadderRank},
      {.name = "ladder.find", .arity = 3, .run = LadderFind},
      {.name = "ladder.top", .arity = -2, .run = LadderTop},
      {.name = "ladder.around", .arity = -3, .run = LadderAround},
      {.name = "ladder.among", .arity = -3, .run = LadderAmong},
      {"ladder.season", 2, Command::kOnItsOwn, kNoKeys, LadderSeason},
      {"ladder.hide", -2, Command::kWrite, kNoKeys, nullptr, Moderate<&Batch::Hide>},
      {"ladder.unhide", -2, Command::kWrite, kNoKeys, nullptr, Moderate<&Batch::Unhide>},
      {"ladder.purgevotes", -2, Command::kWrite, kNoKeys, nullptr, Moderate<&Batch::PurgeVotes>},
      {"ladder.erase", -2, Command::kWrite, kNoKeys, nullptr, Moderate<&Batch::Erase>},
      {"ladder.describe", -2, Command::kOnItsOwn, kNoKeys, LadderDescribe},
  };
}

}  // namespace ladder::resp
