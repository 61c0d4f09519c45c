// C#'s part of compare.py.
using System.Diagnostics;
using System.Net.Sockets;
using System.Text;
using Ladder;

const long Step = 9_999_991;
var members = long.Parse(args[2]);
var ids = new string[Math.Max(members / 5 / 100, 1) * 100];
for (var n = 0L; n < ids.Length; ++n) ids[n] = $"player:{n * 2654435761 % members:D9}";
using var store = Store.Open(args[0]);
var board = store.FindBoard("arena");
Trace.Assert(board.All().Count() == members);

PrintMicroseconds(ids.Length, () =>
{
    foreach (var member in ids) board.Rank(member);
});
var score = 1L;
PrintMicroseconds(ids.Length / 100, () =>
{
    var batch = new Batch();
    for (var first = 0; first < ids.Length; first += 100)
    {
        batch.Clear();
        for (var i = 0; i < 100; ++i) batch.Submit(board, ids[first + i], score + i * Step);
        store.Write(batch);
        score = (score + 618033989) % Step;
    }
});

using var client = new Socket(AddressFamily.Unix, SocketType.Stream, ProtocolType.Unspecified);
client.Connect(new UnixDomainSocketEndPoint(args[1]));
var reply = new byte[100];
foreach (var adds in new[] { false, true })
{
    PrintMicroseconds(ids.Length / 20, () =>
    {
        var command = adds ? $"ZADD arena {++score} " : "ZREVRANK arena ";
        foreach (var member in ids[..(ids.Length / 20)])
        {
            client.Send(Encoding.UTF8.GetBytes(command + member + "\r\n"));
            Trace.Assert(client.Receive(reply) > 0 && reply[0] == ':');
        }
    });
}

static void PrintMicroseconds(int calls, Action work)
{
    work();
    var start = Stopwatch.GetTimestamp();
    work();
    Console.WriteLine(Stopwatch.GetElapsedTime(start).TotalMicroseconds / calls);
}
