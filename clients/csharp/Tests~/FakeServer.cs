using System;
using System.Collections.Generic;
using System.IO;
using System.Threading.Tasks;
using Tickhold.Protocol;

namespace Tickhold.Tests
{
    /// <summary>A server's side in memory, with a clock that the test moves. Each send polls the client.</summary>
    internal sealed class FakeServer : IDisposable
    {
        public FakeServer(ClientOptions? options = null, string address = "ws://first.test:7480")
        {
            options ??= new ClientOptions();
            options.Clock = () => Now;
            options.Transport = to =>
            {
                Lines.Add(new FakeLine(to) { IsOpen = Accepts });
                return Line;
            };
            Client = new Client(address, options);
            Client.Poll();
        }

        public Client Client { get; }
        public double Now { get; set; } = 1000;
        public bool Accepts { get; set; } = true;
        public List<FakeLine> Lines { get; } = new List<FakeLine>();
        public FakeLine Line => Lines[Lines.Count - 1];

        /// <summary>The header of the latest message that was taken, or zero.</summary>
        public RequestHeader Header { get; private set; }

        public static FakeServer LoggedIn(ClientOptions? options = null, Schema schema = default, string address = "ws://first.test:7480")
        {
            var server = new FakeServer(options, address);
            server.LogIn(schema).GetAwaiter().GetResult();
            return server;
        }

        public static T Result<T>(Task<T> task)
        {
            Check.That(task.IsCompleted, "the task has ended");
            return task.GetAwaiter().GetResult();
        }

        public Task<LoggedIn> LogIn(Schema schema)
        {
            Task<LoggedIn> login = Client.GuestLoginAsync("device");
            Next<Hello>();
            Send(new Welcome { Protocol = 1, RequestIDs = true });
            Next<GuestLogin>();
            Send(schema);
            Answer(new LoggedIn { ResumeToken = "token", GraceMillis = 60_000 });
            Check.That(login.IsCompleted, "the login has ended");
            return login;
        }

        public void Pass(double millis)
        {
            Now += millis;
            Client.Poll();
        }

        public void Send<T>(T message) where T : struct, IMessage
        {
            var body = new PackedWriter();
            message.Write(body);
            SendFrame(message.Opcode, body.Written);
        }

        /// <summary>Answers the latest message that was taken.</summary>
        public void Answer<T>(T message) where T : struct, IMessage
        {
            Send(new AnswerHeader { ID = Header.ID });
            Send(message);
        }

        public void SendFrame(ushort opcode, ReadOnlySpan<byte> body)
        {
            var frame = new PackedWriter();
            frame.Unsigned((ulong)body.Length);
            frame.Bytes(BitConverter.GetBytes(opcode));
            frame.Bytes(body);
            Line.ToClient.Put(frame.Written, wait: false);
            Client.Poll();
        }

        public void Drop()
        {
            Line.ToClient.End(new IOException("cut"));
            Client.Poll();
        }

        /// <summary>Takes the client's next message, which must be a T. Pings are passed over, unless T is Ping.</summary>
        public T Next<T>() where T : struct, IMessage
        {
            Check.That(TryNext(out Frame frame, skipPings: Opcodes.Of<T>() != Opcodes.Of<Ping>()), $"the client has sent a {typeof(T)}");
            Check.Equal(Opcodes.Of<T>(), frame.Opcode, "the opcode of " + typeof(T));
            return frame.Read<T>();
        }

        public bool TryNext(out Frame frame, bool skipPings = true)
        {
            Header = default;
            while (Line.FromClient.TryCut(out frame))
            {
                if (frame.Is(out RequestHeader header))
                {
                    Header = header;
                }
                else if (!skipPings || !frame.Holds<Ping>())
                {
                    return true;
                }
            }
            return false;
        }

        public void Dispose() => Client.Dispose();
    }

    internal sealed class FakeLine : ITransport
    {
        public FakeLine(Uri address) => Address = address;

        public Uri Address { get; }
        public ByteQueue ToClient { get; } = new ByteQueue(16 << 20);
        public FrameBuffer FromClient { get; } = new FrameBuffer();
        public bool IsOpen { get; set; }
        public bool IsDisposed { get; private set; }

        public int Receive(Span<byte> buffer) => ToClient.Take(buffer, wait: false);

        public void Send(ReadOnlySpan<byte> bytes) => FromClient.Append(bytes);

        public void Dispose() => IsDisposed = true;
    }
}
