#pragma once

#include <string>
#include <string_view>

#include "tilesweep/cost_model/embedded_file.hpp"

namespace tilesweep {

/// Device source (.cuh) and the operations' host code, with names such as "kernels/device/prelude.cuh".
std::span<const EmbeddedFile> kernel_sources();

/// 16 hexadecimal digits that change with any file under `folder` ("kernels/resize") or "kernels/device",
/// but for its space.cpp: which blueprints a sweep tries does not change what any of them launches.
std::string source_hash(std::string_view folder);

}  // namespace tilesweep
