#include "tilesweep/kernels/harness/stream.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/harness/stream.cuh"

namespace tilesweep {
namespace {

using device::stream::Config;
using device::stream::line_bytes;
using device::stream::Params;

// On an H200, other cube sizes and streaming cache hints beat the best of these by under 1% at any size.
constexpr std::array shapes{Config{256, 2, 0}, Config{256, 8, 0}, Config{256, 4, 0},
                            Config{256, 1, 0}, Config{256, 4, 1}, Config{256, 8, 1}};
constexpr std::int64_t host_cube_bytes = 4 << 10;

void run_on_host(const void* erased, std::int64_t cube) {
  using Chunk [[gnu::vector_size(16), gnu::may_alias]] = device::u32;
  const Params p = *static_cast<const Params*>(erased);
  Chunk fold{};
  for (std::int64_t at = p.in.begin(cube), end = p.in.begin(cube + 1); at < end; at += sizeof(Chunk)) {
    fold ^= *reinterpret_cast<const Chunk*>(p.in.base + at);
  }
  const Chunk filler = Chunk{1, 2, 3, 4} * 0x9e3779b9 + static_cast<device::u32>(cube);
  for (std::int64_t at = p.out.begin(cube), end = p.out.begin(cube + 1); at < end; at += sizeof(Chunk)) {
    *reinterpret_cast<Chunk*>(p.out.base + at) = filler;
  }
  if (cube == 0) {
    for (int i = 1; i <= p.in.tail(); ++i) fold[0] ^= p.in.base[p.in.bytes - i];
    for (int i = 1; i <= p.out.tail(); ++i) p.out.base[p.out.bytes - i] = 1;
  }
  if ((fold[0] ^ fold[1] ^ fold[2] ^ fold[3]) == p.rare) std::atomic_ref(*p.sink).store(p.rare);
}

}  // namespace

int StreamKernel::variants() { return shapes.size(); }

KernelSpec StreamKernel::spec(int variant) {
  const Config& shape = shapes.at(variant);
  return {.source = "kernels/harness/stream.cuh",
          .entry = "stream_bytes",
          .config = config_words(shape),
          .max_units = shape.units,
          .host = run_on_host};
}

StreamKernel::StreamKernel(Device& device, int variant)
    : hardware_(device.hardware()), sink_(device.allocate(sizeof(device::u32))) {
  const Config& shape = shapes.at(variant);
  const std::int64_t threads = variant % 2 == 0 ? hardware_.max_units : 1;
  units_ = hardware_.is_cpu() ? threads : shape.units;
  cube_bytes_ = hardware_.is_cpu() ? host_cube_bytes : shape.units * shape.depth * 16;
  kernel_ = device.load(spec(variant));
}

void StreamKernel::launch(const void* in, std::int64_t read_bytes, void* out, std::int64_t written_bytes,
                          Stream stream) const {
  const std::int64_t cubes = ceil_div(std::max<std::int64_t>({read_bytes, written_bytes, 1}), cube_bytes_);
  const auto side = [&](const void* base, std::int64_t bytes) {
    const std::int64_t share = ceil_div(ceil_div(bytes, line_bytes) << device::stream::share_bits, cubes);
    return device::stream::Side{static_cast<device::u8*>(const_cast<void*>(base)), bytes,
                                static_cast<device::u64>(share)};
  };
  const Params params{side(in, read_bytes), side(out, written_bytes),
                      reinterpret_cast<device::u32*>(sink_.get()), rare_word};
  kernel_->launch(std::get<LaunchShape>(fit_launch(hardware_, cubes, units_, 0)), &params, stream);
}

}  // namespace tilesweep
