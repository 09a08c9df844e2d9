#nullable enable

namespace Tickhold
{
    using System;

    /// <summary>Cuts an ordered stream of bytes into frames, however the bytes came.</summary>
    internal sealed class FrameBuffer
    {
        private const int MaxBody = 4 << 20, MaxLengthBytes = 4, LeastRoom = 16 << 10;

        private byte[] buffer = new byte[2 * LeastRoom];
        private int start, end;

        public bool IsEmpty => start == end;

        /// <summary>Where the next bytes go. Call it only once no whole frame is left, which bounds the buffer.</summary>
        public Span<byte> Room()
        {
            if (start > 0)
            {
                Buffer.BlockCopy(buffer, start, buffer, 0, end - start);
                (start, end) = (0, end - start);
            }
            if (buffer.Length - end < LeastRoom)
            {
                Array.Resize(ref buffer, 2 * buffer.Length);
            }
            return buffer.AsSpan(end);
        }

        public void Filled(int count) => end += count;

        /// <summary>Like <see cref="Room"/>, it overwrites the frames that have been cut.</summary>
        public void Append(ReadOnlySpan<byte> bytes)
        {
            while (!bytes.IsEmpty)
            {
                Span<byte> room = Room();
                int count = Math.Min(room.Length, bytes.Length);
                bytes.Slice(0, count).CopyTo(room);
                Filled(count);
                bytes = bytes.Slice(count);
            }
        }

        public bool TryCut(out Frame frame)
        {
            frame = default;
            int length = 0, at = start;
            for (bool more = true; more; at++)
            {
                if (at == end)
                {
                    return false;
                }
                length |= (buffer[at] & 0x7F) << (7 * (at - start));
                more = buffer[at] >= 0x80;
                if (length > MaxBody || (more && at - start + 1 == MaxLengthBytes))
                {
                    throw new ProtocolException("a frame is longer than 4 MiB");
                }
            }
            if (end - at < 2 + length)
            {
                return false;
            }
            frame = new Frame((ushort)(buffer[at] | buffer[at + 1] << 8), new ReadOnlySpan<byte>(buffer, at + 2, length));
            start = at + 2 + length;
            return true;
        }
    }
}
