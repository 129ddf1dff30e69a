#include <kernelbind/kernel.h>

#define PHASE_STEPS 2
constexpr float phase_weights[] = {0.25f, 0.5f};

struct phasor {
  double re, im;
};

struct damping {
  double gain = 0.5;
  bool conjugates = true;
};

__constant__ double shift = 0;

KB_KERNEL void damp(kb::index<1> i, damping how, kb::view<phasor> z) {
  z[i] = {z[i].re * how.gain + shift, z[i].im * (how.conjugates ? -how.gain : how.gain)};
}
