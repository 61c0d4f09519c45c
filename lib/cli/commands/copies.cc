// dump, restore and backup.
#include <string>
#include <vector>

#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/text.h"
#include "ladder/maintenance.h"

namespace ladder::cli {
namespace {

// "-" would be taken for a file of that name, which nobody means.
Result<std::string> DumpPath(const Arguments& arguments, const std::string& instead) {
  std::string file = arguments.Text("FILE");
  if (file == "-") return Invalid("FILE cannot be \"-\": " + instead);
  return file;
}

Result<Exit> ReportCopy(const Status& status, Session& session, const std::string& sentence,
                        const std::string& field, const std::string& path) {
  if (!status.ok()) return status.code() == Code::kCancelled ? Interrupted() : status;
  if (Status closed = session.Close(); !closed.ok()) return closed;
  WriteOutcome(session.out(), session.format(), sentence + Quote(path) + '.', {{field}}, {path});
  return Exit::kDone;
}

Result<Exit> RunDump(const Arguments& arguments, Session& session) {
  const Result<std::string> file = DumpPath(arguments, "a dump is written to a new file");
  if (!file.ok()) return file.status();
  const Result<Store> store = session.OpenStore(Access::kRead);
  if (!store.ok()) return store.status();
  session.environment().defer_interrupts();
  return ReportCopy(Dump(*store, session.Path(*file), session.progress_function()), session,
                    "Dumped to ", "dump", *file);
}

Result<Exit> RunRestore(const Arguments& arguments, Session& session) {
  const Result<std::string> file = DumpPath(arguments, "name /dev/stdin to read a pipe");
  if (!file.ok()) return file.status();
  const std::string folder = arguments.Text("STORE");
  session.environment().defer_interrupts();
  return ReportCopy(Restore(*file, folder, session.store_options(), session.progress_function()),
                    session, "Restored ", "restored", folder);
}

Result<Exit> RunBackup(const Arguments& arguments, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kRead);
  if (!store.ok()) return store.status();
  const std::string folder = arguments.Text("FOLDER");
  session.environment().defer_interrupts();
  return ReportCopy(Backup(*store, session.Path(folder), session.progress_function()), session,
                    "Backed up to ", "backup", folder);
}

}  // namespace

std::vector<Command> CopyCommands() {
  return {
      {"dump",
       "Write the whole store to one portable file",
       {"ladder dump scores.db monday.dump"},
       {{"FILE", "The dump; it must not exist yet"}},
       RunDump},
      {"restore",
       "Make a new store from a dump",
       {"ladder restore new.db monday.dump"},
       {{"FILE", "A file that dump wrote"}},
       RunRestore,
       Format::kTable,
       /*own_process=*/true},
      {"backup",
       "Copy the store to a folder, which is itself a store",
       {"ladder backup scores.db backups/monday"},
       {{"FOLDER", "A new or empty folder"}},
       RunBackup},
  };
}

}  // namespace ladder::cli
