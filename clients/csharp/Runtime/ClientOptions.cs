#nullable enable

namespace Tickhold
{
    using System;
    using System.Collections.Generic;

    /// <summary>The settings of a <see cref="Client"/>, which are all optional.</summary>
    public sealed class ClientOptions
    {
        /// <summary>The generated <c>GameTypes.All</c>. Each login compares them, and the built-in types, with the server's.</summary>
        public IReadOnlyList<TypeShape> Types { get; set; } = Array.Empty<TypeShape>();

        /// <summary>Goes on although types do not fit. Otherwise the client ends with a <see cref="MisfitException"/>.</summary>
        public bool AllowMisfits { get; set; }

        /// <summary>Authorities or self-signed certificates in PEM, to trust for wss:// and tls:// in place of the system's.</summary>
        public string? TrustedCertificates { get; set; }

        /// <summary>Headers to add to the WebSocket handshake.</summary>
        public IDictionary<string, string> Headers { get; } = new Dictionary<string, string>();

        /// <summary>Starts each connection, in place of the built-in sockets. The certificates and headers above are then unused.</summary>
        public Func<Uri, ITransport>? Transport { get; set; }

        /// <summary>Makes a dropped connection end the client.</summary>
        public bool NoResume { get; set; }

        /// <summary>Makes a server change end the client, which otherwise goes to that node.</summary>
        public bool NoFollow { get; set; }

        /// <summary>Keeps everything on the connection, although the server offers UDP.</summary>
        public bool NoDatagrams { get; set; }

        /// <summary>How long a connection may take to open. The default is 10 s.</summary>
        public TimeSpan ConnectTimeout { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>How long the server may be silent before the client pings it, and then before the line counts as dropped. The default is 10 s.</summary>
        public TimeSpan Silence { get; set; } = TimeSpan.FromSeconds(10);

        /// <summary>A clock in milliseconds that never goes back. The default is a stopwatch.</summary>
        public Func<double>? Clock { get; set; }
    }
}
