// Has no guard: each inclusion defines a function.
inline int NAME(int value) { return value + ADDEND; }

#undef NAME
#undef ADDEND
