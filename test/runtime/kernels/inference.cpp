// Bodies that tempt the tool to skip an upload, or to take a view as element-wise, where it must not.
// InferenceTests.cs has the same bodies in C#.
#include <kernelbind/kernel.h>

#include <bit>
#include <type_traits>

using In = kb::view<const int>;
using Out = kb::view<int>;

// What the kernel leaves alone must survive.

KB_KERNEL void early_return(kb::index<1> i, In a, Out o) {
  if (a[i] < 0) return;
  o[i] = 1;
}

KB_KERNEL void through_reference(kb::index<1> i, In a, Out o) {
  auto& element = o[i];
  element += a[i];
}

KB_KERNEL void over_half(kb::index<1> i, In a, Out o) {
  kb::over(a.size() / 2);
  o[i] = 0;
}

KB_KERNEL void in_loop(kb::index<1> i, In a, Out o) {
  for (int k = 0; k < a[i] % 3; ++k) o[i] = k;
}

KB_KERNEL void before_break(kb::index<1> i, In a, Out o) {
  do {
    if (a[i] < 0) break;
    o[i] = 1;
  } while (false);
}

KB_KERNEL void in_switch(kb::index<1> i, In a, Out o) {
  switch (a[i] & 3) {
    case 0:
      o[i] = 10;
      break;
    case 1:
      break;
    default:
      o[i] = 20;
  }
}

KB_KERNEL void past_goto(kb::index<1> i, In a, Out o) {
  if (a[i] < 0) goto done;
  o[i] = 1;
done:;
}

KB_KERNEL void short_circuit(kb::index<1> i, In a, Out o) { static_cast<void>(a[i] < 0 || (o[i] = 1) != 0); }

KB_KERNEL void either_target(kb::index<1> i, In a, Out o) {
  int spare = 0;
  (a[i] < 0 ? spare : o[i]) = 1;
}

void set_if(bool condition, int& target) {
  if (condition) target = 1;
}
KB_KERNEL void in_helper(kb::index<1> i, In a, Out o) { set_if(a[i] >= 0, o[i]); }

KB_KERNEL void in_lambda(kb::index<1> i, In a, Out o) {
  const auto set = [&] { o[i] = 1; };
  if (a[i] >= 0) set();
}

// Only the GPU's branch reads the old element.
KB_KERNEL void in_device_branch(kb::index<1> i, In a, Out o) {
#ifdef __CUDA_ARCH__
  o[i] = a[i] + o[i];
#else
  o[i] += a[i];
#endif
}

// A jump into a loop passes the assignment before it. For a negative a[i], each of these adds 1 to the old element.

KB_KERNEL void case_in_loop(kb::index<1> i, In a, Out o) {
  int sum = 0, rounds = 2;
  switch (a[i] < 0 ? 1 : 0) {
    case 0:
      o[i] = 0;
      do {
        sum = o[i];
        [[fallthrough]];
        default:
          --rounds;
      } while (rounds > 0);
  }
  o[i] = sum + 1;
}

int after_goto_into_loop(bool skips, int& element) {
  int sum = 0, rounds = 2;
  if (skips) goto inside;
  element = 0;
  while (rounds > 0) {
    sum = element;
  inside:
    --rounds;
  }
  return sum;
}
KB_KERNEL void label_in_loop(kb::index<1> i, In a, Out o) { o[i] = after_goto_into_loop(a[i] < 0, o[i]) + 1; }

int after_goto_into_switch(int choice, int& element) {
  if (choice < 0) goto inside;
  element = 0;
  switch (choice) {
    default:
    inside:
      break;
  }
  return element;
}
KB_KERNEL void label_in_switch(kb::index<1> i, In a, Out o) { o[i] = after_goto_into_switch(a[i], o[i]) + 1; }

// The tool reads these with its own macros, and sees the element assigned. Every compiler adds to it.

#if defined(__clang__) && defined(KB_PARSE)
constexpr bool kAdds = false;
using Adds = std::false_type;
#define IS_CLANG
#else
constexpr bool kAdds = true;
using Adds = std::true_type;
#endif

template <bool kAdding>
void store(int& target, int value) {
  if constexpr (kAdding) {
    target += value;
  } else {
    target = value;
  }
}

