#include "features/moderation/ban_filter.h"

#include <array>
#include <functional>

#include "features/moderation/moderation.h"

namespace ladder::detail {
namespace {

std::array<std::size_t, 2> BitsOfBan(std::string_view key, std::size_t bits) {
  const uint64_t hash = std::hash<std::string_view>()(key);
  return {hash % bits, (hash >> 32) % bits};
}

}  // namespace

void BanFilter::Add(std::string_view key) {
  bits_.resize(capacity_bits_);
  for (const std::size_t bit : BitsOfBan(key, capacity_bits_)) bits_[bit] = true;
}

bool BanFilter::MayContain(Reader& reader, std::string_view space, std::string_view id) {
  if (!loaded_) {
    std::size_t room = capacity_bits_ / 4;
    reader.ScanRecords(PrefixRange(RecordKey(kBanRecord)),
                       [&](std::string_view key, std::string_view /*value*/) {
                         Add(key);
                         full_ = --room == 0;
                         return !full_;
                       });
    loaded_ = true;
  }
  if (bits_.empty() || full_) return full_;
  const auto [first, second] = BitsOfBan(SpaceKey(kBanRecord, space, id), capacity_bits_);
  return bits_[first] && bits_[second];
}

}  // namespace ladder::detail
