// Particles that push their neighbours away. Space is cut into cells as wide as a particle's reach, and the particles
// are sorted by a hash of their cell. Each then looks at 27 short runs of the array, not at every other particle.
#include <kernelbind/algorithms.h>
#include <kernelbind/vector_math.h>

struct Particle {
  float3 position;
  int id;
};

int3 cell_of(float3 position, float reach) {
  return make_int3(static_cast<int>(floorf(position.x / reach)), static_cast<int>(floorf(position.y / reach)),
                   static_cast<int>(floorf(position.z / reach)));
}

unsigned bucket_of(int3 cell, unsigned buckets) {
  return (cell.x * 73856093U ^ cell.y * 19349663U ^ cell.z * 83492791U) % buckets;
}

/// Moves each particle away from those within its reach. The particles end up in another order.
KB_EXPORT void push_apart(kb::view<Particle> particles, float reach, float strength) {
  kb::require(reach > 0 && particles.size() < 1 << 30);
  const auto buckets = static_cast<unsigned>(2 * particles.size() + 1);

  kb::buffer<unsigned> keys(particles.size());
  kb::buffer<Particle> sorted(particles.size());
  kb::parallel_for(particles.size(), [=](kb::index<1> i) {
    sorted[i] = particles[i];
    keys[i] = bucket_of(cell_of(particles[i].position, reach), buckets);
  });
  kb::sort(keys, sorted);

  // Bucket b has the particles from starts[b] up to starts[b + 1].
  kb::buffer<int> starts(buckets + 1);
  kb::histogram(keys, starts);
  kb::exclusive_scan(starts, starts);

  kb::parallel_for(particles.size(), [=](kb::index<1> i) {
    const Particle own = sorted[i];
    const int3 home = cell_of(own.position, reach);
    float3 push = make_float3(0, 0, 0);
    for (int k = 0; k < 27; ++k) {
      const int3 cell = make_int3(home.x + k % 3 - 1, home.y + k / 3 % 3 - 1, home.z + k / 9 - 1);
      const unsigned bucket = bucket_of(cell, buckets);
      for (int other = starts[bucket]; other < starts[bucket + 1]; ++other) {
        // Other cells share the bucket, and their particles must not count twice.
        const int3 theirs = cell_of(sorted[other].position, reach);
        if (theirs.x != cell.x || theirs.y != cell.y || theirs.z != cell.z) continue;
        const float3 offset = own.position - sorted[other].position;
        push += offset * fmaxf(1 - length(offset) / reach, 0);
      }
    }
    particles[i] = {own.position + push * strength, own.id};
  });
}
