// Ranks over HTTP beside ranks over RESP: one server, loopback TCP, and one plain client for both.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace ladder::bench {

struct FrontTimes {
  double resp_us = 0;
  double http_us = 0;
};

// Asks both for each of `count` members of "board", one at a time. Throws if their answers differ.
FrontTimes MeasureFronts(uint16_t resp_port, uint16_t http_port, uint64_t count,
                         const std::function<std::string()>& next_member);

}  // namespace ladder::bench
