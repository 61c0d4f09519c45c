using System.Runtime.InteropServices;

namespace Ladder;

internal static partial class Native
{
    private const string LibraryName = "ladder_c";

    [DllImport(LibraryName)]
    internal static extern void ladder_free(nint given);
}

internal readonly unsafe struct NativeBytes(byte* data, long size)
{
    public readonly byte* Data = data;
    public readonly long Size = size;

    public ReadOnlySpan<byte> Span => new(Data, (int)Size);
}

internal readonly unsafe struct NativeList(void* items, long count)
{
    public readonly void* Items = items;
    public readonly long Count = count;
}

internal readonly struct NativeTarget(nint handle, NativeBytes name)
{
    public readonly nint Handle = handle;
    public readonly NativeBytes Name = name;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeFunction
{
    public delegate* unmanaged<nint, nint, byte> Call;
    public nint Context;
    public delegate* unmanaged<nint, int, void> Keep;
}

[StructLayout(LayoutKind.Sequential)]
internal struct NativeOperation
{
    public long StructSize;
    public int Kind;
    public NativeArguments Arguments;
}
