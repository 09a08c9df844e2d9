using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;

namespace Tickhold.Tests
{
    /// <summary>Marks a static method with no parameters as a test. It fails by throwing.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class TestAttribute : Attribute
    {
        /// <summary>The test plays against real nodes, which the Go test starts.</summary>
        public bool Live { get; set; }
    }

    /// <summary>Runs the tests whose Class.Method name contains the first argument.</summary>
    internal static class Program
    {
        /// <summary>The path of a file of the repository.</summary>
        public static string RepositoryFile(string path)
        {
            string folder = Directory.GetCurrentDirectory();
            while (!File.Exists(Path.Combine(folder, "go.mod")))
            {
                folder = Path.GetDirectoryName(folder) ?? throw new IOException("run the tests inside the repository");
            }
            return Path.Combine(folder, path);
        }

        private static int Main(string[] arguments)
        {
            string filter = arguments.FirstOrDefault() ?? "";
            if (filter == "bench")
            {
                Crowd.Benchmark();
                DatagramTimes.Print(arguments.ElementAtOrDefault(1));
                return 0;
            }
            bool nodesRun = Environment.GetEnvironmentVariable("TICKHOLD_TEST_NODES") != null;
            MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic))
                .Where(method => method.GetCustomAttribute<TestAttribute>() is { } test && (nodesRun || !test.Live))
                .Where(method => NameOf(method).Contains(filter, StringComparison.Ordinal))
                .OrderBy(NameOf, StringComparer.Ordinal)
                .ToArray();
            int failed = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }

        private static string NameOf(MethodInfo test) => test.DeclaringType!.Name + "." + test.Name;

        private static void GiveUp(MethodInfo test)
        {
            Console.WriteLine($"FAIL {NameOf(test)}: it does not end");
            Environment.Exit(1);
        }

        private static bool Passes(MethodInfo test)
        {
            // Otherwise go test's own limit would end the run, and not say where it hung.
            using var watchdog = new Timer(_ => GiveUp(test), null, TimeSpan.FromMinutes(5), Timeout.InfiniteTimeSpan);
            try
            {
                test.Invoke(null, null);
                Console.WriteLine("ok   " + NameOf(test));
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAIL {NameOf(test)}: {failure.InnerException}");
                return false;
            }
        }
    }
}
