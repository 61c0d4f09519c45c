using System.Reflection;
using System.Runtime.CompilerServices;
using Ladder;

// What is particular to C#: exceptions, tasks, tokens, spans and the garbage collector. No test
// framework comes with the SDK, so each method that takes a store and a board is a test.
static class Tests
{
    static readonly DateTimeOffset Start = new(2026, 3, 2, 12, 0, 0, TimeSpan.Zero);

    static async Task Main(string[] arguments)
    {
        if (arguments.Length == 1)
        {
            new Scenario(arguments[0]).Run();
            return;
        }
        var tests = typeof(Tests).GetMethods(BindingFlags.Static | BindingFlags.Public);
        Equal(tests.Length > 0, true);
        foreach (var test in tests)
        {
            Console.WriteLine(test.Name);
            var folder = Directory.CreateTempSubdirectory();
            using (var store = Store.Open(Path.Join(folder.FullName, "store"), new() { Clock = () => Start }))
            {
                await (test.Invoke(null, [store, store.OpenBoard("arena")]) as Task ?? Task.CompletedTask);
            }
            folder.Delete(true);
        }
    }

    static void Equal<T>(T got, T want, [CallerLineNumber] int line = 0)
    {
        if (!Equals(got, want)) throw new Exception($"line {line}: got {got}, want {want}");
    }

    static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new Exception($"line {line}: nothing was thrown");
    }

    public static void Mistakes(Store store, Board board)
    {
        Equal(Throws<LadderException>(() => store.FindBoard("nowhere")).Code, Code.NotFound);
        Throws<ArgumentNullException>(() => board.Submit((string?)null, 1));
        var batch = new Batch();
        Throws<ArgumentException>(() => batch.Submit(board, "\ud800", 1));
        Equal(batch.Count, 0);
        var other = store.FindBoard("arena");
        board.Dispose();
        Throws<ObjectDisposedException>(() => board.Size());
        store.Dispose();
        Equal(Throws<LadderException>(() => other.Size()).Code, Code.Unavailable);
    }

    public static void OptionsAndTimesComeBack(Store store, Board board)
    {
        var league = new LeagueOptions { Divisions = [new() { Name = "a" }, new() { Name = "b" }], IdleDrop = 0 };
        var series = store.OpenSeries("cup", new()
        {
            Board = new() { SplitBy = ["land"], League = league },
            Schedule = new() { Unit = ScheduleUnit.Days, TimeOfDay = TimeSpan.FromHours(13) },
            Keep = 3,
        });
        var options = store.OpenSeries("cup", series.GetOptions()).GetOptions();
        Equal((options.Keep, options.Board.League.IdleDrop, options.Board.SplitBy[0], options.Schedule.Zone), (3u, 0u, "land", "UTC"));
        Equal(series.Current().End, Start.AddHours(1));
    }

    public static void ALargeBatchSurvivesCollectionsAndCanBeReused(Store store, Board board)
    {
        var batch = new Batch();
        for (var round = 0; round < 2; ++round, batch.Clear())
        {
            for (var i = 0; i < 2500; ++i)
                batch.Submit(store.FindBoard("arena"), $"{round}-{i}", i, new() { Metadata = new byte[i % 2 * i] });
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Equal(store.Write(batch).Count, batch.Count);
        }
        Equal(board.All().Count(row => row.Metadata.Length == row.Score.AsInt() % 2 * row.Score.AsInt()), 5000);
        Equal(board.Rank("1-2499"u8), 1UL);
    }

    public static async Task WritesGiveTasks(Store store, Board board)
    {
        var batch = new Batch();
        batch.Submit(board, "ana", 1, new() { Op = Op.Add });
        var changes = await Task.WhenAll(Enumerable.Range(0, 500).Select(_ => store.WriteAsync(batch)));
        Equal(changes[^1][0].NewScore, 500);
        batch.Submit("nowhere", "ana", 1);
        var failed = store.WriteAsync(batch);
        Equal(Throws<LadderException>(() => failed.GetAwaiter().GetResult()).Code, Code.NotFound);
    }

    public static void ATokenEndsLongCalls(Store store, Board board)
    {
        using var source = new CancellationTokenSource(30);
        Throws<OperationCanceledException>(() => store.ReadFeed(0, 1, TimeSpan.FromHours(1), cancellationToken: source.Token));
        using var loader = store.Load("loaded");
        loader.AddRows([new() { Member = "a", Score = 1 }, new() { Member = "b", Score = 2 }]);
        Equal(loader.Finish().Members, 2UL);
    }

    public static void AFailedTransactionWritesNothing(Store store, Board board)
    {
        void Add(Transaction transaction) => transaction.Submit(board, "ana", 1, new() { Op = Op.Add });
        Throws<TimeoutException>(() => store.Transact(transaction =>
        {
            Add(transaction);
            throw new TimeoutException();
        }));
        store.Transact(Add);
        Equal(board.ScoreOf("ana"), 1);
    }

    public static void TheCollectorClosesAForgottenStore(Store store, Board board)
    {
        var folder = store.Folder() + "-other";
        var events = new List<string>();
        [MethodImpl(MethodImplOptions.NoInlining)]
        void Forget() => Store.Open(folder, new() { Log = each => events.Add(each.Event) });
        Forget();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Store.Open(folder).Dispose();
        Equal(events.Contains("opened"), true);
    }
}
