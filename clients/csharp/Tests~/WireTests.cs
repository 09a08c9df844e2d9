using System;
using System.Collections;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using Games.Golden;
using Tickhold.Protocol;

namespace Tickhold.Tests
{
    internal static class WireTests
    {
        private static JsonValue[] Golden(string kind)
        {
            JsonValue[] lines = File.ReadLines(Program.RepositoryFile("gateway/wire/testdata/golden.jsonl"))
                .Select(JsonValue.Parse).Where(line => line["kind"].String == kind).ToArray();
            Check.That(lines.Length > 0, "there are lines of the kind " + kind);
            return lines;
        }

        private static byte[] BytesOf(JsonValue line) => Made.FromHex(line["frame"].String);

        /// <summary>Feeds the frame a byte at a time, as a slow line may.</summary>
        private static T Read<T>(JsonValue line) where T : struct, IMessage
        {
            var frames = new FrameBuffer();
            foreach (byte next in BytesOf(line))
            {
                Check.That(!frames.TryCut(out _), "no frame is cut early");
                frames.Room()[0] = next;
                frames.Filled(1);
            }
            Check.That(frames.TryCut(out Frame frame) && frame.Holds<T>(), "the frame is whole");
            return frame.Read<T>();
        }

        private static void CheckValue(JsonValue want, object got)
        {
            switch (got)
            {
                case string text:
                    Check.Equal(want.String, text);
                    break;
                case bool truth:
                    Check.Equal(want.Bool, truth);
                    break;
                case float or double:
                    Check.Equal(want.Number, Convert.ToDouble(got, CultureInfo.InvariantCulture));
                    break;
                case IFormattable integer:
                    Check.Equal(want.ToString().Trim('"', 'n'), integer.ToString(null, CultureInfo.InvariantCulture));
                    break;
                case IList list:
                    Check.Equal(want.Items.Count, list.Count);
                    Enumerable.Range(0, list.Count).ToList().ForEach(i => CheckValue(want[i], list[i]));
                    break;
                default:
                    want.Members.ToList().ForEach(member => CheckValue(member.Value,
                        got.GetType().GetFields().Single(field => field.Name.Equals(member.Key, StringComparison.OrdinalIgnoreCase)).GetValue(got)));
                    break;
            }
        }

        [Test]
        private static void GoldenMessagesAreReadAndWrittenExactly()
        {
            foreach (JsonValue line in Golden("message"))
            {
                IMessage message = line["name"].String switch
                {
                    "goldenFields" => Read<GoldenFields>(line),
                    "Move" => Read<Move>(line),
                    "Place" => Read<Place>(line),
                    "Hello" => Read<Hello>(line),
                    "Register" => Read<Register>(line),
                    _ => Read<LogoutConfirm>(line),
                };
                CheckValue(line["value"], message);
                var writer = new PackedWriter();
                writer.Frame(message);
                Check.Equal(BitConverter.ToString(BytesOf(line)), BitConverter.ToString(writer.Written.ToArray()));
            }
        }

        [Test]
        private static void MalformedGoldenFramesAreRefused() =>
            Array.ForEach(Golden("malformed"), line => Check.Throws<ProtocolException>(() => Read<GoldenFields>(line)));

        [Test]
        private static void TheGoldenSchemaFits() =>
            Check.Equal("", string.Join("\n", SchemaFit.Compare(Read<Schema>(Golden("schema")[0]), GameTypes.All)));

        [Test]
        private static void WhatCannotTravelIsThrownToItsSender()
        {
            foreach (IMessage message in new IMessage[]
            {
                new GoldenFields { F32 = float.NaN }, new GoldenFields { Text = new string('é', 81) }, new GoldenFields { List = new int[4] },
                new Ping { Sent = double.PositiveInfinity }, new Warp { Name = new string('x', 64 << 10) },
            })
            {
                Check.Throws<ArgumentException>(() => new PackedWriter().Frame(message));
            }
        }

