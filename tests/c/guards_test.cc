// What C can get wrong and the bindings cannot: handles, lengths and the sizes of structs.
#include <gtest/gtest.h>
#include <ladder/c.h>

#include <array>
#include <atomic>
#include <random>
#include <thread>

#include "support/stores.h"

namespace ladder::test {
namespace {

class CApi : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(
        ladder_store_open(ladder_string((folder_ / "store").c_str()), nullptr, &store_, &error_),
        LADDER_OK);
    ASSERT_EQ(ladder_store_open_board(store_, ladder_string("arena"), nullptr, &board_, &error_),
              LADDER_OK);
  }
  void TearDown() override {
    ladder_free(board_);
    ladder_free(store_);
  }

  testing::AssertionResult Refused(ladder_code code, std::string_view words) {
    const std::string message = error_ != nullptr ? error_ : "";
    ladder_free(std::exchange(error_, nullptr));
    return testing::AssertionResult(code == LADDER_INVALID_ARGUMENT &&
                                    message.find(words) != std::string::npos)
           << code << ": " << message;
  }
  ladder_code Size(const void* handle) {
    return ladder_board_size(static_cast<ladder_board*>(const_cast<void*>(handle)), &size_,
                             &error_);
  }
  ladder_code Submit(ladder_text member, ladder_score score, const void* options = nullptr) {
    return ladder_board_submit(board_, member, score,
                               static_cast<const ladder_submit_options*>(options), nullptr, nullptr,
                               &error_);
  }
  ladder_operation SubmitOperation(const char* member) const {
    return {sizeof(ladder_operation),
            LADDER_DO_SUBMIT,
            {.submit = {{board_, {}}, ladder_string(member), ladder_int(1), nullptr}}};
  }

  ScratchFolder folder_;
  ladder_store* store_ = nullptr;
  ladder_board* board_ = nullptr;
  char* error_ = nullptr;
  uint64_t size_ = 7;
  const ladder_text ana_ = ladder_string("ana");
};

TEST_F(CApi, AWrongHandleIsAnError) {
  EXPECT_TRUE(Refused(Size(nullptr), "null"));
  EXPECT_EQ(size_, 0U);
  EXPECT_TRUE(Refused(Size(store_), "wrong type"));
  EXPECT_TRUE(Refused(Size(&size_), "never was one"));
  std::mt19937_64 random(1);
  for (int i = 0; i < 10'000; ++i) {
    const uint64_t near = reinterpret_cast<uint64_t>(board_) ^ (uint64_t{1} << random() % 64);
    ASSERT_TRUE(Refused(Size(reinterpret_cast<void*>(i % 2 == 0 ? random() : near)), "handle"));
  }
  ladder_board_view* view = nullptr;
  ASSERT_EQ(ladder_board_without_metadata(board_, &view, nullptr), LADDER_OK);
  EXPECT_TRUE(
      Refused(ladder_board_remove(view, ana_, nullptr, nullptr, nullptr, &error_), "as a view is"));
  ladder_free(view);
  ladder_board* successor = nullptr;
  ASSERT_EQ(ladder_store_find_board(store_, ladder_string("arena"), &successor, nullptr),
            LADDER_OK);
  ladder_free(view);
  EXPECT_TRUE(Refused(Size(view), "freed"));
  EXPECT_EQ(Size(successor), LADDER_OK);
  ASSERT_EQ(ladder_store_close(store_, nullptr), LADDER_OK);
  EXPECT_EQ(ladder_board_size(successor, &size_, nullptr), LADDER_UNAVAILABLE);
  ladder_free(successor);
}

TEST_F(CApi, AHandleCanBeFreedWhileAnotherThreadUsesIt) {
  std::atomic<ladder_board*> shared = nullptr;
  std::atomic<int> answered = 0;
  std::jthread user([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const ladder_code code = ladder_board_top(shared, 1, nullptr, nullptr);
      ASSERT_TRUE(code == LADDER_OK || code == LADDER_INVALID_ARGUMENT);
      answered += code == LADDER_OK ? 1 : 0;
    }
  });
  for (int i = 0; i < 3000 || answered == 0; ++i) {
    ladder_board* next = nullptr;
    ASSERT_EQ(ladder_store_find_board(store_, ladder_string("arena"), &next, nullptr), LADDER_OK);
    ladder_free(shared.exchange(next));
  }
  ladder_free(shared);
}

