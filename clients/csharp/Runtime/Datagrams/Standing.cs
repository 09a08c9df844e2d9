#nullable enable

namespace Tickhold.Datagrams
{
    using System;

    /// <summary>Whether datagrams carry the client's stream, and when to try them again if not. Times are in milliseconds.</summary>
    internal sealed class Standing
    {
        private const double FirstKnock = 100, LongestKnock = 10_000, FirstRetry = 1000, LongestRetry = 60_000, Settled = 30_000;

        private double retryAt = double.MinValue, knockAt = double.MinValue;
        private double upSince, retryPause, knockPause;

        public bool IsUp { get; private set; }

        public void TakeUp(double now)
        {
            if (!IsUp && now >= retryAt)
            {
                (IsUp, upSince) = (true, now);
            }
        }

        public void GiveUp(double now)
        {
            retryPause = now - upSince >= Settled ? FirstRetry : Math.Clamp(2 * retryPause, FirstRetry, LongestRetry);
            (IsUp, retryAt, knockAt, knockPause) = (false, now + retryPause, now + retryPause, 0);
        }

        /// <summary>True once for each knock that is due.</summary>
        public bool TakeKnockTurn(double now)
        {
            if (IsUp || now < knockAt)
            {
                return false;
            }
            knockPause = Math.Clamp(2 * knockPause, FirstKnock, LongestKnock);
            knockAt = now + knockPause;
            return true;
        }
    }
}
