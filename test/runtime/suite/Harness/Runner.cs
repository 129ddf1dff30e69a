using System.Reflection;

namespace KernelBind.Tests;

/// <summary>Marks a static method that is a test, or that returns several as <see cref="Case"/>s.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class TestAttribute : Attribute;

internal sealed record Case(string Name, Action Run);

internal static class Runner
{
    /// <summary>Runs the tests that the filters select, and returns the exit status.</summary>
    public static int Run(string[] filters)
    {
        int passed = 0, failed = 0, skipped = 0;
        foreach (Case test in Discover().Where(test => IsSelected(test.Name, filters)))
        {
            // The name is printed before the test runs, so that a crash shows which test caused it.
            Console.Write($"{test.Name} ... ");
            try
            {
                test.Run();
                Console.WriteLine("ok");
                passed++;
            }
            catch (SkipException skip)
            {
                Console.WriteLine($"skipped: {skip.Message}");
                skipped++;
            }
            catch (Exception failure)
            {
                Console.WriteLine($"FAILED\n    {failure.ToString().ReplaceLineEndings("\n    ")}");
                failed++;
            }
        }

        Console.WriteLine($"{passed} passed, {failed} failed, {skipped} skipped");
        return failed == 0 && passed + skipped > 0 ? 0 : 1;
    }

    private static bool IsSelected(string name, string[] filters)
    {
        ILookup<bool, string> byExclusion = filters.ToLookup(text => text.StartsWith('-'), text => text.TrimStart('-'));
        bool Matches(string text) => name.Contains(text, StringComparison.Ordinal);
        return !byExclusion[true].Any(Matches) && (!byExclusion[false].Any() || byExclusion[false].Any(Matches));
    }

    private static IEnumerable<Case> Discover() =>
        from type in typeof(Runner).Assembly.GetTypes()
        orderby type.Name
        from method in type.GetMethods()
        where method.IsDefined(typeof(TestAttribute))
        from test in CasesOf($"{type.Name}.{method.Name}", method)
        select test;

    private static IEnumerable<Case> CasesOf(string name, MethodInfo method) => method.ReturnType == typeof(void)
        ? [new(name, method.CreateDelegate<Action>())]
        : method.CreateDelegate<Func<IEnumerable<Case>>>()()
            .Select(test => test with { Name = $"{name}({test.Name})" });
}