KB_KERNEL void by_compilers_constant(kb::index<1> i, In a, Out o) { store<kAdds>(o[i], a[i]); }
KB_KERNEL void by_compilers_type(kb::index<1> i, In a, Out o) { store<Adds::value>(o[i], a[i]); }

KB_KERNEL void by_compilers_switch(kb::index<1> i, In a, Out o) {
#ifdef IS_CLANG
  o[i] = a[i];
#else
  o[i] += a[i];
#endif
}

KB_KERNEL void one_field(kb::index<1> i, kb::view<int2> o) { o[i].x = 1; }

// Writes that look like reads.

void add_anyway(const int& target, int addend) { const_cast<int&>(target) += addend; }
KB_KERNEL void past_const(kb::index<1> i, In a, Out o) { add_anyway(o[i], a[i]); }

KB_KERNEL void past_const_elsewhere(kb::index<1> i, In a, Out o) {
  kb::require(o.size() == a.size());
  add_anyway(o[o.size() - 1 - i], a[i]);
}

KB_KERNEL void const_view_by_cast(kb::index<1> i, In a, In o) { const_cast<int&>(o[i]) += a[i]; }
// NOLINTNEXTLINE(bugprone-bitwise-pointer-cast): that is what is tested.
KB_KERNEL void const_view_by_bits(kb::index<1> i, In a, In o) { *std::bit_cast<int*>(&o[i]) += a[i]; }

KB_KERNEL void const_view_by_union(kb::index<1> i, In a, In o) {
  union {
    const int* given;
    int* taken;
  } address{o.data()};
  address.taken[i] = o[i] + a[i];
}

// Aliases.

KB_KERNEL void zero_then_add(kb::index<1> i, In a, Out o) {
  o[i] = 0;
  o[i] += a[i];
}

KB_KERNEL void two_outputs(kb::index<1> i, Out first, Out second) {
  first[i] = 5;
  second[i] += 2;
  first[i] *= 3;
}

// A chunk or a pack must not show.

KB_KERNEL void fraction(kb::index<1> i, kb::view<float> o) {
  o[i] = static_cast<float>(i) / static_cast<float>(o.size());
}

KB_KERNEL void previous(kb::index<1> i, In a, Out o) { o[i] = i > 0 ? a[i] - a[i - 1] : a[i]; }

KB_KERNEL void minus_first(kb::index<1> i, In a, Out o) { o[i] = a[i] - a[0]; }

KB_KERNEL void through_address(kb::index<1> i, In a, Out o) {
  const int* element = &a[i];
  o[i] = i > 0 ? *element - element[-1] : *element;
}

int before(const int& element) { return (&element)[-1]; }
KB_KERNEL void address_in_helper(kb::index<1> i, In a, Out o) { o[i] = i > 0 ? a[i] - before(a[i]) : a[i]; }

KB_KERNEL void address_distance(kb::index<1> i, In a, Out o) { o[i] = static_cast<int>(&a[i] - a.data()); }

KB_KERNEL void changed_index(kb::index<1> i, In a, Out o) {
  int64_t k = i;
  if (a[i] < 0) k /= 2;
  o[i] = a[k];
}

struct Reader {
  In view;
  int first() const { return view[0]; }
};
KB_KERNEL void stored_view(kb::index<1> i, In a, Out o) { o[i] = a[i] - Reader{a}.first(); }

// Each index must start from the caller's value.
KB_KERNEL void changed_value(kb::index<1> i, In a, Out o, int value) {
  value ^= a[i];
  o[i] = value;
}

// Shapes.

// The range is longer than `o`, whose other elements do not exist.
KB_KERNEL void shorter_than_range(kb::index<1> i, In a, Out o) {
  kb::over(a.size());
  if (i < o.size()) o[i] ^= a[i];
}

int element_of(In view, kb::index<1> i) { return view[i]; }
KB_KERNEL void shape_in_helper(kb::index<1> i, In b, Out o) { o[i] = element_of(b, i); }

#define HERE(view) (view)[i]
KB_KERNEL void shape_in_macro(kb::index<1> i, In b, Out o) { o[i] = HERE(b); }

KB_KERNEL void histogram(kb::index<1> i, kb::view<const uint8_t> data, Out bins) { atomicAdd(&bins[data[i]], 1); }
