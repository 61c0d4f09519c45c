using System.Runtime.InteropServices;

namespace Ladder;

/// <summary>A failure that the library reports.</summary>
public sealed class LadderException(Code code, string message) : Exception(message)
{
    public Code Code { get; } = code;
}

/// <summary>
/// One of the library's objects, which threads may share. Disposing of a store, a replica or a
/// server ends it. Any other may be left to the garbage collector.
/// </summary>
public abstract class Resource : IDisposable
{
    private protected Resource(nint handle) => Handle = new NativeHandle(handle);

    internal SafeHandle Handle { get; }

    public void Dispose()
    {
        GC.SuppressFinalize(this);
        using (Handle)
        {
            if (!Handle.IsClosed) End();
        }
    }

    private protected virtual void End() { }

    private sealed class NativeHandle : SafeHandle
    {
        public NativeHandle(nint handle) : base(0, true) => SetHandle(handle);

        public override bool IsInvalid => handle == 0;

        protected override bool ReleaseHandle()
        {
            Native.ladder_free(handle);
            return true;
        }
    }
}

/// <summary>Where an operation goes: a board, a series for its open season, or either's name.</summary>
public readonly ref struct Target
{
    internal Resource? Resource { get; private init; }
    internal Bytes Name { get; private init; }

    public static implicit operator Target(Board board) => new() { Resource = board };
    public static implicit operator Target(Series series) => new() { Resource = series };
    public static implicit operator Target(string name) => new() { Name = name };
    public static implicit operator Target(ReadOnlySpan<byte> name) => new() { Name = name };
}

public partial class BoardView
{
    /// <summary>Every row, best first, a page at a time. Use a snapshot's view to get one state.</summary>
    public IEnumerable<Standing> All()
    {
        for (var page = new CursorPage { HasNext = true }; page.HasNext;)
        {
            page = PageAfter(page.Next, 1000);
            foreach (var row in page.Rows) yield return row;
        }
    }
}

public partial class Store
{
    /// <summary>Queues the batch, which may then be reused. No thread waits for it.</summary>
    public Task<IReadOnlyList<Change>> WriteAsync(Batch batch, WriteOptions? write = null)
    {
        var done = new TaskCompletionSource<IReadOnlyList<Change>>(TaskCreationOptions.RunContinuationsAsynchronously);
        void Finish(WriteResult result)
        {
            if (result.Status.Code == Code.Ok) done.SetResult(result.Changes);
            else done.SetException(new LadderException(result.Status.Code, result.Status.Message));
        }
        try
        {
            QueueWrite(batch, write, Finish).Dispose();
        }
        catch (LadderException refusal)
        {
            done.SetException(refusal);
        }
        return done.Task;
    }
}

public partial class Replica
{
    /// <summary>Sends the batch, which may then be reused. A thread of the pool waits for it.</summary>
    public async Task<IReadOnlyList<Change>> WriteAsync(Batch batch, WriteOptions? write = null)
    {
        using var pending = QueueWrite(batch, write);
        return await Task.Run(pending.Wait).ConfigureAwait(false);
    }
}
