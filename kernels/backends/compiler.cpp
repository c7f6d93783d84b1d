#include "tilesweep/kernels/backends/compiler.hpp"

#include <fmt/format.h>

#include "tilesweep/cost_model/arithmetic.hpp"
#include "tilesweep/kernels/backends/device_source.hpp"

namespace tilesweep {
namespace {

bool has_form(std::string_view name, std::string_view prefix, std::string_view digits, std::size_t fewest) {
  const std::size_t count = name.size() - prefix.size();
  return name.starts_with(prefix) && (count == fewest || count == fewest + 1) &&
         name.find_first_not_of(digits, prefix.size()) == std::string_view::npos;
}

}  // namespace

int plane_size_of(std::string_view architecture) {
  // From gfx1000, AMD's compiler and runtime both default to 32.
  return has_form(architecture, "gfx", "0123456789abcdef", 3) && architecture.size() == 6 ? 64 : 32;
}

OrRefusal<std::unique_ptr<Toolchain>> find_toolchain(std::string_view architecture, int driver_major) {
  try {
    if (has_form(architecture, "sm_", "0123456789", 2)) return find_nvrtc(architecture, driver_major);
    if (has_form(architecture, "gfx", "0123456789abcdef", 3)) return find_hiprtc(architecture, driver_major);
  } catch (const Unavailable& error) {
    return Refusal{error.what()};
  }
  throw InputError(
      fmt::format("unknown architecture '{}'. Allowed: NVIDIA's, such as sm_90, and AMD's, such as gfx90a",
                  architecture));
}

Compiler::Compiler(std::string_view architecture, OrRefusal<std::unique_ptr<Toolchain>> toolchain,
                   const std::filesystem::path& cache)
    : architecture_(architecture),
      toolchain_(std::move(toolchain)),
      cache_(cache, architecture, missing() != nullptr ? nullptr : &this->toolchain()) {}

const Toolchain& Compiler::toolchain() const {
  if (missing() != nullptr) throw Unavailable("cannot compile a kernel: " + missing()->reason);
  return *std::get<std::unique_ptr<Toolchain>>(toolchain_);
}

std::string Compiler::version() const {
  return missing() != nullptr ? fmt::format("none ({})", missing()->reason) : toolchain().version;
}

std::string Compiler::program_text(const KernelSpec& spec) const {
  const int plane_size = plane_size_of(architecture_);
  // AMD's second bound counts planes on each of a multiprocessor's four SIMDs, and not cubes.
  const std::int64_t occupancy = architecture_.starts_with("gfx")
                                     ? ceil_div(spec.min_cubes * spec.max_units, 4 * plane_size)
                                     : spec.min_cubes;
  const std::string second_bound = occupancy > 0 ? fmt::format(", {}", occupancy) : "";
  return fmt::format(
      "#define TS_PLANE_SIZE {}\n#define TS_CONFIG_VALUES {}\n#define TS_LAUNCH_BOUNDS {}{}\n"
      "#include \"tilesweep/{}\"\n",
      plane_size, fmt::join(spec.config, ", "), spec.max_units, second_bound, spec.source);
}

std::string Compiler::key_of(const KernelSpec& spec) const {
  return digest_of(program_text(spec) + find_device_source(spec.source).digest);
}

std::shared_ptr<const Binary> Compiler::compile(const KernelSpec& spec) {
  const std::string key = key_of(spec);
  std::promise<std::shared_ptr<const Binary>> promise;
  std::unique_lock lock(mutex_);
  const auto [entry, is_ours] = in_memory_.try_emplace(key, promise.get_future());
  const auto result = entry->second;
  lock.unlock();
  if (!is_ours) return result.get();

  bool keep = false;
  try {
    std::optional<Binary> binary = cache_.read(key);
    if (!binary) {
      binary = toolchain().compile(program_text(spec), find_device_source(spec.source).files);
      keep = !cache_.write(key, *binary);
    }
    promise.set_value(std::make_shared<const Binary>(std::move(*binary)));
  } catch (const CompileError&) {
    keep = true;
    promise.set_exception(std::current_exception());
  } catch (...) {
    promise.set_exception(std::current_exception());
  }
  if (!keep) {
    lock.lock();
    in_memory_.erase(key);
  }
  return result.get();
}

KernelResources Compiler::resources(const KernelSpec& spec) {
  return toolchain().resources(*compile(spec), spec.entry);
}

bool Compiler::is_on_disk(const KernelSpec& spec) const { return cache_.read(key_of(spec)).has_value(); }

}  // namespace tilesweep
