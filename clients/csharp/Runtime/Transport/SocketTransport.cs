#nullable enable

namespace Tickhold
{
    using System;
    using System.IO;
    using System.Linq;
    using System.Net;
    using System.Net.Security;
    using System.Net.Sockets;
    using System.Threading;

    /// <summary>TCP, with TLS and WebSocket as the address says. One thread connects and reads and another writes, and neither runs the game's code.</summary>
    internal sealed class SocketTransport : ITransport
    {
        private const int ChunkSize = 16 << 10, WriteMillis = 10_000;

        // When the first is full, reading waits. The second holds 256 requests of the largest size, as a resume may repeat.
        private readonly ByteQueue incoming = new ByteQueue(1 << 20), outgoing = new ByteQueue(17 << 20);
        private readonly CancellationTokenSource hangUp = new CancellationTokenSource();
        private volatile bool isOpen;

        private SocketTransport(Uri address, Trust? trust, string headers) => Start("Tickhold reader", () =>
        {
            try
            {
                ReadAll(address, trust, headers);
            }
            catch (Exception why)
            {
                incoming.End(why);
                outgoing.End(why);
            }
        });

        public bool IsOpen => isOpen;

        /// <summary>Where the connection goes, once it is open.</summary>
        public IPAddress? Remote { get; private set; }

        /// <summary>Checks the options now, so that a bad one is thrown to the game.</summary>
        public static Func<Uri, ITransport> Factory(ClientOptions options)
        {
            Trust? trust = options.TrustedCertificates == null ? null : new Trust(options.TrustedCertificates);
            string headers = WebSocketFraming.HeaderLines(options.Headers);
            return address => new SocketTransport(address, trust, headers);
        }

        public int Receive(Span<byte> buffer) => incoming.Take(buffer, wait: false);

        public void Send(ReadOnlySpan<byte> bytes) => outgoing.Put(bytes, wait: false);

        /// <summary>The writer first sends what is queued, and then closes the socket.</summary>
        public void Dispose()
        {
            var why = new IOException("the client hung up");
            outgoing.End(why);
            incoming.End(why);
            if (!isOpen)
            {
                // Closing a socket waits for the call that is blocked on it.
                Start("Tickhold closer", HangUp);
            }
        }

        private static void Start(string name, ThreadStart work) => new Thread(work) { Name = name, IsBackground = true }.Start();

        // Mono aborts threads at exit. Wrapped in an AggregateException, that would count as unhandled.
        private void HangUp() => hangUp.Cancel(throwOnFirstException: true);

        private void ReadAll(Uri address, Trust? trust, string headers)
        {
            Stream stream;
            WebSocketFraming? webSocket;
            try
            {
                stream = new NetworkStream(Connect(address));
                stream = address.IsEncrypted() ? Secure(stream, address, trust) : stream;
                webSocket = address.IsTcp() ? null : new WebSocketFraming(stream, address, headers);
            }
            catch
            {
                HangUp();
                throw;
            }
            Start("Tickhold writer", () => WriteAll(stream, webSocket));
            isOpen = true;
            var chunk = new byte[ChunkSize];
            while (true)
            {
                int count = webSocket?.Read(chunk) ?? stream.Read(chunk, 0, chunk.Length);
                incoming.Put(count > 0 ? chunk.AsSpan(0, count) : throw new IOException("the server closed the connection"), wait: true);
            }
        }

        private void WriteAll(Stream stream, WebSocketFraming? webSocket)
        {
            var chunk = new byte[ChunkSize];
            try
            {
                while (true)
                {
                    int count = outgoing.Take(chunk, wait: true);
                    if (webSocket == null)
                    {
                        stream.Write(chunk, 0, count);
                    }
                    else
                    {
                        webSocket.Write(chunk.AsSpan(0, count));
                    }
                }
            }
            catch (Exception why)
            {
                outgoing.End(why);
                HangUp();
            }
        }

        private Socket Connect(Uri address)
        {
            Exception failure = new IOException("the host has no address");
            IPAddress[] hosts = IPAddress.TryParse(address.IdnHost, out IPAddress? literal) ? new[] { literal } : Dns.GetHostAddresses(address.IdnHost);
            // IPv4 first: a broken IPv6 route hangs until the time-out, while a missing IPv4 one fails at once.
            foreach (IPAddress host in hosts.OrderBy(host => host.AddressFamily != AddressFamily.InterNetwork))
            {
                try
                {
                    var socket = new Socket(host.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true, SendTimeout = WriteMillis };
                    hangUp.Token.Register(socket.Dispose);
                    socket.Connect(host, address.Port);
                    Remote = host;
                    return socket;
                }
                catch (SocketException refused)
                {
                    failure = refused;
                }
            }
            throw failure;
        }

        private static SslStream Secure(Stream stream, Uri address, Trust? trust)
        {
            var secured = trust == null
                ? new SslStream(stream)
                : new SslStream(stream, false, (_, certificate, chain, errors) => trust.Accepts(address.IdnHost, certificate, chain, errors));
            secured.AuthenticateAsClient(address.IdnHost);
            return secured;
        }
    }
}
