// Holds the store in a folder open to other processes while a shell command runs.
#include <ladder/resp.h>

#include <cstdlib>

int main(int argc, char** argv) {
  if (argc != 3) return EXIT_FAILURE;
  const auto store = ladder::Store::Open(argv[1]);
  if (!store.ok()) return EXIT_FAILURE;
  const auto inspector = ladder::resp::Inspector::Start(*store);
  const auto server = ladder::resp::Server::Start(*store, {.socket = "redis.sock"});
  return inspector.ok() && server.ok() && std::system(argv[2]) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
