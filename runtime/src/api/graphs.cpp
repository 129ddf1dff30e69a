// The C API's graphs and marks.
#include <kernelbind/runtime.h>

#include "call/recorder.h"
#include "queue/mark.h"
#include "support/error.h"
#include "support/handle_table.h"

using namespace kbrt;

namespace {

auto& graph_handles() { return HandleTable<kb_graph, Graph>::instance(); }
auto& mark_handles() { return HandleTable<kb_mark, TimeMark>::instance(); }

template <class Handle, class Object>
std::shared_ptr<Object> find(HandleTable<Handle, Object>& table, Handle* handle, const std::string& name) {
  if (!handle) throw Error(KB_ERROR_ARGUMENT, "'" + name + "' is null");
  std::shared_ptr<Object> found = table.find(handle);
  if (!found) throw Error(KB_ERROR_RELEASED, "'" + name + "' has been released");
  return found;
}

}  // namespace

kb_status KB_CALL kb_graph_begin(kb_stream* stream) {
  return guarded([&] {
    const std::shared_ptr<Stream> found = find_stream(stream);
    required(found.get(), "stream");
    Recorder::begin(found);
  });
}

kb_status KB_CALL kb_graph_end(kb_graph** graph) {
  return guarded([&] {
    if (std::shared_ptr<Graph> recorded = Recorder::end(graph != nullptr))
      *graph = graph_handles().add(std::move(recorded));
  });
}

kb_status KB_CALL kb_graph_run(kb_graph* graph, kb_stream* stream) {
  return guarded([&] { find(graph_handles(), graph, "graph")->run(find_stream(stream).get()); });
}

void KB_CALL kb_graph_release(kb_graph* graph) {
  guarded([&] { graph_handles().remove(graph); });
}

kb_status KB_CALL kb_stream_mark(kb_stream* stream, kb_mark** mark) {
  return guarded([&] {
    kb_mark*& handle = required(mark, "mark");
    handle = mark_handles().add(TimeMark::put_on(required(find_stream(stream).get(), "stream")));
  });
}

kb_status KB_CALL kb_mark_since(kb_mark* mark, kb_mark* earlier, double* seconds) {
  return guarded([&] {
    double& result = required(seconds, "seconds");
    result = find(mark_handles(), mark, "mark")->seconds_since(*find(mark_handles(), earlier, "earlier"));
  });
}

void KB_CALL kb_mark_release(kb_mark* mark) {
  guarded([&] { mark_handles().remove(mark); });
}
