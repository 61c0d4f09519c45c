using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Ladder;

// The arguments that are functions.
internal sealed unsafe partial class Arena
{
    private readonly List<Callback> callbacks = [];
    private CancellationToken cancellation;

    public NativeFunction Visitor<T>(Func<T, bool>? visit, Func<nint, T> unpack) =>
        visit is null ? default : Add(new(argument => visit(unpack(argument)), false));

    public NativeFunction Listener<T>(Action<T>? listen, Func<nint, T> unpack) =>
        listen is null ? default : Add(new(Always(argument => listen(unpack(argument))), true));

    public NativeFunction Clock(Func<DateTimeOffset>? clock) =>
        clock is null ? default : Add(new(Always(now => *(long*)now = clock().ToUnixTimeMilliseconds()), true));

    public NativeFunction TransactionBody(Action<Transaction> body) => Add(new(Always(handle =>
    {
        using var transaction = new Transaction(handle);
        body(transaction);
    }), false));

    // Makes the token stop the work too.
    public Func<Progress, bool>? Watch(Func<Progress, bool>? progress, CancellationToken token)
    {
        token.ThrowIfCancellationRequested();
        cancellation = token;
        if (!token.CanBeCanceled) return progress;
        return now => !token.IsCancellationRequested && (progress is null || progress(now));
    }

    private static Func<nint, bool> Always(Action<nint> action) => argument =>
    {
        action(argument);
        return true;
    };

    private NativeFunction Add(Callback callback)
    {
        callbacks.Add(callback);
        return new() { Call = &Callback.Call, Context = callback.Context, Keep = &Callback.KeepFromC };
    }
}

// No exception crosses the library. That of a function on the store's own threads is counted in
// Store.Health, and any other is thrown again once the call has returned.
internal sealed class Callback
{
    private readonly Func<nint, bool> function;
    private readonly bool inBackground;
    private int holders = 1;

    public Callback(Func<nint, bool> function, bool inBackground)
    {
        this.function = function;
        this.inBackground = inBackground;
        Context = GCHandle.ToIntPtr(GCHandle.Alloc(this));
    }

    public nint Context { get; }
    public ExceptionDispatchInfo? Thrown { get; private set; }

    [UnmanagedCallersOnly]
    public static byte Call(nint context, nint argument)
    {
        var callback = At(context);
        try
        {
            callback.Thrown = null;  // Of an earlier run of a transaction.
            return Convert.ToByte(callback.function(argument));
        }
        catch (Exception thrown)
        {
            if (!callback.inBackground) callback.Thrown = ExceptionDispatchInfo.Capture(thrown);
            return 0;
        }
    }

    [UnmanagedCallersOnly]
    public static void KeepFromC(nint context, int change) => At(context).Keep(change);

    public void Keep(int change)
    {
        if (Interlocked.Add(ref holders, change) == 0) GCHandle.FromIntPtr(Context).Free();
    }

    private static Callback At(nint context) => (Callback)GCHandle.FromIntPtr(context).Target!;
}
