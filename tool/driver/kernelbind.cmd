@echo off
rem Runs the Linux tool beside this file in WSL. Arguments and results have Windows' paths: the tool translates them.
rem KERNELBIND_WSL may name the distribution. The exit status is the tool's, or 127 if WSL cannot run it.
setlocal EnableExtensions DisableDelayedExpansion
set "kb_tools=%~dp0."
rem MSBuild sets the folder itself, because cmd cannot have a share as its current folder.
if not defined KERNELBIND_WINDOWS_FOLDER set "KERNELBIND_WINDOWS_FOLDER=%CD%"
set "WSLENV=KERNELBIND_WINDOWS_FOLDER/u:KERNELBIND_WORK/u:KERNELBIND_DIAGNOSTICS:CXXFLAGS:LDFLAGS:%WSLENV%"
set "WSLENV=KERNELBIND_PROGRESS:%WSLENV%"
rem wsl.exe's own messages are UTF-16 otherwise, and its warnings are about the user's PATH and network.
set WSL_UTF8=1
set WSL_DISABLE_WARNINGS=1
rem The loader starts the tool even where the drive is mounted without execute permission.
set "kb_start=--exec /lib64/ld-linux-x86-64.so.2 ./kernelbind"
set "kb_otherwise=Or check the generated files in, and build those with KernelGenerated or CMake's GENERATED."

rem A 32-bit process sees the real System32 only under the name Sysnative.
set "kb_system=%SystemRoot%\System32"
if exist "%SystemRoot%\Sysnative\wsl.exe" set "kb_system=%SystemRoot%\Sysnative"
if not exist "%kb_system%\wsl.exe" goto not_installed

rem Only its own distribution can reach a folder under \\wsl$ or \\wsl.localhost.
set "kb_name=%KERNELBIND_WSL%"
for /f "tokens=1,2 delims=\" %%a in ("%KERNELBIND_WINDOWS_FOLDER%") do (
  if /i "%%a"=="wsl$" set "kb_name=%%b"
  if /i "%%a"=="wsl.localhost" set "kb_name=%%b"
)
if defined kb_name goto named

rem Windows has a wsl.exe even without WSL, which offers to install it and waits a minute for a key. So the registry
rem is asked first, unless a policy forbids that.
set "kb_key=HKCU\Software\Microsoft\Windows\CurrentVersion\Lxss"
"%kb_system%\reg.exe" query HKCU\Software >nul 2>&1
if errorlevel 1 goto default
"%kb_system%\reg.exe" query %kb_key% /v DefaultDistribution >nul 2>&1
if errorlevel 1 goto not_installed

:default
set kb_distribution=
call :probe
if "%kb_status%"=="0" goto run
rem The default may be Docker's or Alpine, which have no glibc. The names come from the registry, because older
rem versions of wsl.exe list them only in UTF-16.
for /f "tokens=1,3" %%a in ('%kb_system%\reg.exe query %kb_key% /s /v DistributionName 2^>nul') do (
  if "%%a"=="DistributionName" call :probe_another %%b
)
if "%kb_status%"=="0" goto run
if "%kb_status%"=="-1" goto not_started
set "kb_problem=no WSL distribution can run kernelbind, which needs x64, glibc 2.28 and its own drive mounted."
set "kb_problem=%kb_problem% Run 'wsl --install Ubuntu'. %kb_otherwise%"
goto fail

:named
set "kb_distribution=--distribution %kb_name%"
call :probe
if "%kb_status%"=="0" goto run
set "kb_problem=the WSL distribution %kb_name% is missing, or cannot run kernelbind, which needs x64 and glibc 2.28."
set "kb_problem=%kb_problem% 'wsl --list' shows the others."
goto fail

:not_installed
set "kb_problem=kernelbind needs WSL on Windows. Run 'wsl --install' as an administrator, and restart. %kb_otherwise%"
goto fail

:not_started
set "kb_problem=WSL did not start. Run 'wsl' to see why, or 'wsl --install' to repair it. %kb_otherwise%"

:fail
if defined KERNELBIND_WORK goto fail_in_msbuild
>&2 echo kernelbind: error: %kb_problem% [KB0005]
exit /b 127

rem MSBuild reports what this file says as its one error.
:fail_in_msbuild
>"%KERNELBIND_WORK%\failure.txt" echo %kb_problem%
exit /b 127

:probe_another
if "%kb_status%"=="0" exit /b
if /i "%1"=="docker-desktop" exit /b
if /i "%1"=="docker-desktop-data" exit /b
set "kb_distribution=--distribution %1"

rem Sets kb_status to 0 if the tool runs, and to -1 if wsl.exe itself fails.
:probe
"%kb_system%\wsl.exe" %kb_distribution% --cd "%kb_tools%" %kb_start% --version <nul >nul 2>&1
set kb_status=%ERRORLEVEL%
exit /b

:run
"%kb_system%\wsl.exe" %kb_distribution% --cd "%kb_tools%" %kb_start% %*
exit /b %ERRORLEVEL%
