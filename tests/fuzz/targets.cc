// A decoder of frames is given its input as a payload, under a right checksum.
#include "fuzz/targets.h"

#include <stdexcept>

#include "base/error.h"
#include "command/request_ids.h"
#include "command/running_job.h"
#include "command/write_codec.h"
#include "features/moderation/moderation.h"
#include "features/polls/vote_records.h"
#include "features/registry.h"
#include "features/replication/records.h"
#include "features/seasons/calendar.h"
#include "features/seasons/series_records.h"
#include "format/catalog.h"
#include "format/page.h"
#include "format/score_codec.h"
#include "format/stored_node.h"
#include "ladder/ladder.h"
#include "maintenance/dump/dump_file.h"

namespace ladder::detail {
namespace {

using namespace std::string_literals;

void Insist(bool holds) {
  if (!holds) throw std::logic_error("an accepted input does not survive a round trip");
}

// The first byte of an input chooses the shape of the tree.
TreeId ReadShape(ByteReader& in) { return TreeId::FromBits(in.Byte()); }

void FuzzFrame(std::string_view input) {
  const std::optional<FrameHeader> header = PeekFrame(input);
  const FrameKind kind = header ? header->kind : FrameKind::kHead;
  const std::string_view payload = DecodeFrame(kind, input, "a frame");
  Insist(header && header->frame_bytes == input.size() &&
         DecodeFrame(kind, EncodeFrame(kind, payload), "a frame") == payload);
}

void FuzzHead(std::string_view input) {
  const std::string frame = EncodeFrame(FrameKind::kHead, input);
  Insist(EncodeHead(DecodeHead(frame)) == frame);
}

void FuzzMark(std::string_view input) {
  const std::string frame = EncodeFrame(FrameKind::kMark, input);
  Insist(EncodeMark(DecodeMark(frame)) == frame);
}

// The first byte chooses the frame's version, and so whether a table of tagged fields ends it.
std::string VersionedFrame(FrameKind kind, std::string_view input) {
  ByteReader in(input, "the input");
  const uint32_t version = 1 + in.Byte() % kFormatVersion;
  return EncodeFrame(kind, in.Rest(), version);
}

std::string VersionedSeed(std::string_view frame) {
  return static_cast<char>(VersionOfFrame(frame) - 1) +
         std::string(frame.substr(kFrameHeaderBytes,
                                  frame.size() - kFrameHeaderBytes - kFrameChecksumBytes));
}

void FuzzBoard(std::string_view input) {
  const BoardRecord board = DecodeBoard(VersionedFrame(FrameKind::kBoard, input));
  Insist(EncodeBoard(DecodeBoard(EncodeBoard(board))) == EncodeBoard(board));
  // Any words can be shown as a score of any board that decodes.
  ScoreWords words;
  words.fill(board.id);
  const Score score = DecodeScore(board.options, words);
  for (std::size_t i = 0; i < score.size(); ++i) {
    Insist(!FormatValue(board.options.columns[i], score[i]).empty());
  }
}

// Any series and zone that decode, if a caller could have given them, have a season at any time.
void FuzzSeries(std::string_view input) {
  ByteReader in(input, "the input");
  const Time now(std::chrono::seconds(in.Varint() % 250'000'000'000));
  const ZoneRules zone = DecodeZone(in.String());
  const std::string frame = EncodeFrame(FrameKind::kSeries, in.Rest());
  const SeriesRecord series = DecodeSeries(frame);
  Insist(EncodeSeries(series) == frame && DecodeZone(EncodeZone(zone)).size() == zone.size());
  ValidateSchedule(series.options.schedule);
  const Period period = PeriodAt(series.options.schedule, zone, now);
  Insist(period.start <= now && period.end.value_or(Time::max()) > now);
}

void FuzzTiers(std::string_view input) {
  const std::string once = EncodePayout(DecodePayout(VersionedFrame(FrameKind::kTiers, input)));
  Insist(EncodePayout(DecodePayout(once)) == once);
}

void FuzzJob(std::string_view input) {
  const std::string once = EncodeJob(DecodeJob(VersionedFrame(FrameKind::kJob, input)));
  Insist(EncodeJob(DecodeJob(once)) == once);
}

void FuzzWrite(std::string_view input) {
  const auto recode = [](std::string_view frame) {
    const DecodedWrite write = DecodeWrite(AllCommands(), frame);
    return EncodeWrite(write.operations, write.options);
  };
  const std::string once = recode(VersionedFrame(FrameKind::kWrite, input));
  Insist(recode(once) == once);
}

std::string BoardWithSides() {
  BoardRecord board{.id = 1,
                    .options = BoardOptions{.split_by = {"country"},
                                            .keep_history = std::chrono::hours(1),
                                            .feed = true},
                    .trees = {TreeId(2, 1, true)},
                    .alarm = Time()};
  board.trees.Set(Side{1}, TreeId(3, 2, true));
  return EncodeBoard(board);
}

std::string WriteSeed() {
  Batch batch;
  batch.Submit("arena", "ana", 7, {.metadata = "red"});
  batch.RemoveInRange("arena", {.best = 3});
  batch.Vote("poll", "bo", "ana");
  batch.SetCap("arena", 3);
  batch.SetGroup("ana", "guild", "owls");
  batch.SetProfile("ana", "Ana");
  batch.Revert("arena", Time(), "ana");
  batch.ChangeSeries("cup", {.keep = 2});
  batch.StartPayout("cup", 1, {Tier::Rank("gold", 1)});
  return VersionedSeed(*ladder::EncodeWrite(batch, {.request_id = "r1"}));
}

void FuzzRequest(std::string_view input) {
  const std::string once = EncodeRequest(DecodeRequest(EncodeFrame(FrameKind::kRequest, input)));
  Insist(EncodeRequest(DecodeRequest(once)) == once);
}

void FuzzLiveValues(std::string_view input) {
  ByteReader in(input, "the input");
  const TreeId tree = ReadShape(in);
  const StoredVote vote = DecodeVote(in.String());
  const HiddenEntry hidden = DecodeHidden(tree, in.Rest());
  Insist(DecodeVote(EncodeVote(vote)) == vote &&

         DecodeHidden(tree, EncodeHidden(tree, hidden)).value == hidden.value);
}

void FuzzLog(std::string_view input) {
  const std::string frame = EncodeFrame(FrameKind::kLog, input);
  Insist(EncodeLog(DecodeLog(frame)) == frame);
}

void FuzzLogWriter(std::string_view input) { Insist(EncodeWriter(DecodeWriter(input)) == input); }

void FuzzLogEntry(std::string_view input) {
  const std::string once = EncodeLogEntry(DecodeLogEntry(EncodeFrame(FrameKind::kLogEntry, input)));
  Insist(EncodeLogEntry(DecodeLogEntry(once)) == once);
}

std::string RecodeJournal(std::string_view bytes) {
  JournalBatch record;
  DecodeJournalBatch(bytes, record);
  std::string out;
  PutJournalBatch(out, record);
  return out;
}

// A varint has longer spellings, so only the second round must give the same bytes.
void FuzzJournal(std::string_view input) {
  const std::string once = RecodeJournal(input);
  Insist(once.size() <= input.size() && RecodeJournal(once) == once);
}

void FuzzNode(std::string_view input) {
  ByteReader in(input, "the input");
  const TreeId tree = ReadShape(in);
  const std::string once = EncodeNode(DecodeNode(tree, in.Rest()));
  Insist(EncodeNode(DecodeNode(tree, once)) == once);
}

void FuzzMember(std::string_view input) {
  ByteReader in(input, "the input");
  const std::string_view key = in.String();
  ByteReader rest(key, "a member key");
  const TreeId tree = ReadTreePrefix(rest);
  const EntryValue place = DecodeEntryValue(tree, in.Rest());
  std::string value;
  PutEntryValue(value, tree, place);
  Insist(TreeKey(tree, rest.Rest()) == key && DecodeEntryValue(tree, value) == place);
}

void FuzzOrder(std::string_view input) {
  ByteReader in(input, "the input");
  const TreeId tree = ReadShape(in);
  const std::string_view key = in.String();
  const std::string_view value = in.Rest();
  const Entry entry = DecodeOrderEntry(tree, key, value);
  std::string again;
  PutOrderValue(again, tree, entry);
  Insist(SortKey(tree, entry.id, entry.value) == key && again == value);
}

std::string Counted(std::string_view bytes) {
  std::string out;
  PutString(out, bytes);
  return out;
}

// A header with its key, and then its page.
void FuzzSegment(std::string_view input) {
  ByteReader in(input, "the input");
  const TreeId tree = ReadShape(in);
  const std::string key = "h" + std::string(in.String());
  PageHeader header = DecodePageHeader(key, in.String());
  const std::string_view page = in.Rest();
  header.page_checksum = page.empty() ? 0 : PageChecksum(page);
  std::pmr::monotonic_buffer_resource memory;
  Rows rows = RowsOfSegment(tree, header, page, memory).value();
  rows.resize(std::min(rows.size(), kMaxSegmentEntries));
  std::string again;
  PutRows(again, tree, rows);
  Insist(std::ranges::equal(
      DecodeRows(tree, again, memory), rows,
      [](const Entry& a, const Entry& b) { return a.id == b.id && a.value == b.value; }));
}

std::string SegmentSeed(TreeId tree) {
  std::string value;
  PutPageHeader(value, {});
  PutRows(value, tree, std::vector<Entry>{{"ana", {{5}, 0, kRemovedRow}}, {"anton", {{7}}}});
  std::string page;
  PutRows(page, tree, std::vector<Entry>{{"ana", {{5}}}, {"andy", {{300}}}});
  return Counted(PageKey(PagePart::kHeader, tree, "boundary").substr(1)) + Counted(value) + page;
}

void FuzzJournalHeader(std::string_view input) {
  ByteReader in(input, "the input");
  const std::string_view header = in.Bytes(kJournalHeaderBytes);
  const std::string_view record = in.Rest();
  in.Require(JournalRecordBytes(header) == record.size() && MatchesJournalHeader(header, record));
  std::string again(input);
  FillJournalHeader(again);
  Insist(again == input);
}

std::string Framed(const std::string& record) {
  std::string framed = std::string(kJournalHeaderBytes, ' ') + record;
  FillJournalHeader(framed);
  return framed;
}

template <Ties kTies>
void FuzzTieId(std::string_view input) {
  const std::string member = MemberOfId(kTies, input);
  Insist(StoredId(kTies, member) == input);
}

void FuzzCursorText(std::string_view input) {
  const std::optional<std::string> bytes = FromHex(input);
  if (!bytes) Fail(Code::kInvalidArgument, Quote(input));
  Insist(2 * bytes->size() == input.size() && FromHex(ToHex(*bytes)) == bytes);
}

void FuzzScoreText(std::string_view input) {
  ByteReader in(input, "the input");
  const uint8_t choice = in.Byte();
  Column column{.type = static_cast<ColumnType>(choice % 4)};
  if (column.type == ColumnType::kDecimal) column.decimals = 1 + choice / 4 % kMaxDecimals;
  const Result<Value> value = ParseValue(column, in.Rest());
  Check(value.status());
  const Result<Value> again = ParseValue(column, FormatValue(column, *value));
  Insist(again.ok() && *again == *value);
}

std::string RecodeDump(std::string_view dump) {
  DumpReader reader([&](char* buffer, std::size_t bytes) {
    const std::size_t copied = dump.copy(buffer, bytes);
    dump.remove_prefix(copied);
    return copied;
  });
  std::string out;
  DumpWriter writer(reader.counters(), [&](std::string_view frame) { out.append(frame); });
  while (const StoredPair* pair = reader.Next()) writer.Add(*pair);
  writer.Finish();
  return out;
}

void FuzzDumpBytes(std::string_view input) {
  const std::string once = RecodeDump(input);
  Insist(RecodeDump(once) == once);
}

// The input is a kind and a counted payload for each frame. Links and checksums are put in.
void FuzzDumpFrames(std::string_view input) {
  std::string dump;
  for (ByteReader in(input, "the input"); !in.done();) {
    const auto kind = static_cast<FrameKind>(in.Byte());
    std::string payload;
    if (!dump.empty()) payload.assign(dump.rbegin(), dump.rbegin() + kFrameChecksumBytes);
    dump += EncodeFrame(kind, payload.append(in.String()));
  }
  FuzzDumpBytes(dump);
}

std::string PayloadOf(std::string_view frame) {
  return std::string(DecodeFrame(PeekFrame(frame)->kind, frame, "a seed"));
}

struct Seeds {
  Seeds() {
    PutEntryValue(place_bytes, tree, place);
    PutJournalBatch(journal,
                    {6,
                     counters,
                     {{tree, "ana", std::nullopt, place}, {by_id, "bo", place, EntryValue{}}},
                     {{"barena", board}, {"m", std::nullopt}}});
    DumpWriter writer(counters, [&](std::string_view frame) {
      dump_frames += static_cast<char>(PeekFrame(frame)->kind);
      dump_frames += Counted(PayloadOf(frame).substr(dump.empty() ? 0 : kFrameChecksumBytes));
      dump += frame;
    });
    writer.Add({Family::kRecords, "barena", board});
    writer.Add({Family::kRecords, RecordKey(RecordKind::kMetadata, tree, "ana"), "red"});
    for (const char* id : {"ana", "bo"})
      writer.Add({Family::kMembers, TreeKey(tree, id), place_bytes});
    writer.Finish();
  }

  Counters counters{7, 300, 4};
  TreeId tree{2, 2, true};
  TreeId by_id{4, 1, false};
  EntryValue place{{1200, UINT64_MAX}, 300, EntryValue::kHasMetadata};
  std::string board =
      EncodeBoard({1,
                   {.columns = {{"lap", ColumnType::kTime},
                                {"fuel", ColumnType::kDecimal, Order::kLowFirst, 2}},
                    .dense = true},
                   {tree, TreeId(3, 2, true)}});
  std::string place_bytes;
  std::string journal;
  std::string dump;
  std::string dump_frames;
};

std::vector<fuzz::Target> MakeTargets() {
  const Seeds seeds;
  const std::string head = EncodeHead({true, 7});
  const std::vector<StoredChild> children = {{"", 3, 1}, {"boundary", 200, 2}, {"boundary2", 1, 3}};
  return {
      {"frame", FuzzFrame, {head, seeds.board}},
      {"head", FuzzHead, {PayloadOf(head)}},
      {"mark", FuzzMark, {PayloadOf(EncodeMark(seeds.counters))}},
      {"board", FuzzBoard, {VersionedSeed(seeds.board), VersionedSeed(BoardWithSides())}},
      {"log", FuzzLog, {PayloadOf(EncodeLog({{"name", 7, true, Time()}, 1, 2, 3, 4, 5}))}},
      {"log-writer", FuzzLogWriter, {EncodeWriter({3, 7})}},
      {"log-entry", FuzzLogEntry, {PayloadOf(EncodeLogEntry({{1, 2, 3}, {"first", "second"}}))}},
      {"journal", FuzzJournal, {seeds.journal}},
      {"journal-header", FuzzJournalHeader, {Framed(seeds.journal)}},
      {"segment",
       FuzzSegment,
       {"\1" + SegmentSeed(seeds.by_id), "\11" + SegmentSeed(TreeId(1, 1, true))}},
      {"node",
       FuzzNode,
       {"\1" + EncodeNode({0, 0, children}), "\11" + EncodeNode({2, 3, children})}},
      {"member", FuzzMember, {Counted(TreeKey(seeds.tree, "ana")) + seeds.place_bytes}},
      {"order",
       FuzzOrder,
       {"\1" + Counted("8 bytes.ana") + '\1', "\11" + Counted("8 bytes.8 bytes.") + "\1ana"}},
      {"series",
       FuzzSeries,
       {"\xff\xff\xff\xff\7" + Counted(EncodeZone({{0, -18'000}, {900, 3600}})) +
        PayloadOf(EncodeSeries({1, {.schedule = Schedule::Monthly(), .keep = 2}, 3}))}},
      {"tiers",
       FuzzTiers,
       {VersionedSeed(EncodePayout({{{"gold", 1}, {"silver", 10}}})),
        VersionedSeed(EncodePayout({{{"gold", 1}}, true}))}},
      {"job", FuzzJob, {VersionedSeed(EncodeJob({"write", "saved"}))}},
      {"write", FuzzWrite, {WriteSeed()}},
      {"request",
       FuzzRequest,
       {PayloadOf(EncodeRequest({Time(), 7, {{Outcome::kUpdated, 1, Score{2, 0.5}, 9}}}))}},
      {"live-values",
       FuzzLiveValues,
       {"\12" + Counted(EncodeVote({3, -1, true})) + seeds.place_bytes + "red"}},
      {"ascending-id", FuzzTieId<Ties::kId>, {std::string(StoredId(Ties::kId, "a\0\xff"s))}},
      {"descending-id",
       FuzzTieId<Ties::kIdDesc>,
       {std::string(StoredId(Ties::kIdDesc, "a\0\xff"s))}},
      {"cursor-text", FuzzCursorText, {"01017ffffffffffffb4f00"}},
      {"score-text",
       FuzzScoreText,
       {"\0-1200"s, "\1-1.5e-3", "\1inf", "\6-12.50", "\0031:02:27.452"}},
      {"lua-pattern",
       fuzz::FuzzPatternCost,
       {"(%a+)[^%d-f]-%b()%f[%w]%1.?$\nab (c)ab",
        "a*a*a*a*\naaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}},
      {"dump-bytes", FuzzDumpBytes, {seeds.dump}},
      {"dump-frames", FuzzDumpFrames, {seeds.dump_frames}},
      {"resp",
       fuzz::FuzzRespRequests,
       {"*4\r\n$4\r\nZADD\r\n$1\r\nk\r\n$6\r\n1.5e-7\r\n$0\r\n\r\n*0\r\n",
        "zcount \"a\\x41\\n\" (0x10 -12\r\n\nkeys 'm[^a-c]\\'*?'\n"}},
  };
}

}  // namespace
}  // namespace ladder::detail

namespace ladder::fuzz {

const std::vector<Target>& Targets() {
  static const std::vector<Target> targets = [] {
    std::vector<Target> all = detail::MakeTargets();
    for (Target& target : LiveTargets()) all.push_back(std::move(target));
    all.push_back(ZoneFileTarget());
#ifdef LADDER_FUZZ_IMPORT
    for (Target& target : ImportTargets()) all.push_back(std::move(target));
#endif
    return all;
  }();
  return targets;
}

bool Accepts(const Target& target, std::string_view input) {
  try {
    target.decode(input);
    return true;
  } catch (const detail::Error& error) {
    const Code code = error.status().code();
    if (code != Code::kDamaged && code != Code::kNewerFormat && code != Code::kInvalidArgument)
      throw;
    return false;
  }
}

}  // namespace ladder::fuzz
