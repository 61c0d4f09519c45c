// The one list of what a server measures. /metrics, INFO and the console all show it.
#pragma once

#include <string>
#include <vector>

#include "supervisor/core.h"

namespace ladder::supervisor {

struct Figure {
  const char* name;  // Without "ladder_". A counter's ends in "_total".
  const char* help;
  std::string value;  // A number.
};

// `may_count` is as in Core::TakeSurvey.
std::vector<Figure> Figures(Core& core, bool may_count);
std::string PrometheusText(Core& core);

// Plain digits, with up to `places` after the point.
std::string DecimalText(double number, int places);

}  // namespace ladder::supervisor
