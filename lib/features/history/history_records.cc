#include "features/history/history_records.h"

namespace ladder::detail {

ChangeId ChangeId::Decode(std::optional<std::string_view> bytes) {
  if (!bytes) return {};
  ByteReader in(*bytes, "the time of a change");
  const ChangeId id{Time(std::chrono::milliseconds(static_cast<int64_t>(in.Word()))), in.Word()};
  in.Require(in.done() && IsCalendarTime(id.time));
  return id;
}

std::string ChangeId::Encode() const {
  std::string bytes;
  PutWord(bytes, time.time_since_epoch().count());
  PutWord(bytes, arrival);
  return bytes;
}

std::string EncodeChange(TreeId tree, const StoredChange& change) {
  std::string value = change.previous.Encode();
  PutString(value, change.member);
  PutVarint(value, change.commit);
  PutString(value, change.request_id);
  PutByte(value, static_cast<uint8_t>(change.cause));
  PutByte(value, (change.before ? 1 : 0) | (change.after ? 2 : 0) | (change.old_metadata ? 4 : 0));
  if (change.before) PutEntryValue(value, tree, *change.before);
  if (change.after) PutEntryValue(value, tree, *change.after);
  return value.append(change.old_metadata.value_or(""));
}

StoredChange DecodeChange(TreeId tree, std::string_view value) {
  ByteReader in(value, "a change in a board's history");
  StoredChange change;
  change.previous = ChangeId::Decode(in.Bytes(2 * kWordBytes));
  change.member = in.String();
  change.commit = in.Varint();
  change.request_id = in.String();
  change.cause = Cause{in.Byte()};
  const uint8_t parts = in.Byte();
  if ((parts & 1) != 0) change.before = ReadEntryValue(in, tree);
  if ((parts & 2) != 0) change.after = ReadEntryValue(in, tree);
  if ((parts & 4) != 0) change.old_metadata = in.Rest();
  in.Require(in.done() && parts < 8 && change.cause <= Cause::kRevert &&
             change.member.size() <= kMaxMemberBytes);
  return change;
}

std::optional<StoredChange> ReadChange(View& view, uint64_t board_id, TreeId tree, ChangeId id) {
  const std::optional<std::string_view> value =
      id ? view.Record(ChangeKey(board_id, id)) : std::nullopt;
  if (!value) return std::nullopt;
  StoredChange change = DecodeChange(tree, *value);
  // Or a walk along the chain might never end.
  if (change.previous.arrival >= id.arrival)
    Fail(Code::kDamaged, "a board's history runs in a circle");
  return change;
}

void RequireHistory(const BoardCell& board) {
  if (board.options.keep_history.count() > 0) return;
  Fail(Code::kInvalidArgument, "board " + Quote(board.name) + " keeps no history");
}

}  // namespace ladder::detail
