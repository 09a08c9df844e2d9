#nullable enable

namespace Tickhold
{
    using System;
    using System.Linq;
    using System.Net;
    using System.Net.Sockets;
    using System.Threading;

    /// <summary>A UDP socket that never blocks and never throws. If it cannot be opened, it stays shut.</summary>
    internal sealed class DatagramSocket : IDisposable
    {
        private readonly int port;
        private AddressFamily preferred;
        private volatile IPAddress[]? found;
        private Socket? socket;

        public DatagramSocket(int port) => this.port = port;

        public bool IsOpen => socket != null;

        /// <summary>An empty host means remote, which is where the connection goes, if that is known.</summary>
        public void Find(string host, IPAddress? remote)
        {
            preferred = remote?.AddressFamily ?? AddressFamily.InterNetwork;
            if (host.Length == 0)
            {
                found = remote == null ? null : new[] { remote };
            }
            else if (IPAddress.TryParse(host, out IPAddress? literal))
            {
                found = new[] { literal };
            }
            else
            {
                Attempt(() => new Thread(() => Attempt(() => found = Dns.GetHostAddresses(host))) { Name = "Tickhold resolver", IsBackground = true }.Start());
            }
        }

        /// <summary>Opens the socket once its host has been found.</summary>
        public void Poll()
        {
            IPAddress[]? hosts = found;
            if (hosts != null)
            {
                found = null;
                OpenFirst(hosts);
            }
        }

        /// <summary>A datagram that cannot be sent counts as lost.</summary>
        public void Send(byte[] datagram, int size) => socket?.Send(datagram, 0, size, SocketFlags.None, out _);

        /// <summary>False if nothing waits. An error that tells of only one datagram gives a size of 0.</summary>
        public bool TryReceive(byte[] buffer, out int size)
        {
            SocketError error = SocketError.WouldBlock;
            size = socket?.Receive(buffer, 0, buffer.Length, SocketFlags.None, out error) ?? 0;
            if (error == SocketError.Success)
            {
                return true;
            }
            // ICMP's "port unreachable" is a refusal on Unix and a reset on Windows, which also reports a datagram that is too long.
            size = 0;
            return error is SocketError.ConnectionRefused or SocketError.ConnectionReset or SocketError.MessageSize;
        }

        public void Dispose()
        {
            socket?.Dispose();
            socket = null;
        }

        // A platform with no sockets, threads or route throws what it likes. The connection then carries everything.
        private static bool Attempt(Action work)
        {
            try
            {
                work();
                return true;
            }
            catch (Exception)
            {
                return false;
            }
        }

        private void OpenFirst(IPAddress[] hosts)
        {
            foreach (IPAddress host in hosts.OrderBy(host => host.AddressFamily != preferred))
            {
                if (Attempt(() => Open(host)))
                {
                    return;
                }
                Dispose();
            }
        }

        private void Open(IPAddress host)
        {
            socket = new Socket(host.AddressFamily, SocketType.Dgram, ProtocolType.Udp);
            socket.Connect(host, port); // it sends nothing, and so does not wait
            socket.Blocking = false;
        }
    }
}
