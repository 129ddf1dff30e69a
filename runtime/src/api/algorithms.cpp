// The C API's whole-array operations: what each asks of its arguments.
#include <kernelbind/runtime.h>

#include "algorithms/request.h"
#include "backends/devices.h"
#include "support/error.h"

using namespace kbrt;

namespace {

static_assert(static_cast<int>(NumberType::u8) == KB_TYPE_UINT8 && static_cast<int>(NumberType::f64) == KB_TYPE_DOUBLE);

NumberType type_between(std::int32_t type, std::int32_t first, std::int32_t last, const char* name, int row) {
  if (type >= first && type <= last) return static_cast<NumberType>(type);
  throw Error(KB_ERROR_ARGUMENT, "'" + std::string(name) + "' cannot have the type " + std::to_string(type), row);
}

NumberType number_type(std::int32_t type, const char* name) {
  return type_between(type, KB_TYPE_INT32, KB_TYPE_DOUBLE, name, 0);
}

// Reads the type of a row that receives counts or positions up to `greatest`.
NumberType counter_type(std::int32_t type, std::int64_t greatest, const char* name, int row) {
  const NumberType read = type_between(type, KB_TYPE_INT32, KB_TYPE_UINT64, name, row);
  if (size_of(read) == 8 || greatest <= (read == NumberType::i32 ? INT32_MAX : std::int64_t{UINT32_MAX})) return read;
  throw Error(KB_ERROR_ARGUMENT,
              "'" + std::string(name) + "' needs 64-bit elements, as it may have to hold " + std::to_string(greatest),
              row);
}

// Elements of 4 or 8 bytes are moved as numbers.
int alignment_to_move(std::int32_t size) { return is_carried(size) ? size : 1; }

kb_status scan_row(kb_stream* stream, const kb_view* from, const kb_view* to, std::int32_t type, bool is_inclusive) {
  return guarded([&] {
    const NumberType number = number_type(type, "from");
    Request request(stream);
    request.add("from", from, number, Row::Use::read);
    request.add("to", to, number, Row::Use::overwritten);
    request.require_same_length(Scan::to, Scan::from);
    request.submit(Scan{number, is_inclusive}, operation_runner());
  });
}

}  // namespace

kb_status KB_CALL kb_sort(kb_stream* stream, const kb_view* keys, const kb_view* values, int32_t key_type,
                          int32_t value_size, int32_t descending) {
  return guarded([&] {
    const NumberType number = number_type(key_type, "keys");
    Request request(stream);
    request.add("keys", keys, number, Row::Use::updated);
    if (values) {
      request.add("values", values, value_size, alignment_to_move(value_size), Row::Use::updated);
      request.require_same_length(Sort::values, Sort::keys);
    }
    request.submit(Sort{order_of(number, descending != 0)}, operation_runner());
  });
}

kb_status KB_CALL kb_inclusive_scan(kb_stream* stream, const kb_view* from, const kb_view* to, int32_t type) {
  return scan_row(stream, from, to, type, /*is_inclusive=*/true);
}

kb_status KB_CALL kb_exclusive_scan(kb_stream* stream, const kb_view* from, const kb_view* to, int32_t type) {
  return scan_row(stream, from, to, type, /*is_inclusive=*/false);
}

kb_status KB_CALL kb_compact(kb_stream* stream, const kb_view* from, const kb_view* keep, const kb_view* to,
                             const kb_view* count, int32_t element_size, int32_t flag_size) {
  return guarded([&] {
    if (flag_size != 1 && flag_size != 4)
      throw Error(KB_ERROR_ARGUMENT, "the elements of 'keep' must have 1 or 4 bytes", Compact::keep);
    Request request(stream);
    const int alignment = alignment_to_move(element_size);
    const std::int64_t length = request.add("from", from, element_size, alignment, Row::Use::read);
    request.add("keep", keep, flag_size, flag_size, Row::Use::read);
    const std::int64_t room = request.add("to", to, element_size, alignment, Row::Use::filled);
    request.require_same_length(Compact::keep, Compact::from);
    request.require_length(room >= length, Compact::to, "at least as many as", Compact::from);
    if (const std::int64_t counts = request.add("count", count, NumberType::i64, Row::Use::overwritten); counts != 1) {
      throw Error(KB_ERROR_ARGUMENT, "'count' has " + std::to_string(counts) + " elements, but must have 1",
                  Compact::count);
    }
    request.submit(Compact{}, operation_runner());
  });
}

kb_status KB_CALL kb_histogram(kb_stream* stream, const kb_view* values, const kb_view* bins, const double* range,
                               int32_t value_type, int32_t bin_type) {
  return guarded([&] {
    const NumberType number = type_between(value_type, KB_TYPE_UINT8, KB_TYPE_DOUBLE, "values", Histogram::values);
    Request request(stream);
    const std::int64_t length = request.add("values", values, number, Row::Use::read);
    const std::int64_t count =
        request.add("bins", bins, counter_type(bin_type, length, "bins", Histogram::bins), Row::Use::overwritten);
    const Binning binning = range ? bins_in_range(count, range[0], range[1]) : bins_of_integers(number, count);
    request.submit(Histogram{number, range != nullptr, binning}, operation_runner());
  });
}

kb_status KB_CALL kb_top_k(kb_stream* stream, const kb_view* keys, const kb_view* best, const kb_view* positions,
                           int32_t key_type, int32_t position_type) {
  return guarded([&] {
    const NumberType number = number_type(key_type, "keys");
    Request request(stream);
    const std::int64_t length = request.add("keys", keys, number, Row::Use::read);
    const std::int64_t wanted = request.add("best", best, number, Row::Use::overwritten);
    request.add("positions", positions, counter_type(position_type, length - 1, "positions", TopK::positions),
                Row::Use::overwritten);
    request.require_length(wanted <= length, TopK::best, "at most as many as", TopK::keys);
    request.require_same_length(TopK::positions, TopK::best);
    request.submit(TopK{order_of(number, /*is_descending=*/true)}, operation_runner());
  });
}
