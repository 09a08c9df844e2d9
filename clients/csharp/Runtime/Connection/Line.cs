#nullable enable

namespace Tickhold
{
    using System;
    using Tickhold.Protocol;

    /// <summary>One connection after another: where the next goes, when, and with which login.</summary>
    internal sealed class Line : IDisposable
    {
        private const double FirstPause = 50, LongestPause = 2000;

        // The server may notice a drop later than the client, and its grace starts only then.
        private const double BeyondGrace = 5000;

        private readonly PackedWriter writer = new PackedWriter();
        private readonly Random random = new Random(Guid.NewGuid().GetHashCode());
        private readonly ClientOptions options;
        private readonly ServerClock clock;
        private readonly Func<Uri, ITransport> connect;
        private IClientMessage? login;
        private double? redialAt;
        private double pause, giveUpAt;

        public Line(Uri address, ClientOptions options, ServerClock clock)
        {
            (Address, this.options, this.clock) = (address, options, clock);
            connect = options.Transport ?? SocketTransport.Factory(options);
            Dial();
        }

        public Uri Address { get; private set; }

        public Uri? Elsewhere { get; private set; }

        /// <summary>Null between connections.</summary>
        public Link? Link { get; private set; }

        /// <summary>Whether this connection carries on an earlier one.</summary>
        public bool CarriesOn => login != null;

        /// <summary>Dials and greets, when it is time to.</summary>
        public void BeginPoll()
        {
            if (clock.Now >= redialAt)
            {
                Dial();
            }
            if (Link?.BeginPoll() != true)
            {
                return;
            }
            Send(new Hello { Protocol = 1, Regions = true, Echoes = true, Shapes = options.Types.Count > 0 });
            if (login != null)
            {
                Send(login);
            }
        }

        public bool Send<T>(T message) where T : IMessage
        {
            writer.Clear();
            writer.Frame(message);
            // The next move mends a lost one.
            bool isMove = message.Opcode == Opcodes.Of<Move>() || message.Opcode == Opcodes.Of<MoveInput>();
            return Link?.Send(writer.Written, isUrgent: !isMove) == true;
        }

        public void Send(RequestHeader? header, byte[] frame)
        {
            writer.Clear();
            if (header != null)
            {
                writer.Frame(header.Value);
            }
            writer.Bytes(frame);
            Link?.Send(writer.Written, isUrgent: true);
        }

        /// <summary>Starts the time in which the session can be resumed.</summary>
        public void BeginGrace(long millis) => (giveUpAt, pause) = (clock.Now + millis + BeyondGrace, FirstPause);

        /// <summary>Resumes after a random part of a growing pause, so that clients which dropped together do not return together.</summary>
        public bool TryResume(string token)
        {
            Dispose();
            if (clock.Now >= giveUpAt)
            {
                return false;
            }
            login = new Resume { Token = token };
            redialAt = clock.Now + random.NextDouble() * pause;
            pause = Math.Min(2 * pause, LongestPause);
            return true;
        }

        /// <summary>Goes to the node that a change names. It throws an ArgumentException if that has no address for this client.</summary>
        public void Follow(ServerChange change)
        {
            Dispose();
            Address = Addresses.Choose(change.Address, change.TCPAddress, Address);
            login = new ServerChangeAuth { Server = change.Server, Character = change.Character, Codes = change.Codes };
            Dial();
        }

        public void Note(Elsewhere other)
        {
            try
            {
                Elsewhere = Addresses.Choose(other.Address, other.TCPAddress, Address);
            }
            catch (ArgumentException)
            {
                Elsewhere = null;
            }
        }

        /// <summary>Hangs up, and dials no more until it is told to.</summary>
        public void Dispose()
        {
            Link?.Dispose();
            (Link, redialAt) = (null, null);
        }

        private void Dial() => (Link, redialAt) = (new Link(() => connect(Address), clock, options), null);
    }
}
