// The checked-in C# vector types are what their generator prints.
//
// RUN: %python %S/../../scripts/generate_vectors.py > %t
// RUN: diff %S/../../runtime/dotnet/Types/Vectors.g.cs %t
