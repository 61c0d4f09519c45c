// KEYS, SCAN, ZSCAN and HSCAN.
#include <algorithm>

#include "resp/command.h"
#include "resp/glob.h"
#include "service/number.h"

namespace ladder::resp {
namespace {

constexpr int64_t kMostScanned = 10'000;
// Redis gives a set this small in one reply, and programs come to rely on that.
constexpr uint64_t kScannedWhole = 128;

struct ScanOptions {
  std::size_t count = 10;
  std::string_view pattern = "*";
  std::optional<std::string_view> type{};
};

uint64_t ReadCursor(std::string_view text) {
  const std::optional<uint64_t> cursor = service::ParseNumber<uint64_t>(text);
  if (!text.empty() && !cursor) Refuse("invalid cursor");
  return cursor.value_or(0);
}

ScanOptions ReadScanOptions(const Call& call, std::size_t first) {
  ScanOptions options;
  for (std::size_t i = first; i < call.size(); i += 2) {
    if (i + 1 == call.size()) RefuseSyntax();
    if (call.Is(i, "count") && call.Integer(i + 1) > 0) {
      options.count = std::min(call.Integer(i + 1), kMostScanned);
    } else if (call.Is(i, "match")) {
      options.pattern = call.Pattern(i + 1);
    } else if (call.Is(i, "type") && call.command.name == "scan") {
      options.type = call[i + 1];
    } else {
      RefuseSyntax();
    }
  }
  return options;
}

void BeginScanReply(uint64_t cursor, std::size_t items, Replies& replies) {
  replies.Array(2);
  replies.Bulk(std::to_string(cursor));
  replies.Array(items);
}

void Keys(const Call& call) {
  const std::string_view pattern = call.Pattern(1);
  const std::size_t start = call.replies.mark();
  uint64_t count = 0;
  call.keys.ForEachBoard(call.client.database, [&](const BoardSummary& board) {
    if (!GlobMatches(pattern, service::KeyOf(board.name))) return;
    call.replies.Row(service::KeyOf(board.name));
    ++count;
  });
  call.replies.ArrayAt(start, count);
}

void Scan(const Call& call) {
  Cursors& cursors = call.shared.board_cursors;
  const uint64_t cursor = ReadCursor(call[1]);
  std::string after = cursors.Find(cursor);
  const ScanOptions options = ReadScanOptions(call, 2);
  std::vector<BoardSummary> boards = call.keys.List(call.client.database, after, options.count);
  const uint64_t next = after.empty() ? 0 : cursors.Keep(after, cursor);
  std::erase_if(boards, [&](const BoardSummary& board) {
    return (options.type && !EqualsInAnyCase(*options.type, TypeName(board.options))) ||
           !GlobMatches(options.pattern, service::KeyOf(board.name));
  });
  BeginScanReply(next, boards.size(), call.replies);
  for (const BoardSummary& board : boards) call.replies.Row(service::KeyOf(board.name));
}

// A sorted set goes in ascending order of score, and a hash in the order in which its fields came.
template <KeyType kType>
void ScanMembers(const Call& call) {
  Cursors& cursors = call.shared.member_cursors;
  const uint64_t cursor = ReadCursor(call[2]);
  const std::string place = cursors.Find(cursor);
  const Key* key = call.keys.Find(call[1], kType);
  if (key == nullptr) return BeginScanReply(0, 0, call.replies);
  const ScanOptions options = ReadScanOptions(call, 3);
  const Scale scale(key->view.options());
  const bool upwards = kType == KeyType::kSortedSet && scale.high_first();
  const auto read = [&](std::string_view from) {
    const std::size_t count = key->size <= kScannedWhole ? kScannedWhole : options.count;
    return upwards ? key->view.PageBefore(from, count) : key->view.PageAfter(from, count);
  };
  Result<CursorPage> attempt = read(place);
  // The place is in a board that this one has replaced.
  if (attempt.status().code() == Code::kInvalidArgument) attempt = read({});
  CursorPage page = Must(std::move(attempt));

  uint64_t next = 0;
  if (upwards ? page.has_previous : page.has_next) {
    next = cursors.Keep(upwards ? page.previous : page.next, cursor);
  }
  if (upwards) std::ranges::reverse(page.rows);
  std::erase_if(page.rows, [&](const Standing& row) {
    return row.anonymous || !GlobMatches(options.pattern, row.member);
  });
  BeginScanReply(next, 2 * page.rows.size(), call.replies);
  for (const Standing& row : page.rows) {
    call.replies.Row(row.member);
    call.replies.Bulk(kType == KeyType::kHash ? row.metadata
                                              : DoubleText(scale.ToDouble(row.score)).view());
  }
}

}  // namespace

std::vector<Command> ScanCommands() {
  return {
      {.name = "keys", .arity = 2, .keys = kNoKeys, .run = Keys},
      {.name = "scan", .arity = -2, .keys = kNoKeys, .run = Scan},
      {.name = "zscan", .arity = -3, .run = ScanMembers<KeyType::kSortedSet>},
      {.name = "hscan", .arity = -3, .run = ScanMembers<KeyType::kHash>},
  };
}

}  // namespace ladder::resp
