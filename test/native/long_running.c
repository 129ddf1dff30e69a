/* Graphs, cancellation, marks, figures and settings through the C API, with its bad calls. */
// DEFINE: %{flags} = -std=c99 -pedantic -Wall -Wextra -Werror %includes
// RUN: %cc %{flags} %s -o %t -L%{build}/lib -lkernelbind_runtime -Wl,-rpath,%{build}/lib
// RUN: %t

#include <kernelbind/runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect(int condition, int line) {
  if (condition) return;
  printf("line %d is not true; the last error is: %s\n", line, kb_last_error());
  exit(1);
}
#define EXPECT(condition) expect(condition, __LINE__)

static kb_device* configured_cpu(void) {
  EXPECT(kb_configure("KERNELBIND_COLOUR", "red") == KB_ERROR_ARGUMENT);
  EXPECT(kb_configure(NULL, "2") == KB_ERROR_ARGUMENT);
  EXPECT(kb_configure("KERNELBIND_THREADS", "3") == KB_OK);
  EXPECT(kb_configure("KERNELBIND_THREADS", "many") == KB_ERROR_ARGUMENT);
  kb_device* cpu = kb_device_at(0);
  EXPECT(strstr(kb_device_name(cpu), "(3 threads") != NULL);
  EXPECT(kb_configure("KERNELBIND_THREADS", NULL) == KB_ERROR_STATE);
  return cpu;
}

static void check_graph(kb_stream* stream, const kb_view* view) {
  const int32_t seven = 7;
  kb_graph* graph = NULL;
  EXPECT(kb_graph_end(&graph) == KB_ERROR_STATE);
  EXPECT(kb_graph_begin(NULL) == KB_ERROR_ARGUMENT);
  EXPECT(kb_graph_begin(stream) == KB_OK && kb_graph_end(NULL) == KB_OK);
  EXPECT(kb_graph_begin(stream) == KB_OK);
  EXPECT(kb_fill(stream, view, &seven, sizeof seven) == KB_OK);
  EXPECT(kb_stream_synchronize(stream) == KB_ERROR_STATE);
  EXPECT(kb_graph_end(&graph) == KB_OK);
  EXPECT(kb_stream_synchronize(stream) == KB_OK && *(int32_t*)view->data == 0);
  EXPECT(kb_graph_run(graph, NULL) == KB_OK);
  kb_graph_release(graph);
  EXPECT(kb_stream_synchronize(stream) == KB_OK && *(int32_t*)view->data == seven);
  EXPECT(kb_graph_run(graph, NULL) == KB_ERROR_RELEASED && kb_graph_run(NULL, NULL) == KB_ERROR_ARGUMENT);
  kb_graph_release(graph);
}

static void check_mark(kb_stream* stream) {
  kb_mark* mark = NULL;
  double seconds = -1;
  EXPECT(kb_stream_mark(stream, NULL) == KB_ERROR_ARGUMENT && kb_stream_mark(NULL, &mark) == KB_ERROR_ARGUMENT);
  EXPECT(kb_stream_mark(stream, &mark) == KB_OK && kb_mark_since(mark, mark, &seconds) == KB_OK && seconds == 0);
  EXPECT(kb_mark_since(mark, NULL, &seconds) == KB_ERROR_ARGUMENT);
  kb_mark_release(mark);
  EXPECT(kb_mark_since(mark, mark, &seconds) == KB_ERROR_RELEASED);
}

int main(void) {
  kb_device* cpu = configured_cpu();
  kb_stream* plain = NULL;
  kb_stream* stream = NULL;
  kb_view view = {NULL, cpu, NULL, 1, {1}, {4}};
  EXPECT(kb_buffer_create(cpu, 4, &view.buffer, &view.data) == KB_OK);
  EXPECT(kb_stream_create_cancellable(cpu, &stream) == KB_OK);
  check_graph(stream, &view);
  check_mark(stream);

  EXPECT(kb_device_stream(cpu, &plain) == KB_OK && kb_stream_cancel(plain) == KB_ERROR_ARGUMENT);
  EXPECT(kb_stream_cancel(stream) == KB_OK && kb_stream_cancel(stream) == KB_OK);
  EXPECT(kb_stream_synchronize(stream) == KB_ERROR_CANCELLED && kb_device_synchronize(cpu) == KB_OK);
  kb_stream_release(stream);
  EXPECT(kb_stream_cancel(stream) == KB_ERROR_RELEASED);

  kb_usage usage;
  EXPECT(kb_usage_at(0, &usage) == KB_OK && usage.bytes_in_use == 4);
  EXPECT(kb_usage_at(-1, &usage) == KB_ERROR_ARGUMENT && kb_usage_at(1000, &usage) == KB_ERROR_ARGUMENT);
  EXPECT(kb_device_memory(cpu, NULL, NULL) == KB_OK && kb_device_memory(NULL, NULL, NULL) == KB_ERROR_ARGUMENT);
  EXPECT(kb_device_capability(cpu, NULL, NULL) == KB_ERROR_ARGUMENT);
  kb_buffer_release(view.buffer);
  return 0;
}
