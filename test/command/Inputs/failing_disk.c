// Preloaded, it spoils the program's FAIL_AT-th write or rename of a file: by SIGKILL if KILL is set, or a full disk.
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/types.h>

long syscall(long number, ...);

static bool is_due(void) {
  static long calls = 0;
  const char* due = getenv("FAIL_AT");
  return due && ++calls == strtol(due, NULL, 10);
}

static int fail(void) {
  if (getenv("KILL")) (void)raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}

ssize_t write(int file, const void* data, size_t size) {
  if (file <= 2 || !is_due()) return syscall(SYS_write, file, data, size);
  syscall(SYS_write, file, data, size / 2);
  return fail();
}

int rename(const char* from, const char* to) {
  enum { kWorkingFolder = -100 };
  return is_due() ? fail() : (int)syscall(SYS_renameat, kWorkingFolder, from, kWorkingFolder, to);
}
