// ZADD, ZINCRBY and the removals.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "resp/command.h"
#include "resp/selection.h"

namespace ladder::resp {
namespace {

// No smaller increment can take a double to infinity or to NaN, where the store's kAdd fails.
constexpr double kHugeIncrement = 1e291;

struct AddRequest {
  struct Pair {
    std::string_view text;
    std::string_view member;
    double number = 0;
    Score score{};
  };

  bool nx = false;
  bool xx = false;
  bool gt = false;
  bool lt = false;
  bool ch = false;
  bool incr = false;
  std::vector<Pair> pairs{};

  When when() const { return nx ? When::kIfNew : (xx ? When::kIfPresent : When::kAlways); }
  Answer::Kind answer() const {
    return incr ? Answer::kLastScore : (ch ? Answer::kChanged : Answer::kInserted);
  }
};

AddRequest ReadAdd(const Call& call, bool incr) {
  static constexpr std::pair<std::string_view, bool AddRequest::*> kFlags[] = {
      {"nx", &AddRequest::nx}, {"xx", &AddRequest::xx}, {"gt", &AddRequest::gt},
      {"lt", &AddRequest::lt}, {"ch", &AddRequest::ch}, {"incr", &AddRequest::incr}};
  AddRequest request = {.incr = incr};
  std::size_t i = 2;
  for (; i < call.size(); ++i) {
    const auto* flag =
        std::ranges::find_if(kFlags, [&](const auto& known) { return call.Is(i, known.first); });
    if (flag == std::end(kFlags)) break;
    request.*flag->second = true;
  }
  const std::size_t rest = call.size() - i;
  if (rest == 0 || rest % 2 != 0) RefuseSyntax();
  if (request.nx && request.xx) Refuse("XX and NX options at the same time are not compatible");
  if ((request.nx && (request.gt || request.lt)) || (request.gt && request.lt)) {
    Refuse("GT, LT, and/or NX options at the same time are not compatible");
  }
  if (request.incr && rest > 2) Refuse("INCR option supports a single increment-element pair");
  request.pairs.reserve(rest / 2);
  for (; i < call.size(); i += 2) {
    const std::optional<double> number = ParseDouble(call[i]);
    if (!number) Refuse("value is not a valid float");
    request.pairs.push_back({call[i], call[i + 1], *number});
  }
  return request;
}

// The store's operator that does what is asked, if it has one.
std::optional<Op> OpFor(const AddRequest& request, const Scale& scale) {
  if (request.incr) {
    const bool plain = !request.gt && !request.lt;
    if (plain && std::fabs(request.pairs[0].number) < kHugeIncrement) return Op::kAdd;
  } else if (!request.gt && !request.lt) {
    return Op::kSet;
  } else if (request.gt == scale.high_first()) {
    return Op::kBest;
  }
  return std::nullopt;
}

Value Sum(Value a, Value b) {
  if (a.is_double()) {
    const double sum = a.AsDouble() + b.AsDouble();
    if (std::isnan(sum)) Refuse("resulting score is not a number (NaN)");
    return sum;
  }
  int64_t sum = 0;
  if (__builtin_add_overflow(a.AsInt(), b.AsInt(), &sum)) Refuse("the score would overflow");
  return sum;
}

bool Less(Value a, Value b) {
  return a.is_double() ? a.AsDouble() < b.AsDouble() : a.AsInt() < b.AsInt();
}

// What the member's score becomes, or nullopt if the flags leave it alone.
std::optional<Score> Decide(const AddRequest& request, const std::optional<Score>& current,
                            const Score& given) {
  if (current ? request.nx : request.xx) return std::nullopt;
  if (!current) return given;
  const Value old = (*current)[0];
  const Value next = request.incr ? Sum(old, given[0]) : given[0];
  if ((request.gt && !Less(old, next)) || (request.lt && !Less(next, old))) return std::nullopt;
  return next;
}

void AddByReading(const AddRequest& request, const Plan::Subject& key, Plan& plan) {
  std::map<std::string_view, std::optional<Score>> before;
  for (const auto& pair : request.pairs) before[pair.member] = plan.ScoreOf(key.name, pair.member);
  auto now = before;
  std::vector<std::pair<std::string_view, Score>> writes;
  for (const auto& pair : request.pairs) {
    const std::optional<Score> next = Decide(request, now[pair.member], pair.score);
    if (!next) continue;
    now[pair.member] = next;
    writes.emplace_back(pair.member, *next);
  }
  if (!request.xx) plan.Create(key);
  for (const auto& [member, score] : before) plan.Require(key, member, score);
  for (const auto& [member, score] : writes)
    plan.batch().Submit(key.target, member, score, Op::kSet);
}

template <bool kIncrement>
Answer ZAdd(const Call& call, Plan& plan) {
  AddRequest request = ReadAdd(call, kIncrement);
  const Plan::Subject key = request.xx ? plan.Look(call[1]) : plan.LookToCreate(call[1]);
  const Scale scale(key.options);
  for (auto& pair : request.pairs) pair.score = scale.FromText(pair.text, pair.number);
  const std::size_t first = plan.changes();
  if (request.xx && !key.exists) return plan.AnswerFrom(first, request.answer());

  if (const std::optional<Op> op = OpFor(request, scale)) {
    if (!request.xx) plan.Create(key);
    const SubmitOptions options = {.op = op, .when = request.when()};
    for (const auto& pair : request.pairs) {
      plan.batch().Submit(key.target, pair.member, pair.score, options);
    }
  } else {
    AddByReading(request, key, plan);
  }
  // Making the board is no part of the answer.
  return plan.AnswerFrom(std::max(first, plan.created_until()), request.answer(), scale);
}

template <KeyType kType>
Answer RemoveMembers(const Call& call, Plan& plan) {
  const Plan::Subject key = plan.Look(call[1], kType);
  const std::size_t first = plan.changes();
  for (const std::string_view member : call.words.subspan(2)) {
    if (key.exists && CanBeMember(member)) plan.batch().Remove(key.target, member);
  }
  return plan.AnswerFrom(first, Answer::kApplied);
}

// As Board::RemovePositions takes them.
std::pair<int64_t, int64_t> PositionsOf(int64_t start, int64_t stop, const Scale& scale) {
  const auto from_lowest = [](int64_t rank) {
    constexpr int64_t kBeyondAnyBoard = int64_t{1} << 62;
    return std::clamp(rank, -kBeyondAnyBoard, kBeyondAnyBoard) + (rank >= 0 ? 1 : 0);
  };
  if (scale.high_first()) return {-from_lowest(stop), -from_lowest(start)};
  return {from_lowest(start), from_lowest(stop)};
}

Answer ZRemRangeByRank(const Call& call, Plan& plan) {
  const int64_t start = call.Integer(2);
  const int64_t stop = call.Integer(3);
  const Key* stored = plan.shared() ? call.keys.Find(call[1]) : nullptr;
  if (stored != nullptr &&
      SpanOf({.start = start, .stop = stop}, {}, stored->size).count > kRowsInShortCommit) {
    plan.RequireOwnCommit();
  }
  const Plan::Subject key = plan.Look(call[1]);
  const auto [from, to] = PositionsOf(start, stop, Scale(key.options));
  const std::size_t first = plan.changes();
  if (key.exists) plan.batch().RemovePositions(key.target, from, to);
  return plan.AnswerFrom(first, Answer::kRows);
}

Answer ZRemRangeByScore(const Call& call, Plan& plan) {
  const Interval interval = call.IntervalOf(2, 3);
  const Key* stored = plan.shared() ? call.keys.Find(call[1]) : nullptr;
  if (stored != nullptr && stored->size > kRowsInShortCommit) {
    const std::optional<ScoreRange> range = Scale(stored->view.options()).RangeOf(interval);
    if (range && Must(stored->view.CountInRange(*range)) > kRowsInShortCommit)
      plan.RequireOwnCommit();
  }
  const Plan::Subject key = plan.Look(call[1]);
  const std::optional<ScoreRange> range = Scale(key.options).RangeOf(interval);
  const std::size_t first = plan.changes();
  if (range && key.exists) plan.batch().RemoveInRange(key.target, *range);
  return plan.AnswerFrom(first, Answer::kRows);
}

void ZRemRangeByLex(const Call& call) {
  const NameInterval names = call.NamesOf(2, 3);
  const Key* key = call.keys.Find(call[1]);
  if (key == nullptr) return call.replies.Integer(0);
  const SelectedRows rows(call.keys, *key, {.names = names});
  call.replies.Integer(static_cast<int64_t>(rows.size()));
  rows.Remove(call.keys);
}

}  // namespace

std::vector<Command> UpdateCommands() {
  return {
      {.name = "zadd", .arity = -4, .kind = Command::kWrite, .plan = ZAdd<false>},
      {.name = "zincrby", .arity = 4, .kind = Command::kWrite, .plan = ZAdd<true>},
      {.name = "zrem",
       .arity = -3,
       .kind = Command::kWrite,
       .plan = RemoveMembers<KeyType::kSortedSet>},
      {.name = "hdel", .arity = -3, .kind = Command::kWrite, .plan = RemoveMembers<KeyType::kHash>},
      {.name = "zremrangebylex", .arity = 4, .kind = Command::kWrite, .run = ZRemRangeByLex},
      {.name = "zremrangebyrank", .arity = 4, .kind = Command::kWrite, .plan = ZRemRangeByRank},
      {.name = "zremrangebyscore", .arity = 4, .kind = Command::kWrite, .plan = ZRemRangeByScore},
  };
}

}  // namespace ladder::resp
