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
  bool by_name = false;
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
    } else if (spelling.open && !spelling.by_score && !spelling.by_name &&
               (call.Is(i, "byscore") || call.Is(i, "bylex"))) {
      (call.Is(i, "bylex") ? spelling.by_name : spelling.by_score) = true;
    } else {
      RefuseSyntax();
    }
  }
  selection.descending = spelling.descending;
  if (spelling.by_name) {
    if (request.with_scores)
      Refuse("syntax error, WITHSCORES not supported in combination with BYLEX");
    selection.names =
        spelling.descending ? call.NamesOf(ends + 1, ends) : call.NamesOf(ends, ends + 1);
    return request;
  }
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

void ZRangeByLex(const Call& call) { Range(call, {.by_name = true}); }
void ZRevRangeByLex(const Call& call) { Range(call, {.descending = true, .by_name = true}); }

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
    uint64_t in_range = range && limited ? Must(key->view.CountInRange(*range)) : INT64_MAX;
    const std::optional<NameInterval>& names = selection.names;
    if (names && limited) in_range = SpanOfNames(*key, *names).count;
    const bool filtered = selection.interval || names;
    uint64_t candidates = 0;
    destination.AddFrom(key->view, [&](const Standing& row) -> std::optional<double> {
      const double score = scale.ToDouble(row.score);
      if (selection.interval && !selection.interval->Contains(score)) return std::nullopt;
      if (names && (names->Precedes(row.member) || names->Follows(row.member))) return std::nullopt;
      const Span span = SpanOf(selection, scale, filtered ? in_range : row.total);
      const uint64_t index = filtered ? candidates++ : row.position - 1;
      if (index < span.offset || index - span.offset >= span.count) return std::nullopt;
      return score;
    });
  }
  destination.Finish();
}

void WritePairs(const SelectedRows& rows, Replies& replies) {
  rows.ForEach([&](const Standing& row) {
    replies.Array(2);
    replies.Row(row.member);
    replies.Double(rows.scale().ToDouble(row.score));
  });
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
  counted ? WriteRows(rows, true, call.replies) : WritePairs(rows, call.replies);
  rows.Remove(call.keys);
}

void ZMPop(const Call& call) {
  const int64_t keys = ParseInteger(call[1]).value_or(0);
  if (keys < 1) Refuse("numkeys should be greater than 0");
  if (keys > std::ssize(call.words) - 3) RefuseSyntax();
  const auto end = static_cast<std::size_t>(2 + keys);
  if (!call.Is(end, "min") && !call.Is(end, "max")) RefuseSyntax();
  const bool counted = call.Is(end + 1, "count") && end + 2 < call.size();
  const int64_t count = counted ? ParseInteger(call[end + 2]).value_or(0) : 1;
  if (count < 1) Refuse("count should be greater than 0");
  if (call.size() != end + (counted ? 3 : 1)) RefuseSyntax();
  for (const std::string_view name : call.words.subspan(2, keys)) {
    const Key* key = call.keys.Find(name);
    if (key == nullptr || key->size == 0) continue;
    const SelectedRows rows(call.keys, *key,
                            {.descending = call.Is(end, "max"), .stop = count - 1});
    RequireFewRows(rows.size());
    call.replies.Array(2);
    call.replies.Bulk(service::KeyOf(name));
    call.replies.Array(rows.size());
    WritePairs(rows, call.replies);
    return rows.Remove(call.keys);
  }
  call.replies.NullArray();
}

}  // namespace

std::vector<Command> RangeCommands() {
  return {
      {.name = "zrange", .arity = -4, .run = ZRange},
      {.name = "zrevrange", .arity = -4, .run = ZRevRange},
      {.name = "zrangebyscore", .arity = -4, .run = ZRangeByScore},
      {.name = "zrevrangebyscore", .arity = -4, .run = ZRevRangeByScore},
      {.name = "zrangebylex", .arity = -4, .run = ZRangeByLex},
      {.name = "zrevrangebylex", .arity = -4, .run = ZRevRangeByLex},
      {"zmpop", -4, Command::kWrite, {0, 0, 1}, ZMPop},
      {"zrangestore", -5, Command::kWrite, {1, 2}, ZRangeStore, nullptr, LargeRangeStore},
      {.name = "zpopmin", .arity = -2, .kind = Command::kWrite, .run = ZPop<false>},
      {.name = "zpopmax", .arity = -2, .kind = Command::kWrite, .run = ZPop<true>},
  };
}

}  // namespace ladder::resp
