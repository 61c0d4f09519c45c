// Each kind of logical damage is planted, named by Verify, and mended by Repair.
#include "check/fixture.h"
#include "format/score_codec.h"

namespace ladder::test {
namespace {

using detail::EntryValue;
using detail::Family;
using detail::kRootNodeId;
using detail::RecordKind;
using detail::StoredNode;
using detail::TreeId;

using detail::PagePart;

struct Damage {
  const char* name;
  void (*plant)(RawStore&);
  const char* problem;
  const char* dropped = nullptr;  // If it takes salvage.
  void (*loss)(StoreContents&) = [](StoreContents&) {};
};

void PrintTo(const Damage& damage, std::ostream* out) { *out << damage.name; }

EntryValue Rescored(EntryValue place, int64_t score) {
  place.score = detail::EncodeScore({}, score);
  return place;
}

std::string MetadataKey(TreeId tree, std::string_view id) {
  return RecordKey(RecordKind::kMetadata, tree, id);
}

// It is last, and shares its score.
void LoseM1(StoreContents& contents) {
  contents["arena"].pop_back();
  for (Standing& row : contents["arena"]) --row.total;
}

std::vector<Damage> OrderDamage() {
  return {
      {"MissingOrderKey",
       [](RawStore& raw) { raw.EraseOrder(raw.Entries(), "m7", raw.ValueOf("m7")); },
       R"(board "arena": member "m7" is missing from the order)"},
      {"GhostInOrder",
       [](RawStore& raw) { raw.PutOrder(raw.Entries(), "gho\nst", Rescored({}, 12)); },
       R"(member "gho\x0ast" is only in the order, with the score 12)"},
      {"StaleOrderKey",
       [](RawStore& raw) { raw.PutOrder(raw.Entries(), "m7", Rescored(raw.ValueOf("m7"), 99)); },
       R"(member "m7" has the score 3, and 99 in the order)"},
      {"SwappedIds",
       [](RawStore& raw) {
         raw.PutOrder(raw.Entries(), "m6", raw.ValueOf("m7"));
         raw.PutOrder(raw.Entries(), "m7", raw.ValueOf("m6"));
       },
       R"(member "m6" has another tie-break in the order)"},
      {"OrderFlag",
       [](RawStore& raw) {
         EntryValue place = raw.ValueOf("m5");
         place.flags = 0;
         raw.PutOrder(raw.Entries(), "m5", place);
       },
       R"(member "m5" has another metadata flag in the order)"},
      {"MalformedHeader",
       [](RawStore& raw) { raw.Put(Family::kOrder, raw.FirstKey(PagePart::kHeader), "?"); },
       "the order: a page's header is malformed"},
      {"MissingHeader",
       [](RawStore& raw) { raw.Erase(Family::kOrder, raw.FirstKey(PagePart::kHeader)); },
       "a page of the order is missing or out of place"},
      {"MissingLastHeader",
       [](RawStore& raw) {
         raw.Erase(Family::kOrder, PageKey(PagePart::kHeader, raw.Entries(), {}));
       },
       R"(member "m0" is missing from the order)"},
      {"MissingPage",
       [](RawStore& raw) { raw.Erase(Family::kOrder, raw.FirstKey(PagePart::kPage)); },
       "a page of the order is missing or out of place"},
      {"AnotherPage",
       [](RawStore& raw) { raw.Put(Family::kOrder, raw.FirstKey(PagePart::kPage), "?"); },
       "a page of the order is missing or out of place"},
      {"DescendingIdMissingFromOrder",
       [](RawStore& raw) {
         const detail::BoardRecord laps = raw.Board("laps");
         raw.EraseOrder(laps.trees.entries, std::string(detail::StoredId(Ties::kIdDesc, "m3")),
                        {detail::EncodeScore(laps.options, 1.5)});
       },
       R"(board "laps": member "m3" is missing from the order)"},
      {"DistinctCount",
       [](RawStore& raw) {
         raw.EraseOrder(raw.Distinct(), raw.ScoreId(4), Rescored({.tie = 2}, 4));
         raw.PutOrder(raw.Distinct(), raw.ScoreId(4), Rescored({.tie = 3}, 4));
         raw.PutMember(raw.Distinct(), raw.ScoreId(4), Rescored({.tie = 3}, 4));
       },
       "distinct score 4 is counted for 3 members and held by 2"},
      {"MissingDistinctScore",
       [](RawStore& raw) { raw.Erase(Family::kMembers, TreeKey(raw.Distinct(), raw.ScoreId(0))); },
       "distinct score 0 is counted for 0 members and held by 2"},
      {"DistinctOrder",
       [](RawStore& raw) {
         raw.EraseOrder(raw.Distinct(), raw.ScoreId(4), Rescored({.tie = 2}, 4));
       },
       "distinct score 4 is missing from the order"},
  };
}

std::vector<Damage> CountDamage() {
  return {
      {"SegmentCount",
       [](RawStore& raw) {
         raw.EditNode(raw.Entries(), raw.LowestNode(raw.Entries()),
                      [](StoredNode& node) { node.children[0].count = 77; });
       },
       "counts 77 in segment 0, where the order holds"},
      {"InnerCount",
       [](RawStore& raw) {
         raw.EditNode(raw.Entries(), kRootNodeId,
                      [](StoredNode& node) { node.children[1].count = 1000; });
       },
       "and its parent counts 1000"},
      {"MovedBoundary",
       [](RawStore& raw) {
         raw.EditNode(raw.Entries(), raw.LowestNode(raw.Entries()),
                      [&](StoredNode& node) { node.children[1].boundary = raw.ScoreId(500); });
       },
       "in segment 0, where the order holds 0"},
      {"BoundaryOutsideParent",
       [](RawStore& raw) {
         raw.EditNode(raw.Entries(), raw.LowestNode(raw.Entries()),
                      [&](StoredNode& node) { node.children.back().boundary = raw.ScoreId(-5); });
       },
       "has a boundary outside the range that its parent gives it"},
      {"MissingRoot",
       [](RawStore& raw) { raw.Erase(Family::kRecords, NodeKey(raw.Entries(), kRootNodeId)); },
       "count node 0 is missing"},
      {"MissingNode",
       [](RawStore& raw) {
         raw.Erase(Family::kRecords, NodeKey(raw.Distinct(), raw.LowestNode(raw.Distinct())));
       },
       "of the distinct scores is missing"},
      {"MalformedNode",
       [](RawStore& raw) { raw.Put(Family::kRecords, NodeKey(raw.Entries(), kRootNodeId), "?"); },
       "count node 0: a count node is malformed"},
      {"NodeIsItsOwnChild",
       [](RawStore& raw) {
         const uint64_t id = raw.Node(raw.Entries(), kRootNodeId).children[0].node_id;
         raw.EditNode(raw.Entries(), id, [&](StoredNode& node) { node.children[0].node_id = id; });
       },
       "and belongs at level"},
      {"UnreachableNode",
       [](RawStore& raw) {
         raw.Put(Family::kRecords, NodeKey(raw.Entries(), 999), detail::EncodeNode({0, 0, {{}}}));
       },
       "that are stored"},
      {"NodeIdsReused",
       [](RawStore& raw) {
         raw.EditNode(raw.Entries(), kRootNodeId, [](StoredNode& node) { --node.last_node_id; });
       },
       "has an id that the root would give out again"},
  };
}

std::vector<Damage> MemberDamage() {
  return {
      {"LostMember",
       [](RawStore& raw) { raw.Erase(Family::kMembers, TreeKey(raw.Entries(), "m1")); },
       R"(member "m1" is only in the order, with the score 0)", nullptr, LoseM1},
      {"SharedPlace", [](RawStore& raw) { raw.PutMember(raw.Entries(), "m7", raw.ValueOf("m6")); },
       R"(member "m7" has another tie-break in the order)"},
      {"MalformedMember",
       [](RawStore& raw) { raw.Put(Family::kMembers, TreeKey(raw.Entries(), "m1"), "\xff"); },
       R"(member "m1" is malformed)", R"(member "m1" of board "arena")", LoseM1},
      {"NotANumber",
       [](RawStore& raw) {
         raw.PutMember(raw.Board("laps").trees.entries,
                       std::string(detail::StoredId(Ties::kIdDesc, "nan")), {{UINT64_MAX}});
       },
       R"(member "nan" is malformed)", R"(member "nan" of board "laps")"},
      {"LostMetadata",
       [](RawStore& raw) { raw.Erase(Family::kRecords, MetadataKey(raw.Entries(), "m0")); },
       R"(member "m0" has lost its metadata)", nullptr,
       [](StoreContents& contents) { contents["arena"][58].metadata = ""; }},
      {"UnflaggedMetadata",
       [](RawStore& raw) { raw.Put(Family::kRecords, MetadataKey(raw.Entries(), "m1"), "kept"); },
       R"(member "m1" has metadata and no flag for it)", nullptr,
       [](StoreContents& contents) { contents["arena"][59].metadata = "kept"; }},
      {"MetadataOfNobody",
       [](RawStore& raw) { raw.Put(Family::kRecords, MetadataKey(raw.Entries(), "zed"), "x"); },
       R"(member "zed" has metadata and no score)", R"(the metadata of member "zed")"},
  };
}

std::vector<Damage> StoreDamage() {
  return {
      {"OrphanedOrder", [](RawStore& raw) { raw.PutOrder(TreeId(6, 1, true), "a", {}); },
       "no board owns 1 order key of tree 6"},
      {"OrphanedCounts",
       [](RawStore& raw) { raw.Put(Family::kRecords, NodeKey(TreeId(1, 1, true), 0), "x"); },
       "no board owns 1 count node of tree 1"},
      {"OrphanedMembers",
       [](RawStore& raw) {
         for (const char* id : {"a", "b"}) raw.PutMember(TreeId(6, 1, true), id, {});
       },
       "no board owns 2 members of tree 6", "2 members of tree 6"},
      {"UnknownKey", [](RawStore& raw) { raw.Put(Family::kMembers, "\xff\xff", ""); },
       R"(the unknown key "\xff\xff" in the column family members)", "the unknown key"},
      {"MalformedGarbageRecord",
       [](RawStore& raw) {
         raw.Put(Family::kRecords, RecordKey(RecordKind::kGarbage, raw.Entries(), "x"), "");
       },
       "no board owns the unknown key"},
      {"LiveTreeMarkedAsGarbage",
       [](RawStore& raw) {
         raw.Put(Family::kRecords, RecordKey(RecordKind::kGarbage, raw.Entries()), "");
       },
       R"(board "arena": tree 2 is marked for deletion)"},
      {"MalformedBoard",
       [](RawStore& raw) { raw.Put(Family::kRecords, RecordKey(RecordKind::kBoard, "laps"), "?"); },
       R"(board "laps": its options: a board's record is malformed)", "20 members of tree 5",
       [](StoreContents& contents) { contents.erase("laps"); }},
      {"ArrivalsReused",
       [](RawStore& raw) { raw.EditMark([](detail::Counters& mark) { mark.arrival = 3; }); },
       "the arrival counter is at 3, but 82 is in use"},
      {"TreeIdsReused",
       [](RawStore& raw) { raw.EditMark([](detail::Counters& mark) { mark.serial = 1; }); },
       "the tree counter is at 1, but 5 is in use"},
  };
}

class DamageTest : public CheckTest, public testing::WithParamInterface<Damage> {};

TEST_P(DamageTest, IsNamedAndRepaired) {
  const Damage& damage = GetParam();
  {
    RawStore raw(folder_);
    damage.plant(raw);
  }
  EXPECT_TRUE(Mentions(Problems(), damage.problem));

  RepairReport report = Must(Repair(folder_));
  EXPECT_TRUE(Mentions(report.problems, damage.problem));
  EXPECT_EQ(report.dropped, Lines{});
  if (damage.dropped != nullptr) {
    EXPECT_TRUE(Mentions(report.remaining, "only salvage drops that"));
    EXPECT_TRUE(Mentions(Problems(), damage.problem));
    report = Must(Repair(folder_, {.salvage = true}));
    EXPECT_TRUE(Mentions(report.dropped, damage.dropped));
  }
  EXPECT_EQ(report.remaining, Lines{});

  damage.loss(contents_);
  const Store store = Open();
  EXPECT_EQ(ContentsOf(store), contents_);
  Must(Must(store.OpenBoard("arena")).Submit("new", 3));
  Must(Must(store.OpenBoard("fresh", {})).Submit("new", 3));
  EXPECT_EQ(Must(Verify(store)).problems, Lines{});
}

std::string NameOfDamage(const testing::TestParamInfo<Damage>& info) { return info.param.name; }

INSTANTIATE_TEST_SUITE_P(Order, DamageTest, testing::ValuesIn(OrderDamage()), NameOfDamage);
INSTANTIATE_TEST_SUITE_P(Counts, DamageTest, testing::ValuesIn(CountDamage()), NameOfDamage);
INSTANTIATE_TEST_SUITE_P(Members, DamageTest, testing::ValuesIn(MemberDamage()), NameOfDamage);
INSTANTIATE_TEST_SUITE_P(Store, DamageTest, testing::ValuesIn(StoreDamage()), NameOfDamage);

}  // namespace
}  // namespace ladder::test
