// The blueprints that a sweep tries by default.
#include <algorithm>
#include <bit>
#include <set>

#include "tilesweep/kernels/resize/geometry.hpp"

namespace tilesweep::resize {
namespace {

namespace kernel = device::resize;

std::vector<ResizeBlueprint> cpu_space(const Hardware& hardware) {
  std::vector<ResizeBlueprint> space;
  const auto cores = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(hardware.max_units));
  for (const std::int64_t planes :
       std::set<std::int64_t>{1, std::max<std::int64_t>(cores / 2, 1), cores, hardware.max_units}) {
    for (const std::int64_t cols : {1, 2, 8}) {
      for (const std::int64_t block : {0, 16})
        space.push_back({.planes = planes, .rows = 8, .cols = cols, .channel_block = {block}});
    }
  }
  return space;
}

/// Its time is that of one unit's chain of rows, and not of its bytes.
bool is_small(const Job& job) {
  const std::int64_t elements = job.source_image() + job.written_image();
  return job.problem.images() * elements * job.element_size < std::int64_t{4} << 20;
}

/// How many bytes are written for each that is read.
std::int64_t growth(const Job& job) { return job.written_image() / job.source_image(); }

/// Ways to divide a row among units.
std::vector<ResizeBlueprint> unit_forms(const Job& job) {
  std::vector<ResizeBlueprint> forms;
  for (const Window window : {Window::own, Window::shared}) {
    for (const std::int64_t bytes : {16, 8, 4}) {
      for (const std::int64_t cols : {1, 2, 4})
        forms.push_back({.cols = cols, .window = window, .vector_bytes = bytes});
    }
  }
  // The windows of a steep backward are too long for more than one at a time.
  if (job.columns.window(1) > 16) forms.push_back({.channel_block = {1}});
  for (const std::int64_t bytes : {16, 8, 4})
    forms.push_back({.window = Window::shared, .vector_bytes = bytes, .exchange = true});
  if (job.channels > 1 && job.channels * job.element_size % 8 != 0) {
    for (const std::int64_t cols : {2, 4, 8})
      forms.push_back({.cols = cols, .channel_block = {1}, .window = Window::shared});
  }
  if (job.backward() && job.rows.taps() > 1 && 2 * job.source_row() > 3 * job.written_row()) {
    for (const std::int64_t block : {0, 32, 64}) {
      for (const std::int64_t bytes : {16, 8}) {
        for (const std::int64_t cols : {1, 2, 4, 8})
          forms.push_back(
              {.cols = cols, .channel_block = {block}, .window = Window::cube, .vector_bytes = bytes});
      }
    }
  }
  return forms;
}

/// Leaves out the shapes that another in the space outdoes in every respect.
bool is_promising(const Job& job, const ResizeBlueprint& form, const Config& config) {
  if (config.schedule == kernel::loop) return config.runs == 1;
  if (unit_registers(config) > ample_unit_registers) return false;
  if (config.pool_lanes > 0) {
    const bool usual_slice =
        form.channel_block.count == 0 ||
        (form.channel_block.count * job.element_size == 128 && job.channels * job.element_size >= 128);
    const bool needlessly_narrow = form.vector_bytes < 16 && config.runs > 1;
    return usual_slice && !needlessly_narrow && walks(config) && unit_values(config) >= 4 &&
           unit_values(config) <= 8;
  }
  const bool shrinks = job.shrinks();
  const std::int64_t pixel_bytes = job.channels * job.element_size;
  const std::int64_t bytes = unit_values(config) * job.element_size;
  const std::int64_t run_bytes = bytes / config.runs;

  const bool shares_nothing = form.window == Window::shared && config.pixels == 1 && !config.periodic;
  const bool could_load_vectors =
      !config.periodic && job.channels == 1 && job.columns.repeats_every(config.run_blocks * config.pixels);
  const bool needlessly_narrow =
      pixel_bytes % 16 == 0 && (form.vector_bytes < 8 || (form.vector_bytes < 16 && config.runs > 1));
  const bool too_wide =
      config.runs > 1 &&
      (bytes > 32 || (job.backward() && config.window > 4 && config.pixels == 1 && config.runs > 2) ||
       (config.runs > 2 && run_bytes > 4) || (config.pixels > 1 && config.lanes > 1));
  const bool too_little = !shrinks && bytes < 8 && (config.store_width > 1 || unit_values(config) == 1);
  const bool reloads_rows = config.schedule == kernel::direct && job.rows.taps() > 1 &&
                            config.row_taps > (is_small(job) && config.runs == 1 ? 6
                                               : !shrinks                        ? 2
                                               : job.backward()                  ? 4
                                                                                 : 6);
  const bool stages_in_vain =
      config.staged && (config.copies || pixel_bytes > 256 || is_small(job) || form.cols > 1);
  return !(shares_nothing || could_load_vectors || needlessly_narrow || too_wide || too_little ||
           reloads_rows || stages_in_vain);
}

/// With more shared memory, too few cubes share a multiprocessor.
bool fits(const Job& job, const Hardware& hardware, const ResizeBlueprint& blueprint) {
  const OrRefusal<Geometry> laid_out = lay_out(job, blueprint, hardware, Alignment::vector);
  const auto* geometry = std::get_if<Geometry>(&laid_out);
  return geometry != nullptr && geometry->shape.shared_bytes <= blueprint.planes * hardware.plane_size * 400;
}

void add_burst(const Job& job, ResizeBlueprint blueprint, std::vector<ResizeBlueprint>& space) {
  blueprint.burst_mib = growth(job) < 32 ? 2 : 1;
  if (growth(job) >= 3 && !is_small(job)) space.push_back(blueprint);
}

/// Where rows are poorly aligned, and stores are much of the traffic.
bool wants_bulk(const Job& job, const Config& config) {
  if (config.pool_lanes > 0 || config.exchange || config.schedule == kernel::loop) return false;
  return job.written_row() * job.element_size % 16 != 0 && 2 * job.written_image() >= job.source_image();
}

/// Adds the ways to launch one unit shape. `thoroughly` is for problems with few shapes.
void add_launches(const Job& job, const Hardware& hardware, ResizeBlueprint blueprint, const Config& config,
                  bool thoroughly, std::vector<ResizeBlueprint>& space) {
  using Counts = std::vector<std::int64_t>;
  const bool pooled = config.pool_lanes > 0;
  const Counts rows = thoroughly && walks(config) ? Counts{2, 4, 6, 8, 12, 16, 32, 64}
                      : thoroughly                ? Counts{1, 2, 4, 8}
                      : pooled                    ? Counts{4, 8, 16, 32}
                      : !walks(config)            ? Counts{1, 4}
                      : is_small(job)             ? Counts{2, 4, 8}
                      : config.row_taps <= 2      ? Counts{4, 8, 16}
                                                  : Counts{8, 16, 32, 64};
  const Counts prefetches = config.staged    ? Counts{0}
                            : !walks(config) ? Counts{0, 4}
                            : job.shrinks()  ? Counts{4, 10}
                                             : Counts{4, 32};
  for (const std::int64_t count : rows) {
    for (const std::int64_t units : thoroughly      ? Counts{32, 64, 128, 256}
                                    : pooled        ? Counts{128, 256, 512}
                                    : config.staged ? Counts{64, 128, 256}
                                                    : Counts{128, 256}) {
      for (const std::int64_t prefetch : prefetches) {
        if (!thoroughly && units != 128 && prefetch != prefetches.front()) continue;
        blueprint.rows = count;
        blueprint.planes = ceil_div(units, hardware.plane_size);
        blueprint.prefetch = prefetch;
        if (!fits(job, hardware, blueprint)) continue;
        space.push_back(blueprint);
        if (units != 128 || prefetch != prefetches.front()) continue;
        if (!config.staged) add_burst(job, blueprint, space);
        ResizeBlueprint bulk = blueprint;
        bulk.bulk = true;
        if (wants_bulk(job, config) && fits(job, hardware, bulk)) space.push_back(bulk);
      }
    }
  }
}

void add_flat(const Job& job, const Hardware& hardware, std::vector<ResizeBlueprint>& space) {
  for (const std::int64_t bytes : {16, 8}) {
    for (const std::int64_t cols : {1, 2, 4}) {
      for (const std::int64_t units : {128, 256}) {
        for (const std::int64_t prefetch : {0, 1}) {
          const ResizeBlueprint blueprint{.planes = ceil_div(units, hardware.plane_size),
                                          .cols = cols,
                                          .schedule = Schedule::flat,
                                          .vector_bytes = bytes,
                                          .prefetch = prefetch};
          if (!fits(job, hardware, blueprint)) continue;
          space.push_back(blueprint);
          if (bytes == 16 && units == 128 && prefetch == 0) add_burst(job, blueprint, space);
        }
      }
    }
  }
}

}  // namespace

