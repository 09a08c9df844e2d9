#nullable enable

namespace Tickhold.Datagrams
{
    using System;
    using System.Net;
    using Tickhold.Protocol;

    /// <summary>
    /// Sends and takes a connection's streams in datagrams and pieces, by the rules of docs/datagrams.md, from UseDatagrams on.
    /// It has no thread and no timer. What it returns for the connection lasts until its next call.
    /// </summary>
    internal sealed class Carriers : IDisposable
    {
        private const byte KindStream = 0, KindUrgent = 1, KindKnock = 2, KindChallenge = 3, KindEcho = 4;
        private const byte PieceStream = 1, PieceAside = 2, PieceProbe = 3, PieceAnswer = 4;
        private const int WordSize = 8, MaxPieceStream = 32 << 10;
        private const int MaxUnacknowledged = 1 << 20; // for a game that sends and does not poll

        // An acknowledgement waits this long for a datagram to ride on. A prompt one goes at the end of the poll.
        private const double LazyAckMillis = 120, Never = double.MaxValue;

        private readonly OutgoingStream outgoing = new OutgoingStream();
        private readonly IncomingStream incoming = new IncomingStream();
        private readonly FrameBuffer aside = new FrameBuffer();
        private readonly Standing standing = new Standing();
        private readonly PackedWriter datagram = new PackedWriter(), piece = new PackedWriter(), pieces = new PackedWriter();
        private readonly ServerClock clock;
        private SealedSocket? socket;
        private long lastPieceEnd;
        private double ackAt = Never;
        private bool owesAnswer;

        public Carriers(ServerClock clock) => this.clock = clock;

        /// <summary>Whether the server's last plain frame has come.</summary>
        public bool HasOffer => socket != null;

        public bool IsUp => standing.IsUp;

        public void TakeOffer(DatagramOffer offer, IPAddress? remote) => socket = new SealedSocket(offer, remote);

        public void BeginPoll() => socket?.BeginPoll();

        public bool TryCut(out Frame frame) => incoming.Frames.TryCut(out frame);

        public bool TryCutAside(out Frame frame) =>
            aside.TryCut(out frame) || (aside.IsEmpty ? false : throw new ProtocolException("a piece has part of a frame aside"));

        public void TakePiece(Frame taken)
        {
            switch (taken.Opcode)
            {
                case PieceStream:
                    TakeStreamPiece(new PackedReader(taken.Body));
                    break;
                case PieceAside:
                    aside.Append(taken.Body);
                    break;
                case PieceProbe:
                    owesAnswer = true;
                    break;
                case PieceAnswer:
                    break;
                default:
                    throw new ProtocolException($"a piece is of the unknown kind {taken.Opcode}");
            }
        }

        /// <summary>Takes one datagram, if there is one.</summary>
        public bool Receive()
        {
            if (socket == null || !socket.TryReceive(out ReadOnlySpan<byte> body))
            {
                return false;
            }
            var reader = new PackedReader(body);
            byte kind = reader.Byte();
            if (kind <= KindUrgent)
            {
                TakeSpan(reader, kind == KindUrgent);
            }
            else if (kind == KindChallenge && reader.Remaining == WordSize && socket.CanSend)
            {
                SendWord(KindEcho, reader.Rest);
                standing.TakeUp(clock.Now);
            }
            return true;
        }

        public ReadOnlySpan<byte> Send(ReadOnlySpan<byte> frames, bool isUrgent)
        {
            outgoing.Write(frames, isUrgent);
            return Flush(givesUp: outgoing.Count > MaxUnacknowledged);
        }

        /// <summary>Asks for a sign of life over the connection, which datagrams leave silent.</summary>
        public ReadOnlySpan<byte> Probe()
        {
            pieces.Clear();
            AddPiece(PieceProbe, default);
            return pieces.Written;
        }

