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
        private const double RepeatPause = 10, FirstRepeat = 25, SlowRepeat = 150, Stalled = 500;

        private byte[] buffer = new byte[Window];

        // The ends of what has been acknowledged (the buffer begins there), put in a datagram, put in two, given to the connection, and written as urgent.
        private long acked, sent, twice, carried, urgent;
        private double progressedAt, repeatedAt, rewoundAt, repeatAt, pause;

        /// <summary>The bytes that are not acknowledged.</summary>
        public int Count { get; private set; }

        public long End => acked + Count;

        /// <summary>The end of what a flush has seen.</summary>
        public long Flushed { get; private set; }

        /// <summary>Whether the server should acknowledge without waiting for a datagram of its own.</summary>
        public bool WantsAck => acked < urgent || Count > Window / 2;

        private bool Waits => acked < Flushed;

        // Datagrams have yet to carry some bytes, or to repeat more than one flush can.
        private bool IsBehind => Math.Min(sent, twice + Window) < Math.Min(Flushed, acked + Reach);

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
            twice = Math.Max(twice, offset);
        }

        /// <summary>Returns the part for this flush's datagrams, and how far the connection must have carried the stream.</summary>
        public (long From, long To, long Carry) Choose(double now)
        {
            if (End == Flushed && (!Waits || now < (IsBehind ? repeatedAt + RepeatPause : repeatAt)))
            {
                return (End, End, carried);
            }
            long from = sent, limit = Math.Min(End, acked + Reach);
            if (!Waits || now >= repeatedAt + RepeatPause)
            {
                BeginRepeat(now);
                // It takes as much that is old as fits, and passes over nothing that has gone only once.
                from = Math.Min(twice, Math.Max(limit, acked + Window) - Window);
                twice = Math.Max(twice, Math.Min(sent, from + Window));
            }
            else if (urgent > Flushed)
            {
                repeatAt = Math.Min(repeatAt, now + FirstRepeat);
            }
            long to = Math.Min(limit, from + Window);
            (sent, Flushed) = (Math.Max(sent, to), End);
            return (from, to, sent < End ? End : End - Window);
        }

        /// <summary>Gives the connection its next bytes before an offset, or none if it has them all.</summary>
        public ReadOnlySpan<byte> Carry(long to, int limit, out long offset)
        {
            offset = carried;
            carried = Math.Clamp(to, offset, offset + limit);
            return Between(offset, carried);
        }

        private void BeginRepeat(double now)
        {
            if (!Waits)
            {
                progressedAt = now;
            }
            if (now >= Math.Max(progressedAt, rewoundAt) + SlowRepeat)
            {
                // The server lacks something that is too old to be repeated.
                (sent, twice, rewoundAt) = (acked, acked, now);
            }
            if (now >= progressedAt + (Stalled / 2) && urgent <= acked)
            {
                // Otherwise two lost acknowledgements would pass for a stall.
                (urgent, pause) = (End, FirstRepeat);
            }
            if (IsBehind)
            {
                pause = FirstRepeat;
            }
            (repeatedAt, repeatAt) = (now, now + SlowRepeat);
            if (WantsAck)
            {
                pause = Math.Max(pause, FirstRepeat);
                repeatAt = now + pause;
                pause = Math.Min(2 * pause, SlowRepeat);
            }
        }
    }
}
