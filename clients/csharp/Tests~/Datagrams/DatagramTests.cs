using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.NetworkInformation;
using System.Threading.Tasks;
using Tickhold.Datagrams;
using Tickhold.Protocol;
using static Tickhold.Tests.FakePort;
using Ping = Tickhold.Protocol.Ping;

namespace Tickhold.Tests
{
    /// <summary>The rules of docs/datagrams.md, one datagram at a time and on a clock that the test moves.</summary>
    internal static class DatagramTests
    {
        private static readonly byte[] None = Array.Empty<byte>(), OnePing = Framed(new Ping());

        [Test]
        private static void TheSealAgreesWithTheVectors()
        {
            static byte[] Hex(JsonValue text) => Made.FromHex(text.String);
            JsonValue file = JsonValue.Parse(File.ReadAllText(Program.RepositoryFile("internal/datagram/testdata/vectors.json")));
            using var seal = new Seal(Hex(file["keys"]));
            Check.That(file["datagrams"].Items.Count > 0, "there are vectors");
            foreach (JsonValue vector in file["datagrams"].Items)
            {
                byte[] plain = Hex(vector["plain"]), datagram = plain.Concat(new byte[Seal.TagSize]).ToArray();
                seal.Close(datagram);
                Check.That(datagram.SequenceEqual(Hex(vector["sealed"])), "it seals " + vector["about"].String);
                Check.That(seal.TryOpen(datagram, out ReadOnlySpan<byte> body) && body.SequenceEqual(plain.AsSpan(Seal.HeaderSize)), "it opens " + vector["about"].String);
            }
        }

        [Test]
        private static void TheReplayWindowAgreesWithASet()
        {
            var (random, window, seen, highest) = (new Random(1), new ReplayWindow(), new HashSet<uint>(), 100u);
            window.Add(highest);
            seen.Add(highest);
            for (int i = 0; i < 20_000; i++)
            {
                uint number = (uint)(highest + random.Next(-70, i % 50 == 0 ? 140 : 3));
                Check.Equal(number + 64 > highest && !seen.Contains(number), window.IsNew(number), $"whether {number} is new after {highest}");
                if (window.IsNew(number))
                {
                    window.Add(number);
                    seen.Add(number);
                    highest = Math.Max(highest, number);
                }
            }
        }

        [Test]
        private static void SpansInAnyOrderMakeTheStream()
        {
            byte[] stream = Enumerable.Range(0, 300).SelectMany(Pong).ToArray();
            for (int seed = 0; seed < 20; seed++)
            {
                var (random, incoming, pongs) = (new Random(seed), new IncomingStream(), 0);
                while (incoming.Received < stream.Length)
                {
                    int offset = (int)Math.Clamp(incoming.Received + random.Next(-50, 3000), 0, stream.Length - 1);
                    incoming.Add(offset, stream.AsSpan(offset, Math.Min(1 + random.Next(20 + 20 * seed), stream.Length - offset)));
                    while (incoming.Frames.TryCut(out Frame frame))
                    {
                        Check.Equal(pongs++, frame.Read<Pong>().Sent, "with the seed " + seed + " the pong");
                    }
                }
                Check.Equal(300, pongs);
            }
        }

        [Test]
        private static void WhatCameEarlyNeedsNoRepeat()
        {
            using var port = new FakePort(HasIPv6() ? IPAddress.IPv6Loopback : null);
            byte[] stream = Pong(1).Concat(Pong(2)).ToArray();
            port.Send(port.Span(20, stream.Skip(20)));
            port.Send(port.Span(9, stream.Skip(9).Take(3)));
            port.Send(port.Span(5, stream.Skip(5).Take(15)));
            port.Settle();
            port.Server.SendFrame(StreamPiece, At(0, stream.Take(5)));
            Check.Equal("1 2", string.Join(" ", port.Pongs));
            port.Expect(Unhurried, stream.Length, 0, None);
        }

