#include "http/connection.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "http/call.h"
#include "http/events.h"
#include "http/gate.h"
#include "http/input.h"
#include "http/output.h"
#include "http/pages.h"
#include "service/number.h"
#include "service/text.h"
#include "supervisor/figures.h"

namespace ladder::http {
namespace {

using Parts = std::vector<std::string>;
// Nullopt once a stream of events has been sent in its place.
using Answer = std::optional<Response>;

constexpr const char* kPlainText = "text/plain; charset=utf-8";

[[noreturn]] void RejectMethod(const Parts& allowed) {
  const std::string list = service::Join(allowed, ", ");
  throw Rejection{405, "wrong_method", "this address takes " + list, "Allow: " + list + "\r\n"};
}

const Route& FindRoute(const Incoming& incoming, const Parts& parts) {
  Parts allowed;
  for (const Route& route : AllRoutes()) {
    if (!route.Matches(parts)) continue;
    if (route.method == incoming.method) return route;
    allowed.push_back(route.method);
  }
  if (!allowed.empty()) RejectMethod(allowed);
  throw Rejection{404, "no_such_route",
                  "there is nothing at " + service::Quote(incoming.path) + "; see /openapi.json"};
}

class Client {
 public:
  Client(int socket, Shared& shared)
      : shared_(shared),
        core_(*shared.core),
        stream_(socket, core_.tls()),
        wire_(stream_, shared.options),
        gate_(shared, stream_) {}

  void Serve() {
    while (!shared_.stopping && ServeOne()) {
    }
    stream_.Finish();
  }

 private:
  bool ServeOne() {
    using Clock = net::Stream::Clock;
    route_ = nullptr;
    account_ = nullptr;
    Clock::time_point start;
    Answer answer;
    try {
      const Incoming* incoming = wire_.Read();
      if (incoming == nullptr) return false;
      start = Clock::now();
      answer = Dispatch(*incoming);
    } catch (const Rejection& rejection) {
      answer = ResponseOf(rejection);
    } catch (const service::Failure& failure) {
      answer = ResponseOf(RejectionOf(failure));
    } catch (const detail::Error& error) {
      answer = ResponseOf(RejectionOf({error.status()}));
    }
    if (!answer) return false;
    if (route_ != nullptr) {
      const Clock::duration time = Clock::now() - start;
      supervisor::RequestTimes& times = *shared_.times[route_ - AllRoutes().data()];
      times.Add(time, answer->status >= 400 && answer->status != 404);
      if (time > core_.options.slow_request && !MayWait(*route_->request))
        core_.LogSlow(times, time, account_);
    }
    wire_.Send(*answer);
    return true;
  }

  Answer Dispatch(const Incoming& incoming) {
    gate_.RequireOwnHost(incoming);
    const bool is_get = incoming.method == "GET";
    if (Answer file = is_get ? ConsoleFile(incoming.path) : std::nullopt) return file;
    Gate::RequireOwnOrigin(incoming);
    if (incoming.path == "/v1/session") return AnswerSession(incoming);
    const Parts parts = PartsOfPath(incoming.path);
    if (is_get && (parts.size() == 3 || (parts.size() == 4 && parts[3] == "events")) &&
        parts[0] == "v1" && parts[1] == "public") {
      const auto read = [&] { return PublicTopJson(core_.store, service::Unescape(parts[2])); };
      if (parts.size() == 3) return Response{.body = read()};
      StreamChanges(wire_, shared_, Audience::kPublic, read);
      return std::nullopt;
    }
    if (Answer own = is_get ? AnswerAboutServer(incoming) : std::nullopt) return own;
    route_ = &FindRoute(incoming, parts);
    account_ = gate_.RequireAccount(incoming);
    PermitRole(account_->line.user, route_->request->name, route_->request->role);
    return AnswerRequest(incoming, ArgumentsOf(*route_, parts, incoming));
  }

  Answer AnswerAboutServer(const Incoming& incoming) {
    const std::string_view path = incoming.path;
    if (path == "/healthz") return Response{200, "ok\n", kPlainText};
    if (path == "/readyz") {
      const Status ready = core_.Ready();
      return Response{ready.ok() ? 200 : 503, (ready.ok() ? "ok" : ready.message()) + '\n',
                      kPlainText};
    }
    if (path == "/openapi.json") return Response{.body = OpenApiJson()};
    if (path != "/metrics" && path != "/v1/status") return std::nullopt;
    gate_.RequireAccount(incoming);
    if (path == "/v1/status") return Response{.body = StatusJson(core_)};
    return Response{200, PrometheusText(core_), "text/plain; version=0.0.4; charset=utf-8"};
  }

  Response AnswerSession(const Incoming& incoming) {
    const bool is_anonymous = core_.anonymous() != nullptr;
    if (incoming.method == "GET")
      return {.body = SessionJson(gate_.RequireAccount(incoming)->line.user, is_anonymous)};
    if (incoming.method == "DELETE") return {.body = "{}", .headers = gate_.CloseSession(incoming)};
    if (incoming.method != "POST") RejectMethod({"GET", "POST", "DELETE"});
    const Pairs pairs = PairsOfJson(incoming.body);
    const auto field = [&](const std::string& name) {
      const auto found = std::ranges::find(pairs, name, &Pairs::value_type::first);
      if (found == pairs.end()) service::FailInvalid("the field \"" + name + "\" is required");
      return found->second;
    };
    const supervisor::SignedIn account = gate_.SignIn(incoming, field("user"), field("secret"));
    return {.body = SessionJson(account->line.user, is_anonymous),
            .headers = gate_.OpenSession(account)};
  }

  Answer AnswerRequest(const Incoming& incoming, const service::Arguments& arguments) {
    const service::Request& request = *route_->request;
    const auto run = [&] {
      return Call(shared_, *account_, incoming, stream_.socket()).Answer(request, arguments);
    };
    if (!route_->streams) return run();
    const auto permit = [&] {
      account_ = gate_.RequireAccount(incoming);
      Permit(account_->line.user, request, arguments);
    };
    if (request.name == "feed") {
      permit();
      StreamFeed(wire_, shared_, FeedStart(incoming, arguments), permit);
    } else {
      StreamChanges(wire_, shared_, Audience::kUsers, [&] {
        permit();
        return run().body;
      });
    }
    return std::nullopt;
  }

  uint64_t FeedStart(const Incoming& incoming, const service::Arguments& arguments) const {
    if (!incoming.last_event_id.empty()) {
      if (const auto seen = service::ParseNumber<uint64_t>(incoming.last_event_id)) return *seen;
      service::FailInvalid("Last-Event-ID must be a position in the feed");
    }
    if (const auto after = arguments.Get<uint64_t>("--after")) return *after;
    return service::Must(core_.store.ReadFeed(0, 1)).latest;
  }

  Shared& shared_;
  supervisor::Core& core_;
  net::Stream stream_;
  Wire wire_;
  Gate gate_;
  // Of the request that is being answered, once they are known.
  const Route* route_ = nullptr;
  supervisor::SignedIn account_;
};

}  // namespace

void ServeConnection(int socket, Shared& shared) { Client(socket, shared).Serve(); }

}  // namespace ladder::http
