#nullable enable

namespace Tickhold.Datagrams
{
    using System;
    using System.Buffers.Binary;
    using System.Net;
    using System.Security.Cryptography;
    using Tickhold.Protocol;

    /// <summary>Numbers and seals what it sends, and drops what is forged, cut or replayed.</summary>
    internal sealed class SealedSocket : IDisposable
    {
        private const int MaxPerPoll = 512; // so that a flood cannot hold up a frame, or the connection

        // One more byte shows that a datagram is too long.
        private readonly byte[] sent = new byte[Seal.MaxDatagram], received = new byte[Seal.MaxDatagram + 1];
        private readonly ReplayWindow replays = new ReplayWindow();
        private readonly DatagramSocket socket;
        private readonly Seal? sealing, opening;
        private readonly uint link;
        private uint lastNumber;
        private int allowance;

        public SealedSocket(DatagramOffer offer, IPAddress? remote)
        {
            if (offer.ClientKeys.Length != Seal.KeysSize || offer.ServerKeys.Length != Seal.KeysSize)
            {
                throw new ProtocolException("the keys for datagrams are of the wrong size");
            }
            (link, socket) = (offer.Link, new DatagramSocket(offer.Port));
            try
            {
                (sealing, opening) = (new Seal(offer.ClientKeys), new Seal(offer.ServerKeys));
            }
            catch (Exception missing) when (missing is NotSupportedException or InvalidOperationException or CryptographicException)
            {
                // A browser has no AES, and a system's policy may forbid it. The socket then stays shut.
                return;
            }
            socket.Find(offer.Host, remote);
            BeginPoll();
        }

        /// <summary>It never uses a number twice, which would give away both datagrams.</summary>
        public bool CanSend => socket.IsOpen && lastNumber < uint.MaxValue;

        public void BeginPoll()
        {
            allowance = MaxPerPoll;
            socket.Poll();
        }

        public void Send(ReadOnlySpan<byte> body)
        {
            if (!CanSend)
            {
                return;
            }
            Span<byte> datagram = sent.AsSpan(0, Seal.HeaderSize + body.Length + Seal.TagSize);
            BinaryPrimitives.WriteUInt32LittleEndian(datagram, link);
            BinaryPrimitives.WriteUInt32LittleEndian(datagram.Slice(4), ++lastNumber);
            body.CopyTo(datagram.Slice(Seal.HeaderSize));
            sealing!.Close(datagram);
            socket.Send(sent, datagram.Length);
        }

        /// <summary>The body has at least one byte, and lasts until the next call.</summary>
        public bool TryReceive(out ReadOnlySpan<byte> body)
        {
            body = default;
            while (allowance > 0 && socket.TryReceive(received, out int size))
            {
                allowance--;
                uint number = BinaryPrimitives.ReadUInt32LittleEndian(received.AsSpan(4));
                if (BinaryPrimitives.ReadUInt32LittleEndian(received) == link && replays.IsNew(number) && opening!.TryOpen(received.AsSpan(0, size), out body))
                {
                    replays.Add(number);
                    return true;
                }
            }
            return false;
        }

        public void Dispose()
        {
            socket.Dispose();
            sealing?.Dispose();
            opening?.Dispose();
        }
    }
}
