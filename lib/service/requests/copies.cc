// dump, restore and backup.
#include "ladder/maintenance.h"
#include "service/requests/groups.h"

namespace ladder::service {
namespace {

// "-" would be taken for a file of that name, which nobody means.
std::string DumpPath(const Arguments& arguments, const std::string& instead) {
  if (arguments.Text("FILE") == "-") FailInvalid("FILE cannot be \"-\": " + instead);
  return arguments.Text("FILE");
}

Reply ReportCopy(const Status& status, const std::string& sentence, const std::string& field,
                 const std::string& path) {
  Must(status.code() == Code::kCancelled ? Interrupted() : status);
  return {Record({{field, path}}), sentence + Quote(path) + '.'};
}

Reply RunDump(const Arguments& arguments, Context& context) {
  const std::string file = DumpPath(arguments, "a dump is written to a new file");
  const Store store = context.OpenStore();
  context.DeferInterrupts();
  return ReportCopy(Dump(store, context.Path(file), context.progress_function()), "Dumped to ",
                    "dump", file);
}

Reply RunRestore(const Arguments& arguments, Context& context) {
  const std::string file = DumpPath(arguments, "name /dev/stdin to read a pipe");
  const Context::Folder folder = context.ClosedStore().value();
  context.DeferInterrupts();
  return ReportCopy(Restore(file, folder.path, folder.options, context.progress_function()),
                    "Restored ", "restored", folder.path);
}

Reply RunBackup(const Arguments& arguments, Context& context) {
  const Store store = context.OpenStore();
  const std::string folder = arguments.Text("FOLDER");
  context.DeferInterrupts();
  return ReportCopy(Backup(store, context.Path(folder), context.progress_function()),
                    "Backed up to ", "backup", folder);
}

}  // namespace

std::vector<Request> CopyRequests() {
  return {
      {"dump",
       Role::kAdmin,
       Access::kRead,
       "Write the whole store to one portable file",
       {"ladder dump scores.db monday.dump"},
       {Required("FILE", {Type::kText}, "The dump; it must not exist yet")},
       RunDump,
       Scope::kLocal},
      {"restore",
       Role::kAdmin,
       Access::kCreate,
       "Make a new store from a dump",
       {"ladder restore new.db monday.dump"},
       {Required("FILE", {Type::kText}, "A file that dump wrote")},
       RunRestore,
       Scope::kOwnProcess},
      {"backup",
       Role::kAdmin,
       Access::kRead,
       "Copy the store to a folder, which is itself a store",
       {"ladder backup scores.db backups/monday"},
       {Required("FOLDER", {Type::kText}, "A new or empty folder")},
       RunBackup,
       Scope::kLocal},
  };
}

}  // namespace ladder::service
