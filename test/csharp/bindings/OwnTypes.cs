using System.Numerics;

#pragma warning disable CS1591 // Only the generated code's comments are of interest.

// What own_types.cpp is mapped to. The bindings are in this namespace too, so a generated Venue would collide.
namespace Acme
{
    public enum Side : byte
    {
        Buy,
        Sell = 5,
    }

    public enum Venue
    {
        None,
        Dark,
    }

    public struct Trade
    {
        public long Id { get; set; }

        public double Price { get; set; }

        public bool IsOpen { get; set; }

        public Side Side { get; set; }

        public Venue Venue { get; set; }

        public Vector3 Weights { get; set; }
    }
}
