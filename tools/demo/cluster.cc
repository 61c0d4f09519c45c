// Three brokers and three `ladder serve` replicas on this machine, of which one each is killed.
//
// usage: ladder-cluster-demo FOLDER [--stay], with ladder, nats-server and redis-cli on the PATH
#include <array>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "harness/cluster.h"

namespace {

namespace fs = std::filesystem;
using ladder::harness::Cluster;
using ladder::harness::Process;

// Shows a command, and runs it.
void Show(const std::string& command) {
  std::cout << "$ " << command << std::endl;
  if (std::system(command.c_str()) != 0) throw std::runtime_error("that command failed");
}

std::unique_ptr<Process> Serve(const std::string& name) {
  std::vector<std::string> words = {"ladder",   "serve",  name + ".db", "--socket", name + ".sock",
                                    "--stream", "scores", "--timeout",  "20s"};
  for (std::size_t i = 0; i < 3; ++i) words.insert(words.end(), {"--nats", Cluster::Url(i)});
  fs::remove(name + ".sock");
  auto server = std::make_unique<Process>(words, name + ".log");
  server->WaitUntil([&] { return fs::exists(name + ".sock"); });
  return server;
}

void RunCluster(bool stay) {
  std::cout << "Starting three NATS brokers on " << Cluster::Host()
            << ", and the replicas a, b and c." << std::endl;
  Cluster cluster(fs::current_path() / "brokers", 3);
  cluster.AwaitReady();
  std::array servers = {Serve("a"), Serve("b"), Serve("c")};

  std::cout << "\nEach takes writes, and sees those of the others.\n";
  Show("redis-cli -e -s a.sock ZINCRBY arena 100 ana");
  Show("redis-cli -e -s b.sock ZINCRBY arena 20 ana");
  Show("redis-cli -e -s c.sock ZINCRBY arena 90 bo");

  const std::size_t leader = cluster.LeaderOf("scores");
  std::cout << "\nKilling replica c, and broker " << leader << ", which leads the stream.\n";
  servers[2]->Stop(SIGKILL);
  cluster.Stop(leader, SIGKILL);
  Show("redis-cli -e -s a.sock ZSCORE arena ana");
  std::cout << "Reads go on. A write waits for the brokers to choose another leader.\n";
  Show("redis-cli -e -s b.sock ZINCRBY arena 60 bo");

  std::cout << "\nBoth come back, and c catches up.\n";
  cluster.Start(leader);
  servers[2] = Serve("c");
  for (const std::string name : {"a", "b", "c"}) {
    // A write returns once its replica has applied all that came before it.
    Show("redis-cli -e -s " + name + ".sock ZINCRBY arena 0 bo");
    Show("ladder inspect " + name + ".db | grep Digest");
  }
  Show("ladder top c.db arena");
  if (!stay) return;
  std::cout << "\nThe sockets are in " << fs::current_path() << ". Press Enter to stop."
            << std::endl;
  std::cin.get();
}

}  // namespace

int main(int argc, char** argv) {
  const bool stay = argc == 3 && argv[2] == std::string_view("--stay");
  try {
    if (argc != 2 && !stay) throw std::runtime_error("usage: ladder-cluster-demo FOLDER [--stay]");
    if (!fs::create_directories(argv[1])) throw std::runtime_error("the folder must be a new one");
    fs::current_path(argv[1]);
    RunCluster(stay);
  } catch (const std::exception& error) {
    std::cerr << "ladder-cluster-demo: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
