/* The generated header is C99, and both forms of a kernel work from C. */
// RUN: %{build-suite}
// DEFINE: %{flags} = -std=c99 -pedantic -Wall -Wextra -Wstrict-prototypes -Werror %includes -I%{suite}/kernels/release
// RUN: clang %{flags} -fsyntax-only %s
// RUN: %cc %{flags} %s -o %t -L%{suite}/release -lsuite -lkernelbind_runtime -Wl,-rpath,%{suite}/release
// RUN: %t

#include "suite.g.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static void expect(int holds, const char* text, int line) {
  if (holds) return;
  printf("line %d: not true: %s\nThe last error: %s\n", line, text, kb_last_error());
  fflush(stdout);
  _Exit(1); /* This may run inside exit. */
}

static kb_view view_of(void* data, int64_t length, int64_t element_size) {
  kb_view view = {0};
  view.data = data;
  view.rank = 1;
  view.extents[0] = length;
  view.strides[0] = element_size;
  return view;
}

static void call_with_host_arrays(void) {
  float values[] = {1, 2, 3};
  EXPECT(suite_square(values, 3) == KB_OK);
  EXPECT(values[0] == 1 && values[1] == 4 && values[2] == 9);
  EXPECT(suite_square(NULL, 0) == KB_OK);

  const int32_t matrix[2][3] = {{1, 2, 3}, {4, 5, 6}};
  const int32_t expected[3][2] = {{1, 4}, {2, 5}, {3, 6}};
  int32_t transposed[3][2];
  EXPECT(suite_transpose(matrix[0], 2, 3, transposed[0], 3, 2) == KB_OK);
  EXPECT(memcmp(transposed, expected, sizeof expected) == 0);

  const suite_Interval interval = {2, 4};
  int32_t clamped[] = {0, 7};
  EXPECT(suite_clamp_to(clamped, 2, &interval) == KB_OK);
  EXPECT(clamped[0] == 2 * 2 && clamped[1] == 4 * 19);
}

static void call_with_views(void) {
  kb_device* device = NULL;
  kb_stream* stream = NULL;
  EXPECT(kb_library_verify(suite_kb_library(), suite_KB_CHECKSUM) == KB_OK);
  EXPECT(kb_library_device(suite_kb_library(), &device, NULL) == KB_OK);
  EXPECT(kb_stream_create(device, &stream) == KB_OK);

  float values[] = {1, 2, 3};
  const kb_view host = view_of(values, 3, sizeof(float));
  kb_view resident = host;
  resident.device = device;
  EXPECT(kb_buffer_create(device, sizeof values, &resident.buffer, &resident.data) == KB_OK);
  EXPECT(kb_copy(stream, &resident, &host, sizeof(float)) == KB_OK);
  EXPECT(suite_square_on(stream, &resident) == KB_OK);
  EXPECT(kb_copy(stream, &host, &resident, sizeof(float)) == KB_OK);
  EXPECT(suite_square_on(NULL, &host) == KB_OK);
  EXPECT(values[0] == 1 && values[1] == 16 && values[2] == 81);

  kb_view longer = resident;
  longer.extents[0] = 4;
  EXPECT(suite_square_on(stream, &longer) == KB_ERROR_ARGUMENT);
  kb_buffer_release(resident.buffer);
  EXPECT(suite_square_on(stream, &resident) == KB_ERROR_RELEASED);
  kb_stream_release(stream);
  EXPECT(suite_square_on(stream, &host) == KB_ERROR_RELEASED);
  EXPECT(values[1] == 16);
}

