#nullable enable

namespace Tickhold
{
    using System;
    using System.IO;
    using Tickhold.Datagrams;
    using Tickhold.Protocol;

    /// <summary>Frames over one connection, and over any datagrams beside it. Every failure of the connection comes out of <see cref="TryRead"/> as an IOException.</summary>
    internal sealed class Link : IDisposable
    {
        private const int MaxBytesPerPoll = 4 << 20; // so that a poll ends

        private readonly FrameBuffer frames = new FrameBuffer();
        private readonly ServerClock clock;
        private readonly ClientOptions options;
        private readonly ITransport? transport;
        private Carriers? carriers; // null while the client sends plain frames
        private Exception? failure;
        private double heardAt; // on the connection itself
        private double? pingedAt;
        private int allowance;

        public Link(Func<ITransport> connect, ServerClock clock, ClientOptions options)
        {
            (this.clock, this.options, heardAt) = (clock, options, clock.Now);
            try
            {
                transport = connect();
            }
            catch (Exception thrown)
            {
                failure = thrown;
            }
        }

        public bool HasOpened { get; private set; }

        public bool OnDatagrams => carriers?.IsUp == true;

#if UNITY_WEBGL && !UNITY_EDITOR
        private bool MayAskForDatagrams => false;
#else
        private bool MayAskForDatagrams => !options.NoDatagrams;
#endif

        /// <summary>Begins a poll, and says whether the connection has just opened.</summary>
        public bool BeginPoll()
        {
            allowance = MaxBytesPerPoll;
            carriers?.BeginPoll();
            if (HasOpened || transport == null || !transport.IsOpen)
            {
                return false;
            }
            (HasOpened, heardAt) = (true, clock.Now);
            return true;
        }

        /// <summary>True once for each silence. Beside datagrams it sends a probe instead, since a pong would not show that the connection lives.</summary>
        public bool TakePingTurn()
        {
            bool isDue = HasOpened && pingedAt == null && clock.Now - heardAt >= options.Silence.TotalMilliseconds;
            pingedAt = isDue ? clock.Now : pingedAt;
            if (isDue && carriers != null)
            {
                Write(carriers.Probe());
                return false;
            }
            return isDue;
        }

        /// <summary>Sends whole frames. If a datagram with urgent ones is lost, it is repeated sooner.</summary>
        public bool Send(ReadOnlySpan<byte> bytes, bool isUrgent) => HasOpened && failure == null && Write(carriers == null ? bytes : carriers.Send(bytes, isUrgent));

        /// <summary>A frame that is aside may come between any two of the others.</summary>
        public bool TryRead(out Frame frame, out bool isAside)
        {
            while (true)
            {
                frame = default;
                isAside = carriers?.TryCutAside(out frame) == true;
                if (isAside || carriers?.TryCut(out frame) == true)
                {
                    return true;
                }
                if (frames.TryCut(out frame))
                {
                    if (!TakeForDatagrams(frame))
                    {
                        return true;
                    }
                }
                else if (carriers?.Receive() != true && (allowance <= 0 || !Receive()))
                {
                    Write(carriers == null ? default : carriers.EndPoll());
                    return false;
                }
            }
        }

        public void Dispose()
        {
            if (carriers != null)
            {
                Write(carriers.FlushLast());
                carriers.Dispose();
            }
            transport?.Dispose();
        }

        // False for a frame that the session is to read.
        private bool TakeForDatagrams(Frame frame)
        {
            if (carriers == null)
            {
                if (MayAskForDatagrams && frame.Is(out Welcome welcome) && welcome.Datagrams)
                {
                    AskForDatagrams();
                }
                return false;
            }
            if (carriers.HasOffer)
            {
                carriers.TakePiece(frame);
                return true;
            }
            if (frame.Is(out DatagramOffer offer))
            {
                carriers.TakeOffer(offer, (transport as SocketTransport)?.Remote);
            }
            return carriers.HasOffer;
        }

        private void AskForDatagrams()
        {
            var writer = new PackedWriter();
            writer.Frame(new UseDatagrams());
            Write(writer.Written);
            carriers = new Carriers(clock);
        }

        private bool Write(ReadOnlySpan<byte> bytes)
        {
            if (bytes.IsEmpty || failure != null)
            {
                return failure == null;
            }
            try
            {
                transport!.Send(bytes);
                return true;
            }
            catch (Exception thrown)
            {
                failure = thrown;
                return false;
            }
        }

        // What has come is read before a failed write or a silence counts, since it may say why the session ended.
        private bool Receive()
        {
            int count;
            try
            {
                count = transport?.Receive(frames.Room()) ?? 0;
            }
            catch (Exception thrown)
            {
                throw new IOException(thrown.Message, thrown);
            }
            if (count == 0)
            {
                ThrowIfDead();
                return false;
            }
            frames.Filled(count);
            (heardAt, pingedAt, allowance) = (clock.Now, null, allowance - count);
            return true;
        }

        private void ThrowIfDead()
        {
            if (failure != null)
            {
                throw new IOException(failure.Message, failure);
            }
            if (!HasOpened && clock.Now - heardAt >= options.ConnectTimeout.TotalMilliseconds)
            {
                throw new IOException("the connection did not open in time");
            }
            if (clock.Now - pingedAt >= options.Silence.TotalMilliseconds)
            {
                throw new IOException("the server is silent");
            }
        }
    }
}
