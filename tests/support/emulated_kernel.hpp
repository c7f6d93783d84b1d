// Include this and then device source, to give its kernels to the Emulator.
#pragma once

#include "support/emulator.hpp"

#define TS_KERNEL(name, Params, run)                     \
  inline const ::tilesweep::testing::EmulatedEntry name( \
      #name, &config, sizeof(config), [](const void* params) { run(*static_cast<const Params*>(params)); });

namespace tilesweep::device {
/// Found by kernels that have no TS_CONFIG.
inline char config;
}  // namespace tilesweep::device
