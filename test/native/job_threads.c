/* Tasks that follow one another share a thread, whichever stream they are on. */
// RUN: %cc %includes %s -o %t -pthread -L%{build}/lib -lkernelbind_runtime -Wl,-rpath,%{build}/lib
// RUN: %t

#include <kernelbind/runtime.h>

#include <semaphore.h>
#include <stdio.h>

enum { ROUNDS = 500 };

static int threads = 0;

static void KB_CALL done(void* semaphore, kb_status status) {
  static __thread int is_counted = 0;
  threads += !is_counted;
  is_counted = 1;
  if (status != KB_OK) threads += ROUNDS;
  sem_post(semaphore);
}

int main(void) {
  kb_device* cpu = kb_device_at(0);
  sem_t ended;
  sem_init(&ended, 0, 0);
  for (int round = 0; round < ROUNDS; ++round) {
    kb_stream* stream = NULL;
    if (kb_device_synchronize_async(cpu, done, &ended, NULL) != KB_OK) return 2;
    sem_wait(&ended);
    if (kb_stream_create(cpu, &stream) != KB_OK) return 2;
    if (kb_stream_synchronize_async(stream, done, &ended, NULL) != KB_OK) return 2;
    sem_wait(&ended);
    kb_stream_release(stream);
  }
  /* A task may come before the last one's thread is back from its callback, so a few more are normal. */
  printf("%d threads\n", threads);
  return threads < ROUNDS / 2 ? 0 : 1;
}
