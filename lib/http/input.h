// From an address and a JSON body to a request's arguments. Each function throws Failure.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "http/message.h"
#include "http/routes.h"

namespace ladder::http {

// Names and values, in order. A name comes once for each of its values.
using Pairs = std::vector<std::pair<std::string, std::string>>;

std::vector<std::string> PartsOfPath(std::string_view path);
Pairs PairsOfQuery(std::string_view query);
// One object, whose values are strings, numbers, booleans, nulls or lists of those. A number keeps
// its digits, and a null is left out.
Pairs PairsOfJson(std::string_view body);

service::Arguments ArgumentsOf(const Route& route, const std::vector<std::string>& parts,
                               const Incoming& incoming);

}  // namespace ladder::http
