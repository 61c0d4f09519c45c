// Reads of single members, counts and samples, of sorted sets and of hashes.
#include <algorithm>
#include <random>
#include <set>

#include "resp/command.h"
#include "resp/destination.h"
#include "resp/selection.h"

namespace ladder::resp {
namespace {

// A member's score, or a field's value.
template <KeyType kType>
void WriteValue(const Scale& scale, const Standing& row, Replies& replies) {
  kType == KeyType::kHash ? replies.Row(row.metadata) : replies.Double(scale.ToDouble(row.score));
}

template <KeyType kType>
void CountMembers(const Call& call) {
  const Key* key = call.keys.Find(call[1], kType);
  call.replies.Integer(key != nullptr ? static_cast<int64_t>(key->size) : 0);
}

void ZCount(const Call& call) {
  const Interval interval = call.IntervalOf(2, 3);
  const Key* key = call.keys.Find(call[1]);
  if (key == nullptr) return call.replies.Integer(0);
  const std::optional<ScoreRange> range = Scale(key->view.options()).RangeOf(interval);
  call.replies.Integer(range ? static_cast<int64_t>(Must(key->view.CountInRange(*range))) : 0);
}

void ZLexCount(const Call& call) {
  const NameInterval names = call.NamesOf(2, 3);
  call.keys.RequireOneState();
  const Key* key = call.keys.Find(call[1]);
  call.replies.Integer(
      key != nullptr ? static_cast<int64_t>(SelectedRows(call.keys, *key, {.names = names}).size())
                     : 0);
}

void ZScore(const Call& call) {
  const Key* key = call.keys.Find(call[1]);
  if (key == nullptr || !CanBeMember(call[2])) return call.replies.Null();
  const Scale scale(key->view.options());
  const std::optional<Score> score = Must(key->view.ScoreOf(call[2]));
  score ? call.replies.Double(scale.ToDouble(*score)) : call.replies.Null();
}

template <KeyType kType>
void ValuesOfMany(const Call& call) {
  const Words members = call.words.subspan(2);
  std::vector<FriendStanding> found;
  Scale scale;
  if (const Key* key = call.keys.Find(call[1], kType)) {
    scale = Scale(key->view.options());
    std::vector<std::string> possible;
    for (const std::string_view member : members) {
      if (CanBeMember(member)) possible.emplace_back(member);
    }
    found = Must(key->view.Among(possible));
    std::ranges::sort(found, {}, &Standing::member);
  }
  call.replies.Array(members.size());
  for (const std::string_view member : members) {
    const auto row = std::ranges::lower_bound(found, member, std::less<>(), &Standing::member);
    const bool present = row != found.end() && row->member == member;
    present ? WriteValue<kType>(scale, *row, call.replies) : call.replies.Null();
  }
}

template <bool kDescending>
void ZRank(const Call& call) {
  if (call.size() > 4) Refuse(WrongArity(call.command.name));
  const bool with_score = call.size() == 4;
  if (with_score && !call.Is(3, "withscore")) RefuseSyntax();
  const Key* key = call.keys.Find(call[1]);
  const Scale scale = key != nullptr ? Scale(key->view.options()) : Scale();
  const std::optional<Standing> row =
      key != nullptr && CanBeMember(call[2]) ? Must(key->view.Find(call[2])) : std::nullopt;
  if (!row) return with_score ? call.replies.NullArray() : call.replies.Null();
  if (with_score) call.replies.Array(2);
  call.replies.Integer(static_cast<int64_t>(
      kDescending == scale.high_first() ? row->position - 1 : row->total - row->position));
  if (with_score) call.replies.Double(scale.ToDouble(row->score));
}

// A positive count draws no offset twice.
std::vector<uint64_t> DrawOffsets(int64_t count, uint64_t size) {
  thread_local std::mt19937_64 random(std::random_device{}());
  const auto up_to = [](uint64_t last) {
    return std::uniform_int_distribution<uint64_t>(0, last)(random);
  };
  const uint64_t draws = count < 0 ? -count : std::min<uint64_t>(count, size);
  RequireFewRows(draws);
  std::vector<uint64_t> offsets(draws);
  std::set<uint64_t> taken;
  for (uint64_t i = 0; i < draws; ++i) {
    // Floyd's sampling.
    const uint64_t last = count < 0 ? size - 1 : size - draws + i;
    offsets[i] = up_to(last);
    if (count > 0 && !taken.insert(offsets[i]).second) offsets[i] = *taken.insert(last).first;
  }
  std::ranges::shuffle(offsets, random);
  return offsets;
}

template <KeyType kType>
void RandomMembers(const Call& call) {
  const bool counted = call.size() > 2;
  const bool with_scores = call.size() > 3;
  const int64_t count = counted ? call.Integer(2) : 1;
  if (count == INT64_MIN) {
    Refuse("value is out of range, value must between " + std::to_string(-INT64_MAX) + " and " +
           std::to_string(INT64_MAX));
  }
  if (call.size() > 4 ||
      (with_scores && !call.Is(3, kType == KeyType::kHash ? "withvalues" : "withscores")))
    RefuseSyntax();
  if (with_scores && std::abs(count) > INT64_MAX / 2) Refuse("value is out of range");
  const Key* key = call.keys.Find(call[1], kType);
  if (key == nullptr || key->size == 0)
    return counted ? call.replies.Array(0) : call.replies.Null();

  const Scale scale(key->view.options());
  const std::vector<uint64_t> offsets = DrawOffsets(count, key->size);
  if (offsets.size() > 1) call.keys.RequireOneState();
  if (counted) call.replies.Rows(offsets.size(), with_scores);
  for (const uint64_t offset : offsets) {
    const std::vector<Standing> rows = Must(key->view.Page(offset, 1));
    if (rows.empty()) call.keys.RequireOneState();
    const Standing& row = rows.at(0);
    if (with_scores && call.replies.resp3()) call.replies.Array(2);
    call.replies.Row(row.member);
    if (with_scores) WriteValue<kType>(scale, row, call.replies);
  }
}

}  // namespace

std::vector<Command> MemberCommands() {
  using enum KeyType;
  return {
      {.name = "zcard", .arity = 2, .run = CountMembers<kSortedSet>},
      {.name = "hlen", .arity = 2, .run = CountMembers<kHash>},
      {.name = "zlexcount", .arity = 4, .run = ZLexCount},
      {.name = "zcount", .arity = 4, .run = ZCount},
      {.name = "zscore", .arity = 3, .run = ZScore},
      {.name = "zmscore", .arity = -3, .run = ValuesOfMany<kSortedSet>},
      {.name = "hmget", .arity = -3, .run = ValuesOfMany<kHash>},
      {.name = "zrank", .arity = -3, .run = ZRank<false>},
      {.name = "zrevrank", .arity = -3, .run = ZRank<true>},
      {.name = "zrandmember", .arity = -2, .run = RandomMembers<kSortedSet>},
      {.name = "hrandfield", .arity = -2, .run = RandomMembers<kHash>},
  };
}

}  // namespace ladder::resp
