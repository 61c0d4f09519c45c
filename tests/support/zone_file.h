// Time zone files with any contents, in RFC 8536's format.
#pragma once

#include <string>
#include <vector>

#include "command/request_ids.h"
#include "features/moderation/moderation.h"
#include "features/polls/vote_records.h"
#include "features/replication/records.h"
#include "features/seasons/series_records.h"
#include "format/bytes.h"

namespace ladder::test {

// The first offset holds from the beginning of time. Version 1 has no footer.
inline std::string ZoneFile(const detail::ZoneRules& offsets, const std::string& footer,
                            char version = '3') {
  std::string file;
  const auto put = [&](uint64_t number, int bytes) {
    while (bytes-- > 0) detail::PutByte(file, number >> 8 * bytes);
  };
  for (const int time_bytes : {4, 8}) {
    file += std::string("TZif") + version + std::string(15 + 3 * 4, '\0');
    for (const std::size_t count : {offsets.size() - 1, offsets.size(), std::size_t{1}})
      put(count, 4);
    for (std::size_t i = 1; i < offsets.size(); ++i) put(offsets[i].since, time_bytes);
    for (std::size_t i = 1; i < offsets.size(); ++i) put(i, 1);
    for (const detail::ZoneOffset& type : offsets) put(static_cast<uint64_t>(type.offset) << 16, 6);
    file += '\0';
    if (version == '\0') return file;
  }
  return file + '\n' + footer + '\n';
}

}  // namespace ladder::test
