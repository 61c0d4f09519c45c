namespace Ladder;

/// <summary>
/// Operations on any boards of one store that commit together or not at all, in order. One thread
/// fills it at a time.
/// </summary>
public sealed unsafe partial class Batch
{
    private readonly Arena a = new();

    public int Count => Operations.Count;
    internal List<NativeOperation> Operations { get; } = [];

    /// <summary>It keeps some memory for the next operations.</summary>
    public void Clear()
    {
        a.Reset();
        Operations.Clear();
    }

    private void Append<T>(int kind, T arguments) where T : unmanaged
    {
        var operation = new NativeOperation { StructSize = sizeof(NativeOperation), Kind = kind };
        *(T*)&operation.Arguments = arguments;
        Operations.Add(operation);
    }
}
