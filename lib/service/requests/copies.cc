// dump, restore and backup.
#include "ladder/maintenance.h"
#include "service/requests/groups.h"

namespace ladder::service {
namespace {

Reply ReportCopy(const Status& status, const std::string& sentence, const std::string& field,
                 const std::string& path) {
  Must(status.code() == Code::kCancelled ? Interrupted() : status);
  return {Record({{field, path}}), sentence + Quote(path) + '.'};
}

Reply RunDump(const Arguments& arguments, Context& context) {
  const std::string file = arguments.Text("FILE");
  const Store store = context.OpenStore();
  if (file == "-") {
    Must(StreamDump(store, std::bind_front(&Context::Emit, &context), context.progress_function()));
    return {};
  }
  context.DeferInterrupts();
  return ReportCopy(Dump(store, context.Path(file), context.progress_function()), "Dumped to ",
                    "dump", file);
}

Reply RunRestore(const Arguments& arguments, Context& context) {
  const std::string file = arguments.Text("FILE") == "-" ? "/dev/stdin" : arguments.Text("FILE");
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
       {"ladder dump scores.db monday.dump", "ladder dump scores.db - | gzip > monday.dump.gz"},
       {Required("FILE", {Type::kText}, "A new file, or - for standard output")},
       RunDump,
       Scope::kLocal},
      {"restore",
       Role::kAdmin,
       Access::kCreate,
       "Make a new store from a dump",
       {"ladder restore new.db monday.dump"},
       {Required("FILE", {Type::kText}, "A file that dump wrote, or - for standard input")},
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
