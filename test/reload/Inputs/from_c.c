/* from_c FIRST SECOND CHANGED: opens, reloads and closes those builds of live.cu. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "live.g.h"

#define EXPECT(condition)                                                         \
  if (!(condition)) {                                                             \
    fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, kb_last_error()); \
    exit(1);                                                                      \
  }

typedef kb_status(KB_CALL* Stamp)(int32_t* data, int64_t length);
typedef kb_status(KB_CALL* StampOn)(kb_stream* stream, const kb_view* data);

static int32_t stamp(const kb_library* library) {
  int32_t value = 0;
  EXPECT(((Stamp)kb_library_symbol(library, "live_stamp"))(&value, 1) == KB_OK);
  return value;
}

static kb_graph* record(const kb_library* library) {
  kb_view view = {NULL, NULL, NULL, 1, {1}, {sizeof(int32_t)}};
  kb_stream* stream = NULL;
  kb_graph* graph = NULL;
  EXPECT(kb_library_device(library, &view.device, NULL) == KB_OK);
  EXPECT(kb_device_stream(view.device, &stream) == KB_OK);
  EXPECT(kb_buffer_create(view.device, sizeof(int32_t), &view.buffer, &view.data) == KB_OK);
  EXPECT(kb_graph_begin(stream) == KB_OK);
  EXPECT(((StampOn)kb_library_symbol(library, "live_stamp_on"))(stream, &view) == KB_OK);
  EXPECT(kb_graph_end(&graph) == KB_OK);
  kb_buffer_release(view.buffer);
  return graph;
}

int main(int count, char** paths) {
  const kb_library* library = NULL;
  const kb_library* again = NULL;
  EXPECT(count == 4);
  EXPECT(kb_library_open("absent", "live", &library) == KB_ERROR_UNAVAILABLE);
  EXPECT(kb_library_open(paths[1], "other", &library) == KB_ERROR_VERSION);
  EXPECT(kb_library_open(NULL, "live", &library) == KB_ERROR_ARGUMENT);
  EXPECT(kb_library_reload(NULL, NULL, 0) == KB_ERROR_ARGUMENT);

  EXPECT(kb_library_open(paths[1], "live", &library) == KB_OK);
  EXPECT(kb_library_open(paths[1], "live", &again) == KB_OK && again == library);
  EXPECT(kb_library_close(again) == KB_OK);
  EXPECT(strstr(kb_library_path(library), paths[1]));
  EXPECT(!kb_library_symbol(library, "live_added"));
  EXPECT(stamp(library) == 1);
  EXPECT(kb_library_reload(library, paths[2], KB_RELOAD_UNLESS_STATEFUL) == KB_OK && stamp(library) == 2);
  EXPECT(kb_library_reload(library, paths[3], 0) == KB_ERROR_VERSION && stamp(library) == 2);
  EXPECT(kb_library_reload(library, NULL, 2) == KB_ERROR_ARGUMENT);
  EXPECT(kb_library_reload(library, NULL, 0) == KB_OK && stamp(library) == 1);

  kb_graph* graph = record(library);
  EXPECT(kb_graph_run(graph, NULL) == KB_OK);
  EXPECT(kb_library_close(library) == KB_OK);
  EXPECT(kb_graph_run(graph, NULL) == KB_ERROR_STATE);
  kb_graph_release(graph);
  EXPECT(kb_library_close(library) == KB_ERROR_RELEASED);
  EXPECT(!kb_library_symbol(library, "live_stamp"));
  return 0;
}
