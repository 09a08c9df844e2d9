#nullable enable

namespace Tickhold
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Threading;
    using System.Threading.Tasks;
    using Tickhold.Protocol;

    /// <summary>Takes each frame to where it belongs, until the client ends. It has no thread and no timer.</summary>
    internal sealed class Session
    {
        private readonly ClientOptions options;
        private readonly KeepAlive keepAlive;
        private AnswerHeader streamHeader, asideHeader; // each is for the next frame that comes its way
        private Link? headerFrom;
        private bool isCleared;

        public Session(Uri address, ClientOptions options)
        {
            this.options = options;
            Clock = new ServerClock(options.Clock);
            Handlers = new Handlers(State.View.Notices.Faults);
            Requests = new Requests(this);
            Waits = new Waits(this);
            Line = new Line(address, options, Clock);
            Reconnector = new Reconnector(this, options);
            keepAlive = new KeepAlive(Line, Clock);
        }

        public Handlers Handlers { get; }
        public ServerClock Clock { get; }
        public SessionState State { get; } = new SessionState();
        public Requests Requests { get; }
        public Waits Waits { get; }
        public Line Line { get; }
        public Reconnector Reconnector { get; }
        public IReadOnlyList<Misfit> Misfits { get; private set; } = Array.Empty<Misfit>();
        public bool IsOnline => Error == null && Reconnector.IsOnline;
        public Exception? Error { get; private set; }

        public Task<TResult> Ask<T, TResult>(IClientMessage message, Func<T, TResult> take, CancellationToken cancellation) where T : struct, IMessage
        {
            var call = new Call(this, message, Opcodes.Of<T>());
            return Waits.Start((out TResult result) =>
            {
                bool done = call.TryGet(out T reply);
                result = done ? take(reply) : default!;
                return done;
            }, cancellation, call.Abandon);
        }

        public void Poll()
        {
            // Cancellations come first, so that what the game has given up is not sent.
            Waits.Advance();
            try
            {
                ReadAll();
            }
            catch (IOException cause)
            {
                Reconnector.Dropped(cause);
            }
            catch (ProtocolException cause)
            {
                End(new ProtocolException("The server broke the protocol: " + cause.Message, cause));
            }
            Requests.SendWaiting();
            Waits.Advance();
            if (Error != null && !isCleared)
            {
                isCleared = true;
                State.ChangeMap(null);
                Waits.Advance();
            }
        }

        public void End(Exception why)
        {
            if (Error == null)
            {
                Error = why;
                Line.Dispose();
                Requests.Fail(why);
            }
        }

        private void ReadAll()
        {
            Line.BeginPoll();
            Link? link = Line.Link;
            if (link != headerFrom)
            {
                // A header says nothing of another connection's frame.
                (streamHeader, asideHeader, headerFrom) = (default, default, link);
            }
            while (link != null && link == Line.Link && link.TryRead(out Frame frame, out bool isAside))
            {
                Receive(frame, ref isAside ? ref asideHeader : ref streamHeader);
                Requests.SendWaiting();
                Waits.Advance();
            }
            keepAlive.EndPoll();
        }

        private void Receive(Frame frame, ref AnswerHeader nextHeader)
        {
            AnswerHeader header = nextHeader;
            if (frame.Is(out nextHeader))
            {
                return;
            }
            if (header.Repeated)
            {
                // It tells an outcome, but any state in it may be out of date.
                Requests.Answer(header, frame);
                return;
            }
            State.Update(frame);
            Requests.Answer(header, frame);
            Requests.Settle(frame);
            keepAlive.Answer(frame);
            if (frame.Holds<Schema>())
            {
                CheckFit();
            }
            if (Error == null)
            {
                Reconnector.React(frame);
            }
            Handlers.Tell(frame);
        }

        private void CheckFit()
        {
            Misfits = SchemaFit.Compare(State.Schema, options.Types);
            if (Misfits.Count > 0 && !options.AllowMisfits)
            {
                End(new MisfitException(Misfits));
            }
        }
    }
}
