#include <random>
#include <utility>

#include "api/access.h"
#include "board/board_options.h"
#include "board/board_writer.h"
#include "command/command.h"
#include "features/seasons/calendar.h"
#include "features/seasons/payouts.h"
#include "features/seasons/series.h"
#include "format/score_codec.h"

namespace ladder {

using detail::Access;
using detail::Operation;
using detail::OperationDetails;

// Checks the limits before copying anything, and remembers the first refusal for Store::Write.
template <typename Fill>
void Access::Append(Batch& batch, Operation::Kind kind, const Target& target,
                    std::string_view member, std::size_t other_bytes, Fill fill) {
  if (!batch.refusal_.ok()) return;
  batch.refusal_ = Guard([&] {
    ValidateMember(member);
    const std::size_t bytes =
        target.board_ != nullptr
            ? OperationBytes(Held(target.board_->cell_).options, member, other_bytes)
            : member.size() + other_bytes + target.name_.size();
    Operation& operation = batch.operations_.emplace_back();
    operation.kind = kind;
    operation.member = member;
    if (target.board_ == nullptr || kind > Operation::Kind::kRequire) {
      operation.details = std::make_shared<OperationDetails>();
    }
    if (target.board_ != nullptr) {
      operation.board = target.board_->cell_;
    } else if (target.series_ != nullptr) {
      operation.details->name = Held(target.series_->cell_).name;
      operation.details->series = target.series_->cell_;
    } else {
      ValidateName(target.name_, kind >= Operation::Kind::kHide ? "an id space's name" : "a name");
      operation.details->name = target.name_;
    }
    fill(operation);
    batch.bytes_ += bytes;
    Check(CheckCommitSize(batch.operations_.size(), batch.bytes_));
  });
}

namespace {

void NothingMore(Operation& /*operation*/) {}

auto SetSeason(uint64_t season) {
  return [season](Operation& operation) { operation.details->season = season; };
}

auto SetVote(std::string_view voter, int32_t weight) {
  return [voter, weight](Operation& operation) {
    detail::ValidateMember(voter);
    operation.details->other = voter;
    operation.details->weight = weight;
  };
}

}  // namespace

Batch::Batch() = default;
Batch::Batch(const Batch& other) = default;
Batch& Batch::operator=(const Batch& other) = default;
Batch::~Batch() = default;

Batch::Batch(Batch&& other) noexcept { *this = std::move(other); }

// Leaves `other` empty, so that a game loop can go on filling the batch that it has just queued.
Batch& Batch::operator=(Batch&& other) noexcept {
  operations_ = std::exchange(other.operations_, {});
  bytes_ = std::exchange(other.bytes_, 0);
  refusal_ = std::exchange(other.refusal_, {});
  return *this;
}

void Batch::Submit(Target board, std::string_view member, const Score& score,
                   const SubmitOptions& options) {
  const std::string_view metadata = options.metadata ? *options.metadata : std::string_view();
  Access::Append(*this, Operation::Kind::kSubmit, board, member, metadata.size(),
                 [&](Operation& operation) {
                   detail::ValidateMetadata(metadata);
                   operation.score = score;
                   operation.options = options;
                 });
}

void Batch::Remove(Target board, std::string_view member, const RemoveOptions& options) {
  Access::Append(*this, Operation::Kind::kRemove, board, member, 0,
                 [&](Operation& operation) { operation.options.ranks = options.ranks; });
}

void Batch::SetMetadata(Target board, std::string_view member, std::string_view metadata) {
  Access::Append(*this, Operation::Kind::kSetMetadata, board, member, metadata.size(),
                 [&](Operation& operation) {
                   detail::ValidateMetadata(metadata);
                   operation.options.metadata = metadata;
                 });
}

void Batch::RemovePositions(Target board, int64_t first, int64_t last) {
  Access::Append(*this, Operation::Kind::kRemoveRows, board, {}, 0, [&](Operation& operation) {
    operation.details->value = detail::RowSelection(detail::PositionRange{first, last});
  });
}

void Batch::RemoveInRange(Target board, const ScoreRange& range) {
  Access::Append(*this, Operation::Kind::kRemoveRows, board, {}, 0, [&](Operation& operation) {
    operation.details->value = detail::RowSelection(range);
  });
}

void Batch::Vote(Target poll, std::string_view voter, std::string_view member,
                 const VoteOptions& options) {
  Access::Append(*this, Operation::Kind::kVote, poll, member, voter.size(),
                 SetVote(voter, options.weight));
}

void Batch::Retract(Target poll, std::string_view voter, std::string_view member) {
  Access::Append(*this, Operation::Kind::kRetract, poll, member, voter.size(), SetVote(voter, 0));
}

void Batch::Require(Target board, std::string_view member, const std::optional<Score>& score) {
  Access::Append(*this, Operation::Kind::kRequire, board, member, 0,
                 [&](Operation& operation) { operation.score = score; });
}

void Batch::CreateBoard(std::string_view name, const BoardOptions& options) {
  Access::Append(*this, Operation::Kind::kCreateBoard, name, {}, 0, [&](Operation& operation) {
    detail::ValidateBoardOptions(options);
    operation.details->value = options;
  });
}

void Batch::DropBoard(std::string_view name) {
  Access::Append(*this, Operation::Kind::kDropBoard, name, {}, 0, NothingMore);
}

void Batch::CreateSeries(std::string_view name, const SeriesOptions& options) {
  Access::Append(*this, Operation::Kind::kCreateSeries, name, {}, 0, [&](Operation& operation) {
    detail::ValidateSeries(name, options);
    operation.details->value = detail::SeriesDefinition{
        options, detail::EncodeZone(detail::LoadZone(options.schedule.zone)),
        uint64_t{std::random_device()()} << 32 | std::random_device()()};
  });
}

void Batch::DropSeries(std::string_view name) {
  Access::Append(*this, Operation::Kind::kDropSeries, name, {}, 0, NothingMore);
}

void Batch::Hide(std::string_view member, std::string_view id_space) {
  Access::Append(*this, Operation::Kind::kHide, id_space, member, 0, NothingMore);
}

void Batch::Unhide(std::string_view member, std::string_view id_space) {
  Access::Append(*this, Operation::Kind::kUnhide, id_space, member, 0, NothingMore);
}

void Batch::PurgeVotes(std::string_view voter, std::string_view id_space) {
  Access::Append(*this, Operation::Kind::kPurgeVotes, id_space, voter, 0, NothingMore);
}

void Batch::Erase(std::string_view member, std::string_view id_space) {
  Access::Append(*this, Operation::Kind::kErase, id_space, member, 0, NothingMore);
}

void Batch::RenameBoard(std::string_view name, std::string_view new_name) {
  Access::Append(*this, Operation::Kind::kRenameBoard, name, {}, new_name.size(),
                 [&](Operation& operation) {
                   detail::ValidateBoardName(new_name);
                   operation.details->other = new_name;
                 });
}

void Batch::ExpireBoard(std::string_view name, std::optional<Time> when) {
  Access::Append(*this, Operation::Kind::kExpireBoard, name, {}, 0,
                 [&](Operation& operation) { operation.details->time = when; });
}

void Batch::CloseSeason(std::string_view series, uint64_t season) {
  Access::Append(*this, Operation::Kind::kCloseSeason, series, {}, 0, SetSeason(season));
}

void Batch::SealSeason(std::string_view series, uint64_t season) {
  Access::Append(*this, Operation::Kind::kSealSeason, series, {}, 0, SetSeason(season));
}

void Batch::StartPayout(std::string_view series, uint64_t season, const std::vector<Tier>& tiers) {
  Access::Append(*this, Operation::Kind::kStartPayout, series, {}, 0, [&](Operation& operation) {
    detail::ValidateTiers(tiers);
    operation.details->season = season;
    operation.details->value = tiers;
  });
}

void Batch::AcknowledgePayout(std::string_view series, uint64_t season, uint64_t position) {
  Access::Append(*this, Operation::Kind::kAcknowledgePayout, series, {}, 0,
                 [&](Operation& operation) {
                   operation.details->season = season;
                   operation.details->position = position;
                 });
}

std::size_t Batch::size() const { return operations_.size(); }

void Batch::Clear() {
  operations_.clear();
  bytes_ = 0;
  refusal_ = {};
}

}  // namespace ladder
