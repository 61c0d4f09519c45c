// Replicas, followers and servers.
#include "c/shared_objects.h"
#include "ladder/http.h"
#include "ladder/replica.h"
#include "ladder/resp.h"
#include "supervisor/through_replica.h"

namespace ladder::c {
namespace {

Result<Replica> OpenReplica(const std::filesystem::path& folder, ReplicaOptions options,
                            const ProgressFunction& progress) {
  // Only Open calls it.
  if (progress) options.cancel_open = [&progress] { return !progress({"reaching the stream"}); };
  return Replica::Open(folder, options);
}

Changes WriteWithin(const Replica& replica, const Batch& batch, std::chrono::milliseconds timeout,
                    const WriteOptions& write) {
  timeout = std::clamp<std::chrono::milliseconds>(timeout, {}, std::chrono::hours(1));
  return replica.WriteUntil(batch, std::chrono::steady_clock::now() + timeout, {}, write);
}

QueuedWrite QueueOnReplica(const Replica& replica, const Batch& batch, const WriteOptions& write) {
  return Must(replica.WriteAsync(batch, write)).share();
}

Result<Supervisor> SuperviseReplica(const Replica& replica, const SupervisorOptions& options) {
  return Supervisor::Start(replica.store(), supervisor::WritingThrough(replica, options));
}

Result<resp::Server> ServeReplica(const Replica& replica, resp::ServerOptions options) {
  SupervisorOptions own;
  own.password = std::exchange(options.password, {});
  return resp::Server::StartUnder(Must(SuperviseReplica(replica, own)), options);
}

struct OpenFollower : OneCallAtATime {
  explicit OpenFollower(Follower opened) : follower(std::move(opened)) {}
  Follower follower;
};
using SharedFollower = std::shared_ptr<OpenFollower>;

SharedFollower ShareFollower(const std::filesystem::path& folder, const StoreOptions& options) {
  return std::make_shared<OpenFollower>(Must(Follower::Open(folder, options)));
}

// Makes a member function of Follower one that takes its handle's object.
template <typename... T>
auto OnFollower(auto method) {
  return [method](const SharedFollower& open, T... arguments) {
    return open->Run([&] { return (open->follower.*method)(arguments...); });
  };
}

template <typename Service>
Status StopService(const Service& service) {
  service.Stop();
  return {};
}

}  // namespace

extern "C" {

ladder_code ladder_replica_open(ladder_text folder, const ladder_replica_options* options,
                                ladder_progress_function progress, ladder_replica** out,
                                char** error) {
  return Call(out, error, OpenReplica, folder, options, progress);
}

ladder_code ladder_replica_store(ladder_replica* self, ladder_store** out, char** error) {
  return Call(out, error, &Replica::store, self);
}

ladder_code ladder_replica_write(ladder_replica* self, ladder_batch batch,
                                 const ladder_write_options* write, ladder_change_list** out,
                                 char** error) {
  return Call(out, error, &Replica::Write, self, batch, write);
}

ladder_code ladder_replica_write_within(ladder_replica* self, ladder_batch batch,
                                        ladder_duration timeout, const ladder_write_options* write,
                                        ladder_change_list** out, char** error) {
  return Call(out, error, WriteWithin, self, batch, timeout, write);
}

ladder_code ladder_replica_write_async(ladder_replica* self, ladder_batch batch,
                                       const ladder_write_options* write,
                                       ladder_pending_write** out, char** error) {
  return Call(out, error, QueueOnReplica, self, batch, write);
}

ladder_code ladder_replica_catch_up(ladder_replica* self, char** error) {
  return Call(kNoResult, error, &Replica::CatchUp, self);
}

ladder_code ladder_replica_get_state(ladder_replica* self, ladder_replica_state** out,
                                     char** error) {
  return Call(out, error, &Replica::GetState, self);
}

ladder_code ladder_replica_serve(ladder_replica* self, const ladder_server_options* options,
                                 ladder_server** out, char** error) {
  return Call(out, error, ServeReplica, self, options);
}

ladder_code ladder_replica_supervise(ladder_replica* self, const ladder_supervisor_options* options,
                                     ladder_supervisor** out, char** error) {
  return Call(out, error, SuperviseReplica, self, options);
}

ladder_code ladder_replica_close(ladder_replica* self, char** error) {
  return Call(kNoResult, error, &Replica::Close, self);
}

ladder_code ladder_encode_write(ladder_batch batch, const ladder_write_options* write,
                                ladder_bytes** out, char** error) {
  return Call(out, error, EncodeWrite, batch, write);
}

ladder_code ladder_encode_entry(const ladder_entry_id* id, ladder_bytes_list writes,
                                ladder_bytes** out, char** error) {
  return Call(out, error, EncodeEntry, id, writes);
}

ladder_code ladder_follower_open(ladder_text folder, const ladder_store_options* options,
                                 ladder_follower** out, char** error) {
  return Call(out, error, ShareFollower, folder, options);
}

ladder_code ladder_follower_store(ladder_follower* self, ladder_store** out, char** error) {
  const auto store = [](const SharedFollower& open) { return open->follower.store(); };
  return Call(out, error, store, self);
}

ladder_code ladder_follower_position(ladder_follower* self, ladder_log_position** out,
                                     char** error) {
  return Call(out, error, OnFollower(&Follower::Position), self);
}

ladder_code ladder_follower_name_new_log(ladder_follower* self, ladder_text** out, char** error) {
  return Call(out, error, OnFollower(&Follower::NameNewLog), self);
}

ladder_code ladder_follower_join(ladder_follower* self, ladder_text log, char** error) {
  return Call(kNoResult, error, OnFollower<std::string_view>(&Follower::Join), self, log);
}

ladder_code ladder_follower_apply(ladder_follower* self, uint64_t sequence, ladder_time time,
                                  ladder_bytes entry, ladder_applied_entry** out, char** error) {
  return Call(out, error, OnFollower<uint64_t, Time, std::string_view>(&Follower::Apply), self,
              sequence, time, entry);
}

ladder_code ladder_follower_next_deadline(ladder_follower* self, ladder_time** out, char** error) {
  return Call(out, error, OnFollower(&Follower::NextDeadline), self);
}

ladder_code ladder_detach(ladder_text folder, const ladder_store_options* options, char** error) {
  return Call(kNoResult, error, Detach, folder, options);
}

ladder_code ladder_server_start(ladder_store* store, const ladder_server_options* options,
                                ladder_server** out, char** error) {
  return Call(out, error, resp::Server::Start, store, options);
}

ladder_code ladder_server_port(ladder_server* self, uint32_t* out, char** error) {
  return Call(out, error, &resp::Server::port, self);
}

ladder_code ladder_server_stop(ladder_server* self, char** error) {
  return Call(kNoResult, error, StopService<resp::Server>, self);
}

ladder_code ladder_supervisor_start(ladder_store* store, const ladder_supervisor_options* options,
                                    ladder_supervisor** out, char** error) {
  return Call(out, error, Supervisor::Start, store, options);
}

ladder_code ladder_supervisor_serve(ladder_supervisor* self, const ladder_server_options* options,
                                    ladder_server** out, char** error) {
  return Call(out, error, resp::Server::StartUnder, self, options);
}

ladder_code ladder_supervisor_serve_http(ladder_supervisor* self,
                                         const ladder_http_options* options,
                                         ladder_http_server** out, char** error) {
  return Call(out, error, http::Server::Start, self, options);
}

ladder_code ladder_supervisor_reload(ladder_supervisor* self, char** error) {
  return Call(kNoResult, error, &Supervisor::Reload, self);
}

ladder_code ladder_supervisor_ready(ladder_supervisor* self, char** error) {
  return Call(kNoResult, error, &Supervisor::Ready, self);
}

ladder_code ladder_supervisor_metrics_text(ladder_supervisor* self, ladder_text** out,
                                           char** error) {
  return Call(out, error, &Supervisor::MetricsText, self);
}

ladder_code ladder_supervisor_stop(ladder_supervisor* self, char** error) {
  return Call(kNoResult, error, StopService<Supervisor>, self);
}

ladder_code ladder_http_server_port(ladder_http_server* self, uint32_t* out, char** error) {
  return Call(out, error, &http::Server::port, self);
}

ladder_code ladder_http_server_stop(ladder_http_server* self, char** error) {
  return Call(kNoResult, error, StopService<http::Server>, self);
}

ladder_code ladder_inspector_start(ladder_store* store, const ladder_inspector_options* options,
                                   ladder_inspector** out, char** error) {
  return Call(out, error, resp::Inspector::Start, store, options);
}

ladder_code ladder_inspector_stop(ladder_inspector* self, char** error) {
  return Call(kNoResult, error, StopService<resp::Inspector>, self);
}

}  // extern "C"

}  // namespace ladder::c
