using System.Globalization;
using System.Web;
using Ladder;

// Runs the steps of scenario.txt through the C# package.
sealed class Scenario(string folder)
{
    Store store = Store.Open(folder);

    public void Run()
    {
        while (Console.ReadLine() is string line)
        {
            try
            {
                Console.WriteLine(Answer([.. line.Split(' ').Select(word => Bytes.Decode(HttpUtility.UrlDecodeToBytes(word)))]));
            }
            catch (LadderException failure)
            {
                Console.WriteLine($"error {(int)failure.Code}");
            }
        }
    }

    static Score ScoreOf(string text) => text.Split(',').Aggregate(default(Score), (score, part) =>
        part.Contains('.') ? score.Append(double.Parse(part, CultureInfo.InvariantCulture)) : score.Append(long.Parse(part)));

    static string Escaped(byte[] bytes) => string.Concat(bytes.Select(b => char.IsAsciiLetter((char)b) ? $"{(char)b}" : $"%{b:X2}"));

    static string Show(Score? score) => score?.ToString() ?? "none";

    static string Show(params IEnumerable<Change> changes) => string.Join(' ', changes.Select(change =>
        $"{(int)change.Outcome}/{Show(change.OldScore)}/{Show(change.NewScore)}/{(change.Duplicate ? 1 : 0)}"));

    static string Show(IEnumerable<Standing> rows) => string.Join(' ', rows.Select(row =>
        $"{row.Rank}/{Escaped(Bytes.Encode(row.Member))}/{row.Score}/{Escaped(row.Metadata)}"));

    string OnBoard(Board board, string[] words)
    {
        switch (words)
        {
            case ["top", _, var count]:
                return Show(board.Top(long.Parse(count)));
            case ["around", _, var member]:
                return Show(board.Around(member, new() { Above = 1, Below = 1 }));
            case ["vote", _, var voter, var member]:
                return Show(board.Vote(voter, member));
            case ["rank", _, var member]:
                return board.Rank(Bytes.Encode(member).AsSpan())?.ToString() ?? "none";
            case ["submit", _, var member, var score, .. var rest]:
                var options = new SubmitOptions { Metadata = rest.Length > 0 ? Bytes.Encode(rest[0]) : null };
                return Show(board.Submit(member, ScoreOf(score), options, new() { RequestId = string.Concat(rest.Skip(1)) }));
        }
        var batch = new Batch();
        for (var i = 2; i < words.Length; ++i)
        {
            Target target = i % 2 == 0 ? board : words[1];
            var pair = words[i].Split('=');
            if (pair[1] == "") batch.Remove(target, pair[0]);
            else batch.Submit(target, pair[0], ScoreOf(pair[1]));
        }
        return Show(store.Write(batch));
    }

    string Answer(string[] words)
    {
        switch (words)
        {
            case ["hide", var member]:
                return $"{store.Hide(member).Count}";
            case ["reopen"]:
                store.Dispose();
                store = Store.Open(folder);
                return "ok";
            case ["create", var name, var kind]:
                var time = new Column { Name = "time", Type = ColumnType.Double, Order = Order.LowFirst };
                store.OpenBoard(name, new()
                {
                    Op = kind == "best" ? Op.Best : Op.Default,
                    Votes = kind == "poll" ? Votes.PerMember : Votes.None,
                    Columns = kind == "laps" ? [new(), time] : [],
                });
                return "ok";
            case ["season", var name]:
                var series = store.OpenSeries(name, new());
                series.Close(series.Current().Number);
                return Show(series.Submit("winner", (long)series.Current().Number).NewScore);
        }
        return OnBoard(store.FindBoard(words[1]), words);
    }
}
