// Runs the steps of scenario.txt through the C API.
#include <inttypes.h>
#include <ladder/c.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_WORDS 16

static ladder_store* store;
static ladder_text words[MOST_WORDS];
static size_t word_count;

static bool Is(size_t index, const char* word) { return strcmp(words[index].data, word) == 0; }

static ladder_text Unescaped(char* word) {
  size_t size = 0;
  for (const char* from = word; *from != 0; ++size) {
    const bool is_escape = *from == '%';
    word[size] = *from;
    if (is_escape) word[size] = (char)strtol((char[]){from[1], from[2], 0}, NULL, 16);
    from += is_escape ? 3 : 1;
  }
  word[size] = 0;
  return (ladder_text){word, size};
}

static void ShowBytes(ladder_bytes bytes) {
  for (size_t i = 0; i < bytes.size; ++i) {
    const unsigned char byte = (unsigned char)bytes.data[i];
    printf(byte >= 'a' && byte <= 'z' ? "%c" : "%%%02X", byte);
  }
}

static ladder_score ScoreOf(const char* text) {
  ladder_score score = {0};
  for (char* end = NULL; end == NULL || *end == ','; text = end + 1, ++score.size) {
    score.values[score.size].as_int = strtoll(text, &end, 10);
    score.is_double[score.size] = *end == '.';
    if (*end == '.') score.values[score.size].as_double = strtod(text, &end);
  }
  return score;
}

static void ShowScore(ladder_score score) {
  printf("/%s", score.size == 0 ? "none" : "");
  for (size_t i = 0; i < score.size; ++i) {
    if (i > 0) printf(",");
    if (score.is_double[i]) {
      printf("%g", score.values[i].as_double);
    } else {
      printf("%" PRId64, score.values[i].as_int);
    }
  }
}

static void ShowChange(const ladder_change* change) {
  printf("%d", (int)change->outcome);
  ShowScore(change->old_score);
  ShowScore(change->new_score);
  printf("/%d", change->duplicate);
}

static void ShowRow(const ladder_standing* row) {
  printf("%" PRIu64 "/", row->rank);
  ShowBytes(row->member);
  ShowScore(row->score);
  printf("/");
  ShowBytes(row->metadata);
}

static ladder_code WriteBatch(ladder_board* board) {
  ladder_operation operations[MOST_WORDS];
  for (size_t i = 2; i < word_count; ++i) {
    const ladder_target target = {i % 2 == 0 ? board : NULL, words[1]};
    const char* score = strchr(words[i].data, '=') + 1;
    const ladder_text member = {words[i].data, (size_t)(score - 1 - words[i].data)};
    operations[i - 2] =
        *score == 0 ? (ladder_operation){LADDER_INIT(ladder_operation), .kind = LADDER_DO_REMOVE,
                                         .as.remove = {target, member, NULL}}
                    : (ladder_operation){LADDER_INIT(ladder_operation), .kind = LADDER_DO_SUBMIT,
                                         .as.submit = {target, member, ScoreOf(score), NULL}};
  }
  ladder_change_list* changes = NULL;
  const ladder_code code =
      ladder_store_write(store, (ladder_batch){operations, word_count - 2}, NULL, &changes, NULL);
  for (size_t i = 0; changes != NULL && i < changes->count; ++i) {
    if (i > 0) printf(" ");
    ShowChange(changes->items[i]);
  }
  ladder_free(changes);
  return code;
}

