// Every function that we offer exists in CUDA with the same types, and is device-only exactly where CUDA's is.
//
// REQUIRES: nvcc
// RUN: %clangxx -std=c++20 %includes -DKB_PARSE -fsyntax-only -Xclang -ast-dump=json %s > %t.json
// RUN: %python %S/Inputs/compare_with_cuda.py %t.json %t %nvcc
// RUN: rm %t.json

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <bit>

extern int vocabulary_starts_here;

#include <kernelbind/emulation/vocabulary.h>
