using System.Buffers;
using System.Text;
using System.Text.Unicode;

namespace Ladder;

/// <summary>
/// An argument that is an id, a name or metadata: a string, a byte array or a span of either.
/// Ids come back as strings, in which each byte that is not UTF-8 is a character from U+DC80 to
/// U+DCFF. Such a string stands for the same bytes when it is passed in again.
/// </summary>
public readonly ref struct Bytes
{
    private const int FirstEscape = 0xDC00;

    private readonly ReadOnlySpan<byte> bytes;
    private readonly ReadOnlySpan<char> characters;

    private Bytes(ReadOnlySpan<byte> bytes, ReadOnlySpan<char> characters)
    {
        this.bytes = bytes;
        this.characters = characters;
        IsPresent = true;
    }

    internal bool IsPresent { get; }
    internal int MostBytes => checked(bytes.Length + 3 * characters.Length);

    public static implicit operator Bytes(string? text) => text is null ? default : new([], text);
    public static implicit operator Bytes(byte[]? bytes) => bytes is null ? default : new(bytes, []);
    public static implicit operator Bytes(ReadOnlySpan<char> text) => new([], text);
    public static implicit operator Bytes(ReadOnlySpan<byte> bytes) => new(bytes, []);
    public static implicit operator Bytes(Span<byte> bytes) => new(bytes, []);

    /// <summary>The bytes that an id stands for.</summary>
    public static byte[] Encode(Bytes id)
    {
        var encoded = new byte[id.MostBytes];
        return encoded[..id.CopyTo(encoded)];
    }

    /// <summary>The string that stands for these bytes.</summary>
    public static string Decode(ReadOnlySpan<byte> id)
    {
        if (Utf8.IsValid(id)) return Encoding.UTF8.GetString(id);
        var text = new char[id.Length];
        var length = 0;
        while (true)
        {
            var status = Utf8.ToUtf16(id, text.AsSpan(length), out var read, out var written, false);
            length += written;
            if (status == OperationStatus.Done) return new(text, 0, length);
            text[length++] = (char)(FirstEscape + id[read]);
            id = id[(read + 1)..];
        }
    }

    internal int CopyTo(Span<byte> to)
    {
        bytes.CopyTo(to);
        var length = bytes.Length;
        for (var rest = characters; !rest.IsEmpty;)
        {
            var status = Utf8.FromUtf16(rest, to[length..], out var read, out var written, false);
            length += written;
            if (status == OperationStatus.Done) break;
            if (rest[read] - FirstEscape is < 0x80 or > 0xFF)
                throw new ArgumentException("the text holds half of a surrogate pair");
            to[length++] = (byte)rest[read];
            rest = rest[(read + 1)..];
        }
        return length;
    }
}
