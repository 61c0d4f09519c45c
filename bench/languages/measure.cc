// C++'s part of compare.py.
#include <ladder/ladder.h>

#include <array>
#include <iostream>

#include "common/timing.h"
#include "harness/must.h"
#include "net/socket.h"

namespace {

using ladder::harness::Must;

template <typename Work>
void PrintMicroseconds(std::size_t calls, const Work& work) {
  work();
  const auto start = ladder::bench::Clock::now();
  work();
  std::cout << ladder::bench::SecondsSince(start) * 1e6 / static_cast<double>(calls) << '\n';
}

}  // namespace

int main(int /*argc*/, char** argv) {
  constexpr int64_t kStep = 9'999'991;
  const uint64_t members = std::stoull(argv[3]);
  std::vector<std::string> ids(std::max<uint64_t>(members / 5 / 100, 1) * 100);
  for (uint64_t n = 0; n < ids.size(); ++n) {
    ids[n] = "player:" + std::to_string(1'000'000'000 + n * 2654435761 % members).substr(1);
  }
  const ladder::Store store = Must(ladder::Store::Open(argv[1]));
  const ladder::Board board = Must(store.OpenBoard("arena"));
  for (uint64_t offset = 0; offset < members; offset += 1000) Must(board.Page(offset, 1000));

  PrintMicroseconds(ids.size(), [&] {
    for (const std::string& member : ids) Must(board.Rank(member));
  });
  int64_t score = 1;
  PrintMicroseconds(ids.size() / 100, [&] {
    ladder::Batch batch;
    for (std::size_t first = 0; first < ids.size(); first += 100) {
      batch.Clear();
      for (int64_t i = 0; i < 100; ++i) batch.Submit(board, ids[first + i], score + i * kStep);
      Must(store.Write(batch));
      score = (score + 618033989) % kStep;
    }
  });

  const ladder::net::Descriptor client = ladder::net::SocketPath(argv[2]).Connect();
  for (const bool adds : {false, true}) {
    PrintMicroseconds(ids.size() / 20, [&] {
      const std::string command =
          adds ? "ZADD arena " + std::to_string(++score) + ' ' : "ZREVRANK arena ";
      std::array<char, 100> reply{};
      for (std::size_t i = 0; i < ids.size() / 20; ++i) {
        ladder::net::SendAll(client.get(), command + ids[i] + "\r\n");
        ladder::net::ReceiveSome(client.get(), reply.data(), reply.size());
        if (reply[0] != ':') throw std::runtime_error(reply.data());
      }
    });
  }
}
