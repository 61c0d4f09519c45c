#include "check/fixture.h"

#include <fstream>
#include <sstream>

#include "format/score_codec.h"
#include "storage/segment_store.h"

namespace ladder::test {

using detail::EntryValue;
using detail::Family;
using detail::RecordKind;
using detail::TreeId;

RawStore::RawStore(const std::filesystem::path& folder)
    : database_(folder, {.create_if_missing = false}) {}

void RawStore::Put(Family family, const std::string& key, std::optional<std::string_view> value) {
  detail::Image image;
  image[family].Add(key, value);
  database_.WriteImage(image);
}

detail::BoardRecord RawStore::Board(const std::string& name) {
  return detail::DecodeBoard(
      database_.Get(Family::kRecords, RecordKey(RecordKind::kBoard, name)).value());
}

EntryValue RawStore::ValueOf(const std::string& member) {
  return DecodeEntryValue(Entries(),
                          database_.Get(Family::kMembers, TreeKey(Entries(), member)).value());
}

std::string RawStore::ScoreId(int64_t score) {
  return std::string(detail::SortKey(Distinct(), detail::EncodeScore({}, score)));
}

void RawStore::PutMember(TreeId tree, const std::string& id, const EntryValue& place) {
  std::string value;
  PutEntryValue(value, tree, place);
  Put(Family::kMembers, TreeKey(tree, id), value);
}

void RawStore::PutOrder(TreeId tree, const std::string& id, const EntryValue& place) {
  std::string value;
  PutOrderValue(value, tree, {id, place});
  ChangeOrder(TreeKey(tree, detail::SortKey(tree, id, place)), value);
}

void RawStore::EraseOrder(TreeId tree, const std::string& id, const EntryValue& place) {
  ChangeOrder(TreeKey(tree, detail::SortKey(tree, id, place)), std::nullopt);
}

void RawStore::ChangeOrder(const std::string& key, std::optional<std::string_view> value) {
  detail::Image image;
  image[Family::kOrder].Add(key, value);
  detail::SegmentStore(database_, {}, 0).WriteCheckpoint(image, {});
}

std::string RawStore::FirstKey(detail::PagePart part) {
  return std::string(detail::Scanner(database_, Family::kOrder, PageKeysOf(part, Entries())).key());
}

detail::StoredNode RawStore::Node(TreeId tree, uint64_t id) {
  return DecodeNode(tree, database_.Get(Family::kRecords, NodeKey(tree, id)).value());
}

uint64_t RawStore::LowestNode(TreeId tree) {
  uint64_t id = detail::kRootNodeId;
  while (Node(tree, id).level > 0) id = Node(tree, id).children[0].node_id;
  return id;
}

void RawStore::EditNode(TreeId tree, uint64_t id,
                        const std::function<void(detail::StoredNode&)>& edit) {
  detail::StoredNode node = Node(tree, id);
  edit(node);
  Put(Family::kRecords, NodeKey(tree, id), EncodeNode(node));
}

void RawStore::EditMark(const std::function<void(detail::Counters&)>& edit) {
  const std::string key = RecordKey(RecordKind::kMark);
  detail::Counters mark = detail::DecodeMark(database_.Get(Family::kRecords, key).value());
  edit(mark);
  Put(Family::kRecords, key, EncodeMark(mark));
}

CheckTest::CheckTest() {
  const Store store = Open();
  const Board arena = Must(store.OpenBoard("arena", {.dense = true}));
  const Board laps =
      Must(store.OpenBoard("laps", {.columns = {{"lap", ColumnType::kDouble, Order::kLowFirst}},
                                    .ties = Ties::kIdDesc}));
  Batch batch;
  for (int i = 0; i < 60; ++i) {
    const std::string member = "m" + std::to_string(i);
    batch.Submit(arena, member, i / 2, {.metadata = i % 5 == 0 ? "about " + member : ""});
    if (i < 20) batch.Submit(laps, member, i % 7 * 0.5);
  }
  Must(store.Write(batch));
  contents_ = ContentsOf(store);
}

void CheckTest::WriteAndKill() {
  KillAfter([](const Board& arena) {
    for (int i = 0; i < 10; ++i) Must(arena.Submit("m" + std::to_string(i), 100 + i));
  });
}

void CheckTest::KillAfter(const std::function<void(const Board&)>& write) {
  {
    detail::Tuning tuning = detail::Tuning::For({});
    tuning.shape = TinyTuning().shape;
    const Store store = OpenTuned(folder_, tuning);
    write(Must(store.OpenBoard("arena")));
    Must(store.Sync());
    CopyAsKilled(folder_, scratch_ / "killed");
    contents_ = ContentsOf(store);
  }
  std::filesystem::remove_all(folder_);
  std::filesystem::rename(scratch_ / "killed", folder_);
}

StoreContents ContentsOf(const Store& store) {
  StoreContents contents;
  for (const BoardSummary& summary : Must(store.ListBoards())) {
    const Board board = Must(store.OpenBoard(summary.name));
    contents[summary.name] = ScanAll(board);
    for (const Standing& row : contents[summary.name]) EXPECT_EQ(Must(board.Find(row.member)), row);
  }
  return contents;
}

std::map<std::string, std::string> FilesIn(const std::filesystem::path& folder) {
  const auto time_of = [](const std::filesystem::path& path) {
    return std::to_string(last_write_time(path).time_since_epoch().count());
  };
  // The folder's own time shows a file that came and went.
  std::map<std::string, std::string> files = {{".", time_of(folder)}};
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    files[file.filename()] = time_of(file) + bytes.str();
  }
  return files;
}

testing::AssertionResult Mentions(const Lines& lines, const std::string& text) {
  for (const std::string& line : lines) {
    if (line.find(text) != std::string::npos) return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << text << " is not in " << testing::PrintToString(lines);
}

}  // namespace ladder::test
