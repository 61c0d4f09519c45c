// Input past one of these limits is refused with Code::kInvalidArgument, and nothing changes.
#pragma once

#include <cstddef>

namespace ladder {

inline constexpr std::size_t kMaxMemberBytes = 1024;
inline constexpr std::size_t kMaxMetadataBytes = std::size_t{64} << 10;
// For the name of a board, a column, an id space, a tier, a division or a group, and for a request
// id. A series leaves room for "@" and the number of a season.
inline constexpr std::size_t kMaxNameBytes = 1024;
inline constexpr std::size_t kMaxSeriesNameBytes = 1000;
inline constexpr std::size_t kMaxTiers = 1000;
inline constexpr std::size_t kMaxColumns = 5;
inline constexpr int kMaxDecimals = 18;

inline constexpr std::size_t kMaxDivisions = 100;
inline constexpr std::size_t kMaxCohort = 1000;
inline constexpr std::size_t kMaxSplits = 4;  // Of one board.
inline constexpr std::size_t kMaxRollups = 2;
inline constexpr std::size_t kMaxBestOfGroup = 1000;
inline constexpr std::size_t kMaxGroupings = 32;  // That one id is in.
inline constexpr std::size_t kMaxWindowSteps = 400;
inline constexpr std::size_t kMaxOvertaken = 100;
inline constexpr std::size_t kMaxProfileBytes = 4096;
inline constexpr std::size_t kMaxAuditTextBytes = 1024;  // Each text of an AuditNote.

// One commit: a batch or a transaction. The bytes are those of its ids, scores and metadata.
// A Loader has neither limit.
inline constexpr std::size_t kMaxCommitOperations = 100'000;
inline constexpr std::size_t kMaxCommitBytes = std::size_t{16} << 20;

// Rows that one read returns, and ids given to Among. Board::Scan has no limit.
inline constexpr std::size_t kMaxRows = 100'000;

inline constexpr std::size_t kMinMemoryBudgetBytes = std::size_t{1} << 20;

}  // namespace ladder
