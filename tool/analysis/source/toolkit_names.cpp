// The list covers CUDA 12 and 13. The large APIs are listed by the first word of their names, which new versions
// seldom add to. test/analysis/toolkit_names.test checks it against the installed toolkit.
#include "analysis/source/toolkit_names.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <vector>

namespace kbt {
namespace {

// A word ends where the next starts, as `Malloc` does in cudaMalloc, cudaMalloc3D and cudaMallocHost.
#define KB_MORE_WORDS "([A-Z0-9_].*)?"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long patterns go on over several lines.
constexpr llvm::StringLiteral kToolkitNames[] = {
    // The runtime API.
    "cuda(Access|Address|Array|Async|Atomic|Bind|Boundary|CG|Channel|Child|Choose|Cluster|Compute|Conditional|"
    "Configure|Cpu|Create|Ctx|D3D|Data|Destroy|Dev|Device|Driver|EGL|Egl|Emulation|Enable|Error|Event|Execution|Extent|"
    "External|Filter|Flush|Format|Free|Func|Function|GL|GPU|Get|Graph|Graphics|Green|Grid|Host|Import|Init|Invalid|Ipc|"
    "Jit|Kernel|Key|Launch|Library|Limit|Log|Logs|Malloc|Mem|Memcpy|Memory|Memset|Mipmapped|Nv|Occ|Occupancy|Offset|"
    "Output|Peer|Pitched|Pointer|Pos|Prefer|Profiler|Read|Res|Resource|Round|Runtime|Set|Setup|Shared|Sharedmem|Signal|"
    "Stream|Surface|Sync|Synchronization|Synchronize|Texture|Thread|Trigger|UUID|Unbind|User|VDPAU|WGL|"
    "Wait)" KB_MORE_WORDS,
    "make_cuda(Extent|PitchedPtr|Pos)|cudalibraryHost.*|libraryPropertyType(_t)?|(MAJOR|MINOR)_VERSION|PATCH_LEVEL",
    // The driver API.
    "cu(Array|Checkpoint|Coredump|Ctx|D3D|Destroy|Dev|Device|Driver|EGL|Event|External|Flush|Func|GL|Get|Graph|"
    "Graphics|Green|Import|Init|Ipc|Kernel|Launch|Library|Link|Logs|Mem|Memcpy|Memset|Mipmapped|Module|Multicast|"
    "Occupancy|Param|Pointer|Profiler|Signal|Stream|Surf|Tensor|Tex|Thread|User|VDPAU|WGL|Wait)" KB_MORE_WORDS,
    "CU([a-z]|_|DA|Coredump|GPU|GL).*|cuuint(32|64)_t|PFN_cu.*",
    // The libraries.
    "cu(fft|blas|rand|sparse|solver|dnn|tensor)" KB_MORE_WORDS,
    "CU(FFT|BLAS|RAND|SPARSE|SOLVER|DNN|TENSOR|B)_.*|(NVFFT|THRUST|NVRTC|NVML|NVJPEG|NVTX|NCCL)_.*",
    "(npp[a-z]*|Npp[a-z]*|NPP[A-Z]*|nvrtc|nvml|nvjpeg|nvtx|nvJitLink|nvFatbin|nvPTXCompiler|nccl)" KB_MORE_WORDS,
    "NV_(IF|IF_ELSE|DISPATCH|ANY|NO)_TARGET|NV_(IS|PROVIDES|HAS_FEATURE)_.*",
    // Textures and surfaces.
    "texture|textureReference|surface|surfaceReference",
    "(tex|surf)([123]D|Cubemap)(Layered)?(Lod|Grad|gather|fetch|read|write)?",
    // Device functions.
    "r?normf?|cyl_bessel_i[01]f?|h2?tanh_approx|nv_half2?|syncthreads_(and|or|count)|d(add|sub|mul)",
    "double2u?(int|ll)|(u?int|u?ll|float)2double",
    "__(all|any|ballot|shfl(_up|_down|_xor)?|reduce_(add|min|max|and|or|xor)_sync|barrier_sync(_count)?)",
    "__(brkpt|trap|nanosleep|prof_trigger|pm[0-3]|fns|dp2a_(hi|lo)|threadfence_cluster)",
    "__(d(div|mul|rcp|sqrt)|fma|fmaf_ieee|f(add|mul|fma)2)_r[nduz]|__(d|f[24]?|u?i?ll|i|us?|u128)Atomic[A-Z].*",
    "__h(b?(eq|ne|le|lt|ge|gt)u?2(_mask)?|cmadd|fma2?_(relu|sat)|isnan2|(min|max)2_nan)|__half2_raw",
    "__v(abs|absdiff|add|avg|cmp|hadd|max|min|neg|sad|set|sub)[a-z]*[24]|__vi(add|b)?(min|max)3?_[su].*",
    "__is(Global|Shared|Constant|Local|GridConstant|CtaShared|ClusterShared)|__cvta_.*|__cluster[A-Z_].*",
    "__(nv|NV|pipeline|mbarrier)_.*|__cuda[A-Z].*|__(block_size|inline_hint|local_maxnreg)__",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

constexpr llvm::StringRef kNamespaces[] = {"cuda", "thrust", "cub", "nv", "nvcuda", "nvstd", "cooperative_groups"};

constexpr llvm::StringLiteral kCooperativeGroupsNames =
    "(thread|coalesced|cluster|grid|multi_grid)_group|this_(thread|cluster|multi_grid)|coalesced_threads|"
    "(tiled|labeled|binary)_partition|block_tile_memory|experimental|memcpy_async|wait(_prior)?|sync|synchronize|"
    "barrier_(arrive|wait)|arrival_token|is_valid|invoke_one(_broadcast)?|reduce(_(update|store)_async)?|"
    "(in|ex)clusive_scan(_update)?|(thread|block|cluster|grid|group|meta_group)_(rank|index|size|dim)|size|get_type|"
    "(num|dim)_(threads|blocks|clusters|grids)|(map|query)_shared_rank|shfl(_up|_down|_xor)?|any|all|ballot|"
    "match_(any|all)|thread_scope|plus|less|greater|bit_(and|or|xor)";

#undef KB_MORE_WORDS

llvm::Regex whole_name(llvm::StringRef pattern) { return {("^(" + pattern + ")$").str()}; }

}  // namespace

bool is_toolkit_name(llvm::StringRef name) {
  static const llvm::Regex kNames = whole_name(llvm::join(std::begin(kToolkitNames), std::end(kToolkitNames), "|"));
  return is_toolkit_namespace(name) || kNames.match(name);
}

bool is_toolkit_namespace(llvm::StringRef name) { return llvm::is_contained(kNamespaces, name); }

bool is_cooperative_groups_name(llvm::StringRef name) {
  static const llvm::Regex kNames = whole_name(kCooperativeGroupsNames);
  return kNames.match(name);
}

}  // namespace kbt
