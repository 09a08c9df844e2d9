using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using Tickhold.Datagrams;
using Tickhold.Protocol;

namespace Tickhold.Tests
{
    /// <summary>A <see cref="FakeServer"/> that has made an offer, with a real UDP port on loopback. The test writes each datagram and piece.</summary>
    internal sealed class FakePort : IDisposable
    {
        public const byte Unhurried = 0, Urgent = 1, Knock = 2, Challenge = 3, Echo = 4;
        public const ushort StreamPiece = 1, AsidePiece = 2, ProbePiece = 3, AnswerPiece = 4;
        private const uint LinkId = 7;

        private static readonly byte[] ClientKeys = Enumerable.Repeat((byte)1, 48).ToArray(), ServerKeys = Enumerable.Repeat((byte)2, 48).ToArray();
        private static readonly byte[] Word = { 1, 2, 3, 4, 5, 6, 7, 8 };

        private readonly Seal sealing = new Seal(ServerKeys), opening = new Seal(ClientKeys);
        private readonly byte[] buffer = new byte[2048];
        private readonly IPEndPoint address;
        private EndPoint peer;
        private Socket socket;

        public FakePort(IPAddress? host = null)
        {
            socket = Bind(new IPEndPoint(host ?? IPAddress.Loopback, 0));
            peer = address = (IPEndPoint)socket.LocalEndPoint;
            Server.Next<Hello>();
            Server.Send(new Welcome { Protocol = 1, RequestIDs = true, Datagrams = true });
            Server.Next<UseDatagrams>();
            Server.Send(new DatagramOffer { Host = address.Address.ToString(), Port = (ushort)address.Port, Link = LinkId, ClientKeys = ClientKeys, ServerKeys = ServerKeys });
            Client.On<Pong>(pong => Pongs.Add((int)pong.Sent));
            TakeUp();
        }

        public FakeServer Server { get; } = new FakeServer();
        public Client Client => Server.Client;

        /// <summary>The Sent of each pong that the client has heard.</summary>
        public List<int> Pongs { get; } = new List<int>();

        /// <summary>That of the last datagram that was sealed.</summary>
        public uint Number { get; set; }

        public static byte[] Framed<T>(T message) where T : IMessage => Made.Bytes(writer => writer.Frame(message));

        public static byte[] Pong(int sent) => Framed(new Pong { Sent = sent });

        public static byte[] At(long offset, IEnumerable<byte> bytes) => Made.Bytes(writer => writer.Unsigned((ulong)offset)).Concat(bytes).ToArray();

        public void TakeUp()
        {
            while (Next()[0] != Knock)
            {
                Check.That(!Client.OnDatagrams, "it is on its connection");
            }
            Send(Sealed(Challenge, Word));
            Client.Until("it takes the challenge", () => Client.OnDatagrams);
            Check.That(Next().SequenceEqual(Word.Prepend(Echo)), "it echoes the challenge");
        }

        public byte[] Sealed(byte kind, byte[] body, uint link = LinkId)
        {
            byte[] datagram = BitConverter.GetBytes(link).Concat(BitConverter.GetBytes(++Number)).Append(kind).Concat(body).Concat(new byte[Seal.TagSize]).ToArray();
            sealing.Close(datagram);
            return datagram;
        }

        public byte[] Span(long offset, IEnumerable<byte> bytes, long acked = 0, byte kind = Unhurried) => Sealed(kind, At(acked, At(offset, bytes)));

        /// <summary>It does not poll the client.</summary>
        public void Send(byte[] datagram) => socket.SendTo(datagram, peer);

        /// <summary>Returns once the client has read all that was sent before, and skips what it has sent.</summary>
        public void Settle()
        {
            Send(Sealed(Challenge, Word));
            while (Next()[0] != Echo)
            {
                Check.That(Client.Error == null, "it goes on");
            }
        }

        /// <summary>Polls the client until it has sent a datagram, and returns the kind and the body.</summary>
        public byte[] Next()
        {
            Client.Until("it sends a datagram", () => socket.Poll(0, SelectMode.SelectRead));
            int size = socket.ReceiveFrom(buffer, ref peer);
            Check.That(opening.TryOpen(buffer.AsSpan(0, size), out ReadOnlySpan<byte> body), "it is sealed");
            return body.ToArray();
        }

        public void Expect(byte kind, long acked, long offset, IEnumerable<byte> bytes) =>
            Check.Equal(BitConverter.ToString(At(acked, At(offset, bytes)).Prepend(kind).ToArray()), BitConverter.ToString(Next()), "the datagram");

        public void ExpectPiece(ushort kind, byte[] body)
        {
            Check.That(Server.TryNext(out Frame piece, skipPings: false), "it has sent a piece");
            Check.Equal((kind, BitConverter.ToString(body)), (piece.Opcode, BitConverter.ToString(piece.Body.ToArray())), "the piece");
        }

        /// <summary>Meanwhile the system answers each datagram with ICMP's "port unreachable". A socket that is connected elsewhere keeps the port.</summary>
        public void WhileUnreachable(Action work)
        {
            socket.Connect(address);
            work();
            socket.Dispose();
            socket = Bind(address);
        }

        public void Dispose()
        {
            Server.Dispose();
            socket.Dispose();
            sealing.Dispose();
            opening.Dispose();
        }

        private static Socket Bind(IPEndPoint to)
        {
            var bound = new Socket(to.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
            bound.Bind(to);
            return bound;
        }
    }
}
