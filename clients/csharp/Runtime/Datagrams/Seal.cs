#nullable enable

namespace Tickhold.Datagrams
{
    using System;
    using System.Buffers.Binary;
    using System.Security.Cryptography;

    /// <summary>Protects the datagrams of one direction, with AES in counter mode and then an HMAC.</summary>
    internal sealed class Seal : IDisposable
    {
        public const int MaxDatagram = 1200, KeysSize = 48, HeaderSize = 8, TagSize = 12;

        private const int BlockSize = 16;

        private readonly byte[] counters = new byte[MaxDatagram], pad = new byte[MaxDatagram], hash = new byte[32];
        private readonly ICryptoTransform cipher;
        private readonly HMACSHA256 mac;

        public Seal(byte[] keys)
        {
            // Mono's Aes.Create uses reflection, which stripping can break. The library has no counter mode, so the counters go through ECB.
#pragma warning disable SYSLIB0021
            using var aes = new AesManaged { Mode = CipherMode.ECB, Padding = PaddingMode.None, Key = keys.AsSpan(0, BlockSize).ToArray() };
#pragma warning restore SYSLIB0021
            cipher = aes.CreateEncryptor();
            mac = new HMACSHA256(keys.AsSpan(BlockSize).ToArray());
            for (int at = 0; at < MaxDatagram; at += BlockSize)
            {
                BinaryPrimitives.WriteInt64BigEndian(counters.AsSpan(at + HeaderSize), at / BlockSize);
            }
        }

        /// <summary>Encrypts what follows the header, in place, and writes the tag over the last bytes.</summary>
        public void Close(Span<byte> datagram)
        {
            Span<byte> covered = datagram.Slice(0, datagram.Length - TagSize);
            Crypt(covered);
            TagOf(covered).CopyTo(datagram.Slice(covered.Length));
        }

        /// <summary>Checks the tag, and then decrypts in place. The body has at least one byte.</summary>
        public bool TryOpen(Span<byte> datagram, out ReadOnlySpan<byte> body)
        {
            body = default;
            if (datagram.Length is <= HeaderSize + TagSize or > MaxDatagram)
            {
                return false;
            }
            Span<byte> covered = datagram.Slice(0, datagram.Length - TagSize);
            if (!CryptographicOperations.FixedTimeEquals(TagOf(covered), datagram.Slice(covered.Length)))
            {
                return false;
            }
            Crypt(covered);
            body = covered.Slice(HeaderSize);
            return true;
        }

        public void Dispose()
        {
            cipher.Dispose();
            mac.Dispose();
        }

        private ReadOnlySpan<byte> TagOf(ReadOnlySpan<byte> covered)
        {
            mac.TryComputeHash(covered, hash, out _);
            return hash.AsSpan(0, TagSize);
        }

        private void Crypt(Span<byte> covered)
        {
            Span<byte> body = covered.Slice(HeaderSize);
            int size = 0;
            for (; size < body.Length; size += BlockSize)
            {
                covered.Slice(0, HeaderSize).CopyTo(counters.AsSpan(size));
            }
            cipher.TransformBlock(counters, 0, size, pad, 0);
            for (int i = 0; i < body.Length; i++)
            {
                body[i] ^= pad[i];
            }
        }
    }
}
