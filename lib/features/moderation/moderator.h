// What is done to one id on all the boards of its space. store.h gives the contracts.
#pragma once

#include <string_view>

#include "engine/engine.h"
#include "ladder/store.h"

namespace ladder::detail {

class Moderator {
 public:
  // Fails with kInvalidArgument past the limits on ids and names.
  Moderator(Engine& engine, WriteTxn& txn, std::string_view space, std::string_view id);

  Change SetHidden(bool hidden);
  Change PurgeVotes();
  Change Erase();
  MemberReport Describe();

 private:
  // Each function takes a board and gives the number of entries or votes that it changed.
  template <typename AsMember, typename AsVoter>
  uint64_t VisitBoards(const AsMember& as_member, const AsVoter& as_voter);
  // Says whether that is a change.
  bool SetBanned(bool banned);
  uint64_t EraseEntry(const BoardCell& board);

  Engine& engine_;
  WriteTxn& txn_;
  const std::string_view space_;
  const std::string_view id_;
};

}  // namespace ladder::detail