static ladder_code OnBoard(ladder_board* board) {
  ladder_standing_list* rows = NULL;
  ladder_change* change = NULL;
  ladder_code code = LADDER_OK;
  if (Is(0, "top")) {
    code = ladder_board_top(board, strtoul(words[2].data, NULL, 10), &rows, NULL);
  } else if (Is(0, "around")) {
    code = ladder_board_around(board, words[2],
                               &(ladder_window){LADDER_INIT(ladder_window), .above = 1, .below = 1},
                               &rows, NULL);
  } else if (Is(0, "vote")) {
    code = ladder_board_vote(board, words[2], words[3], NULL, NULL, &change, NULL);
  } else if (Is(0, "rank")) {
    uint64_t rank = 0;
    code = ladder_board_rank(board, words[2], &rank, NULL);
    rank > 0 ? printf("%" PRIu64, rank) : printf("none");
  } else if (Is(0, "submit")) {
    const ladder_submit_options options = {LADDER_INIT(ladder_submit_options),
                                           .metadata = words[4]};
    const ladder_write_options write = {LADDER_INIT(ladder_write_options), .request_id = words[5]};
    code = ladder_board_submit(board, words[2], ScoreOf(words[3].data), &options, &write, &change,
                               NULL);
  } else {
    code = WriteBatch(board);
  }
  if (change != NULL) ShowChange(change);
  for (size_t i = 0; rows != NULL && i < rows->count; ++i) {
    if (i > 0) printf(" ");
    ShowRow(rows->items[i]);
  }
  ladder_free(change);
  ladder_free(rows);
  return code;
}

static ladder_code Create(void) {
  const ladder_column wins = {LADDER_INIT(ladder_column)};
  const ladder_column time = {LADDER_INIT(ladder_column), .name = ladder_string("time"),
                              .type = LADDER_COLUMN_TYPE_DOUBLE, .order = LADDER_ORDER_LOW_FIRST};
  const ladder_column* columns[] = {&wins, &time};
  const ladder_board_options options = {
      LADDER_INIT(ladder_board_options), .columns = {columns, Is(2, "laps") ? 2 : 0},
      .op = Is(2, "best") ? LADDER_OP_BEST : LADDER_OP_DEFAULT,
      .votes = Is(2, "poll") ? LADDER_VOTES_PER_MEMBER : LADDER_VOTES_NONE};
  return ladder_store_open_board(store, words[1], &options, NULL, NULL);
}

static ladder_code NextSeason(void) {
  ladder_series* series = NULL;
  ladder_season* before = NULL;
  ladder_season* after = NULL;
  ladder_code code = ladder_store_open_series(
      store, words[1], &(ladder_series_options){LADDER_INIT(ladder_series_options)}, &series, NULL);
  if (code == LADDER_OK) code = ladder_series_current(series, &before, NULL);
  if (code == LADDER_OK) code = ladder_series_close(series, before->number, NULL, NULL);
  if (code == LADDER_OK) code = ladder_series_current(series, &after, NULL);
  if (code == LADDER_OK) {
    code = ladder_series_submit(series, ladder_string("winner"), ladder_int((int64_t)after->number),
                                NULL, NULL, NULL, NULL);
    printf("%" PRIu64, after->number);
  }
  ladder_free(before);
  ladder_free(after);
  ladder_free(series);
  return code;
}

static ladder_code Answer(ladder_text folder) {
  ladder_code code = LADDER_OK;
  if (Is(0, "season")) return NextSeason();
  if (Is(0, "hide")) {
    ladder_change* change = NULL;
    code = ladder_store_hide(store, words[1], ladder_string(""), NULL, &change, NULL);
    if (code == LADDER_OK) printf("%" PRIu64, change->count);
    ladder_free(change);
  } else if (Is(0, "create") || Is(0, "reopen")) {
    if (Is(0, "reopen")) ladder_free(store);
    code = Is(0, "create") ? Create() : ladder_store_open(folder, NULL, &store, NULL);
    if (code == LADDER_OK) printf("ok");
  } else {
    ladder_board* board = NULL;
    code = ladder_store_find_board(store, words[1], &board, NULL);
    if (code == LADDER_OK) code = OnBoard(board);
    ladder_free(board);
  }
  return code;
}

int main(int argc, char** argv) {
  if (argc != 2 || ladder_store_open(ladder_string(argv[1]), NULL, &store, NULL) != LADDER_OK)
    return 1;
  for (char line[256]; fgets(line, sizeof(line), stdin) != NULL; printf("\n")) {
    memset(words, 0, sizeof(words));
    word_count = 0;
    for (char* word = strtok(line, " \n"); word != NULL; word = strtok(NULL, " \n"))
      words[word_count++] = Unescaped(word);
    const ladder_code code = Answer(ladder_string(argv[1]));
    if (code != LADDER_OK) printf("error %d", (int)code);
  }
  ladder_free(store);
  return 0;
}
