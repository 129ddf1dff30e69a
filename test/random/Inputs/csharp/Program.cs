// mutate TESTS FIRST_SEED COUNT   checks damaged kernels, and writes the C++ of those that translate to seedN/
// check FILE...                   checks each file, and prints what became of it
// time FILE...                    prints the processor's seconds that the generator takes for each file
// A stack overflow ends the process, so a damaged kernel is in seedN.cs while it is checked. It stays if it fails.
using KernelBind.Tests;

int failures = 0;
switch (args)
{
    case ["mutate", string tests, string first, string count]:
        var seeds = new Seeds(tests);
        var outcomes = Enumerable.Range(int.Parse(first), int.Parse(count)).Select(seed => Mutate(seeds, seed));
        foreach ((string outcome, int times) in outcomes.CountBy(each => each).OrderBy(each => each.Key))
        {
            Console.WriteLine($"{times} {outcome}");
        }

        break;
    case ["check", .. string[] files]:
        Array.ForEach(files, file => Console.WriteLine($"{file}: {Check(Load(file), file[..^".cs".Length])}"));
        break;
    case ["time", .. string[] files]:
        // Each round takes all files, so that none is timed only while .NET is still compiling the generator.
        double[][] rounds = [.. Enumerable.Range(0, 4).Select(_ => files.Select(Load).Select(Seconds).ToArray())];
        Console.WriteLine(string.Join(' ', files.Select((_, k) => rounds.Min(round => round[k]))));
        break;
    default:
        throw new ArgumentException("The top of Program.cs lists the commands.");
}

return failures > 0 ? 1 : 0;

static Compilation Load(string file) => Build.Empty.AddSyntaxTrees(Build.Parse(File.ReadAllText(file), "Kernels.cs"));

static double Seconds(Compilation project)
{
    TimeSpan before = Environment.CpuUsage.TotalTime;
    Build.Generate(project);
    return (Environment.CpuUsage.TotalTime - before).TotalSeconds;
}

string Mutate(Seeds seeds, int seed)
{
    Compilation project = seeds.Damaged(seed);
    File.WriteAllText($"seed{seed}.cs", project.SyntaxTrees.Last().ToString());
    string outcome = Check(project, $"seed{seed}");
    if (outcome != "failed")
    {
        File.Delete($"seed{seed}.cs");
    }

    return outcome;
}

string Check(Compilation project, string name)
{
    // The limit is on the processor's time, so that a busy machine does not look like a hang.
    TimeSpan limit = Environment.CpuUsage.TotalTime + TimeSpan.FromSeconds(60);
    var work = Task.Run(() => Build.Check(project));
    while (Task.WaitAny([work], TimeSpan.FromSeconds(1)) < 0)
    {
        if (Environment.CpuUsage.TotalTime > limit)
        {
            Console.WriteLine($"{name} hangs");
            Environment.Exit(1);
        }
    }

    if (work.Exception?.InnerException is Failure failure)
    {
        Console.WriteLine($"{name}: {failure.Message}");
        failures++;
        return "failed";
    }

    foreach ((string file, string text) in work.Result.Sources)
    {
        File.WriteAllText(Path.Combine(Directory.CreateDirectory(name).FullName, file), text);
    }

    return work.Result.Outcome;
}
