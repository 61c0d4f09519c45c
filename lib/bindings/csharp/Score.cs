using System.Globalization;
using System.Runtime.InteropServices;

namespace Ladder;

/// <summary>One value for each of a board's columns, in raw units.</summary>
[StructLayout(LayoutKind.Sequential)]
public unsafe struct Score : IEquatable<Score>
{
    private const int Room = 7;

    private byte count;
    private fixed byte isDouble[Room];
    private fixed long bits[Room];

    public readonly int Count => count;

    public static implicit operator Score(long value) => default(Score).Append(value);
    public static implicit operator Score(double value) => default(Score).Append(value);
    public static bool operator ==(Score left, Score right) => left.Equals(right);
    public static bool operator !=(Score left, Score right) => !left.Equals(right);

    /// <summary>The score with one more column.</summary>
    public readonly Score Append(long value) => Append(value, 0);
    /// <summary>The score with one more column.</summary>
    public readonly Score Append(double value) => Append(BitConverter.DoubleToInt64Bits(value), 1);

    public readonly bool IsDouble(int column = 0) =>
        (uint)column < count ? isDouble[column] != 0 : throw new ArgumentOutOfRangeException(nameof(column));

    /// <summary>A double is cut toward zero.</summary>
    public readonly long AsInt(int column = 0) => IsDouble(column) ? (long)AsDouble(column) : bits[column];

    /// <summary>An integer is rounded.</summary>
    public readonly double AsDouble(int column = 0) =>
        IsDouble(column) ? BitConverter.Int64BitsToDouble(bits[column]) : bits[column];

    /// <summary>By types and bits, so 3 differs from 3.0.</summary>
    public readonly bool Equals(Score other) => Raw(in this).SequenceEqual(Raw(in other));
    public override readonly bool Equals(object? obj) => obj is Score other && Equals(other);
    public override readonly int GetHashCode() => HashCode.Combine(count, bits[0], bits[1]);

    /// <summary>The raw units. BoardView.FormatScore also knows decimals and times.</summary>
    public override readonly string ToString()
    {
        var columns = new string[count];
        for (var i = 0; i < count; ++i)
            columns[i] = Convert.ToString(IsDouble(i) ? AsDouble(i) : (object)AsInt(i), CultureInfo.InvariantCulture)!;
        return string.Join(',', columns);
    }

    private static ReadOnlySpan<byte> Raw(in Score score) => MemoryMarshal.AsBytes(new ReadOnlySpan<Score>(in score));

    private readonly Score Append(long value, byte kind)
    {
        var longer = this;
        // The library refuses a score that has this many.
        if (count == Room) return longer;
        longer.isDouble[count] = kind;
        longer.bits[longer.count++] = value;
        return longer;
    }
}
