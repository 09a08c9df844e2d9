using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Tickhold.Protocol;

namespace Tickhold.Tests
{
    /// <summary>The parts of the golden file's schema.</summary>
    internal struct SharedPart : IComponent
    {
        public ulong Count;

        public readonly string PartName => "Shared";

        public static readonly (string, bool)[] Schema = { ("Shared", false), ("Own", false), ("Event", true), ("Marker", false) };

        public static ulong Read(ref PackedReader reader)
        {
            ulong count = reader.Unsigned(ushort.MaxValue);
            reader.Text(100);
            return count;
        }

        public void Unpack(ref PackedReader reader) => Count = Read(ref reader);

        public readonly void Pack(PackedWriter writer)
        {
            writer.Unsigned(Count);
            writer.Text("", 100);
        }
    }

    internal struct EventPart : ISignal
    {
        public ulong Count;

        public readonly string PartName => "Event";

        public void Unpack(ref PackedReader reader) => Count = SharedPart.Read(ref reader);

        public readonly void Pack(PackedWriter writer) => writer.Struct(new SharedPart { Count = Count });
    }

    /// <summary>Writes snapshots, region updates and scenes by hand.</summary>
    internal static class Made
    {
        /// <summary>A dash goes 3 units.</summary>
        public static readonly InputRules Rules = new InputRules { StepMicros = 33333, Radius = 307, DashSpeed = 256, DashSteps = 12, DashCooldown = 27 };

        public static View View()
        {
            var view = new View();
            view.SetParts(SharedPart.Schema);
            return view;
        }

        public static byte[] Bytes(Action<PackedWriter> write)
        {
            var writer = new PackedWriter();
            write(writer);
            return writer.Written.ToArray();
        }

        public static void Parts(this PackedWriter writer, params (int Index, IPacked Value)[] parts)
        {
            writer.Unsigned((ulong)parts.Length);
            foreach ((int index, IPacked value) in parts)
            {
                byte[] packed = Bytes(value.Pack);
                writer.Unsigned((ulong)index);
                writer.Unsigned((ulong)packed.Length + 1);
                writer.Bytes(packed);
            }
        }

        /// <summary>Returns a fresh snapshot of entities 1, 2 and so on, in a row from the origin, each with these parts.</summary>
        public static byte[] Fresh(long time, int count, params (int, IPacked)[] parts) => Bytes(writer =>
        {
            writer.Byte(1 | 4);
            writer.Unsigned((ulong)time);
            writer.Unsigned((ulong)count);
            for (int i = 0; i < count; i++)
            {
                writer.Unsigned((ulong)i + 1);
                writer.Signed(32 * i);
                writer.Bytes(new byte[5]);
                writer.Parts(parts);
            }
        });

        /// <summary>Returns a snapshot with parts of the client's own entity alone.</summary>
        public static byte[] Own(long millis, params (int, IPacked)[] parts) => Bytes(writer =>
        {
            writer.Byte(8);
            writer.Unsigned((ulong)millis);
            writer.Parts(parts);
        });

        /// <summary>Returns a scene of rows in which # is a wall.</summary>
        public static string Scene(string[] rows, int left = 0, int top = 0, string more = "")
        {
            string cells = string.Concat(rows);
            var bits = new byte[(cells.Length + 7) / 8];
            for (int i = 0; i < cells.Length; i++)
            {
                bits[i / 8] |= (byte)(cells[i] == '#' ? 1 << i % 8 : 0);
            }
            return FormattableString.Invariant(
                $"{{\"x\":{left},\"y\":{top},\"width\":{rows[0].Length},\"height\":{rows.Length},\"blocked\":\"{Convert.ToBase64String(bits)}\"{more}}}");
        }

        /// <summary>Returns 12 by 12 cells, of which the one at 6, 6 is free.</summary>
        public static string[] Maze(Random random) =>
            Enumerable.Range(0, 12).Select(y => string.Concat(Enumerable.Range(0, 12).Select(x => random.Next(4) > 0 || (x, y) == (6, 6) ? '.' : '#'))).ToArray();

        /// <summary>Does what a player in a maze might in one frame.</summary>
        public static void PlayAtRandom(Walker walker, Random random, int origin)
        {
            Point anywhere = new Point(origin - 1 + random.Next(1400) / 100f, origin - 1 + random.Next(1400) / 100f);
            switch (random.Next(40))
            {
                case 0:
                    walker.Heading = new Point(random.Next(3) - 1, random.Next(3) - 1);
                    break;
                case 1:
                    walker.Heading = (anywhere - walker.At) * 0.2f;
                    break;
                case 2:
                    walker.Heading = default;
                    walker.WalkTo(anywhere);
                    break;
                case 3:
                    walker.Face(anywhere);
                    walker.Dash();
                    break;
            }
        }

        public static Ground Ground(string scene, Regions? regions = null) => new Ground(new Scene(JsonValue.Parse(scene)), regions ?? new Regions(View()));

        public static IEnumerable<JsonValue> Lines(string path) => File.ReadLines(Program.RepositoryFile(path)).Select(line => JsonValue.Parse(line));

        /// <summary>Returns the body of a frame in hexadecimal.</summary>
        public static byte[] BodyOf(JsonValue frame)
        {
            string hex = frame.String;
            var reader = new PackedReader(FromHex(hex));
            reader.Unsigned();
            return reader.Rest.Slice(2).ToArray();
        }

        /// <summary>Returns a copy that is cut short, or has a few bytes changed.</summary>
        public static byte[] Spoiled(byte[] body, Random random)
        {
            byte[] copy = body.Take(random.Next(3) == 0 ? random.Next(body.Length) : body.Length).ToArray();
            for (int changes = random.Next(4); changes > 0 && copy.Length > 0; changes--)
            {
                copy[random.Next(copy.Length)] = (byte)(random.Next(4) == 0 ? 255 : random.Next(256));
            }
            return copy;
        }

        public static byte[] FromHex(string hex) => Enumerable.Range(0, hex.Length / 2).Select(i => Convert.ToByte(hex.Substring(2 * i, 2), 16)).ToArray();

        /// <summary>The bytes that some work allocates.</summary>
        public static long Allocated(Action work, int rounds = 1)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < rounds; i++)
            {
                work();
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }

        /// <summary>Checks that a round of work allocates nothing once it has run for a while.</summary>
        public static void AllocatesNothing(Action round, string what)
        {
            Check.That(Allocated(() => GC.KeepAlive(new object()), 100) > 0, "this runtime counts allocations");
            Allocated(round, 100);
            Check.Equal(0, Allocated(round, 100), "the bytes allocated by " + what);
        }
    }
}
