using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Games.Odd;
using Tickhold.Protocol;
using Task = System.Threading.Tasks.Task;

namespace Tickhold.Tests
{
    /// <summary>Plays against real nodes.</summary>
    internal static class LiveTests
    {
        public static Mirror MirrorOf(string text) => new Mirror { Class = text, When = "2026-01-02T03:04:05Z" };

        [Test(Live = true)]
        private static void ASessionRunsOverEachTransport()
        {
            foreach (string node in new[] { "demo", "demo-tcp", "secure", "secure-tcp" })
            {
                using Client client = Nodes.Connect(node);
                EnterWorld map = client.Join();
                client.Until("it has datagrams where they are offered", () => client.OnDatagrams == node.StartsWith("demo", StringComparison.Ordinal));
                Check.That(client.View.Own!.Get<Speed>().UnitsPerSecond > 0, "the view has its speed");
                Check.That(JsonValue.Parse(client.Finish(client.AssetAsync(map.Scene))).Members.Count > 0, "the scene is whole");
                Check.Equal("hearth", client.Finish(client.CatalogAsync<Catalog>()).Factions[0].Name);
                Check.Throws<RefusedException>(() => client.Finish(client.AssetAsync("nothing.json")));

                long before = DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();
                client.Finish(client.PingAsync());
                Check.That(client.RoundTrip > 0 && client.ServerTime >= before - 1, "the server's time is after the ping was sent");
                Check.That(client.ServerTime <= DateTimeOffset.UtcNow.ToUnixTimeMilliseconds() + client.RoundTrip + 2, "the server's time is not ahead");

                client.Finish(client.LogoutAsync());
                Check.That(client.Map == null && client.View.Own == null, "it is in the lobby");
                client.Finish(client.DeleteAsync(map.Character));
                Check.Equal(0, client.Finish(client.CharactersAsync()).Length);
                client.Finish(client.QuitAsync());
                Check.That(client.Error is ClosedException { Code: CloseCodes.Quit }, "it has quit");
            }
        }

        [Test(Live = true)]
        private static void EveryLoginWorks()
        {
            string name = Nodes.NewName();
            const string Password = "correct horse battery";
            using Client guest = Nodes.Connect("secure"), again = Nodes.Connect("secure"), fresh = Nodes.Connect("secure"), studio = Nodes.Connect("secure");
            Check.That(guest.Finish(guest.WelcomeAsync()).Tokens, "the node takes tokens");
            string account = guest.Finish(guest.GuestLoginAsync(Nodes.NewDevice())).Account;
            guest.Finish(guest.AddPasswordAsync(name, Password));
            Check.Throws<RefusedException>(() => again.Finish(again.PasswordLoginAsync(name, "not the password")));
            Check.Equal(account, again.Finish(again.PasswordLoginAsync(name, Password)).Account);
            guest.Until("the first is replaced", () => guest.Error is ClosedException { Code: CloseCodes.Replaced });
            Check.That(fresh.Finish(fresh.RegisterAsync(Nodes.NewName(), Password)).Account != account, "it has a new account");
            Check.That(studio.Finish(studio.TokenLoginAsync(Nodes.Address("token"))).Studio, "it is a studio's account");
        }

        [Test(Live = true)]
        private static void AGamesOwnTypesComeBackAsTheyWent()
        {
            ClientOptions options = Nodes.Options();
            options.Types = GameTypes.All;
            using Client client = Nodes.Connect("demo", options);
            client.Join();
            Mirror sent = MirrorOf("\"\\\n\u0001 Zoë 🐇 " + new string('x', 40_000));
            (sent.ID, sent.Id, sent.Late, sent.Level, sent.Big, sent.Least) = (1, 2, false, 0, ulong.MaxValue, long.MinValue);
            (sent.Blob, sent.Key, sent.Floats) = (new byte[] { 0, 255 }, new byte[] { 7, 8 }, new[] { 0.5f, -1024f });
            (sent.Grid, sent.Raw) = (new[] { new[] { "a", null } }, JsonValue.Parse("{\"a\":[0,null]}"));
            sent.Mine = new GameCharacter { Character = -128, Value = 127, ToStringValue = 1 };
            sent.Trees = new Dictionary<ushort, Boxed<Tree>?[]> { [9] = new[] { null, new Boxed<Tree>(new Tree { Next = new Boxed<Tree>(default) }) } };
            Mirror back = client.Finish(client.RequestAsync(sent)).Mirror;
            Check.Equal(Json.Struct(sent).ToString(), Json.Struct(back).ToString());
            Check.That(back is { Big: ulong.MaxValue, Least: long.MinValue, Level: 0, Late: false } && back.Trees[9][1]!.Value.Next != null, "its values are kept");
            Check.That(back.Class == sent.Class && back.Grid[0][1] == null && back.Tags.Length == 0, "its texts are kept");
            Check.Equal(GameRefusalCodes.ToStringCode, Check.Throws<RefusedException>(() => client.Finish(client.RequestAsync(MirrorOf("refuse")))).Code);
            Check.Equal(3, client.Finish(client.CatalogAsync<GameCatalog>()).Odd.Class);

            string verse = "";
            client.On<Verse>(message => verse = message.Body[0].String);
            Check.That(client.SendWave(@int: 5, @params: -3), "it is sent");
            client.Until("it has waved", () => verse == "waved" && client.View.Own!.Has<Glow>());
            Glow glow = client.View.Own!.Get<Glow>();
            Check.Equal((5, -3, ""), (glow.Value, glow.Marks[0], glow.Path[2].Tag));
        }

