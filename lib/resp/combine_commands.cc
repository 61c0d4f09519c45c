// ZUNION, ZINTER, ZDIFF, their STORE forms and ZINTERCARD.
#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>
#include <unordered_map>

#include "resp/command.h"
#include "resp/destination.h"
#include "resp/selection.h"

namespace ladder::resp {
namespace {

enum class Aggregate : uint8_t { kSum, kMin, kMax };

struct Source {
  std::unique_ptr<Key> key{};  // Null if it is missing.
  Scale scale{};
  double weight = 1;

  uint64_t size() const { return key ? key->size : 0; }
  double Weigh(const Score& score) const { return weight * scale.ToDouble(score); }
};

struct Combination {
  bool intersects = false;
  bool subtracts = false;
  // Smallest first, which is the order in which Redis adds, unless it subtracts.
  std::vector<Source> sources{};
  Aggregate aggregate = Aggregate::kSum;
  bool with_scores = false;
  int64_t limit = 0;  // Of ZINTERCARD, for which zero is none.

  // Whether only the first source is walked, and its members are looked up in the others.
  bool probes() const { return intersects || subtracts; }
};

double ZeroIfNan(double number) { return std::isnan(number) ? 0 : number; }

double Aggregated(Aggregate aggregate, double so_far, double next) {
  if (aggregate == Aggregate::kSum) return ZeroIfNan(so_far + next);
  return (aggregate == Aggregate::kMin ? next < so_far : next > so_far) ? next : so_far;
}

void ReadCombineOptions(const Call& call, std::size_t i, Combination& combination) {
  const bool stores = call.command.kind == Command::kWrite;
  const bool counts = call.command.name == "zintercard";
  const bool adds = !counts && !combination.subtracts;
  for (; i < call.size(); ++i) {
    if (counts && call.Is(i, "limit") && i + 1 < call.size()) {
      combination.limit = ParseInteger(call[++i]).value_or(-1);
      if (combination.limit < 0) Refuse("LIMIT can't be negative");
    } else if (adds && call.Is(i, "weights") && i + combination.sources.size() < call.size()) {
      for (Source& source : combination.sources) {
        const std::optional<double> weight = ParseDouble(call[++i]);
        if (!weight) Refuse("weight value is not a float");
        source.weight = *weight;
      }
    } else if (adds && call.Is(i, "aggregate") &&
               (call.Is(i + 1, "sum") || call.Is(i + 1, "min") || call.Is(i + 1, "max"))) {
      combination.aggregate = call.Is(++i, "sum") ? Aggregate::kSum : Aggregate::kMax;
      if (call.Is(i, "min")) combination.aggregate = Aggregate::kMin;
    } else if (!stores && !counts && call.Is(i, "withscores")) {
      combination.with_scores = true;
    } else {
      RefuseSyntax();
    }
  }
}

Combination ReadCombination(const Call& call) {
  const std::size_t first_key = call.command.kind == Command::kWrite ? 3 : 2;
  const int64_t count = call.Integer(first_key - 1);
  if (count < 1) {
    Refuse("at least 1 input key is needed for '" + std::string(call.command.name) + "' command");
  }
  if (std::cmp_greater(count, call.size() - first_key)) RefuseSyntax();
  Combination combination = {.intersects = call.command.name.starts_with("zinter"),
                             .subtracts = call.command.name.starts_with("zdiff")};
  for (const std::string_view name : call.words.subspan(first_key, count)) {
    const Key* key = call.keys.Find(name);
    combination.sources.push_back(
        key != nullptr ? Source{std::make_unique<Key>(*key), Scale(key->view.options())}
                       : Source{});
  }
  ReadCombineOptions(call, first_key + count, combination);
  if (!combination.subtracts) std::ranges::stable_sort(combination.sources, {}, &Source::size);
  return combination;
}

// The score of a row of one source, from looking its member up in the others.
std::optional<double> Probe(const Combination& combination, const Source& own,
                            const Standing& row) {
  double score = ZeroIfNan(own.Weigh(row.score));
  for (const Source& source : combination.sources) {
    if (&source == &own) continue;
    const std::optional<Score> other =
        source.key ? Must(source.key->view.ScoreOf(row.member)) : std::nullopt;
    if (other ? combination.subtracts : combination.intersects) return std::nullopt;
    if (!other) continue;
    const double weighed = source.Weigh(*other);
    score = Aggregated(combination.aggregate, score,
                       combination.intersects ? weighed : ZeroIfNan(weighed));
  }
  return score;
}

// Those whose rows have to be read one by one.
std::span<const Source> Walked(const Combination& combination) {
  return std::span(combination.sources)
      .first(combination.probes() ? 1 : combination.sources.size());
}

uint64_t RowsToRead(const Combination& combination) {
  uint64_t rows = 0;
  for (const Source& source : Walked(combination)) rows += source.size();
  // It looks each of its rows up in every other source.
  if (combination.probes()) rows *= std::max<uint64_t>(combination.sources.size() - 1, 1);
  return rows;
}

ScoredMembers Combine(const Call& call, const Combination& combination) {
  RequireFewRows(RowsToRead(combination));
  std::unordered_map<std::string, double> scores;
  for (const Source& source : Walked(combination)) {
    if (!source.key) continue;
    SelectedRows(call.keys, *source.key, {}).ForEach([&](const Standing& row) {
      if (row.anonymous) return;
      const std::optional<double> score = combination.probes() ? Probe(combination, source, row)
                                                               : ZeroIfNan(source.Weigh(row.score));
      if (!score) return;
      const auto [entry, added] = scores.emplace(row.member, *score);
      if (!added) entry->second = Aggregated(combination.aggregate, entry->second, *score);
    });
  }
  return {scores.begin(), scores.end()};
}

void ZCombine(const Call& call) {
  call.keys.RequireOneState();
  const Combination combination = ReadCombination(call);
  ScoredMembers members = Combine(call, combination);
  std::ranges::sort(members, [](const auto& a, const auto& b) {
    return std::tie(a.second, a.first) < std::tie(b.second, b.first);
  });
  call.replies.Rows(members.size(), combination.with_scores);
  for (const auto& [member, score] : members) {
    combination.with_scores ? call.replies.Row(member, score) : call.replies.Row(member);
  }
}

void ZInterCard(const Call& call) {
  call.keys.RequireOneState();
  const Combination combination = ReadCombination(call);
  const int64_t count = std::ssize(Combine(call, combination));
  call.replies.Integer(combination.limit > 0 ? std::min(count, combination.limit) : count);
}

// Ids of several spaces belong to none of them.
std::string_view IdSpaceOfResult(const Combination& combination) {
  std::optional<std::string_view> space;
  for (const Source& source : combination.sources) {
    if (!source.key) continue;
    const std::string& own = source.key->view.options().id_space;
    if (space.value_or(own) != own) return kDefaultIdSpace;
    space = own;
  }
  return space.value_or(kDefaultIdSpace);
}

StoredResult CombineToStore(const Call& call) {
  const Combination combination = ReadCombination(call);
  return {std::string(IdSpaceOfResult(combination)), Combine(call, combination)};
}

void ZCombineStore(const Call& call) {
  const Combination combination = ReadCombination(call);
  StoreResult(call, call.words.subspan(3, combination.sources.size()), RowsToRead(combination),
              CombineToStore);
}

// The load itself can take a sum or a maximum. All else looks each member up.
void LargeCombineStore(const Call& call) {
  const Combination combination = ReadCombination(call);
  Op op = Op::kSet;
  if (!combination.probes() && combination.aggregate != Aggregate::kMin) {
    op = combination.aggregate == Aggregate::kSum ? Op::kAdd : Op::kBest;
  }
  LargeDestination destination(call, IdSpaceOfResult(combination), op);
  for (const Source& source : Walked(combination)) {
    if (!source.key) continue;
    destination.AddFrom(source.key->view, [&](const Standing& row) {
      return op == Op::kSet ? Probe(combination, source, row) : ZeroIfNan(source.Weigh(row.score));
    });
  }
  destination.Finish();
}

}  // namespace

std::vector<Command> CombineCommands() {
  constexpr Command::Keys kSources = {0, 0, 1};
  constexpr Command::Keys kBoth = {1, 1, 2};
  return {
      {.name = "zunion", .arity = -3, .keys = kSources, .run = ZCombine},
      {.name = "zinter", .arity = -3, .keys = kSources, .run = ZCombine},
      {.name = "zdiff", .arity = -3, .keys = kSources, .run = ZCombine},
      {.name = "zintercard", .arity = -3, .keys = kSources, .run = ZInterCard},
      {"zunionstore", -4, Command::kWrite, kBoth, ZCombineStore, nullptr, LargeCombineStore},
      {"zinterstore", -4, Command::kWrite, kBoth, ZCombineStore, nullptr, LargeCombineStore},
      {"zdiffstore", -4, Command::kWrite, kBoth, ZCombineStore, nullptr, LargeCombineStore},
  };
}

}  // namespace ladder::resp
