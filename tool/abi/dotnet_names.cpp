#include "abi/dotnet_names.h"

#include <array>
#include <string>

namespace kbt {
namespace {

struct Namespace {
  std::string_view name;
  std::string_view types;  // With a blank before and after each.
};

// The namespaces that ImplicitUsings imports, and those that numerical code adds. Of their types, only the ones that a
// C++ struct or enum might be named like are listed. C# still reports a clash with any other, but without our advice.
constexpr std::array<Namespace, 7> kNamespaces{{
    {"System",
     " Action Array Attribute Boolean Buffer Byte Char Console Convert DateTime Decimal Delegate Double Enum"
     " Environment Exception Guid Half HashCode Index Int128 Int16 Int32 Int64 Math Object Random Range Single String"
     " TimeSpan Tuple Type UInt128 UInt16 UInt32 UInt64 Uri Version "},
    {"System.IO", " Directory File FileInfo FileMode Path Stream "},
    {"System.Threading", " Barrier Lock Monitor Mutex Semaphore SpinLock Thread ThreadState Timeout Timer "},
    {"System.Threading.Tasks", " Parallel Task TaskStatus "},
    {"System.Numerics", " BigInteger Complex Matrix3x2 Matrix4x4 Plane Quaternion Vector Vector2 Vector3 Vector4 "},
    {"System.Runtime.Intrinsics", " Vector128 Vector256 Vector512 Vector64 "},
    {"KernelBind",
     " BFloat16 Byte2 Byte3 Byte4 ComputeDevice DeviceKind DeviceStream DeviceTexture Dim3 Double2 Double3 Double4"
     " Float16 Int2 Int3 Int4 LaunchConfig Long2 Long3 Long4 SByte2 SByte3 SByte4 Short2 Short3 Short4 UInt2 UInt3"
     " UInt4 ULong2 ULong3 ULong4 UShort2 UShort3 UShort4 View2D View3D "},
}};

}  // namespace

std::optional<std::string_view> dotnet_namespace_with(std::string_view type_name) {
  const std::string word = " " + std::string(type_name) + " ";
  for (const Namespace& candidate : kNamespaces) {
    if (candidate.types.find(word) != std::string_view::npos) return candidate.name;
  }
  return std::nullopt;
}

}  // namespace kbt
