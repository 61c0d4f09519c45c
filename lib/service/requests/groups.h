// The parts of the table, one for each file in this folder, and what they share.
#pragma once

#include <string>
#include <vector>

#include "service/board_flags.h"
#include "service/request.h"
#include "service/text.h"

namespace ladder::service {

std::vector<Request> BoardRequests();
std::vector<Request> WriteRequests();
std::vector<Request> ReadRequests();
std::vector<Request> HistogramRequests();
std::vector<Request> SeasonRequests();
std::vector<Request> PayoutRequests();
std::vector<Request> PlayerRequests();
std::vector<Request> ChangeRequests();
std::vector<Request> VoteRequests();
std::vector<Request> ModerationRequests();
std::vector<Request> AuditRequests();
std::vector<Request> OperationRequests();
std::vector<Request> CheckRequests();
std::vector<Request> CopyRequests();

// A board as `boards` lists it.
Datum BoardRecord(const BoardSummary& board);
// Which of a long list of boards or series to show: --containing, --after and --count.
class NameFilter {
 public:
  static std::vector<Parameter> WithFlags(std::vector<Parameter> parameters);
  NameFilter(const Arguments& arguments, const User& user);

  const std::string& after() const { return after_; }
  bool is_full() const { return left_ == 0; }
  // For each name in byte order.
  bool Takes(const std::string& name);

 private:
  const User& user_;
  const std::string after_;
  const std::string folded_part_;
  uint64_t left_;
};

// The member's standing, or the answer that it has none.
Reply StandingOf(const BoardView& board, const std::string& member);
std::string NotRanked(const std::string& member, const std::string& board);

inline Parameter MemberParameter() { return Required("MEMBER", {}, "The member's id"); }

inline Parameter ProfilesParameter() { return Flag("--profiles", "Add each row's profile"); }
std::string OutcomeWord(Outcome outcome);

// --best and --worst.
std::vector<Parameter> WithRangeFlags(std::vector<Parameter> parameters);
ScoreRange ReadRange(const Arguments& arguments, const BoardView& board);

// Those of `season payout`, after the ones that say what is paid, and its reply.
std::vector<Parameter> WithPayoutFlags(std::vector<Parameter> parameters);
std::vector<Tier> ReadTiers(const Arguments& arguments, const BoardView& board);
// Starts it by a write of the request's own, which a replica can take and the trail can name.
Payout StartPayout(const std::function<Result<Payout>()>& open, const std::string& series,
                   uint64_t season, const std::vector<Tier>& tiers, Context& context);
Reply NextRowsToPay(const Payout& payout, const BoardView& board, const Arguments& arguments);

// Adds the options for a request id to `parameters`.
std::vector<Parameter> WithRequestId(std::vector<Parameter> parameters);
// Commits a batch of one operation, with the request id that the arguments give.
Change WriteOne(const Batch& batch, const Arguments& arguments, Context& context);
// Adds a note if the change is a repeated request's.
Reply NoteDuplicate(const Change& change, Reply reply);

}  // namespace ladder::service
