#include "features/feed/feed_records.h"
#include "board/deadline_queue.h"

#include <bit>

namespace ladder::detail {
namespace {

// An event outlasts its board, so its scores say what they are.
void PutSide(std::string& out, const FeedEvent::Side& side) {
  PutByte(out, side.score.size());
  for (std::size_t i = 0; i < side.score.size(); ++i) {
    const Value value = side.score[i];
    PutByte(out, value.is_double() ? 1 : 0);
    PutVarint(out,
              ZigZag(value.is_double() ? std::bit_cast<int64_t>(value.AsDouble()) : value.AsInt()));
  }
  PutVarint(out, side.rank);
  PutVarint(out, side.position);
}

FeedEvent::Side ReadSide(ByteReader& in) {
  FeedEvent::Side side;
  const uint8_t columns = in.Byte();
  in.Require(columns <= kMaxColumns);
  for (uint8_t i = 0; i < columns; ++i) {
    const bool is_double = in.Byte() != 0;
    const auto bits = static_cast<int64_t>(UnZigZag(in.Varint()));
    side.score.Append(is_double ? Value(std::bit_cast<double>(bits)) : Value(bits));
  }
  side.rank = in.Varint();
  side.position = in.Varint();
  return side;
}

}  // namespace

std::string EncodeFeedState(const FeedState& state) {
  return EncodeNumber(state.latest) + EncodeNumber(state.dropped) + EncodeNumber(state.limit);
}

FeedState DecodeFeedState(std::optional<std::string_view> value) {
  if (!value) return {};
  ByteReader in(*value, "the state of the feed");
  const FeedState state{in.Varint(), in.Varint(), in.Varint()};
  in.Require(in.done() && state.dropped <= state.latest && state.latest < INT64_MAX);
  return state;
}

std::string EventKey(uint64_t position) {
  std::string key = RecordKey(kFeedEventRecord);
  PutWord(key, position);
  return key;
}

std::string EncodeEvent(const StoredEvent& stored) {
  const FeedEvent& event = stored.event;
  std::string value;
  PutVarint(value, event.time.time_since_epoch().count());
  PutVarint(value, event.commit);
  PutByte(value, static_cast<uint8_t>(event.kind));
  PutString(value, event.board);
  PutVarint(value, stored.birth);
  PutString(value, stored.id_space);
  PutByte(value, static_cast<uint8_t>(event.cause));
  PutByte(value, (event.before ? 1 : 0) | (event.after ? 2 : 0) | (event.member ? 4 : 0));
  if (event.before) PutSide(value, *event.before);
  if (event.after) PutSide(value, *event.after);
  if (event.member) PutString(value, *event.member);
  for (const std::string& member : event.overtaken) PutString(value, member);
  return value;
}

StoredEvent DecodeEvent(std::string_view key, std::string_view value) {
  ByteReader in(value, "an event of the feed");
  StoredEvent stored;
  FeedEvent& event = stored.event;
  event.position = PaddedWord(key, 1);
  event.time = Time(std::chrono::milliseconds(static_cast<int64_t>(in.Varint())));
  event.commit = in.Varint();
  event.kind = FeedEvent::Kind{in.Byte()};
  event.board = in.String();
  stored.birth = in.Varint();
  stored.id_space = in.String();
  event.cause = Cause{in.Byte()};
  const uint8_t parts = in.Byte();
  if ((parts & 1) != 0) event.before = ReadSide(in);
  if ((parts & 2) != 0) event.after = ReadSide(in);
  if ((parts & 4) != 0) event.member = in.String();
  while (!in.done() && event.overtaken.size() < kMaxOvertaken)
    event.overtaken.emplace_back(in.String());
  in.Require(in.done() && key.size() == 1 + kWordBytes && parts < 8 && IsCalendarTime(event.time) &&
             event.kind <= FeedEvent::Kind::kDropped && event.cause <= Cause::kRevert);
  return stored;
}

std::string MentionPrefix(std::string_view space, std::string_view id) {
  std::string key = SpaceKey(kMentionRecord, space);
  PutString(key, id);
  return key;
}

std::vector<std::string> MentionKeys(const StoredEvent& stored) {
  std::vector<std::string> keys = stored.event.overtaken;
  if (stored.event.member) keys.push_back(*stored.event.member);
  for (std::string& key : keys) {
    key = MentionPrefix(stored.id_space, key);
    PutWord(key, stored.event.position);
  }
  return keys;
}

}  // namespace ladder::detail