static void reduce_and_sample(void) {
  const int8_t numbers[] = {3, -7, 5};
  int8_t total = 0, least = 0, most = 0;
  EXPECT(suite_summarize_cview_i8_sum_i8_minimum_i8_maximum_i8(numbers, 3, &total, &least, &most) == KB_OK);
  EXPECT(total == 1 && least == -7 && most == 5);
  EXPECT(suite_total(NULL, 0, NULL) == KB_ERROR_ARGUMENT);

  kb_device* device = NULL;
  kb_texture* texture = NULL;
  kb_texture_description description = {{2}, 1, KB_CHANNEL_FLOAT, 32, 1, KB_FILTER_POINT, {KB_ADDRESS_CLAMP}, 0};
  float texels[] = {1, 3};
  const kb_view view = view_of(texels, 2, sizeof(float));
  EXPECT(kb_library_device(suite_kb_library(), &device, NULL) == KB_OK);
  EXPECT(kb_texture_create(device, &description, &texture) == KB_OK);
  EXPECT(kb_texture_write(NULL, texture, &view) == KB_OK && suite_double_texels(texture, texture) == KB_OK);
  EXPECT(kb_texture_read(NULL, texture, &view) == KB_OK && texels[0] == 2 && texels[1] == 6);
  kb_texture_release(texture);
  EXPECT(suite_double_texels(texture, texture) == KB_ERROR_RELEASED);
  EXPECT(suite_double_texels(NULL, NULL) == KB_ERROR_ARGUMENT);

  description.channel_kind = KB_CHANNEL_SIGNED;
  EXPECT(kb_texture_create(device, &description, &texture) == KB_OK);
  EXPECT(suite_double_texels(texture, texture) == KB_ERROR_ARGUMENT && strstr(kb_last_error(), "32-bit floats"));
  kb_texture_release(texture);
}

static void make_bad_calls(void) {
  int32_t values[] = {4, 6, 8, 10};
  EXPECT(suite_divide(values, 4, 0) == KB_ERROR_ARGUMENT);
  EXPECT(strstr(kb_last_error(), "divisor > 0") != NULL && kb_last_error_argument() == 1);
  EXPECT(suite_divide(NULL, 4, 2) == KB_ERROR_ARGUMENT);
  EXPECT(suite_divide(values, -1, 2) == KB_ERROR_ARGUMENT);
  EXPECT(suite_divide(values, INT64_MAX, 2) == KB_ERROR_ARGUMENT);
  EXPECT(suite_divide_on(NULL, NULL, 2) == KB_ERROR_ARGUMENT);
  EXPECT(suite_clamp_to(values, 4, NULL) == KB_ERROR_ARGUMENT);

  kb_view view = view_of(values, 2, 2 * sizeof(int32_t));
  EXPECT(suite_divide_on(NULL, &view, 2) == KB_ERROR_ARGUMENT && strstr(kb_last_error(), "stride") != NULL);
  view.rank = 2;
  EXPECT(suite_divide_on(NULL, &view, 2) == KB_ERROR_ARGUMENT && strstr(kb_last_error(), "rank") != NULL);
  EXPECT(kb_library_verify(suite_kb_library(), suite_KB_CHECKSUM ^ 1) == KB_ERROR_VERSION);
  EXPECT(values[0] == 4 && values[1] == 6 && values[2] == 8 && values[3] == 10);
}

static kb_view kept;

static void keep_a_buffer(void) {
  kept = view_of(NULL, 1, sizeof(float));
  kept.device = kb_device_at(0);
  EXPECT(kb_buffer_create(kept.device, sizeof(float), &kept.buffer, &kept.data) == KB_OK);
}

/* It is registered first, so it runs after any destructors that the runtime's first use registers. */
static void call_at_exit(void) {
  float value = 3;
  const kb_view host = view_of(&value, 1, sizeof(float));
  EXPECT(kb_copy(NULL, &kept, &host, sizeof(float)) == KB_OK && suite_square_on(NULL, &kept) == KB_OK);
  EXPECT(kb_copy(NULL, &host, &kept, sizeof(float)) == KB_OK && value == 9);
}

int main(void) {
  EXPECT(atexit(call_at_exit) == 0);
  keep_a_buffer();
  call_with_host_arrays();
  call_with_views();
  reduce_and_sample();
  make_bad_calls();
  return 0;
}
