#include "support/version_1.h"

#include "engine/recovery.h"
#include "storage/journal_scan.h"
#include "storage/rocks.h"
#include "storage/scanner.h"

namespace ladder::test {
namespace {

using detail::Family;

detail::Image OrderOfMembers(detail::Database& database) {
  detail::Image image;
  detail::SortBuffer& order = image[Family::kOrder];
  for (detail::Scanner pages(database, Family::kOrder, {"h", {}}); pages.Valid(); pages.Next()) {
    order.Add(pages.key(), std::nullopt);
  }
  for (detail::Scanner members(database, Family::kMembers, {}); members.Valid(); members.Next()) {
    detail::ByteReader key(members.key(), "a member key");
    const detail::TreeId tree = ReadTreePrefix(key);
    const detail::Entry entry{key.Rest(), DecodeEntryValue(tree, members.value())};
    std::string value;
    PutOrderValue(value, tree, entry);
    order.Add(TreeKey(tree, detail::SortKey(tree, entry.id, entry.value)), value);
  }
  order.Sort();
  return image;
}

}  // namespace

void RewriteAsVersion1(detail::Database& database) {
  database.WriteImage(OrderOfMembers(database));
  database.Flush();
  const detail::Database::Use use(database);
  for (detail::JournalScan scan(database, ReadMark(database).commit); scan.Follows(); scan.Next()) {
    detail::CheckRocks(
        use.rocks().db->Put({}, use.rocks()[Family::kJournal],
                            detail::JournalKey(scan.record().counters.commit), scan.encoded()),
        "write a record");
  }
  database.SyncWal();
  detail::Folder& folder = database.folder();
  for (const uint64_t start : ListJournalFiles(folder)) {
    detail::CheckRocks(folder.env()->DeleteFile(JournalFilePath(folder, start)), "delete a file");
  }
  folder.SetLayout(detail::Layout::kVersion1, folder.head().synced_commit);
}

uint64_t CountVersion1Keys(detail::Database& database) {
  uint64_t keys = 0;
  for (detail::Scanner scan(database, Family::kOrder, {{}, "h"}); scan.Valid(); scan.Next()) ++keys;
  return keys;
}

}  // namespace ladder::test
