// The stream kernel behind a C interface, so that a script can time it beside its other peers.
#include <cstdio>
#include <map>
#include <mutex>

#include "tilesweep/kernels/harness/stream.hpp"

namespace tilesweep {
namespace {

const StreamKernel& loaded(const char* device, int variant) {
  static std::mutex mutex;
  // Never destroyed: at exit the driver may already be gone.
  static auto& kernels = *new std::map<std::pair<std::string, int>, StreamKernel>;
  if (variant < 0 || variant >= StreamKernel::variants()) throw InputError("there is no such variant");
  const std::scoped_lock lock(mutex);
  const auto found = kernels.find({device, variant});
  if (found != kernels.end()) return found->second;
  return kernels.try_emplace({device, variant}, *open_device(device), variant).first->second;
}

}  // namespace
}  // namespace tilesweep

extern "C" int tilesweep_stream_variants() { return tilesweep::StreamKernel::variants(); }

/// Returns 0, or prints why not. The first call for a device and a variant compiles; later ones can be
/// captured in a graph. Both pointers are aligned to 16 bytes.
extern "C" int tilesweep_stream_launch(const char* device, int variant, const void* in, size_t read_bytes,
                                       void* out, size_t written_bytes, void* stream) {
  try {
    if ((reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out)) % 16 != 0) {
      throw tilesweep::InputError("both pointers must be aligned to 16 bytes");
    }
    tilesweep::loaded(device != nullptr ? device : "", variant)
        .launch(in, static_cast<std::int64_t>(read_bytes), out, static_cast<std::int64_t>(written_bytes),
                stream);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tilesweep_stream_launch: %s\n", error.what());
    return 1;
  }
}