TEST_F(CApi, ABadLengthIsRefusedBeforeItIsRead) {
  EXPECT_TRUE(Refused(Submit({"ana", SIZE_MAX}, ladder_int(1)), "too great"));
  EXPECT_TRUE(Refused(Submit({"ana", 5000}, ladder_int(1)), "1024"));
  EXPECT_TRUE(Refused(Submit({nullptr, 3}, ladder_int(1)), "null for its data"));
  EXPECT_TRUE(Refused(Submit(ana_, {.size = 200}), "not 200"));
  EXPECT_TRUE(
      Refused(ladder_board_among(board_, {&ana_, SIZE_MAX}, nullptr, &error_), "at most 100000"));
  EXPECT_TRUE(
      Refused(ladder_board_among(board_, {nullptr, 1}, nullptr, &error_), "null for its items"));
  const ladder_tier* no_tier = nullptr;
  EXPECT_TRUE(Refused(ladder_store_open_payout(store_, ana_, {&no_tier, 1}, nullptr, &error_),
                      "item of a list is null"));
  const ladder_operation operation = SubmitOperation("ana");
  EXPECT_TRUE(
      Refused(ladder_store_write(store_, {&operation, SIZE_MAX / 2}, nullptr, nullptr, &error_),
              "at most"));
  EXPECT_TRUE(Refused(ladder_store_transact(store_, {}, nullptr, &error_), "needs a body"));
  EXPECT_TRUE(Refused(ladder_board_scan(board_, {}, &error_), "needs a function"));
  EXPECT_EQ(Submit({nullptr, 0}, ladder_int(1)), LADDER_OK);
  EXPECT_EQ(Size(board_), LADDER_OK);
  EXPECT_EQ(size_, 1U);
}

TEST_F(CApi, StructsOfOlderAndNewerHeadersWork) {
  struct {
    std::size_t struct_size = sizeof(*this);
    ladder_op op = LADDER_OP_ADD;
    ladder_when when = LADDER_WHEN_ALWAYS;
  } older;
  struct {
    ladder_submit_options known{sizeof(*this), LADDER_OP_ADD};
    uint64_t later = 0;
  } newer;
  EXPECT_EQ(Submit(ana_, ladder_int(1), &older), LADDER_OK);
  EXPECT_EQ(Submit(ana_, ladder_int(2), &newer), LADDER_OK);
  newer.later = 1;
  EXPECT_TRUE(Refused(Submit(ana_, ladder_int(4), &newer), "this version of the library lacks"));
  for (const std::size_t size : {std::size_t{0}, std::size_t{9}, SIZE_MAX - 7}) {
    older.struct_size = size;
    EXPECT_TRUE(Refused(Submit(ana_, ladder_int(8), &older), "set it to the struct's sizeof"));
  }
  ladder_score score{};
  EXPECT_EQ(ladder_board_score_of(board_, ana_, &score, nullptr), LADDER_OK);
  EXPECT_EQ(score.values[0].as_int, 3);

  struct Wider {
    ladder_operation known;
    uint64_t later = 0;
  };
  std::array<Wider, 2> wider = {{{SubmitOperation("bo")}, {SubmitOperation("cy")}}};
  wider[0].known.struct_size = sizeof(Wider);
  const auto write = [&] {
    return ladder_store_write(store_, {&wider[0].known, 2}, nullptr, nullptr, &error_);
  };
  EXPECT_TRUE(Refused(write(), "differ in size"));
  wider[1].known.struct_size = sizeof(Wider);
  EXPECT_EQ(write(), LADDER_OK);
  wider[1].known.kind = LADDER_DO_NOTHING;
  EXPECT_TRUE(Refused(write(), "no kind of operation"));
  EXPECT_EQ(Size(board_), LADDER_OK);
  EXPECT_EQ(size_, 3U);
}

TEST_F(CApi, AFunctionIsKeptExactlyAsLongAsItIsNeeded) {
  std::atomic<int> holders = 0;
  const ladder_store_options options = {
      .struct_size = sizeof(options),
      .log = {
          [](void*, const ladder_log_event*) { return true; }, &holders,
          [](void* context, int change) { *static_cast<std::atomic<int>*>(context) += change; }}};
  ladder_store* other = nullptr;
  EXPECT_EQ(
      ladder_store_open(ladder_string((folder_ / "store").c_str()), &options, &other, nullptr),
      LADDER_BUSY);
  EXPECT_EQ(holders, 0);
  EXPECT_EQ(
      ladder_store_open(ladder_string((folder_ / "other").c_str()), &options, &other, nullptr),
      LADDER_OK);
  EXPECT_EQ(holders, 1);
  ladder_free(other);
  EXPECT_EQ(holders, 0);
}

TEST_F(CApi, ATransactionIsOnlyForItsThread) {
  const auto body = [](void* code, ladder_transaction* transaction) {
    std::jthread([&] {
      *static_cast<ladder_code*>(code) =
          ladder_transaction_list_boards(transaction, {}, 0, nullptr, nullptr);
    }).join();
    return ladder_transaction_list_boards(transaction, {}, 0, nullptr, nullptr) == LADDER_OK;
  };
  ladder_code on_other_thread = LADDER_OK;
  EXPECT_EQ(ladder_store_transact(store_, {body, &on_other_thread, nullptr}, nullptr, nullptr),
            LADDER_OK);
  EXPECT_EQ(on_other_thread, LADDER_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace ladder::test