        [Test]
        private static void ForgedCutAndReplayedDatagramsHaveNoEffect()
        {
            using var port = new FakePort();
            byte[] old = port.Span(0, Pong(1)), challenge = port.Sealed(Challenge, new byte[8]);
            port.Number += 62;
            port.Settle();
            byte[] good = port.Span(0, Pong(2), kind: Urgent);
            port.Send(old);
            port.Send(port.Sealed(Unhurried, At(0, At(0, Pong(3))), link: 8));
            port.Send(good.Concat(new byte[1400]).ToArray());
            port.Send(challenge);
            Check.Equal(Echo, port.Next()[0]);
            for (int i = 0; i < good.Length; i++)
            {
                port.Send(good.Take(i).ToArray());
                port.Send(good.Select((value, at) => (byte)(at == i ? value ^ 0x40 : value)).ToArray());
                port.Client.Poll();
            }
            Check.Equal(0, port.Pongs.Count);
            port.Send(good);
            port.Expect(Unhurried, Pong(2).Length, 0, None);
            port.Send(good);
            port.Send(port.Sealed(Challenge, new byte[8]));
            Check.Equal(Echo, port.Next()[0], "what follows a replay");
            port.Client.Send(new Ping());
            port.Expect(Urgent, Pong(2).Length, 0, OnePing);
            Check.Equal("2", string.Join(" ", port.Pongs));
        }

        [Test]
        private static void ItRepeatsThenFallsBackAndReturns()
        {
            using var port = new FakePort();
            port.Client.Send(new Ping());
            foreach (int pause in new[] { 0, 25, 50, 100, 150, 150 })
            {
                port.Server.Pass(pause);
                port.Expect(Urgent, 0, 0, OnePing);
            }
            Check.That(port.Client.OnDatagrams && port.Server.Line.FromClient.IsEmpty, "the connection has carried nothing");
            port.Server.Pass(25);
            Check.That(!port.Client.OnDatagrams, "it has given up");
            port.ExpectPiece(StreamPiece, At(0, OnePing));
            port.Server.Pass(1000);
            port.TakeUp();
            port.Client.Send(new Move());
            port.Expect(Unhurried, 0, OnePing.Length, Framed(new Move()));
        }

        [Test]
        private static void AGameThatStallsKeepsItsDatagrams()
        {
            using var port = new FakePort();
            port.Client.Send(new Ping());
            port.Expect(Urgent, 0, 0, OnePing);
            port.Client.On<Pong>(_ =>
            {
                port.Send(port.Span(0, None, acked: OnePing.Length));
                port.Server.Now += 3000;
                port.Client.Send(new Ping());
            });
            port.Send(port.Span(0, Pong(1)));
            port.Client.Until("the scene has loaded", () => port.Pongs.Count > 0);
            Check.That(port.Client.OnDatagrams && port.Server.Line.FromClient.IsEmpty, "it has read the acknowledgement first");
        }

        [Test]
        private static void AnUnreachablePortIsALoss()
        {
            using var port = new FakePort();
            port.WhileUnreachable(() =>
            {
                port.Client.Send(new Ping());
                port.Server.Pass(25);
                port.Client.Send(new Ping());
                port.Server.Pass(475);
                port.ExpectPiece(StreamPiece, At(0, OnePing.Concat(OnePing)));
            });
            port.Server.Pass(1000);
            port.TakeUp();
        }

        [Test]
        private static void ClosingLeavesNothingToDatagrams()
        {
            using var port = new FakePort();
            port.Client.Send(new Ping());
            port.Client.Dispose();
            port.ExpectPiece(StreamPiece, At(0, OnePing));
            Check.That(!port.Client.OnDatagrams, "it is off");
        }

        [Test]
        private static void DatagramsDoNotVouchForTheConnection()
        {
            using var port = new FakePort();
            port.Server.SendFrame(ProbePiece, None);
            port.ExpectPiece(AnswerPiece, None);
            port.Server.Pass(10_000);
            port.ExpectPiece(ProbePiece, None);
            port.Server.SendFrame(AnswerPiece, None);
            port.Server.Pass(10_000);
            port.ExpectPiece(ProbePiece, None);
            port.Send(port.Span(0, Pong(1)));
            port.Settle();
            port.Server.Pass(10_000);
            Check.That(port.Client.Error is ConnectionException, "the silent connection has dropped");
        }