        [Test(Live = true)]
        private static void ARequestWhoseAnswerIsLostRunsOnce()
        {
            foreach (string node in new[] { "demo", "demo-tcp" })
            {
                ClientOptions options = Nodes.Options();
                List<CuttableLine> lines = CuttableLine.For(options);
                using Client client = Nodes.Connect(node, options);
                client.Join();
                long runs = client.Finish(client.RequestAsync(MirrorOf("first"))).Runs;
                lines[0].CutAt = Encoding.UTF8.GetBytes("lost answer");
                Check.Equal(runs + 1, client.Finish(client.RequestAsync(MirrorOf("lost answer"))).Runs);
                Check.Equal(runs + 2, client.Finish(client.RequestAsync(MirrorOf("third"))).Runs);
                Check.That(lines.Count > 1 && client.Login!.Value.Resumed, "it has resumed");
                client.Until("the view is back", () => client.View.Own != null);
                Check.That(!client.OnDatagrams, "a game's own transport has no datagrams unless the offer names a host");
            }
        }

        [Test(Live = true)]
        private static void ItFollowsItsCharacterToAnotherNodeAndBack()
        {
            foreach (string kind in new[] { "", "-tcp" })
            {
                using Client client = Nodes.Connect("east" + kind);
                int east = client.Address.Port;
                string character = client.Join().Character;
                while (client.Finish(client.ServersAsync()).Count(server => server.Online) < 2)
                {
                    Task.Delay(600).Wait(); // within the request's rate, until the node has heard the other's heartbeat
                }
                Check.Equal("west", client.Finish(client.SwitchServerAsync("west")).Server);
                client.Finish(client.ReadyAsync());
                Check.Equal(Nodes.Address("west" + kind), client.Address.Shown());
                client.Until("it has this node's datagrams", () => client.OnDatagrams);
                client.Finish(client.LogoutAsync());
                Check.Equal("east", client.Finish(client.SelectOnAsync(character, "east")).Server);
                Check.Equal(east, client.Address.Port);
                client.Until("it has the first node's datagrams again", () => client.OnDatagrams);
            }
        }

        [Test(Live = true)]
        private static void AnOlderClientIsToldWhichTypesDoNotFit()
        {
            ClientOptions options = Nodes.Options();
            options.Types = Games.Older.GameTypes.All;
            using Client strict = Nodes.Connect("demo", options);
            MisfitException told = Check.Throws<MisfitException>(() => strict.Finish(strict.GuestLoginAsync(Nodes.NewDevice())));
            Check.Equal(
                "Mirrored: the server's has no field (Mirror.Class bool, Turns i64)\n" +
                "Wave: its opcode is 0x8003 on the server, and 0x8008 here\n" +
                "Shout: the server has no such type\n" +
                "glow: the server has (glow u8, label text[8], path struct[3], path.count u16, path.tag text[4], marks i8[2]), and the client (glow u16)",
                told.Message.Split('\n', 2)[1]);

            options.AllowMisfits = true;
            using Client lenient = Nodes.Connect("demo", options);
            lenient.Join();
            Check.Equal(4, lenient.Misfits.Count);
        }

        [Test(Live = true)]
        private static void OnlyATrustedCertificateOfTheRightNameAndDateIsAccepted()
        {
            // Mono cannot verify an ECDSA signature in a chain, as the README says. It must then refuse.
            bool isMono = Type.GetType("Mono.Runtime") != null;
            string[] good = { "issued", "intermediate", "self-signed", "curve" };
            string[] bad = { "stranger", "same-name", "same-name-curve", "no-authority", "expired", "self-signed-expired", "misnamed" };
            Check.Equal(string.Join(" ", good.SkipLast(isMono ? 1 : 0)), string.Join(" ", good.Concat(bad).Where(name => IsWelcomed("tls-" + name, Nodes.Options()))));
            ClientOptions system = Nodes.Options();
            system.TrustedCertificates = null;
            Check.That(!IsWelcomed("secure", system), "a private authority is not trusted unasked");
        }

        [Test(Live = true)]
        private static void AWrongPathSaysWhatTheServerAnswered()
        {
            using var client = new Client(Nodes.Address("demo") + "/nowhere?secret", Nodes.Options());
            string said = Check.Throws<ConnectionException>(() => client.Finish(client.WelcomeAsync())).Message;
            Check.That(said.Contains("404", StringComparison.Ordinal) && !said.Contains("secret", StringComparison.Ordinal), said);
        }

        private static bool IsWelcomed(string node, ClientOptions options)
        {
            using Client client = Nodes.Connect(node, options);
            Task greeting = client.WelcomeAsync();
            client.Until("an answer", () => greeting.IsCompleted);
            return greeting.IsCompletedSuccessfully;
        }
    }
}
