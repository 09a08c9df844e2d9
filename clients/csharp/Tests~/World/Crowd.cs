using System;
using System.Diagnostics;
using System.Linq;

namespace Tickhold.Tests
{
    /// <summary>1,000 entities that all move in each snapshot. One in 10 turns, one in 20 changes a component, and one in 100 signals.</summary>
    internal sealed class Crowd
    {
        private const int Size = 1000, Millis = 33;

        private readonly Interpolator others;
        private readonly byte[][] snapshots = Enumerable.Range(0, 20).Select(Snapshot).ToArray();
        private int round;

        public Crowd()
        {
            others = new Interpolator(View);
            View.OnSignal<EventPart>((_, signal) => Heard += signal.Count);
            View.OnChange<SharedPart>(entity => Heard += entity.Get<SharedPart>().Count);
            View.Apply(Made.Fresh(1_800_000_000_000, Size, (0, new SharedPart())));
        }

        public View View { get; } = Made.View();

        public ulong Heard { get; private set; }

        /// <summary>Prints the time of each part of a frame. It is the test program's mode "bench".</summary>
        public static void Benchmark()
        {
            Console.WriteLine(Type.GetType("Mono.Runtime") == null ? ".NET" : "Mono");
            Measure("decode a snapshot of 1,000 entities", new Crowd().Decode);
            Measure("decode it, keep its poses and place all for one frame", new Crowd().Frame);
        }

        public void Frame()
        {
            Decode();
            others.Receive(round * (double)Millis, Millis);
            others.Advance(round * (double)Millis);
        }

        public static void Measure(string what, Action work)
        {
            const int Batch = 2000;
            double Time()
            {
                var watch = Stopwatch.StartNew();
                for (int i = 0; i < Batch; i++)
                {
                    work();
                }
                return watch.Elapsed.TotalMilliseconds / Batch;
            }
            // .NET compiles hot code anew after a while.
            for (var warming = Stopwatch.StartNew(); warming.ElapsedMilliseconds < 1000;)
            {
                Time();
            }
            double[] times = Enumerable.Range(0, 11).Select(_ => Time()).OrderBy(time => time).ToArray();
            Console.WriteLine(FormattableString.Invariant($"  {what}: median {times[5]:0.0000} ms, from {times[0]:0.0000} to {times[10]:0.0000}"));
        }

        private static byte[] Snapshot(int round) => Made.Bytes(writer =>
        {
            writer.Byte(0);
            writer.Unsigned(Millis);
            for (int i = round; i < Size + round; i++)
            {
                if (i % 10 != 0)
                {
                    // The step changes by one in x, to and fro.
                    writer.Byte((byte)(112 + (round % 2 == 0 ? 1 : -1)));
                    continue;
                }
                writer.Byte((byte)(240 | 1 | 4 | (i % 20 == 0 ? 8 : 0)));
                writer.Signed(5);
                writer.Signed(-3);
                writer.Byte((byte)i);
                if (i % 100 == 0)
                {
                    writer.Parts((0, new SharedPart { Count = (ulong)i }), (2, new EventPart { Count = 1 }));
                }
                else if (i % 20 == 0)
                {
                    writer.Parts((0, new SharedPart { Count = (ulong)i }));
                }
            }
        });

        private void Decode() => View.Apply(snapshots[round++ % snapshots.Length]);
    }
}
