#nullable enable

namespace Tickhold.Datagrams
{
    using System;
    using System.Collections.Generic;

    /// <summary>Puts the server's stream together, from whichever carrier brings each byte first.</summary>
    internal sealed class IncomingStream
    {
        private const int MaxEarly = 32;

        // The spans that wait for a gap before them to be filled, by offset, and the arrays that such spans have left.
        private readonly List<Early> early = new List<Early>();
        private readonly Stack<byte[]> spare = new Stack<byte[]>();

        public FrameBuffer Frames { get; } = new FrameBuffer();

        /// <summary>All before this offset has gone to the frames.</summary>
        public long Received { get; private set; }

        /// <summary>Only a datagram's bytes may come early.</summary>
        public void Add(long offset, ReadOnlySpan<byte> bytes)
        {
            if (offset > Received)
            {
                Keep(offset, bytes);
                return;
            }
            Deliver(offset, bytes);
            while (early.Count > 0 && early[0].Offset <= Received)
            {
                Deliver(early[0].Offset, early[0].Bytes);
                Forget(0);
            }
        }

        private void Deliver(long offset, ReadOnlySpan<byte> bytes)
        {
            if (offset + bytes.Length > Received)
            {
                Frames.Append(bytes.Slice((int)(Received - offset)));
                Received = offset + bytes.Length;
            }
        }

        // It may drop a span, since the server repeats all that is not acknowledged.
        private void Keep(long offset, ReadOnlySpan<byte> bytes)
        {
            if (offset - Received > OutgoingStream.Reach)
            {
                return;
            }
            long end = offset + bytes.Length;
            int at = 0;
            for (; at < early.Count && early[at].Offset <= offset; at++)
            {
                if (early[at].End >= end)
                {
                    return;
                }
            }
            if (at > 0 && early[at - 1].Offset == offset)
            {
                at--;
            }
            while (at < early.Count && early[at].End <= end)
            {
                Forget(at);
            }
            byte[] copy = spare.Count > 0 ? spare.Pop() : new byte[Seal.MaxDatagram];
            bytes.CopyTo(copy);
            early.Insert(at, new Early(offset, end, copy));
            if (early.Count > MaxEarly)
            {
                Forget(MaxEarly);
            }
        }

        private void Forget(int index)
        {
            spare.Push(early[index].Array);
            early.RemoveAt(index);
        }

        private readonly struct Early
        {
            public Early(long offset, long end, byte[] array) => (Offset, End, Array) = (offset, end, array);

            public long Offset { get; }
            public long End { get; }
            public byte[] Array { get; }
            public ReadOnlySpan<byte> Bytes => Array.AsSpan(0, (int)(End - Offset));
        }
    }
}
