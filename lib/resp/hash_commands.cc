// Hashes, which service/redis_keys.h says how to keep. Those commands that sorted sets have too are
// beside theirs.
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "resp/command.h"
#include "resp/selection.h"

namespace ladder::resp {
namespace {

std::optional<std::string> ValueOfField(const Call& call) {
  const Key* key = call.keys.Find(call[1], KeyType::kHash);
  if (key == nullptr || !CanBeMember(call[2])) return std::nullopt;
  std::optional<Standing> row = Must(key->view.Find(call[2]));
  return row ? std::optional(std::move(row->metadata)) : std::nullopt;
}

void HGet(const Call& call) {
  const std::optional<std::string> value = ValueOfField(call);
  value ? call.replies.Bulk(*value) : call.replies.Null();
}

void HExists(const Call& call) { call.replies.Integer(ValueOfField(call) ? 1 : 0); }

void HStrLen(const Call& call) {
  call.replies.Integer(std::ssize(ValueOfField(call).value_or("")));
}

template <bool kFields, bool kValues>
void HGetAll(const Call& call) {
  const auto begin = [&](uint64_t count) {
    kFields&& kValues ? call.replies.Map(count) : call.replies.Array(count);
  };
  const Key* key = call.keys.Find(call[1], KeyType::kHash);
  if (key == nullptr) return begin(0);
  const SelectedRows rows(call.keys, *key, {.descending = true});
  begin(rows.size());
  rows.ForEach([&](const Standing& row) {
    if (kFields) call.replies.Row(row.member);
    if (kValues) call.replies.Row(row.metadata);
  });
}

// `pairs` are fields, each followed by its value. Gives the first of their operations.
std::size_t SetFields(std::string_view name, Words pairs, When when, Plan& plan) {
  const Plan::Subject key = plan.LookToCreate(name, KeyType::kHash);
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (!CanBeMember(pairs[i]))
      service::FailInvalid("a field holds at most " + std::to_string(kMaxMemberBytes) + " bytes");
    if (pairs[i + 1].size() > kMaxMetadataBytes)
      service::FailInvalid("a field's value holds at most " + std::to_string(kMaxMetadataBytes) +
                           " bytes");
  }
  plan.Create(key);
  const std::size_t first = plan.changes();
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    plan.batch().Submit(key.target, pairs[i], 0,
                        {.op = Op::kSet, .when = when, .metadata = std::string(pairs[i + 1])});
  }
  return first;
}

template <When kWhen, Answer::Kind kAnswer>
Answer HSet(const Call& call, Plan& plan) {
  if (call.size() % 2 != 0) Refuse(WrongArity(call.command.name));
  return plan.AnswerFrom(SetFields(call[1], call.words.subspan(2), kWhen, plan), kAnswer);
}

std::string ValueToChange(const Call& call) {
  if (std::optional<std::string> value = ValueOfField(call)) return *value;
  const Key* key = call.keys.Find(call[1], KeyType::kHash);
  if (key == nullptr || !CanBeMember(call[2]) || !call.keys.ScoreOf(*key, call[2])) return "0";
  Refuse("this field is hidden, so its value cannot be read");
}

void ReplaceValue(const Call& call, std::string_view value) {
  Plan plan(call.keys, true);
  SetFields(call[1], std::array{call[2], value}, When::kAlways, plan);
  plan.Write();
}

void HIncrBy(const Call& call) {
  const int64_t increment = call.Integer(3);
  const std::optional<int64_t> old = ParseInteger(ValueToChange(call));
  if (!old) Refuse("hash value is not an integer");
  int64_t sum = 0;
  if (__builtin_add_overflow(*old, increment, &sum))
    Refuse("increment or decrement would overflow");
  ReplaceValue(call, std::to_string(sum));
  call.replies.Integer(sum);
}

// Redis adds these as long doubles, which is why 0.1 and 0.2 make 0.3.
void HIncrByFloat(const Call& call) {
  const std::optional<long double> increment = ParseLongDouble(call[3]);
  if (!increment) Refuse("value is not a valid float");
  if (std::isinf(*increment)) Refuse("value is NaN or Infinity");
  const std::optional<long double> old = ParseLongDouble(ValueToChange(call));
  if (!old) Refuse("hash value is not a float");
  const long double sum = *old + *increment;
  if (!std::isfinite(sum)) Refuse("increment would produce NaN or Infinity");
  std::array<char, LDBL_MAX_10_EXP + 32> digits{};
  std::string_view text(
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), sum, std::chars_format::fixed, 17).ptr);
  text = text.substr(0, text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.remove_suffix(1);
  if (text == "-0") text = "0";
  ReplaceValue(call, text);
  call.replies.Bulk(text);
}

}  // namespace

std::vector<Command> HashCommands() {
  constexpr Command::Kind kWrite = Command::kWrite;
  return {
      {.name = "hget", .arity = 3, .run = HGet},
      {.name = "hexists", .arity = 3, .run = HExists},
      {.name = "hstrlen", .arity = 3, .run = HStrLen},
      {.name = "hgetall", .arity = 2, .run = HGetAll<true, true>},
      {.name = "hkeys", .arity = 2, .run = HGetAll<true, false>},
      {.name = "hvals", .arity = 2, .run = HGetAll<false, true>},
      {.name = "hset", .arity = -4, .kind = kWrite, .plan = HSet<When::kAlways, Answer::kInserted>},
      {.name = "hmset", .arity = -4, .kind = kWrite, .plan = HSet<When::kAlways, Answer::kOk>},
      {.name = "hsetnx", .arity = 4, .kind = kWrite, .plan = HSet<When::kIfNew, Answer::kInserted>},
      {.name = "hincrby", .arity = 4, .kind = kWrite, .run = HIncrBy},
      {.name = "hincrbyfloat", .arity = 4, .kind = kWrite, .run = HIncrByFloat},
  };
}

}  // namespace ladder::resp
