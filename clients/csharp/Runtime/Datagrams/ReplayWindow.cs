#nullable enable

namespace Tickhold.Datagrams
{
    /// <summary>Remembers which of the latest 64 numbers have come.</summary>
    internal sealed class ReplayWindow
    {
        private const int Size = 64;

        private uint highest;
        private ulong seen; // the lowest bit is for the highest number

        public bool IsNew(uint number) => number > highest || (highest - number < Size && (seen & BitOf(number)) == 0);

        public void Add(uint number)
        {
            if (number > highest)
            {
                // C# takes a shift's count modulo 64.
                seen = number - highest < Size ? seen << (int)(number - highest) : 0;
                highest = number;
            }
            seen |= BitOf(number);
        }

        private ulong BitOf(uint number) => 1UL << (int)(highest - number);
    }
}
