// A command is a small struct that says what one operation does. docs/development.md shows how to
// add one. It has:
//
//   static constexpr CommandInfo kInfo;
//   Change Apply(CommandContext&, const Operation&) const;
//   // or, if its work can be long. `saved` is from Job::Save, or empty. Null skips the operation.
//   std::unique_ptr<Job> Plan(CommandContext&, const Operation&, std::string_view saved) const;
//
// and any of these:
//
//   static void Fields(auto& archive, auto& command);  // Its stored fields, for both directions.
//   static void LocalFields(auto& archive, auto& command);  // Those in which a retry may differ.
//   static void OperationFields(auto& archive, auto& operation);  // Those kept in the Operation.
//   void Validate(const Operation&) const;  // When it is added to a batch. Replicas skip this.
//   static T Parse(Parameters&, Address&);  // With kInfo.name, it makes a named operation.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "command/context.h"
#include "command/job.h"
#include "command/parameters.h"
#include "format/archive.h"

namespace ladder::detail {

struct CommandInfo {
  // What the operation's name stands for.
  enum class Subject : uint8_t {
    kEntry,    // A board, or a name that leads to one. The command looks up the member's entry.
    kEntries,  // The same without that lookup.
    kName,     // Exactly the board or series of that name.
    kIdSpace,
  };

  uint8_t tag;  // Stored, so it is never reused.
  Subject subject;
  const char* name = nullptr;
  const char* help = nullptr;
  bool yields_change = true;
  bool is_note = false;  // It describes the write, and is no part of what the write does.
};
inline constexpr uint8_t kLastTagOfVersion1 = 20;

struct Address {
  std::string name;
  std::string member;
};

// The outcome of a command that either changes one thing or finds nothing to do.
inline Change ChangeIf(bool changed, Outcome outcome) {
  const Outcome otherwise = outcome == Outcome::kRemoved ? Outcome::kSkipped : Outcome::kUnchanged;
  return {.outcome = changed ? outcome : otherwise};
}

// For a command that sets one record. An empty value deletes it.
inline Change ReplaceRecord(StoreTxn& txn, std::string_view key, std::string_view value) {
  const std::string old = txn.Record(key).value_or("");
  if (old == value) return {.outcome = Outcome::kUnchanged};
  txn.SetRecord(key, value.empty() ? std::nullopt : std::optional(value));
  if (value.empty()) return {.outcome = Outcome::kRemoved};
  return {.outcome = old.empty() ? Outcome::kInserted : Outcome::kUpdated};
}

// For Feature::ApplyToIdInStore, of a kind of record whose key is a SpaceKey of the id.
inline void EraseRecordOfId(StoreTxn& txn, RecordKind kind, IdWork& work) {
  const Change change = ReplaceRecord(txn, SpaceKey(kind, work.space, work.id), {});
  if (change.outcome == Outcome::kRemoved) ++work.changed;
}

// Any such struct behind one interface.
class Command {
 public:
  Command(const CommandInfo& about, bool is_a_job) : info(about), is_job(is_a_job) {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void Validate(const Operation& operation) const = 0;
  virtual void Write(ArchiveWriter& archive, const Operation& operation) const = 0;
  virtual void Read(ArchiveReader& archive, Operation& operation) = 0;
  virtual void WriteLocal(ArchiveWriter& archive) const = 0;
  virtual void ReadLocal(ArchiveReader& archive) = 0;
  // For a job, this runs all of its steps.
  virtual Change Apply(CommandContext& context, const Operation& operation) const = 0;
  virtual std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                                    std::string_view saved) const = 0;

  const CommandInfo& info;
  const bool is_job;
};

inline bool IsNote(const Operation& operation) { return operation.command->info.is_note; }

inline bool MayBecomeJob(const std::vector<Operation>& operations) {
  return !operations.empty() && operations[0].command->is_job &&
         std::all_of(operations.begin() + 1, operations.end(), IsNote);
}

template <typename T>
class CommandOf final : public Command {
  static constexpr bool kIsJob = requires { &T::Plan; };

 public:
  explicit CommandOf(T value) : Command(T::kInfo, kIsJob), value_(std::move(value)) {}

  void Validate(const Operation& operation) const override {
    if constexpr (requires { &T::Validate; }) value_.Validate(operation);
  }
  void Write(ArchiveWriter& archive, const Operation& operation) const override {
    Fields(archive, value_, operation);
  }
  void Read(ArchiveReader& archive, Operation& operation) override {
    Fields(archive, value_, operation);
  }
  void WriteLocal(ArchiveWriter& archive) const override { LocalFields(archive, value_); }
  void ReadLocal(ArchiveReader& archive) override { LocalFields(archive, value_); }

  Change Apply(CommandContext& context, const Operation& operation) const override {
    if constexpr (kIsJob) {
      Change change;
      const std::unique_ptr<Job> job = Plan(context, operation, {});
      while (job && !job->Step(context.txn, SIZE_MAX, change)) {
      }
      return change;
    } else {
      return value_.Apply(context, operation);
    }
  }
  std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                            std::string_view saved) const override {
    if constexpr (kIsJob) return value_.Plan(context, operation, saved);
    return nullptr;
  }

 private:
  template <typename Archive, typename Value, typename OperationType>
  static void Fields(Archive& archive, Value& value, OperationType& operation) {
    if constexpr (requires { T::OperationFields(archive, operation); })
      T::OperationFields(archive, operation);
    if constexpr (requires { T::Fields(archive, value); }) T::Fields(archive, value);
  }
  template <typename Archive, typename Value>
  static void LocalFields(Archive& archive, Value& value) {
    if constexpr (requires { T::LocalFields(archive, value); }) T::LocalFields(archive, value);
  }

  T value_;
};

template <typename T>
std::shared_ptr<Command> MakeCommand(T value) {
  if constexpr (std::is_empty_v<T>) {
    // One for all, without a count of owners, and never destroyed.
    static auto* const command = new CommandOf<T>(value);
    return {std::shared_ptr<void>(), command};
  } else {
    return std::make_shared<CommandOf<T>>(std::move(value));
  }
}

// A row of the table of commands.
struct CommandType {
  template <typename T>
  static CommandType Of() {
    CommandType type{&T::kInfo, [] { return MakeCommand(T()); }};
    if constexpr (requires { &T::Parse; }) {
      type.parse = [](Parameters& in, Address& address) {
        return MakeCommand(T::Parse(in, address));
      };
    }
    return type;
  }

  const CommandInfo* info;
  std::shared_ptr<Command> (*make_empty)();
  std::shared_ptr<Command> (*parse)(Parameters&, Address&) = nullptr;
};
// In the order of the tags, which are its indexes.
using CommandTable = std::span<const CommandType>;

}  // namespace ladder::detail
