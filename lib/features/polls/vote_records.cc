#include "features/polls/vote_records.h"

#include "format/bytes.h"

namespace ladder::detail {

std::string MemberOfAliasKey(uint64_t board_id, uint64_t alias) {
  std::string key = OwnedKey(board_id, kMemberOfAlias);
  PutOrdered(key, alias);
  return key;
}

std::string VoterPrefix(uint64_t board_id, std::string_view voter) {
  std::string key = OwnedKey(board_id, kVoteRecord);
  PutString(key, voter);
  return key;
}

std::string VoteKey(uint64_t board_id, Votes votes, std::string_view voter, uint64_t alias) {
  std::string key = VoterPrefix(board_id, voter);
  if (votes == Votes::kPerMember) PutOrdered(key, alias);
  return key;
}

std::string_view VoterOf(std::string_view rest) { return ByteReader(rest, "a vote").String(); }

std::string EncodeVote(const StoredVote& vote) {
  std::string value;
  PutVarint(value, vote.alias);
  PutVarint(value, static_cast<uint32_t>(vote.weight));
  PutByte(value, vote.counted ? 1 : 0);
  return value;
}

StoredVote DecodeVote(std::string_view value) {
  ByteReader in(value, "a vote");
  const uint64_t alias = in.Varint();
  const uint64_t weight = in.Varint();
  const uint8_t counted = in.Byte();
  in.Require(weight <= UINT32_MAX && counted <= 1 && in.done());
  return {alias, static_cast<int32_t>(weight), counted != 0};
}

}  // namespace ladder::detail
