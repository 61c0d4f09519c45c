// ZRANGE in all its spellings, ZRANGESTORE, and the pops.
#include "resp/command.h"
#include "resp/destination.h"
#include "resp/selection.h"

namespace ladder::resp {
namespace {

// What a command's name settles. ZRANGE and ZRANGESTORE leave it all to their options.
struct Spelling {
  bool open = false;
  bool descending = false;
  bool by_score = false;
  bool stores = false;
};
constexpr Spelling kRangeStore = {.open = true, .stores = true};

struct RangeRequest {
  Selection selection;
  bool with_scores = false;
};

RangeRequest ReadRange(const Call& call, Spelling spelling) {
  const std::size_t ends = spelling.stores ? 3 : 2;
  RangeRequest request;
  Selection& selection = request.selection;
  for (std::size_t i = ends + 2; i < call.size(); ++i) {
    if (!spelling.stores && call.Is(i, "withscores")) {
      request.with_scores = true;
    } else if (call.Is(i, "limit") && i + 2 < call.size()) {
      selection.offset = call.Integer(++i);
      selection.limit = call.Integer(++i);
    } else if (spelling.open && !spelling.descending && call.Is(i, "rev")) {
      spelling.descending = true;
    } else if (spelling.open && !spelling.by_score && call.Is(i, "byscore")) {
      spelling.by_score = true;
    } else if (spelling.open && !spelling.by_score && call.Is(i, "bylex")) {
      Refuse("Ladder does not support BYLEX");
    } else {
      RefuseSyntax();
    }
  }
  selection.descending = spelling.descending;
  if (spelling.by_score) {
    selection.interval =
        spelling.descending ? call.IntervalOf(ends + 1, ends) : call.IntervalOf(ends, ends + 1);
    return request;
  }
  if (selection.limit != -1) {
    Refuse("syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
  }
  selection.start = call.Integer(ends);
  selection.stop = call.Integer(ends + 1);
  return request;
}

void WriteRows(const SelectedRows& rows, bool with_scores, Replies& replies) {
  replies.Rows(rows.size(), with_scores);
  if (!with_scores) return rows.ForEach([&](const Standing& row) { replies.Row(row.member); });
  rows.ForEach(
      [&](const Standing& row) { replies.Row(row.member, rows.scale().ToDouble(row.score)); });
}

void Range(const Call& call, const Spelling& spelling) {
  const RangeRequest request = ReadRange(call, spelling);
  const Key* key = call.keys.Find(call[1]);
  if (key == nullptr) return call.replies.Array(0);
  WriteRows(SelectedRows(call.keys, *key, request.selection), request.with_scores, call.replies);
}

void ZRange(const Call& call) { Range(call, {.open = true}); }
void ZRevRange(const Call& call) { Range(call, {.descending = true}); }
void ZRangeByScore(const Call& call) { Range(call, {.by_score = true}); }
void ZRevRangeByScore(const Call& call) { Range(call, {.descending = true, .by_score = true}); }

std::string IdSpaceOfSource(const Call& call) {
  const Key* key = call.keys.Find(call[2]);
  return key != nullptr ? key->view.options().id_space : std::string(kDefaultIdSpace);
}

StoredResult ReadRangeToStore(const Call& call) {
  const Selection selection = ReadRange(call, kRangeStore).selection;
  ScoredMembers members;
  if (const Key* key = call.keys.Find(call[2])) {
    const SelectedRows rows(call.keys, *key, selection);
    RequireFewRows(rows.size());
    rows.ForEach([&](const Standing& row) {
      if (!row.anonymous) members.emplace_back(row.member, rows.scale().ToDouble(row.score));
    });
  }
  return {IdSpaceOfSource(call), std::move(members)};
}

void ZRangeStore(const Call& call) {
  const Selection selection = ReadRange(call, kRangeStore).selection;
  const Key* key = call.keys.Find(call[2]);
  const uint64_t rows = key != nullptr ? SelectedRows(call.keys, *key, selection).size() : 0;
  StoreResult(call, call.words.subspan(2, 1), rows, ReadRangeToStore);
}

void LargeRangeStore(const Call& call) {
  const Selection selection = ReadRange(call, kRangeStore).selection;
  LargeDestination destination(call, IdSpaceOfSource(call), Op::kSet);
  if (const Key* key = call.keys.Find(call[2])) {
    const Scale scale(key->view.options());
    const std::optional<ScoreRange> range =
        selection.interval ? scale.RangeOf(*selection.interval) : std::nullopt;
    // A LIMIT counts from an end of the interval, which the scan may reach last.
    const bool limited = selection.offset != 0 || selection.limit >= 0;
    const uint64_t in_range = range && limited ? Must(key->view.CountInRange(*range)) : INT64_MAX;
    uint64_t candidates = 0;
    destination.AddFrom(key->view, [&](const Standing& row) -> std::optional<double> {
      const double score = scale.ToDouble(row.score);
      if (selection.interval && !selection.interval->Contains(score)) return std::nullopt;
      const Span span = SpanOf(selection, scale, selection.interval ? in_range : row.total);
      const uint64_t index = selection.interval ? candidates++ : row.position - 1;
      if (index < span.offset || index - span.offset >= span.count) return std::nullopt;
      return score;
    });
  }
  destination.Finish();
}

template <bool kHighest>
void ZPop(const Call& call) {
  if (call.size() > 3) RefuseSyntax();
  const bool counted = call.size() == 3;
  const int64_t count = counted ? ParseInteger(call[2]).value_or(-1) : 1;
  if (count < 0) Refuse("value is out of range, must be positive");
  const Key* key = call.keys.Find(call[1]);
  if (key == nullptr || key->size == 0 || count == 0) return call.replies.Array(0);

  const SelectedRows rows(call.keys, *key, {.descending = kHighest, .stop = count - 1});
  RequireFewRows(rows.size());
  if (counted) {
    WriteRows(rows, true, call.replies);
  } else {
    rows.ForEach([&](const Standing& row) {
      call.replies.Array(2);
      call.replies.Bulk(row.member);
      call.replies.Double(rows.scale().ToDouble(row.score));
    });
  }
  const auto first = static_cast<int64_t>(rows.span().offset) + 1;
  Batch batch;
  batch.RemovePositions(*key->board, first, first + static_cast<int64_t>(rows.size()) - 1);
  call.keys.Write(batch);
}

}  // namespace

std::vector<Command> RangeCommands() {
  return {
      {.name = "zrange", .arity = -4, .run = ZRange},
      {.name = "zrevrange", .arity = -4, .run = ZRevRange},
      {.name = "zrangebyscore", .arity = -4, .run = ZRangeByScore},
      {.name = "zrevrangebyscore", .arity = -4, .run = ZRevRangeByScore},
      {"zrangestore", -5, Command::kWrite, {1, 2}, ZRangeStore, nullptr, LargeRangeStore},
      {.name = "zpopmin", .arity = -2, .kind = Command::kWrite, .run = ZPop<false>},
      {.name = "zpopmax", .arity = -2, .kind = Command::kWrite, .run = ZPop<true>},
  };
}

}  // namespace ladder::resp
