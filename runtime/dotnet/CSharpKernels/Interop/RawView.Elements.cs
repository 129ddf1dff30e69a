using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace KernelBind.Interop;

public readonly unsafe ref partial struct RawView
{
    /// <summary>Views an array of any rank, whose element type the caller cannot name.</summary>
    internal static RawView Of(Array? array, int elementSize)
    {
        if (array is null)
        {
            return Null;
        }

        int rank = array.Rank;
        for (int axis = 0; rank > 1 && axis < rank; axis++)
        {
            if (array.GetLowerBound(axis) != 0)
            {
                throw new ArgumentException("A kernel cannot capture an array whose subscripts do not start at 0.");
            }
        }

        var layout = new Layout(
            elementSize, rank > 2 ? array.GetLength(0) : 1, rank > 1 ? array.GetLength(rank - 2) : 1,
            array.GetLength(rank - 1));
        return Inside(array, ref MemoryMarshal.GetArrayDataReference(array), layout);
    }

    /// <summary>Views an array, a buffer or a synced array.</summary>
    internal static RawView OfCaptured(object? memory, int elementSize) => memory switch
    {
        DeviceBuffer buffer => Of(buffer),
        IHasHostBuffer wrapper => Of(wrapper.Host),
        _ => Of((Array?)memory, elementSize),
    };

    /// <summary>Returns the first byte of an object's fields.</summary>
    internal static ref byte FieldsOf(object any) => ref Unsafe.As<AnyObject>(any).FirstByte;

    [SuppressMessage("Usage", "CA2201", Justification = "It stands for an array's own check.")]
    internal ref T At<T>(long plane, long row, long column)
    {
        if ((ulong)plane >= (ulong)Layout.Planes || (ulong)row >= (ulong)Layout.Rows ||
            (ulong)column >= (ulong)Layout.Columns)
        {
            throw new IndexOutOfRangeException();
        }

        nint offset = (nint)(_offset + Layout.Offset(plane, row, column));
        return ref Unsafe.As<byte, T>(ref Unsafe.Add(ref Anchor(), offset));
    }

    internal T Nearest<T>(long plane, long row, long column)
    {
        static long Clamp(long position, long extent) => Math.Max(Math.Min(position, extent - 1), 0);
        return At<T>(Clamp(plane, Layout.Planes), Clamp(row, Layout.Rows), Clamp(column, Layout.Columns));
    }

    private ref byte Anchor()
    {
        switch (_owner)
        {
            case DeviceBuffer or SyncedBuffer:
                return ref *ManagedRun.MemoryOf(_owner);
            case HostBuffer pinned:
                _ = pinned.GetHandle("buffer");
                return ref *(byte*)pinned.Address;
            default:
                return ref Unsafe.AsRef(in GetPinnableReference());
        }
    }
}
