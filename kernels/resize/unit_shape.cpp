#include "tilesweep/kernels/resize/unit_shape.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "tilesweep/kernels/device/elements.cuh"

namespace tilesweep::resize {
namespace {

namespace kernel = device::resize;

/// Past these, unrolled code takes seconds to compile and spills.
constexpr std::int64_t max_values = 128;
constexpr std::int64_t max_products = 2048;
constexpr std::int64_t max_direct_loads = 2048;
constexpr std::int64_t max_registers = 255;
constexpr std::int64_t max_whole_pixel_lanes = 8;
/// With more, the loads and sums no longer fit in the registers.
constexpr std::int64_t max_weights = 160;
/// An index times a denominator, which is at most twice an extent, then stays below 2^32.
constexpr std::int64_t max_coarse_extent = 46000;
/// Leaves room in 31 bits for the cubes past the end.
constexpr std::int64_t max_flat_elements = std::int64_t{1} << 30;
/// Registers for loads in flight, where `ahead` is auto.
constexpr int words_in_flight = 32;

/// A pool takes this much of each pixel, or whole pixels of up to the second size if slices would be poorly
/// aligned.
constexpr std::int64_t pool_slice_bytes = 64;
constexpr std::int64_t max_unaligned_pixel_bytes = 160;

/// How a unit's values divide into runs, blocks, pixels and lanes.
struct Division {
  std::int64_t runs = 1, run_blocks = 1, pixels = 1, lanes = 1;
  bool planar = false;
  std::int64_t values() const { return runs * run_blocks * pixels * lanes; }
};

Division divide(const Job& job, const ResizeBlueprint& blueprint, std::int64_t vector, bool shared) {
  Division unit;
  if (const std::int64_t count = blueprint.channel_block.count) {
    const bool nchw = job.problem.layout == Layout::nchw;
    unit.lanes = std::min(count, nchw ? job.problem.images() : job.channels);
    unit.planar = nchw && unit.lanes > 1;
  } else if (const std::int64_t width = std::gcd(vector, job.written_row()); job.channels % vector == 0) {
    unit.lanes = vector;
  } else if (shared) {
    const std::int64_t pixels = vector / std::gcd(vector, job.channels);
    return {.runs = blueprint.cols, .pixels = pixels, .lanes = job.channels};
  } else {
    (job.channels % width == 0 ? unit.lanes : unit.run_blocks) = width;
  }
  (shared ? unit.pixels : unit.runs) = blueprint.cols;
  return unit;
}

Division divide_pooled(const Job& job, const ResizeBlueprint& blueprint, std::int64_t vector) {
  const std::int64_t slice = pool_slice(job, blueprint);
  return {
      .runs = blueprint.cols,
      .lanes = std::gcd(vector, slice == job.channels ? job.source_row() : std::gcd(slice, job.channels))};
}

int choose_schedule(const Job& job, const ResizeBlueprint& blueprint, const Division& unit) {
  const int walk = job.backward() ? kernel::walk_backward : kernel::walk_forward;
  if (blueprint.schedule == Schedule::walk) return walk;
  if (blueprint.schedule == Schedule::direct) return kernel::direct;
  if (blueprint.schedule == Schedule::loop) return job.copies() ? kernel::direct : kernel::loop;
  const std::int64_t taps = job.columns.window(1);
  const bool too_long = taps > max_f32_column_taps || job.rows.window(1) > max_f32_row_taps;
  const bool too_many =
      job.backward() && blueprint.window != Window::cube && taps * unit.values() > max_products / 4;
  if (too_long || too_many) return kernel::loop;
  if (job.backward()) return walk;
  const bool rows_overlap = job.problem.in.h < job.problem.out.h * job.rows.taps();
  return blueprint.rows > 1 && rows_overlap ? walk : kernel::direct;
}

/// Not where `auto` would make a run of whole pixels with many channels; nor in a steep downsample, whose
/// pixels lie so far apart that one window for them all would be mostly gaps.
bool can_share(const Job& job, const ResizeBlueprint& blueprint, const Division& unit) {
  if (blueprint.channel_block.count == 0 && unit.lanes > max_whole_pixel_lanes) return false;
  const std::int64_t pixels = unit.pixels;
  const std::int64_t apart = pixels * job.columns.window(1);
  if (job.columns.repeats_every(pixels)) return job.columns.window(pixels) <= 4 * apart;
  // A copy has no weights with which to pick its pixel.
  return !job.copies() && job.columns.window(pixels) <= apart + 2;
}

/// Sets the window, and which part of it each pixel reads.
void shape_window(const Job& job, bool shared, Config& config) {
  const Axis& columns = job.columns;
  config.periodic = shared && columns.repeats_every(config.pixels);
  config.masked = config.periodic || (config.pixels == 1 && config.lanes > 1 && !config.copies);
  const std::int64_t window = columns.window(config.pixels);
  config.window = static_cast<int>(config.masked ? window : std::min(window, columns.source_extent()));
  config.pixel_weights = config.window;
  config.phase = {0, 0, config.window, 1};
  if (!config.periodic) return;
  // Reduced, so that every extent with one ratio gets the same kernel.
  const auto [step, offset, denominator] = columns.first();
  const std::int64_t common = std::gcd(step, denominator);
  const std::int64_t origin = columns.first().at(0) * denominator;
  const auto reduced = [&](std::int64_t value) { return static_cast<int>(value / common); };
  config.phase = {reduced(step), reduced(offset - origin), reduced(columns.end().offset - origin),
                  reduced(denominator)};
  config.pixel_weights = static_cast<int>(columns.window(1));
}

/// The channels and the taps are left to run time, so that one kernel serves many problems.
void shape_pool(const Job& job, Config& config) {
  const std::int64_t taps = job.columns.window(1);
  config.channels = config.lanes;
  config.overhang = 0;
  config.pool_lanes =
      static_cast<int>(std::gcd<std::int64_t>(std::min(config.lanes, kernel::most_pool_lanes), job.channels));
  config.pixel_weights = taps <= 2 || taps == 5 || taps == 6 ? 2 : 4;
}

void shape_accesses(const Job& job, std::int64_t vector, Config& config) {
  const auto widest = [&](std::int64_t a, std::int64_t b) {
    return static_cast<int>(std::gcd(vector, std::gcd(a, b)));
  };
  const bool adjoin = !config.planar && config.lanes == config.channels;
  const int in_pixel = widest(config.lanes, config.channels);
  config.store_width = config.run_blocks > 1 ? widest(config.run_blocks, 0)
                       : adjoin              ? widest(config.pixels * config.lanes, job.written_row())
                                             : in_pixel;
  if (config.pool_lanes > 0) config.store_width = widest(config.pool_lanes, 0);
  config.load_width = in_pixel;
  config.load_pad = 0;
  if (config.periodic && adjoin) {
    const std::int64_t advance = block_advance(config);
    const std::int64_t start = job.columns.first().at(0) * config.channels;
    config.load_width = widest(advance * config.channels, job.source_row());
    config.load_pad = static_cast<int>(start - floor_div(start, config.load_width) * config.load_width);
  }
  config.loads =
      static_cast<int>(ceil_div(config.load_pad + config.window * config.lanes, config.load_width));
}

int choose_ahead(const ResizeBlueprint& blueprint, const Config& config) {
  if (config.schedule == kernel::loop) return 1;
  if (blueprint.ahead.count != 0) return static_cast<int>(blueprint.ahead.count);
  if (config.schedule == kernel::direct) {
    const int rows = words_in_flight / (config.row_taps * unit_row_words(config));
    return static_cast<int>(std::bit_floor<std::uint64_t>(
        std::clamp<std::int64_t>(rows, 1, std::min<std::int64_t>(blueprint.rows, 4))));
  }
  if (config.staged) return 1;
  // Other depths would lengthen the forward walk's unrolled loop.
  const int deep = config.row_taps == 6 ? 3 : 4;
  return (deep - 1) * unit_row_words(config) <= words_in_flight ? deep : 2;
}

bool needs_fine_lines(const ResizeProblem& p) {
  return std::max({p.in.h, p.in.w, p.out.h, p.out.w}) > max_coarse_extent;
}

OrRefusal<Config> shape_flat(const Job& job, const ResizeBlueprint& blueprint, std::int64_t vector,
                             Alignment alignment) {
  if (!job.copies()) return Refusal{"schedule=flat is for the nearest modes, forward"};
  if (blueprint.residence == Residence::smem) return Refusal{"schedule=flat needs residence=in_place"};
  const std::int64_t written = job.problem.images() * job.written_image();
  const std::int64_t read = job.problem.images() * job.source_image();
  if (std::max(read, written) > max_flat_elements)
    return over_limit(std::max(read, written), "elements of a tensor in the flat schedule",
                      max_flat_elements);
  // A run then lies in at most two rows.
  const auto run = static_cast<int>(std::bit_floor<std::uint64_t>(std::min(vector, job.written_row())));
  if (blueprint.cols * run > max_values)
    return over_limit(blueprint.cols * run, "values in a unit", max_values);
  const auto lanes = static_cast<int>(std::gcd(run, job.channels));
  const bool aligned = alignment == Alignment::vector;
  return Config{.dtype = static_cast<int>(job.problem.dtype),
                .schedule = kernel::flat,
                .copies = 1,
                .channels = static_cast<int>(job.channels),
                .runs = static_cast<int>(blueprint.cols),
                .run_blocks = run / lanes,
                .pixels = 1,
                .lanes = lanes,
                .overhang = written % run != 0,
                .window = 1,
                .phase = {0, 0, 1, 1},
                .pixel_weights = 1,
                .load_width = aligned ? lanes : 1,
                .loads = aligned ? 1 : lanes,
                .store_width = aligned ? run : 1,
                .row_taps = 1,
                .fine = needs_fine_lines(job.problem),
                .ahead = 1,
                .bursts = blueprint.burst_mib > 0};
}

}  // namespace

std::int64_t pool_slice(const Job& job, const ResizeBlueprint& blueprint) {
  if (blueprint.channel_block.count > 0) return std::min(blueprint.channel_block.count, job.channels);
  const std::int64_t bytes = job.channels * job.element_size;
  const bool whole = bytes <= (bytes % 16 == 0 ? pool_slice_bytes : max_unaligned_pixel_bytes);
  return whole ? job.channels : pool_slice_bytes / job.element_size;
}

bool walks(const Config& config) {
  return config.schedule == kernel::walk_forward || config.schedule == kernel::walk_backward;
}

int block_advance(const Config& config) {
  return config.pixels * config.phase.step / config.phase.denominator;
}

int unit_values(const Config& config) {
  return config.runs * config.run_blocks * config.pixels * config.lanes;
}

int unit_row_words(const Config& config) {
  return config.runs * config.run_blocks * config.loads *
         device::words_in(config.load_width * device::size_of(config.dtype));
}

int unit_registers(const Config& config) {
  const int weights = config.copies ? 0
                      : config.pool_lanes > 0
                          ? 2 * kernel::pool_rows * config.pool_lanes
                          : config.runs * config.run_blocks * config.pixels * config.pixel_weights;
  const int loads = unit_row_words(config) *
                    (config.schedule == kernel::direct ? config.row_taps : std::min(config.ahead, 2));
  return weights + loads + unit_values(config) * (config.schedule == kernel::direct ? 1 : config.row_taps);
}

OrRefusal<Config> shape_unit(const Job& job, const ResizeBlueprint& blueprint, Alignment alignment) {
  const auto vector = static_cast<std::int64_t>(
      std::bit_floor<std::uint64_t>(std::max<std::int64_t>(blueprint.vector_bytes / job.element_size, 1)));
  if (blueprint.schedule == Schedule::flat) return shape_flat(job, blueprint, vector, alignment);
  bool shared = blueprint.window == Window::shared;
  Division unit = divide(job, blueprint, vector, shared);
  const int schedule = choose_schedule(job, blueprint, unit);
  const bool pooled = blueprint.window == Window::cube && schedule != kernel::loop && !job.copies();
  if (pooled) {
    if (blueprint.residence == Residence::smem) return Refusal{"window=cube needs residence=in_place"};
    unit = divide_pooled(job, blueprint, vector);
  } else if (schedule == kernel::loop || !can_share(job, blueprint, unit)) {
    shared = false;
    unit = divide(job, blueprint, vector, shared);
  }
  // The backward's taps grow with the ratio, and a unit holds a weight for each tap of each of its pixels.
  const std::int64_t taps =
      job.columns.window(shared && job.columns.repeats_every(unit.pixels) ? 1 : unit.pixels);
  if (job.backward() && schedule != kernel::loop && !pooled && vector > 1 &&
      taps * unit.values() / unit.lanes > max_weights) {
    ResizeBlueprint narrower = blueprint;
    narrower.vector_bytes = vector / 2 * job.element_size;
    return shape_unit(job, narrower, alignment);
  }
  if (unit.values() > max_values) return over_limit(unit.values(), "values in a unit", max_values);

  Config config{.dtype = static_cast<int>(job.problem.dtype),
                .schedule = schedule,
                .staged = blueprint.residence == Residence::smem,
                .copies = job.copies(),
                .channels = static_cast<int>(job.channels),
                .runs = static_cast<int>(unit.runs),
                .run_blocks = static_cast<int>(unit.run_blocks),
                .pixels = static_cast<int>(unit.pixels),
                .lanes = static_cast<int>(unit.lanes),
                .planar = unit.planar,
                .overhang = (unit.planar ? job.problem.images() : job.channels) % unit.lanes != 0,
                .window = 1,
                .phase = {0, 0, 1, 1},
                .pixel_weights = 1,
                .row_taps = 1,
                .fine = needs_fine_lines(job.problem),
                .bursts = blueprint.burst_mib > 0};
  if (schedule != kernel::loop) {
    const std::int64_t row_taps = job.rows.window(1);
    if (row_taps > max_f32_row_taps) return over_limit(row_taps, "rows in one sum", max_f32_row_taps);
    if (job.columns.window(1) > max_f32_column_taps) {
      return over_limit(job.columns.window(1), "columns in one sum", max_f32_column_taps);
    }
    const std::int64_t window = pooled ? 1 : job.columns.window(unit.pixels);
    if (window * unit.values() > max_products)
      return over_limit(window * unit.values(), "products in a unit's row", max_products);
    pooled ? shape_pool(job, config) : shape_window(job, shared, config);
    config.row_taps = schedule == kernel::direct ? static_cast<int>(row_taps) : job.rows.taps();
    config.row_padding = schedule == kernel::direct && job.backward() && !job.rows.repeats_every(1);
  }
  shape_accesses(job, vector, config);
  const bool one_long_run =
      !pooled && unit.runs == 1 && unit.run_blocks == 1 && !unit.planar && unit.lanes == job.channels;
  config.bulk = blueprint.bulk && !pooled && !unit.planar;
  config.exchange = blueprint.exchange && !config.bulk && one_long_run && unit.values() > config.store_width;
  config.skips_rows = schedule == kernel::walk_backward && job.problem.in.h > job.problem.out.h;
  config.reads_on = walks(config) && !config.staged && blueprint.prefetch > 0 && job.shrinks();
  config.ahead = choose_ahead(blueprint, config);
  const std::int64_t loaded =
      std::int64_t{config.ahead} * config.row_taps * config.window * unit.values() / unit.pixels;
  if (schedule == kernel::direct && loaded > max_direct_loads)
    return over_limit(loaded, "taps in flight in a unit", max_direct_loads);
  // Tables name their schedules. On a problem where one would spill, their next choice is far better.
  if (blueprint.schedule != Schedule::automatic && unit_registers(config) > max_registers) {
    return over_limit(unit_registers(config), "registers for this schedule", max_registers);
  }
  if (alignment == Alignment::element) shape_accesses(job, 1, config);
  return config;
}

}  // namespace tilesweep::resize
