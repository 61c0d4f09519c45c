// Runs the steps of scenario.txt through the Go package.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"ladder"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func scoreOf(text string) (score ladder.Score) {
	for _, part := range strings.Split(text, ",") {
		if strings.Contains(part, ".") {
			score = score.AppendFloat(must(strconv.ParseFloat(part, 64)))
		} else {
			score = score.AppendInt(must(strconv.ParseInt(part, 10, 64)))
		}
	}
	return score
}

func showScore(score ladder.Score) string {
	if score.Len() == 0 {
		return "none"
	}
	return score.String()
}

func showChanges(changes ...ladder.Change) (parts []string) {
	for _, change := range changes {
		duplicate := map[bool]int{true: 1}[change.Duplicate]
		parts = append(parts, fmt.Sprintf("%d/%s/%s/%d", change.Outcome, showScore(change.OldScore), showScore(change.NewScore), duplicate))
	}
	return parts
}

func showRows(rows []ladder.Standing) (parts []string) {
	for _, row := range rows {
		parts = append(parts, fmt.Sprintf("%d/%s/%s/%s", row.Rank, url.PathEscape(row.Member), row.Score, url.PathEscape(string(row.Metadata))))
	}
	return parts
}

func onBoard(store *ladder.Store, board *ladder.Board, words []string) []string {
	switch words[0] {
	case "top":
		return showRows(must(board.Top(must(strconv.Atoi(words[2])))))
	case "around":
		return showRows(must(board.Around(words[2], &ladder.Window{Above: 1, Below: 1})))
	case "vote":
		return showChanges(must(board.Vote(words[2], words[3], nil, nil)))
	case "rank":
		if rank := must(board.Rank(words[2])); rank > 0 {
			return []string{fmt.Sprint(rank)}
		}
		return []string{"none"}
	case "submit":
		var options ladder.SubmitOptions
		if len(words) > 4 {
			options.Metadata = []byte(words[4])
		}
		write := ladder.WriteOptions{RequestID: append(words, "", "")[5]}
		return showChanges(must(board.Submit(words[2], scoreOf(words[3]), &options, &write)))
	}
	var batch ladder.Batch
	for i, word := range words[2:] {
		target := []ladder.Target{board, ladder.Name(words[1])}[i%2]
		if member, score, _ := strings.Cut(word, "="); score == "" {
			batch.Remove(target, member, nil)
		} else {
			batch.Submit(target, member, scoreOf(score), nil)
		}
	}
	return showChanges(must(store.Write(&batch, nil))...)
}

func answer(store **ladder.Store, words []string) (text any) {
	defer func() {
		var failure *ladder.Error
		if err, ok := recover().(error); ok && errors.As(err, &failure) {
			text = fmt.Sprint("error ", int(failure.Code))
		}
	}()
	switch words[0] {
	case "hide":
		return must((*store).Hide(words[1], "", nil)).Count
	case "reopen":
		must(0, (*store).Close())
		*store = must(ladder.OpenStore(os.Args[1], nil))
		return "ok"
	case "create":
		time := ladder.Column{Name: "time", Type: ladder.ColumnTypeDouble, Order: ladder.OrderLowFirst}
		options := map[string]ladder.BoardOptions{
			"best": {Op: ladder.OpBest},
			"poll": {Votes: ladder.VotesPerMember},
			"laps": {Columns: []ladder.Column{{}, time}},
		}[words[2]]
		must((*store).OpenBoard(words[1], &options))
		return "ok"
	case "season":
		series := must((*store).OpenSeries(words[1], &ladder.SeriesOptions{}))
		must(0, series.Close(must(series.Current()).Number, nil))
		return must(series.Submit("winner", ladder.Int(int64(must(series.Current()).Number)), nil, nil)).NewScore
	}
	return strings.Join(onBoard(*store, must((*store).FindBoard(words[1])), words), " ")
}

func main() {
	store := must(ladder.OpenStore(os.Args[1], nil))
	defer func() { must(0, store.Close()) }()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		words := strings.Fields(lines.Text())
		for i, word := range words {
			words[i] = must(url.PathUnescape(word))
		}
		fmt.Println(answer(&store, words))
	}
}