        [Test]
        private static void BadJsonIsRefused()
        {
            string[] texts = { "", "{", "[1,]", "{\"a\":1,}", "{a:1}", "01", "1.", "-", "1e", "nul", "\"a", "\"\\x\"", "\"\\u12\"", "\"\\", "\"\n\"", "1 2", new string('[', 100_000) };
            Array.ForEach(texts, text => Check.Throws<ProtocolException>(() => JsonValue.Parse(text)));
            Check.Throws<ProtocolException>(() => JsonValue.Parse("{\"request\":65536}").To<Refused>());
            Check.Throws<ProtocolException>(() => JsonValue.Parse("{\"code\":1}").To<Refused>());
            Check.Equal("é🐇\t/", JsonValue.Parse(" { \"a\" : [ -1.5e+2 , \"\\u00e9\\ud83d\\udc07\\t\\/\" ] } ")["a"][1].String);
        }

        [Test]
        private static void NumbersComeBackInAnyCulture()
        {
            var comma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            (comma.NumberFormat.NumberDecimalSeparator, comma.NumberFormat.NegativeSign) = (",", "~");
            CultureInfo before = CultureInfo.CurrentCulture;
            CultureInfo.CurrentCulture = comma;
            var random = new Random(1);
            for (int i = 0; i < 1000; i++)
            {
                double number = (random.NextDouble() - 0.5) * Math.Pow(10, random.Next(-20, 20));
                Check.Equal(number, JsonValue.Parse(Json.Number(number).ToString()).Number);
                Check.Equal(-i, JsonValue.Parse(Json.Signed(-i).ToString()).Int32);
            }
            CultureInfo.CurrentCulture = before;
        }

        [Test]
        private static void ADamagedStreamThrowsNothingOutOfPoll()
        {
            byte[] stream = Golden("schema").Concat(Golden("message")).Concat(Golden("snapshot").Take(5)).SelectMany(BytesOf).ToArray();
            var random = new Random(2);
            int broken = 0;
            for (int i = 0; i < 200; i++)
            {
                using var server = new FakeServer();
                byte[] damaged = stream.ToArray();
                damaged[random.Next(damaged.Length)] = (byte)random.Next(256);
                server.Line.ToClient.Put(damaged, wait: false);
                server.Client.Poll();
                broken += server.Client.Error is ProtocolException ? 1 : 0;
            }
            Check.That(broken > 0, "some damage ends the client");
        }

        [Test]
        private static void TheLibraryUsesNoReflectionAndNoPackage()
        {
            string[] names = { "Activator", "MemberInfo", "MethodInfo", "FieldInfo", "PropertyInfo", "Assembly", "GetMethod", "GetField", "MakeGenericType", "Marshal", "System.Linq.Expressions", "CallSite" };
            // An assembly's metadata has the name of each type and method that it uses.
            string Found(Type of) => string.Join(" ", names.Where(name => File.ReadAllBytes(of.Assembly.Location).AsSpan().IndexOf(Encoding.ASCII.GetBytes($"\0{name}\0")) >= 0));
            Check.That(Found(typeof(WireTests)).Contains("Activator", StringComparison.Ordinal), "the tests' own reflection is seen");
            Check.Equal("", Found(typeof(Client)));
            Check.Equal("netstandard", typeof(Client).Assembly.GetReferencedAssemblies().Single().Name);
        }

        [Test]
        private static void OnlyTheTransportHasThreads()
        {
            var threaded = new System.Text.RegularExpressions.Regex(@"\b(Thread|ThreadPool|Timer|Monitor)\b|\bawait |Task\.(Run|Delay)|ContinueWith");
            string[] folders = Directory.GetFiles(Program.RepositoryFile("clients/csharp/Runtime"), "*.cs", SearchOption.AllDirectories)
                .Where(file => File.ReadLines(file).Any(line => threaded.IsMatch(line.Split("//")[0])))
                .Select(file => Path.GetFileName(Path.GetDirectoryName(file))).Distinct().ToArray();
            Check.Equal("Transport", string.Join(" ", folders));
        }
    }
}
