// The work of a command that may be too long for one commit.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "board/store_txn.h"

namespace ladder::detail {

// Making a job checks the command and changes nothing. Its steps then run in one commit, or, if the
// operation is alone in a direct write and takes long, in many (see RunningJob).
class Job {
 public:
  struct Scope {
    std::vector<std::shared_ptr<BoardCell>> boards;  // Their writers wait, and readers see no step.
    std::vector<std::string> other_keys;             // To lock as well.
  };

  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  // Changes about `units` rows or records, and adds to `change`. Says whether it has finished.
  virtual bool Step(StoreTxn& txn, std::size_t units, Change& change) = 0;

  // The rest is only for a job of many commits. This spares one that is known to be so a trial.
  virtual uint64_t KnownUnits() const { return 0; }
  // Before the first step.
  virtual Scope Prepare(StoreTxn& txn) = 0;
  // What the command needs to make the job again after a crash, with the steps so far done.
  virtual std::string Save() const = 0;
};

}  // namespace ladder::detail
