#!/usr/bin/env bash
# Leaves the NuGet packages and the tool's archive in build/packages. Needs the toolchain, the build and NuGet.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
stage=$build/package-stage
packages=$build/packages
version=$("$build/bin/kernelbind" --version)
version=${version#kernelbind }
archive=kernelbind-$version-linux-x64

quietly() {
  local log=$build/package.log
  "$@" >"$log" 2>&1 || {
    cat "$log" >&2
    return 1
  }
}

# package_info PREFIX NAME: prints the folder with the licences and the recipe of a package in .deps/PREFIX.
package_info() {
  python -c 'import json, sys; print(json.load(open(sys.argv[1]))["extracted_package_dir"] + "/info")' \
    "$root/.deps/$1/conda-meta/$2"-[0-9]*.json
}

# Copies the licences and recipes that NOTICES.md names.
copy_licences() {
  local name carried=$root/.deps/carried
  for name in llvmdev clangdev fmt inja nlohmann_json libexpat zlib zstd-static; do
    cp -r "$(package_info env "$name")/licenses" "$1/${name%dev}"
  done
  for name in lld cuda-nvvm-tools; do cp -r "$(package_info carried "$name")/licenses" "$1/$name"; done
  cp -r "$carried/x86_64-conda-linux-gnu/sysroot/usr/share/licenses/glibc" "$1/glibc"
  # GCC's packages have the exception to the GPL, but not the GPL itself.
  install -D -m 644 -t "$1/gcc" "$carried/share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION" \
    "$(package_info env ld_impl_linux-64)/licenses/COPYING3"
  cp -r "$(package_info carried-windows xsimd)/licenses" "$1/xsimd"
  mkdir "$1/mingw-w64" "$1/recipes"
  for name in crt headers winpthreads; do
    cp -r "$(package_info carried-windows "mingw-w64-ucrt-x86_64-$name-git")/licenses" "$1/mingw-w64/$name"
  done
  for name in carried/{sysroot,libstdcxx-devel}_linux-64 \
    carried-windows/{libstdcxx-devel_win-64,mingw-w64-ucrt-x86_64-headers-git}; do
    tar -C "$(package_info "${name%/*}" "${name#*/}")" --owner=0 --group=0 --sort=name \
      -czf "$1/recipes/${name#*/}.tar.gz" recipe
  done
  cp "$root/NOTICES.md" "$1"
}

stage_tool() {
  local prefix=$stage/$archive package=$stage/KernelBind
  quietly cmake --build "$build" --target kernelbind_static
  quietly cmake --install "$build" --prefix "$prefix" --strip
  cp "$build/kernelbind_static" "$prefix/bin/kernelbind"
  copy_licences "$prefix/share/doc/kernelbind"
  install -D -m 644 -t "$package/build" "$root"/msbuild/KernelBind{,.CSharp,.Watch}.targets
  quietly dotnet build "$root/generator" -c Release -p:AllFrameworks=true -p:Version="$version" \
    -p:ContinuousIntegrationBuild=true -p:DebugType=none --artifacts-path "$build/package-dotnet"
  # An SDK with an older compiler passes this folder over.
  install -D -m 644 -t "$package/analyzers/dotnet/roslyn4.12/cs" \
    "$build/package-dotnet/bin/KernelBind.Generator/release/KernelBind.Generator.dll"
  cp "$root/NOTICES.md" "$root/LICENSE" "$package"
  mkdir "$package/tools"
  cp -rl "$prefix" "$package/tools/linux-x64"
}

stage_launcher() {
  local package=$stage/KernelBind.Tool
  quietly dotnet build "$root/msbuild/launcher" -c Release -p:AllFrameworks=true -p:Version="$version" \
    -p:ContinuousIntegrationBuild=true -p:DebugType=none --artifacts-path "$build/package-dotnet"
  install -D -m 644 -t "$package/tools/net8.0/any" "$root/msbuild/launcher/DotnetToolSettings.xml" \
    "$build"/package-dotnet/bin/KernelBind.Tool/release/KernelBind.Tool.{dll,runtimeconfig.json}
  cp "$root/NOTICES.md" "$root/LICENSE" "$package"
  cp -rl "$stage/$archive" "$package/tools/net8.0/any/linux-x64"
}

stage_runtime() {
  local package=$stage/KernelBind.Runtime windows=$stage/$archive/lib/kernelbind/win-x64 framework
  quietly cmake --install "$build" --prefix "$package/sdk" --component runtime --strip
  install -D -t "$package/runtimes/linux-x64/native" "$package/sdk/lib/libkernelbind_runtime.so"
  install -D -t "$package/runtimes/win-x64/native" "$windows/kernelbind_runtime.dll"
  install -D -t "$package/sdk/lib/kernelbind/win-x64" "$windows"/kernelbind_runtime.{dll,lib}
  cp -r "$stage/$archive/share/doc/kernelbind/mingw-w64" "$package/sdk/share/doc/kernelbind"
  install -D -m 644 -t "$package/buildTransitive" "$root"/msbuild/KernelBind.{Runtime,Files,Pack}.targets
  install -D -m 644 "$root/msbuild/KernelBind.Pack.targets" "$package/buildMultiTargeting/KernelBind.Runtime.targets"

  quietly dotnet build "$root/runtime/dotnet/KernelBind.Runtime.csproj" -c Release -p:AllFrameworks=true \
    -p:Version="$version" -p:ContinuousIntegrationBuild=true -p:DebugType=none --artifacts-path "$build/package-dotnet"
  for framework in net8.0 netstandard2.0; do
    install -D -m 644 -t "$package/lib/$framework" \
      "$build/package-dotnet/bin/KernelBind.Runtime/release_$framework"/KernelBind.Runtime.{dll,xml}
  done
}

stage_templates() {
  local package=$stage/KernelBind.Templates
  install -D -m 644 -t "$package" "$root/LICENSE"
  cp -r "$root/msbuild/template" "$package/content"
  sed -i "s/@VERSION@/$version/" "$package/content/KernelApp.csproj"
}

# With no list of files, a .nuspec takes all of its base folder.
pack() {
  cp "$root/msbuild/package/README.md" "$stage/$1"
  quietly dotnet pack "$root/msbuild/package/Package.csproj" -o "$packages" --artifacts-path "$build/package-dotnet" \
    -p:Version="$version" -p:NuspecFile="$1.nuspec" -p:NuspecBasePath="../../build/package-stage/$1"
}

if [[ $(uname -m) != x86_64 ]]; then
  echo "error: the packages can be made on x64 only; use 'cmake --install build' here" >&2
  exit 1
fi
rm -rf "$stage" "$packages"
mkdir -p "$stage" "$packages"
stage_tool
stage_launcher
stage_runtime
stage_templates
pack KernelBind
pack KernelBind.Runtime
pack KernelBind.Templates
pack KernelBind.Tool
tar -C "$stage" --owner=0 --group=0 --sort=name -czf "$packages/$archive.tar.gz" "$archive"
rm -rf "$stage"
du -h "$packages"/*
