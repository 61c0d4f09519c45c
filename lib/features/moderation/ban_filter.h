// Tells that an id is not banned without reading the disk, so that bans do not slow the joining of
// other members. It is a Bloom filter, so a lifted ban only costs a lookup until the next opening.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "engine/reader.h"

namespace ladder::detail {

// It requires the writer mutex.
class BanFilter {
 public:
  // It takes the memory only once there is a ban.
  explicit BanFilter(std::size_t bytes) : capacity_bits_(8 * bytes) {}

  // Of a kBanRecord record that is being written.
  void Add(std::string_view key);
  // The first call reads the stored bans, as many as are of use.
  bool MayContain(Reader& reader, std::string_view space, std::string_view id);

 private:
  const std::size_t capacity_bits_;
  std::vector<bool> bits_;
  bool loaded_ = false;
  bool full_ = false;
};

}  // namespace ladder::detail
