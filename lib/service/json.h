// Replies as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "service/reply.h"

namespace ladder::service {

// A JSON string, with its quotes. Controls take JSON's own escapes.
std::string JsonString(std::string_view bytes);
// JSON that goes into a document as it is.
inline Datum Verbatim(std::string json) { return {Datum::kNumber, std::move(json)}; }
// A message for people. The ids in it have their escapes already, and keep them.
Datum JsonMessage(std::string_view message);

// JavaScript rounds a number past 2^53, so its readers get scores as strings.
enum class Scores : uint8_t { kAsNumbers, kAsStrings };
// Empty for an absent value.
std::string Json(const Datum& datum, Scores scores = Scores::kAsNumbers);

}  // namespace ladder::service
