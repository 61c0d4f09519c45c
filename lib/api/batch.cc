#include <utility>

#include "api/access.h"
#include "api/operations.h"
#include "board/board_writer.h"
#include "format/score_codec.h"

namespace ladder {

using detail::Access;
using detail::Operation;

// Checks the limits before copying anything, and remembers the first refusal for Store::Write.
template <typename Fill>
void Access::Append(Batch& batch, const Board& board, std::string_view member,
                    std::string_view metadata, Fill fill) {
  if (!batch.refusal_.ok()) return;
  batch.refusal_ = Guard([&] {
    const std::size_t bytes = OperationBytes(Held(board.cell_).options, member, metadata.size());
    ValidateMember(member);
    ValidateMetadata(metadata);
    Check(CheckCommitSize(batch.operations_.size() + 1, batch.bytes_ + bytes));
    Operation& operation = batch.operations_.emplace_back();
    operation.board = board.cell_;
    operation.member = member;
    fill(operation);
    batch.bytes_ += bytes;
  });
}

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

void Batch::Submit(const Board& board, std::string_view member, const Score& score,
                   const SubmitOptions& options) {
  const std::string_view metadata = options.metadata ? *options.metadata : std::string_view();
  Access::Append(*this, board, member, metadata, [&](Operation& operation) {
    operation.score = score;
    operation.options = options;
  });
}

void Batch::Remove(const Board& board, std::string_view member, const RemoveOptions& options) {
  Access::Append(*this, board, member, {}, [&](Operation& operation) {
    operation.kind = Operation::Kind::kRemove;
    operation.options.ranks = options.ranks;
  });
}

void Batch::SetMetadata(const Board& board, std::string_view member, std::string_view metadata) {
  Access::Append(*this, board, member, metadata, [&](Operation& operation) {
    operation.kind = Operation::Kind::kSetMetadata;
    operation.options.metadata = metadata;
  });
}

void Batch::Require(const Board& board, std::string_view member,
                    const std::optional<Score>& score) {
  Access::Append(*this, board, member, {}, [&](Operation& operation) {
    operation.kind = Operation::Kind::kRequire;
    operation.score = score;
  });
}

std::size_t Batch::size() const { return operations_.size(); }

void Batch::Clear() {
  operations_.clear();
  bytes_ = 0;
  refusal_ = {};
}

}  // namespace ladder
