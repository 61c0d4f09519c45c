"""Runs the steps of scenario.txt through the Python package."""

import sys
from urllib.parse import quote, unquote

import ladder


def score_of(text):
    return tuple(float(part) if "." in part else int(part) for part in text.split(","))


def show(value):
    match value:
        case None:
            return "none"
        case list():
            return " ".join(map(show, value))
        case tuple():
            return ",".join(map(show, value))
        case ladder.Change():
            return (
                f"{value.outcome:d}/{show(value.old_score)}/{show(value.new_score)}/"
                f"{value.duplicate:d}"
            )
        case ladder.Standing():
            member = quote(value.member, errors="surrogateescape")
            return f"{value.rank}/{member}/{show(value.score)}/{quote(value.metadata)}"
    return str(value)


def on_board(board, verb, words):
    match verb, *words:
        case "top", count:
            return board.top(int(count))
        case "around", member:
            return board.around(member, ladder.Window(1, 1))
        case "vote", voter, member:
            return board.vote(voter, member)
        case "rank", member:
            return board.rank(member)
        case "submit", member, score, *rest:
            options = ladder.SubmitOptions(metadata=rest[0] if rest else None)
            return board.submit(
                member, score_of(score), options, ladder.WriteOptions(request_id="".join(rest[1:]))
            )
    batch = ladder.Batch()
    for index, word in enumerate(words):
        target = board.name() if index % 2 else board
        member, score = word.split("=")
        batch.submit(target, member, score_of(score)) if score else batch.remove(target, member)
    return store.write(batch)


def answer(words):
    global store
    match words:
        case "hide", member:
            return store.hide(member).count
        case ["reopen"]:
            store.close()
            store = ladder.Store.open(sys.argv[1])
            return "ok"
        case "create", name, kind:
            time = ladder.Column("time", ladder.ColumnType.DOUBLE, ladder.Order.LOW_FIRST)
            kinds = {
                "plain": ladder.BoardOptions(),
                "best": ladder.BoardOptions(op=ladder.Op.BEST),
                "poll": ladder.BoardOptions(votes=ladder.Votes.PER_MEMBER),
                "laps": ladder.BoardOptions([ladder.Column(), time]),
            }
            store.open_board(name, kinds[kind])
            return "ok"
        case "season", name:
            series = store.open_series(name, ladder.SeriesOptions())
            series.close(series.current().number)
            return series.submit("winner", series.current().number).new_score
    return on_board(store.find_board(words[1]), words[0], words[2:])


store = ladder.Store.open(sys.argv[1])
for line in sys.stdin:
    try:
        print(show(answer([unquote(word, errors="surrogateescape") for word in line.split()])))
    except ladder.Error as error:
        print(f"error {error.code:d}")
