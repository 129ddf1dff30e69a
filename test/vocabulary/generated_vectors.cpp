// The checked-in C# vector types are what their generator writes.
//
// RUN: rm -rf %t && python3 %S/../../scripts/generate_vectors.py %t
// RUN: diff -r %S/../../runtime/dotnet/Types/Vectors %t
