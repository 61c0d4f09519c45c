// Replies and errors as JSON.
#pragma once

#include <cstddef>
#include <string>

#include "http/message.h"
#include "service/errors.h"
#include "service/reply.h"

namespace ladder::http {

// With scores as strings.
std::string JsonText(const service::Datum& datum);
// One object. A list of rows is its field "rows". Throws Failure past `most_bytes`.
std::string ReplyJson(const service::Reply& reply, std::size_t most_bytes);

Rejection RejectionOf(const service::Failure& failure);
Response ResponseOf(const Rejection& rejection);

}  // namespace ladder::http
