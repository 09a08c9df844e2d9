using System;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Tickhold.Datagrams;
using Tickhold.Protocol;

namespace Tickhold.Tests
{
    /// <summary>What datagrams cost. It is part of the test program's mode "bench".</summary>
    internal static class DatagramTimes
    {
        private const int Samples = 21;

        /// <summary>The node, if there is one, runs the demo with UDP on.</summary>
        public static void Print(string? node)
        {
            using var seal = new Seal(new byte[Seal.KeysSize]);
            foreach (byte[] datagram in new[] { new byte[100], new byte[Seal.MaxDatagram] })
            {
                seal.Close(datagram);
                Crowd.Measure($"seal or open {datagram.Length} bytes, which allocates {Made.Allocated(() => seal.Close(datagram))}", () => seal.Close(datagram));
            }
            foreach (bool udp in node == null ? Array.Empty<bool>() : new[] { false, true, false, true })
            {
                using var client = new Client(node!, new ClientOptions { NoDatagrams = !udp });
                client.Join();
                client.Until("it has its carrier", () => client.OnDatagrams == udp);
                double snapshot = Median(() => Snapshot(client)), trip = Median(() => RoundTrip(client));
                Console.WriteLine(FormattableString.Invariant($"  datagrams {client.OnDatagrams}: median round trip {trip:0.000} ms, poll with a snapshot {snapshot:0.000} ms"));
            }
        }

        private static double Median(Func<double> take) => Enumerable.Range(0, Samples).Select(_ => take()).OrderBy(time => time).ElementAt(Samples / 2);

        private static double RoundTrip(Client client)
        {
            Thread.Sleep(200); // within the request's rate
            var watch = Stopwatch.StartNew();
            Task<Pong> pong = client.SendAndWaitAsync<Pong>(new Ping());
            while (!pong.IsCompleted)
            {
                Thread.Yield();
                client.Poll();
            }
            pong.GetAwaiter().GetResult();
            return watch.Elapsed.TotalMilliseconds;
        }

        private static double Snapshot(Client client)
        {
            for (long before = client.View.Time; client.Error == null; Thread.Sleep(2))
            {
                var watch = Stopwatch.StartNew();
                client.Poll();
                if (client.View.Time != before)
                {
                    return watch.Elapsed.TotalMilliseconds;
                }
            }
            throw client.Error;
        }
    }
}
