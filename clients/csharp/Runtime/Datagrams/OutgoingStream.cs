#nullable enable

namespace Tickhold.Datagrams
{
    using System;

    /// <summary>Keeps the client's stream until the server has it, and chooses what each carrier takes. Times are in milliseconds.</summary>
    internal sealed class OutgoingStream
    {
        /// <summary>What a datagram holds of the stream, and how far datagrams may run ahead of what is acknowledged.</summary>
        public const int MaxPayload = 1160, Reach = 32 << 10;

        private const int Window = 4 * MaxPayload; // what one flush can carry
        private const double RepeatPause = 15, FirstRepeat = 25, SlowRepeat = 150, Stalled = 500;

        private byte[] buffer = new byte[Window];

        // The ends of what has been acknowledged (the buffer begins there), put in a datagram, given to the connection, and written as urgent.
        private long acked, sent, carried, urgent;
        private double progressedAt, repeatedAt, rewoundAt, repeatAt, pause;

        /// <summary>The bytes that are not acknowledged.</summary>
        public int Count { get; private set; }

        public long End => acked + Count;

        /// <summary>The end of what a flush has seen.</summary>
        public long Flushed { get; private set; }

        /// <summary>Whether the server should acknowledge without waiting for a datagram of its own.</summary>
        public bool WantsAck => acked < urgent || Count > Window / 2;

        private bool Waits => acked < Flushed;

        public bool HasStalled(double now) => Waits && now >= progressedAt + Stalled;

        public ReadOnlySpan<byte> Between(long from, long to) => buffer.AsSpan((int)(from - acked), (int)(to - from));

        public void Write(ReadOnlySpan<byte> frames, bool isUrgent)
        {
            if (Count + frames.Length > buffer.Length)
            {
                Array.Resize(ref buffer, 2 * (Count + frames.Length));
            }
            frames.CopyTo(buffer.AsSpan(Count));
            Count += frames.Length;
            if (isUrgent)
            {
                (urgent, pause) = (End, FirstRepeat);
            }
        }

        public void Acknowledge(long offset, double now)
        {
            if (offset <= acked)
            {
                return;
            }
            Between(offset, End).CopyTo(buffer);
            (Count, acked, progressedAt) = ((int)(End - offset), offset, now);
            (sent, carried, Flushed) = (Math.Max(sent, offset), Math.Max(carried, offset), Math.Max(Flushed, offset));
        }

        /// <summary>Returns the part for this flush's datagrams, and how far the connection must have carried the stream.</summary>
        public (long From, long To, long Carry) Choose(double now)
        {
            if (End == Flushed && (!Waits || now < repeatAt))
            {
                return (End, End, carried);
            }
            long from = !Waits || now >= Math.Min(repeatedAt + RepeatPause, repeatAt) ? BeginRepeat(now) : sent;
            sent = Math.Min(End, Math.Min(from + Window, acked + Reach));
            Flushed = End;
            return (from, sent, sent < End ? End : End - Window);
        }

        /// <summary>Gives the connection its next bytes before an offset, or none if it has them all.</summary>
        public ReadOnlySpan<byte> Carry(long to, int limit, out long offset)
        {
            offset = carried;
            carried = Math.Clamp(to, offset, offset + limit);
            return Between(offset, carried);
        }

        // Returns where datagrams start. If not all fits, half of them repeat and half go on.
        private long BeginRepeat(double now)
        {
            if (!Waits)
            {
                progressedAt = now;
            }
            if (now >= Math.Max(progressedAt, rewoundAt) + SlowRepeat)
            {
                // The server lacks something that is too old to be repeated.
                (sent, rewoundAt) = (acked, now);
            }
            (repeatedAt, repeatAt) = (now, now + SlowRepeat);
            if (WantsAck)
            {
                pause = Math.Max(pause, FirstRepeat);
                repeatAt = now + pause;
                pause = Math.Min(2 * pause, SlowRepeat);
            }
            return Count <= Window || sent < acked + Window / 2 ? acked : Math.Min(End - Window, sent - Window / 2);
        }
    }
}
