// Visual Studio's sized integers, which are keywords there, as in `unsigned __int64`. MinGW has them as these macros.
// Only a source that uses them gets this header, because others declare `typedef long long __int64;` themselves.
#pragma once

#if !defined(_MSC_VER) && !defined(__int64)
#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#endif
