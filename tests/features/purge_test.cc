#include <cstdio>
#include <memory>
#include <set>
#include <thread>

#include "features/fixture.h"
#include "fixtures/sample.h"
#include "format/bytes.h"

namespace ladder::test {
namespace {

// Every id has this twice. A boundary or an index may keep only the start of an id, and a table
// stores only what a key does not share with the last.
constexpr std::string_view kMarker = "Zq7Kx9Wv";

std::string Inverted(std::string_view text) {
  std::string bytes(text);
  for (char& byte : bytes) byte = static_cast<char>(~byte);
  return bytes;
}

// Every key and value of a table, tombstones and replaced versions too, from RocksDB's own tool.
std::string DecodedTable(const std::filesystem::path& file) {
  const std::string command = "sst_dump --command=scan --output_hex --file='" + file.string() + "'";
  // NOLINTNEXTLINE(cert-env33-c): the path is the test's own.
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  std::string text;
  for (int byte = 0; (byte = fgetc(pipe.get())) != EOF;)
    text.push_back(static_cast<char>(tolower(byte)));
  if (text.find("sst file format") == std::string::npos)
    throw std::runtime_error("failed: " + command);
  return text;
}

// The kinds of file in which the marker is, as it is or as a descending id has it.
std::set<std::string> FilesWithMarker(const std::filesystem::path& folder) {
  std::set<std::string> kinds;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    const std::string bytes = ReadBytes(file);
    const std::string decoded = name.ends_with(".sst") ? DecodedTable(file) : "";
    for (const std::string& marker : {std::string(kMarker), Inverted(kMarker)}) {
      if (bytes.find(marker) == std::string::npos &&
          decoded.find(detail::ToHex(marker)) == std::string::npos)
        continue;
      const std::string extension = file.path().extension();
      kinds.insert(extension.empty() ? name.substr(0, name.find('-')) : extension);
    }
  }
  return kinds;
}

class Purging : public FeatureFixture {
 protected:
  // A copy, because the store's files change under a reader.
  std::set<std::string> Traces() {
    CopyAsKilled(path_, folder_ / "look");
    return FilesWithMarker(folder_ / "look");
  }

  // Neighbours among ties, so that the boundaries between them have to spell them out.
  static std::vector<std::string> Doomed() {
    std::vector<std::string> ids;
    for (const char* start : {"!", "m", "~"}) {
      for (int i = 0; i < 6; ++i)
        ids.push_back(start + std::string(kMarker) + std::to_string(i) + std::string(kMarker));
    }
    return ids;
  }

  void Play() {
    Batch batch;
    batch.CreateBoard("arrival", {});
    batch.CreateBoard("ascending", {.ties = Ties::kId});
    batch.CreateBoard("descending", {.ties = Ties::kIdDesc, .dense = true});
    batch.CreateBoard("dropped", {});
    batch.CreateBoard("poll", {.ties = Ties::kId, .votes = Votes::kPerMember});
    batch.CreateSeries("cup", {.board = {.ties = Ties::kId}});
    std::vector<std::string> ids = Doomed();
    for (int i = 0; i < 20; ++i) ids.push_back("player-" + std::to_string(i));
    for (const std::string& id : ids) {
      for (const char* board : {"arrival", "ascending", "descending", "dropped", "cup"}) {
        batch.Submit(board, id, 1, {.metadata = "about " + id});
      }
      batch.Vote("poll", id, id);
      batch.Vote("poll", "player-1", id);
    }
    batch.CloseSeason("cup", 1);
    batch.SealSeason("cup", 1);
    Must(store_.Write(batch, {.request_id = "everything"}));
    Checkpoint(store_);
    Must(store_.Hide(ids[0]));
    Must(store_.DropBoard("dropped"));
  }
};

TEST_F(Purging, TakesErasedIdsOutOfEveryFile) {
  Play();
  for (const std::string& id : Doomed()) Must(store_.Erase(id));
  const std::vector<Standing> season = Must(Named("cup@1").Top(100));
  const std::string others = Rows(Named("descending")) + Rows(Named("poll"));
  std::set<std::string> traces = Traces();
  traces.erase("scratch");  // A checkpoint may be under way.
  traces.erase(".log");     // The garbage collector may have flushed it.
  EXPECT_EQ(traces, (std::set<std::string>{".sst", "MANIFEST", "journal"}));

  Must(Purge(store_));
  EXPECT_EQ(Traces(), std::set<std::string>());
  KillAndReopen();
  EXPECT_EQ(Must(Named("cup@1").Top(100)), season);
  EXPECT_EQ(Rows(Named("descending")) + Rows(Named("poll")), others);
  EXPECT_EQ(season.size(), 38U);
}

TEST_F(Purging, WorksBesideWritersAndAfterAKill) {
  Play();
  for (const std::string& id : Doomed()) Must(store_.Erase(id));
  KillAndReopen();
  {
    const std::jthread writer([&](const std::stop_token& stop) {
      const Board board = Named("ascending");
      for (int i = 0; !stop.stop_requested(); ++i) {
        Must(board.Submit("player-" + std::to_string(i % 50), i % 3));
        std::this_thread::sleep_for(200us);
      }
    });
    Must(Purge(store_));
  }
  EXPECT_EQ(Traces(), std::set<std::string>());
}

TEST_F(Purging, RefusesWhileAScanHoldsOldData) {
  Play();
  Must(Named("arrival").Scan([&](const Standing& /*row*/) {
    Must(store_.Erase(Doomed()[1]));
    EXPECT_TRUE(Fails(Purge(store_), Code::kBusy, "scan"));
    return false;
  }));
  Must(Purge(store_));
}

}  // namespace
}  // namespace ladder::test
