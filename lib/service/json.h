// Replies as JSON.
#pragma once

#include <string>
#include <string_view>

#include "service/reply.h"

namespace ladder::service {

// A JSON string, with its quotes. Controls take JSON's own escapes.
std::string JsonString(std::string_view bytes);
// Empty for an absent value.
std::string Json(const Datum& datum);

}  // namespace ladder::service
