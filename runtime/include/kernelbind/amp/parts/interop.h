// AMP's Direct3D interoperation, which we do not have. It is declared so that the tool refuses a use with a clear
// message.
#pragma once

#include <kernelbind/amp/parts/language.h>

namespace Concurrency::inline KB_BACKEND {

#define KB_AMP_NO_INTEROP KB_AMP_LEFT_OUT("there is no Direct3D here; pass the data through an export's parameters")
#define KB_AMP_INTEROP(name)                               \
  template <class T = void, int N = 1, class... Arguments> \
  KB_AMP_NO_INTEROP void name(Arguments&&... arguments)

namespace direct3d {

KB_AMP_INTEROP(create_accelerator_view);
KB_AMP_INTEROP(get_device);
KB_AMP_INTEROP(get_buffer);
KB_AMP_INTEROP(make_array);
KB_AMP_INTEROP(is_timeout_disabled);
KB_AMP_INTEROP(d3d_access_lock);
KB_AMP_INTEROP(d3d_access_try_lock);
KB_AMP_INTEROP(d3d_access_unlock);
class KB_AMP_NO_INTEROP scoped_d3d_access_lock {};

}  // namespace direct3d

namespace graphics::direct3d {

KB_AMP_INTEROP(get_texture);
KB_AMP_INTEROP(make_texture);
KB_AMP_INTEROP(get_sampler);
KB_AMP_INTEROP(make_sampler);

}  // namespace graphics::direct3d

#undef KB_AMP_INTEROP
#undef KB_AMP_NO_INTEROP

}  // namespace Concurrency::inline KB_BACKEND
