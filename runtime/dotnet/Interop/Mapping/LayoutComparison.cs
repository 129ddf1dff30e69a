namespace KernelBind.Interop;

/// <summary>Compares a C++ type with the C# one that it is mapped to. The generator compiles this file too.</summary>
/// <remarks>
/// Both are taken apart into numbers, so they may nest differently. Names need not agree, but a name that both have
/// must be at one offset, which catches two fields of one type that have changed places.
/// </remarks>
internal sealed class LayoutComparison(IReadOnlyList<FlatField> native, IReadOnlyList<FlatField> managed)
{
    private readonly ILookup<int, FlatField> _nativeAt = native.ToLookup(each => each.Offset);
    private readonly ILookup<int, FlatField> _managedAt = managed.ToLookup(each => each.Offset);

    /// <summary>Returns the first difference as a message, with the path of the C# field if it is about one.</summary>
    public (string Message, string Path)? Find(string nativeName, int nativeSize, string managedName, int managedSize)
    {
        (string Text, string Path)? difference = MovedField() ?? UnmatchedField() ?? ChangedEnumerator();
        if (difference is null && managedSize != nativeSize)
        {
            difference =
                ($"it has {managedSize} bytes where C++ has {nativeSize}; set StructLayout's Size or Pack", "");
        }

        return difference is var (text, path)
            ? ($"'{managedName}' cannot stand for '{nativeName}': {text}", path)
            : null;
    }

    // What is left of a name without the habits of either language.
    private static string Plain(string name) =>
        name.Remove(0, name.StartsWith("m_", StringComparison.Ordinal) ? 2 : 0).Replace("_", "").ToUpperInvariant();

    // Where each field starts, nested structs and arrays included, by its plain path.
    private static Dictionary<string, (string Path, int Offset)> Starts(IEnumerable<FlatField> fields)
    {
        Dictionary<string, (string Path, int Offset)> starts = [];
        foreach (FlatField field in fields.Where(each => each.Type != FlatField.Hidden).OrderBy(each => each.Offset))
        {
            for (int end = 1; end <= field.Path.Length; end++)
            {
                if (end == field.Path.Length || field.Path[end] is '.' or '[')
                {
                    string path = field.Path.Substring(0, end), key = string.Join(".", path.Split('.').Select(Plain));
                    starts[key] = starts.TryGetValue(key, out var first) ? first : (path, field.Offset);
                }
            }
        }

        return starts;
    }

    private static bool HasMatch(FlatField field, ILookup<int, FlatField> others) =>
        others[field.Offset].Any(other => other.Type == field.Type);

    private static IEnumerable<int> BytesOf(FlatField field) => Enumerable.Range(field.Offset, field.Size);

    private static string Shown(FlatField field) =>
        field.Path.Length == 0 ? field.Type : $"'{field.Path}' ({field.Type} at offset {field.Offset})";

    // The length of the start, such as "SIDE_" or "k", that all the names share and that C# would leave out.
    private static int PrefixLength(string[] names)
    {
        int length = names[0].LastIndexOf('_') + 1;
        while (length > 0 && !(names[0][length - 1] == '_' &&
            names.All(name => string.CompareOrdinal(name, 0, names[0], 0, length) == 0)))
        {
            length--;
        }

        bool startWithK = names.All(name => name.Length > 1 && name[0] == 'k' && char.IsUpper(name[1]));
        return length == 0 && startWithK ? 1 : length;
    }

    private (string, string)? MovedField()
    {
        Dictionary<string, (string Path, int Offset)> theirs = Starts(native);
        // Where fields are hidden, a nested struct may start before the first that we see.
        bool isWhole = managed.All(each => each.Type != FlatField.Hidden);
        foreach (KeyValuePair<string, (string Path, int Offset)> ours in Starts(managed))
        {
            (string path, int offset) = ours.Value;
            if (theirs.TryGetValue(ours.Key, out var other) && other.Offset != offset &&
                (isWhole || managed.Any(each => each.Path == path && each.Type != FlatField.Hidden)))
            {
                string inCpp = $"C++ has '{other.Path}' at {other.Offset}";
                return ($"its field '{path}' is at offset {offset}, and {inCpp}", path);
            }
        }

        return null;
    }

    // A field needs no match if others that have one cover it, as the members of a union do.
    private (string, string)? UnmatchedField()
    {
        var covered = new HashSet<int>(managed.Where(each => HasMatch(each, _nativeAt)).SelectMany(BytesOf));
        var hidden = new HashSet<int>(managed.Where(each => each.Type == FlatField.Hidden).SelectMany(BytesOf));
        FlatField? ours = managed.Where(each => each.Type != FlatField.Hidden).OrderBy(each => each.Offset)
            .FirstOrDefault(each => !BytesOf(each).All(covered.Contains));
        FlatField? theirs = native.OrderBy(each => each.Offset)
            .FirstOrDefault(each => !BytesOf(each).All(at => covered.Contains(at) || hidden.Contains(at)));
        if (ours is null || (theirs is not null && theirs.Offset + theirs.Size <= ours.Offset))
        {
            return theirs is null ? null : ($"it has no field for C++'s {Shown(theirs)}", "");
        }

        FlatField? other = native.FirstOrDefault(each => BytesOf(each).Intersect(BytesOf(ours)).Any());
        return ($"it has {Shown(ours)} where C++ has {(other is null ? "no field" : Shown(other))}", ours.Path);
    }

    private (string, string)? ChangedEnumerator()
    {
        foreach (FlatField theirs in native.Where(each => each.Enumerators.Count > 0))
        {
            string[] names = [.. theirs.Enumerators.Select(each => each.Name)];
            int prefix = PrefixLength(names);
            foreach (FlatField ours in _managedAt[theirs.Offset].Where(each => each.Type == theirs.Type))
            {
                var members = ours.Enumerators.ToLookup(each => Plain(each.Name));
                foreach ((string name, string value) in theirs.Enumerators)
                {
                    string key = members.Contains(Plain(name)) ? Plain(name) : Plain(name.Remove(0, prefix));
                    var alike = members[key].ToList();
                    if (alike.Count > 0 && alike.TrueForAll(each => each.Value != value))
                    {
                        string place = ours.Path.Length == 0 ? "" : $"in its field '{ours.Path}', ";
                        string inCpp = $"C++'s '{name}' is {value}";
                        return ($"{place}'{alike[0].Name}' is {alike[0].Value} where {inCpp}", ours.Path);
                    }
                }
            }
        }

        return null;
    }
}
