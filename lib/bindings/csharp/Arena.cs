using System.Runtime.InteropServices;

namespace Ladder;

// Holds the C structs of one call or of one batch, and keeps alive what they refer to.
internal sealed unsafe partial class Arena : IDisposable
{
    private const int FirstChunkBytes = 1 << 10;
    private const int MostChunkBytes = 64 << 10;

    [ThreadStatic] private static Arena? spare;

    private readonly List<byte[]> chunks = [];  // The collector never moves them.
    private readonly List<object> held = [];
    private int used;  // Of the last chunk.
    private nint* result;

    public byte** Message { get; private set; }

    public static Arena Begin()
    {
        var arena = spare ?? new Arena();
        spare = null;
        arena.Message = (byte**)arena.Take<nint>();
        return arena;
    }

    public void Check(Code code)
    {
        foreach (var callback in callbacks) callback.Thrown?.Throw();
        if (code == Code.Ok) return;
        if (code == Code.Cancelled) cancellation.ThrowIfCancellationRequested();
        throw new LadderException(code, Marshal.PtrToStringUTF8((nint)(*Message)) ?? "out of memory");
    }

    // Ends the call.
    public void Dispose()
    {
        if (*Message != null) Native.ladder_free((nint)(*Message));
        if (result != null) Native.ladder_free(*result);
        foreach (var callback in callbacks) callback.Keep(-1);
        callbacks.Clear();
        result = null;
        cancellation = default;
        Reset();
        spare = this;
    }

    // Keeps the last chunk, unless that was made for one large value.
    public void Reset()
    {
        var keepsLast = chunks.Count > 0 && chunks[^1].Length <= MostChunkBytes;
        chunks.RemoveRange(0, chunks.Count - (keepsLast ? 1 : 0));
        if (keepsLast) Array.Clear(chunks[0], 0, used);
        used = 0;
        held.Clear();
    }

    public T* Take<T>() where T : unmanaged => (T*)Allocate(sizeof(T));

    // The place for a block that is freed at the end of the call.
    public T** TakeResult<T>() where T : unmanaged => (T**)(result = Take<nint>());

    public T* Copy<T>(T value) where T : unmanaged
    {
        var copy = Take<T>();
        *copy = value;
        return copy;
    }

    public NativeList List(int count, int itemBytes) => new(Allocate(checked(count * itemBytes)), count);

    public NativeBytes Text(Bytes text) => text.IsPresent ? OptionalText(text) : throw new ArgumentNullException(nameof(text));

    public NativeBytes OptionalText(Bytes text)
    {
        if (!text.IsPresent) return default;
        var data = Allocate(text.MostBytes);
        return new(data, text.CopyTo(new Span<byte>(data, text.MostBytes)));
    }

    // A handle that another thread disposes of meanwhile gives an error, so it needs no count here.
    public nint Hold(Resource resource)
    {
        ObjectDisposedException.ThrowIf(resource.Handle.IsClosed, resource);
        if (held.Count == 0 || held[^1] != resource) held.Add(resource);
        return resource.Handle.DangerousGetHandle();
    }

    public NativeTarget Target(Target target) =>
        target.Resource is null ? new(0, Text(target.Name)) : new(Hold(target.Resource), default);

    public NativeList Operations(Batch batch)
    {
        held.Add(batch);
        var list = List(batch.Count, sizeof(NativeOperation));
        batch.Operations.CopyTo(new Span<NativeOperation>(list.Items, batch.Count));
        return list;
    }

    // Zeroed, and with an address even if it has no size.
    private byte* Allocate(int bytes)
    {
        bytes = checked(bytes + 8) & ~7;
        var size = chunks.Count > 0 ? chunks[^1].Length : 0;
        if (bytes > size - used)
        {
            size = Math.Max(bytes, (int)Math.Clamp(2L * size, FirstChunkBytes, MostChunkBytes));
            chunks.Add(GC.AllocateArray<byte>(size, pinned: true));
            used = 0;
        }
        used += bytes;
        return (byte*)Marshal.UnsafeAddrOfPinnedArrayElement(chunks[^1], used - bytes);
    }
}
