# What the built-in compiler is made of, beyond Clang. ./dev creates it in .deps/carried, and cmake/carried.cmake takes
# from there what the tool carries.
name: kernelbind-carried
channels:
  - conda-forge
  - nodefaults
dependencies:
  # LLD links with the LLVM of environment.yml, so the two have one version.
  - lld=22.1.0
  # The oldest glibc that the tool, the runtime and built libraries work with.
  - sysroot_linux-64=2.28
  - libstdcxx-devel_linux-64=14
  - libgcc-devel_linux-64=14
  # For libdevice.
  - cuda-nvvm-tools=13.0
