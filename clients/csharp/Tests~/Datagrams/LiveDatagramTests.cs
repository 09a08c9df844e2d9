using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using Games.Odd;

namespace Tickhold.Tests
{
    /// <summary>Plays on the node east, whose offer has the DNS name of a relay that the test steers.</summary>
    internal sealed class LiveDatagramTests : IDisposable
    {
        private readonly List<CuttableLine> lines;
        private readonly Client client;
        private long? runs;

        private LiveDatagramTests(string network)
        {
            Steer(network);
            ClientOptions options = Nodes.Options();
            lines = CuttableLine.For(options);
            client = Nodes.Connect("east", options);
            client.Join();
        }

        public void Dispose()
        {
            client.Dispose();
            Steer("good");
        }

        [Test(Live = true)]
        private static void ItSurvivesABadNetworkANewAddressAndAResume()
        {
            using var play = new LiveDatagramTests("bad");
            play.UntilOnlyDatagramsCarry();
            foreach (int size in new[] { 1, 1100, 1200, 4000, 5000, 40_000, 10, 3000, 20_000, 100 })
            {
                play.Mirror(size);
            }
            Check.That(play.client.Finish(play.client.AssetAsync(play.client.Map!.Value.Scene)).Length > 0, "an asset comes");
            Steer("rebind");
            play.UntilOnlyDatagramsCarry();
            Check.Equal(1, play.lines.Count, "the number of connections");

            play.lines[0].CutAt = Array.Empty<byte>();
            play.Mirror(10);
            play.UntilOnlyDatagramsCarry();
            Check.That(play.lines.Count == 2 && play.client.Login!.Value.Resumed, "it has resumed");
        }

        [Test(Live = true)]
        private static void ItCarriesOnWhileDatagramsAreBlockedOrTheGameStalls()
        {
            using var play = new LiveDatagramTests("blocked");
            play.Mirror(10);
            Check.That(!play.client.OnDatagrams, "it is on its connection");
            Steer("good");
            play.UntilOnlyDatagramsCarry();
            Steer("blocked");
            play.Mirror(10);
            play.client.Until("it is on its connection again", () => !play.client.OnDatagrams);
            Steer("good");
            play.UntilOnlyDatagramsCarry();

            // Nothing acknowledges the answer, for longer than the server waits.
            var answer = play.client.RequestAsync(LiveTests.MirrorOf("loading"));
            Thread.Sleep(600);
            Check.Equal(++play.runs, play.client.Finish(answer).Runs);
            play.Mirror(10);
            Check.Equal(1, play.lines.Count, "the number of connections");
        }

        private static void Steer(string network)
        {
            var address = new Uri("tcp://" + Nodes.Address("east-network"));
            using var control = new TcpClient(address.Host, address.Port);
            control.GetStream().Write(Encoding.UTF8.GetBytes(network + "\n"));
            Check.Equal(-1, control.GetStream().ReadByte());
        }

        private void Mirror(int size)
        {
            string text = string.Concat(Enumerable.Range(0, size).Select(i => (char)('a' + i * 7 % 23)));
            Mirrored back = client.Finish(client.RequestAsync(LiveTests.MirrorOf(text)));
            Check.That(back.Mirror.Class == text, "the text is back");
            Check.Equal(runs + 1 ?? back.Runs, back.Runs, "the number of requests that have run");
            runs = back.Runs;
        }

        private void UntilOnlyDatagramsCarry()
        {
            double askAt = 0;
            client.Until("a request and its answer leave the connection idle", () =>
            {
                if (!client.OnDatagrams || client.Now < askAt)
                {
                    return false;
                }
                long before = lines.Sum(line => line.Carried);
                Mirror(10);
                askAt = client.Now + 100; // within the request's rate
                return lines.Sum(line => line.Carried) == before;
            });
        }
    }
}
