// user: adds a line to the file of users.
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "cli/serve.h"
#include "cli/serve_flags.h"
#include "cli/text.h"
#include "net/socket.h"
#include "service/text_file.h"
#include "supervisor/users.h"

namespace ladder::cli {
namespace {

service::Reply RunUser(const Arguments& arguments, service::Context& /*context*/) {
  const std::string path = arguments.Text("FILE");
  const bool is_given = arguments.Has("--secret-file");
  const std::string secret = is_given ? ReadSecretFile(arguments.Text("--secret-file"), "secret")
                                      : supervisor::NewSecret();
  supervisor::UserLine line;
  line.user = {arguments.Text("NAME"), *arguments.Get<service::Role>("ROLE"),
               arguments.All("--prefix"), true};
  line.hash = supervisor::HashSecret(secret);
  const std::string& name = line.user.name;
  if (name.empty() || name[0] == '#' || name.find_first_of(" \t\r\n") != std::string::npos ||
      Trim(name) != name) {
    FailInvalid("a user's name is one word, and does not start with #");
  }

  const std::string text = std::filesystem::exists(path) ? service::ReadTextFile(path) : "";
  const std::string added =
      (text.empty() || text.ends_with('\n') ? "" : "\n") + FormatUser(line) + '\n';
  try {
    supervisor::ParseUsers(text + added);
  } catch (const Failure& failure) {
    FailInvalid(path + " would be wrong at " + failure.status.message());
  }
  // Appending keeps the file's owner and mode.
  const net::Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  if (file.get() < 0 || write(file.get(), added.data(), added.size()) != std::ssize(added) ||
      fsync(file.get()) != 0) {
    throw Failure{SystemError("cannot write " + path)};
  }
  return {service::Record({{"user", name}, {"secret", is_given ? Datum() : secret}}),
          "Added " + Quote(name) + ". A server reads the file again on SIGHUP." +
              (is_given ? "" : " The secret is shown only now: " + secret)};
}

}  // namespace

Request UserCommand() {
  const Type text = {Type::kText};
  const auto& roles = service::kRoleWords;
  return {"user",
          service::Role::kAdmin,
          Access::kRead,
          "Add a user to a file for `serve --users`; to remove one, delete its line",
          {"ladder user users.txt ana moderator",
           "ladder user users.txt racing writer --prefix racing:"},
          {service::Required("FILE", text, "The file of users, which is made if it is missing"),
           service::Required("NAME", text, "The user's name"),
           service::Required("ROLE", service::OneOf({roles.begin(), roles.end()}),
                             "reader, writer, moderator or admin"),
           {"--prefix",
            {},
            "Only boards, series and id spaces that start so; repeat it for more",
            "PREFIX",
            0,
            service::kAnyNumber},
           {"--secret-file", text, "A file with the secret (default: make one up and print it)",
            "FILE"}},
          RunUser,
          service::Scope::kNoStore};
}

}  // namespace ladder::cli