        /// <summary>
        /// Sends what time has made due. Only this gives datagrams up for their silence, so call it when all that has come is read:
        /// an acknowledgement may have lain in the socket while the game loaded a scene.
        /// </summary>
        public ReadOnlySpan<byte> EndPoll()
        {
            double now = clock.Now;
            Flush(givesUp: outgoing.HasStalled(now));
            if (now >= ackAt)
            {
                SendSpan(0, default);
            }
            if (socket?.CanSend == true && standing.TakeKnockTurn(now))
            {
                SendWord(KindKnock, stackalloc byte[WordSize]);
            }
            if (owesAnswer)
            {
                owesAnswer = false;
                AddPiece(PieceAnswer, default);
            }
            return pieces.Written;
        }

        /// <summary>Leaves nothing to datagrams, since nobody will repeat them.</summary>
        public ReadOnlySpan<byte> FlushLast() => Flush(givesUp: true);

        public void Dispose() => socket?.Dispose();

        private void TakeStreamPiece(PackedReader reader)
        {
            long offset = (long)reader.Unsigned(long.MaxValue);
            if (reader.Remaining == 0 || offset < lastPieceEnd || offset > incoming.Received)
            {
                throw new ProtocolException("a piece is empty, or out of its place in the stream");
            }
            lastPieceEnd = offset + reader.Remaining;
            if (IsUp)
            {
                // This also has a server that gave up its datagrams try them again.
                ackAt = clock.Now;
            }
            incoming.Add(offset, reader.Rest);
        }

        // It has passed the seal, so nonsense in it is the server's own.
        private void TakeSpan(PackedReader reader, bool isUrgent)
        {
            double now = clock.Now;
            outgoing.Acknowledge((long)reader.Unsigned((ulong)outgoing.Flushed), now);
            long offset = (long)reader.Unsigned(long.MaxValue - Seal.MaxDatagram);
            if (reader.Remaining > 0)
            {
                bool isPrompt = isUrgent || offset + reader.Remaining <= incoming.Received;
                ackAt = Math.Min(ackAt, isPrompt ? now : now + LazyAckMillis);
                incoming.Add(offset, reader.Rest);
            }
        }

        private ReadOnlySpan<byte> Flush(bool givesUp)
        {
            double now = clock.Now;
            pieces.Clear();
            if (IsUp && (givesUp || !socket!.CanSend))
            {
                standing.GiveUp(now);
            }
            if (!IsUp)
            {
                Carry(outgoing.End);
                outgoing.Acknowledge(outgoing.End, now);
                return pieces.Written;
            }
            (long from, long to, long carry) = outgoing.Choose(now);
            for (; from < to; from += OutgoingStream.MaxPayload)
            {
                SendSpan(from, outgoing.Between(from, Math.Min(to, from + OutgoingStream.MaxPayload)));
            }
            Carry(carry);
            return pieces.Written;
        }

        private void Carry(long to)
        {
            while (outgoing.Carry(to, MaxPieceStream, out long offset) is { IsEmpty: false } bytes)
            {
                piece.Clear();
                piece.Unsigned((ulong)offset);
                piece.Bytes(bytes);
                AddPiece(PieceStream, piece.Written);
            }
        }

        private void AddPiece(byte kind, ReadOnlySpan<byte> body)
        {
            pieces.Unsigned((ulong)body.Length);
            pieces.Byte(kind);
            pieces.Byte(0);
            pieces.Bytes(body);
        }

        private void SendSpan(long offset, ReadOnlySpan<byte> bytes)
        {
            ackAt = Never;
            datagram.Clear();
            datagram.Byte(outgoing.WantsAck ? KindUrgent : KindStream);
            datagram.Unsigned((ulong)incoming.Received);
            datagram.Unsigned((ulong)offset);
            datagram.Bytes(bytes);
            socket!.Send(datagram.Written);
        }

        private void SendWord(byte kind, ReadOnlySpan<byte> word)
        {
            datagram.Clear();
            datagram.Byte(kind);
            datagram.Bytes(word);
            socket!.Send(datagram.Written);
        }
    }
}
