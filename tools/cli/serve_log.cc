#include "cli/serve_log.h"

#include <array>
#include <chrono>
#include <cstdio>

#include "service/json.h"
#include "service/schedule_flags.h"

namespace ladder::cli {

void WriteLog(const LogEvent& event) {
  constexpr std::array kLevels = {"info", "warning", "error"};
  const Time now = std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
  const service::Datum line =
      service::Record({{"time", service::ExactTimeText(now)},
                       {"level", kLevels.at(static_cast<std::size_t>(event.level))},
                       {"event", std::string(event.event)},
                       {"message", service::JsonMessage(event.message)}});
  // One call, which holds the stream's lock, so that lines never mix.
  std::fputs((Json(line) + '\n').c_str(), stderr);
}

}  // namespace ladder::cli
