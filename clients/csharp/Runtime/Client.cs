#nullable enable

namespace Tickhold
{
    using System;
    using System.Collections.Generic;
    using System.Threading;
    using System.Threading.Tasks;
    using Tickhold.Protocol;

    /// <summary>
    /// One session with a realm. Call <see cref="Poll"/> in each frame: handlers run and tasks complete there, so never block on a task.
    /// Use a client from one thread at a time. Logins, characters, travel and assets are extension methods.
    /// </summary>
    public sealed class Client : IDisposable
    {
        private bool isPolling;

        /// <summary>Starts to connect. Requests can be made at once, and wait for the connection.</summary>
        /// <param name="address">HOST:PORT, a ws:// or wss:// URL, tcp://HOST:PORT or tls://HOST:PORT.</param>
        /// <param name="options">Null gives the defaults.</param>
        public Client(string address, ClientOptions? options = null) => Session = new Session(Addresses.Parse(address), options ?? new ClientOptions());

        /// <summary>The entities near the character.</summary>
        public View View => Session.State.View;

        /// <summary>The objects and changed cells near the character.</summary>
        public Regions Regions => Session.State.Regions;

        /// <summary>The latest login, or null before the first.</summary>
        public LoggedIn? Login => Session.State.Login;

        /// <summary>The character's map. It is null in the lobby and between nodes.</summary>
        public EnterWorld? Map => Session.State.Map;

        /// <summary>Where the server last put the character on this map, or null if it has not yet.</summary>
        public Place? Place => Session.State.Place;

        /// <summary>The place in a login queue, or null outside one.</summary>
        public LoginQueue? Queue => Session.State.Queue;

        /// <summary>The types that do not fit the server, as of the latest login.</summary>
        public IReadOnlyList<Misfit> Misfits => Session.Misfits;

        /// <summary>False while the client connects, resumes or changes nodes, and once it has ended.</summary>
        public bool IsOnline => Session.IsOnline;

        /// <summary>Whether UDP carries what the client sends. It does once the server's datagrams have got through, and for as long as they do.</summary>
        public bool OnDatagrams => Session.Line.Link?.OnDatagrams == true;

        /// <summary>Why the client has ended for good, or null until then.</summary>
        public Exception? Error => Session.Error;

        /// <summary>The node that the client is on.</summary>
        public Uri Address => Session.Line.Address;

        /// <summary>The node to log in on instead, if a draining one has named it.</summary>
        public Uri? Elsewhere => Session.Line.Elsewhere;

        /// <summary>The client's own clock, in milliseconds.</summary>
        public double Now => Session.Clock.Now;

        /// <summary>The server's time in Unix milliseconds. It is measured just after each login, and is null before that.</summary>
        public double? ServerTime => Session.Clock.ServerTime;

        /// <summary>The latest round trip in milliseconds, or 0 before the first.</summary>
        public double RoundTrip => Session.Clock.RoundTrip;

        internal Session Session { get; }

        /// <summary>Reads what has come, runs handlers and completes tasks. It never blocks. If handlers throw, it throws the first exception when it has finished.</summary>
        public void Poll()
        {
            if (isPolling)
            {
                throw new InvalidOperationException("Poll was called from a handler or a continuation that it runs.");
            }
            isPolling = true;
            try
            {
                Session.Poll();
            }
            finally
            {
                isPolling = false;
            }
            View.Notices.Faults.ThrowFirst();
        }

        /// <summary>Calls a handler for each message of a type, until the result is disposed.</summary>
        public IDisposable On<T>(Action<T> handler) where T : struct, IServerMessage =>
            Session.Handlers.Add(handler ?? throw new ArgumentNullException(nameof(handler)));

        /// <summary>Sends a message and awaits no answer. While the client is not online it sends nothing and returns false.</summary>
        public bool Send<T>(in T message) where T : struct, IClientMessage => IsOnline && Session.Line.Send(message);

        /// <summary>
        /// Sends a request and returns its reply. It outlasts a resume, and runs once. After an <see cref="OutcomeUnknownException"/>
        /// or a cancellation it may have been carried out; a <see cref="RefusedException"/> means that it was not.
        /// </summary>
        public Task<TReply> RequestAsync<TReply>(IRequest<TReply> request, CancellationToken cancellation = default) where TReply : struct, IMessage =>
            SendAndWaitAsync<TReply>(request, cancellation);

        /// <summary>As <see cref="RequestAsync"/>, but returns the next message of any type: for a message that names no reply, or for what follows a reply.</summary>
        public Task<T> SendAndWaitAsync<T>(IClientMessage message, CancellationToken cancellation = default) where T : struct, IMessage =>
            Session.Ask(message, (T reply) => reply, cancellation);

        /// <summary>Completes once a condition holds. It is tested now, after each message and in each poll.</summary>
        public Task WaitAsync(Func<bool> holds, CancellationToken cancellation = default) =>
            Session.Waits.Start((out bool held) => held = holds(), cancellation);

        /// <summary>Drops the connection, and polls a last time, which fails every open task. A character stays in the world for the server's grace time, unless it has logged out.</summary>
        public void Dispose()
        {
            Session.End(new TickholdException("The client is closed."));
            if (!isPolling)
            {
                Poll();
            }
        }
    }
}