std::vector<ResizeBlueprint> blueprint_space(const Job& job, const Hardware& hardware) {
  if (hardware.is_cpu()) return cpu_space(hardware);
  const bool skips_rows = !job.backward() && job.problem.in.h > job.problem.out.h * job.rows.taps();
  std::vector<std::pair<ResizeBlueprint, Config>> shapes;
  std::set<std::pair<std::vector<std::int32_t>, std::int64_t>> seen;
  for (const Schedule schedule : {Schedule::walk, Schedule::direct, Schedule::loop}) {
    if ((schedule == Schedule::walk && skips_rows) || (schedule == Schedule::loop && shapes.size() > 2))
      continue;
    for (const Residence residence : {Residence::in_place, Residence::smem}) {
      if (residence == Residence::smem && schedule != Schedule::walk && !skips_rows) continue;
      for (ResizeBlueprint form : unit_forms(job)) {
        form.schedule = schedule;
        form.residence = residence;
        const OrRefusal<Config> shaped = shape_unit(job, form, Alignment::vector);
        const auto* config = std::get_if<Config>(&shaped);
        if (config == nullptr || !is_promising(job, form, *config) ||
            !seen.emplace(config_words(*config), config->pool_lanes > 0 ? pool_slice(job, form) : 0).second)
          continue;
        shapes.emplace_back(form, *config);
      }
    }
  }
  std::vector<ResizeBlueprint> space;
  for (const auto& [form, config] : shapes) add_launches(job, hardware, form, config, false, space);
  for (auto shape = shapes.begin(); shape != shapes.end() && space.size() < 100; ++shape) {
    std::vector<ResizeBlueprint> more;
    add_launches(job, hardware, shape->first, shape->second, true, more);
    for (const ResizeBlueprint& blueprint : more) {
      if (std::find(space.begin(), space.end(), blueprint) == space.end()) space.push_back(blueprint);
    }
  }
  if (job.copies()) add_flat(job, hardware, space);
  return space;
}

}  // namespace tilesweep::resize
