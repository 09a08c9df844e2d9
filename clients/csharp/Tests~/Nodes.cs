using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Tickhold.Protocol;

namespace Tickhold.Tests
{
    /// <summary>The nodes that nodes_test.go starts, and ways to play on them.</summary>
    internal static class Nodes
    {
        private static readonly TimeSpan Patience = TimeSpan.FromMinutes(2);

        public static string Address(string name) => JsonValue.Parse(Environment.GetEnvironmentVariable("TICKHOLD_TEST_NODES")!).Members[name].String;

        public static ClientOptions Options() => new ClientOptions { TrustedCertificates = Address("trusted"), ConnectTimeout = Patience, Silence = Patience };

        public static Client Connect(string node, ClientOptions? options = null) => new Client(Address(node), options ?? Options());

        public static string NewDevice() => Guid.NewGuid().ToString("N");

        public static string NewName() => "Net" + string.Concat(Guid.NewGuid().ToByteArray().Take(7).Select(number => (char)('a' + number % 26)));

        public static void Until(this Client client, string what, Func<bool> holds)
        {
            var waited = Stopwatch.StartNew();
            for (client.Poll(); !holds(); client.Poll())
            {
                Check.That(waited.Elapsed < Patience && client.Error == null, $"{what} ({client.Error})");
                Thread.Sleep(2);
            }
        }

        public static void Finish(this Client client, Task task)
        {
            client.Until("the task ends", () => task.IsCompleted);
            task.GetAwaiter().GetResult();
        }

        public static T Finish<T>(this Client client, Task<T> task)
        {
            client.Finish((Task)task);
            return task.Result;
        }

        public static EnterWorld Join(this Client client)
        {
            client.Finish(client.GuestLoginAsync(NewDevice()));
            Character character = client.Finish(client.CreateAsync(new CreateCharacter { Name = NewName(), Faction = "hearth" }));
            EnterWorld map = client.Finish(client.SelectAsync(character.ID));
            client.Finish(client.ReadyAsync());
            return map;
        }
    }

    /// <summary>A real connection that a test can cut.</summary>
    internal sealed class CuttableLine : ITransport
    {
        private readonly ITransport inner;

        public CuttableLine(Uri address) => inner = SocketTransport.Factory(Nodes.Options())(address);

        /// <summary>Once these bytes come, they are lost and the connection with them.</summary>
        public byte[]? CutAt { get; set; }

        /// <summary>The bytes that have passed, both ways.</summary>
        public long Carried { get; private set; }

        public bool IsOpen => inner.IsOpen;

        /// <summary>Has a client make such connections, and returns the list that they go to.</summary>
        public static List<CuttableLine> For(ClientOptions options)
        {
            var lines = new List<CuttableLine>();
            options.Transport = address =>
            {
                lines.Add(new CuttableLine(address));
                return lines.Last();
            };
            return lines;
        }

        public int Receive(Span<byte> buffer)
        {
            int count = inner.Receive(buffer);
            Carried += count;
            return CutAt != null && buffer.Slice(0, count).IndexOf(CutAt) >= 0 ? throw new IOException("cut") : count;
        }

        public void Send(ReadOnlySpan<byte> bytes)
        {
            Carried += bytes.Length;
            inner.Send(bytes);
        }

        public void Dispose() => inner.Dispose();
    }
}