        [Test]
        private static void AnAssetMayComeAnywhereInTheStream()
        {
            byte[] stream = Framed(new AnswerHeader { ID = 1 }).Concat(Framed(new Pong { Sent = 5 })).ToArray();
            byte[] aside = Framed(new AnswerHeader { ID = 2 }).Concat(Framed(new Asset { Name = "a", Size = 1, Data = new byte[] { 9 } })).ToArray();
            for (int cut = 1; cut < stream.Length; cut++)
            {
                using var port = new FakePort();
                Task<Pong> pong = port.Client.SendAndWaitAsync<Pong>(new Ping());
                Task<byte[]> asset = port.Client.AssetAsync("a");
                port.Server.SendFrame(StreamPiece, At(0, stream.Take(cut)));
                port.Server.SendFrame(AsidePiece, aside);
                Check.Equal(9, FakeServer.Result(asset).Single());
                port.Server.SendFrame(StreamPiece, At(cut, stream.Skip(cut)));
                Check.Equal(5, FakeServer.Result(pong).Sent);
            }
        }

        [Test]
        private static void ABadPieceEndsTheClient()
        {
            foreach ((ushort kind, byte[] body) in new[] { (StreamPiece, At(1, None)), (StreamPiece, At(0, OnePing)), (StreamPiece, At(2, OnePing)), (AsidePiece, Pong(1).Skip(1).Take(1).ToArray()), ((ushort)9, None) })
            {
                using var port = new FakePort();
                port.Server.SendFrame(StreamPiece, At(0, Pong(1).Take(1)));
                Check.That(port.Client.Error == null, "a good piece is taken");
                port.Server.SendFrame(kind, body);
                Check.That(port.Client.Error is ProtocolException, $"the piece {kind}, {BitConverter.ToString(body)} is refused");
            }
        }

        [Test]
        private static void AnOptionKeepsItFromAsking()
        {
            using var server = new FakeServer(new ClientOptions { NoDatagrams = true });
            server.Next<Hello>();
            server.Send(new Welcome { Protocol = 1, Datagrams = true });
            server.Client.Send(new Ping());
            server.Next<Ping>();
        }

        [Test]
        private static void SteadyPlayAllocatesOnlyInMonosHmac()
        {
            using var port = new FakePort();
            byte[] unknown = { 1, 0xFF, 0xFF, 0 };
            int moveSize = Framed(new Move()).Length, round = 0;
            // Of each two, the later comes first.
            byte[][] datagrams = Enumerable.Range(0, 500).Select(i => port.Span((i ^ 1) * unknown.Length, unknown, acked: i * moveSize)).ToArray();
            long Play(int rounds)
            {
                long bytes = 0;
                for (int end = round + rounds; round < end; round++)
                {
                    port.Send(datagrams[round]);
                    bytes += Made.Allocated(() =>
                    {
                        port.Server.Pass(16);
                        port.Client.Send(new Move());
                    });
                }
                return bytes;
            }
            using var seal = new Seal(new byte[Seal.KeysSize]);
            var datagram = new byte[40];
            seal.Close(datagram);
            long eachSeal = Type.GetType("Mono.Runtime") == null ? 0 : Made.Allocated(() => seal.Close(datagram));
            Play(400);
            // A round has two datagrams, and a few may come late from the rounds before.
            long allocated = Play(100);
            Check.That(allocated <= 210 * eachSeal, $"{allocated} bytes are those of the seals, at {eachSeal} each");
            Check.That(port.Client.OnDatagrams, "it has had its acknowledgements");
        }

        private static bool HasIPv6() =>
            NetworkInterface.GetAllNetworkInterfaces().SelectMany(card => card.GetIPProperties().UnicastAddresses).Any(own => own.Address.Equals(IPAddress.IPv6Loopback));
    }
}
