#include "tilesweep/kernels/resize/geometry.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace tilesweep::resize {
namespace {

namespace kernel = device::resize;
using device::Divisor;

/// The part of a pixel that one cube takes. A cube then spans more pixels, and the
/// taps that they have in common come from its own cache.
constexpr std::int64_t slice_bytes = 512;
/// Keeps the count of what a cube takes from its pool in 32 bits.
constexpr std::int64_t max_pool_span = 4096;

kernel::Line line_of(const Staircase& stairs, bool fine) {
  __extension__ using Wide = unsigned __int128;
  const auto fixed = [&](std::int64_t value) {
    const std::int64_t whole = floor_div(value, stairs.denominator);
    const Wide remainder = value - whole * stairs.denominator;
    const Wide fraction = ((remainder << (fine ? 64 : 32)) + stairs.denominator - 1) / stairs.denominator;
    return (static_cast<Wide>(whole) << 64) + (fraction << (fine ? 0 : 32));
  };
  const Wide step = fixed(stairs.step);
  const Wide offset = fixed(stairs.offset);
  return {static_cast<device::u64>(step >> 32), static_cast<device::u64>(offset >> 32),
          static_cast<device::u32>(step), static_cast<device::u32>(offset)};
}

/// Cuts `total` into the fewest equal parts of at most `most`, and returns their size.
std::int64_t even_part(std::int64_t total, std::int64_t most) {
  return ceil_div(total, ceil_div(total, most));
}

/// Equal blocks of rows end together, where a short last one would leave the others longer than they need be.
std::int64_t cube_rows(const Job& job, const ResizeBlueprint& blueprint, const Config& config) {
  const std::int64_t even = even_part(job.rows.written_extent(), blueprint.rows);
  return std::min(round_up(even, config.pool_lanes > 0 ? kernel::pool_rows : 1), blueprint.rows);
}

/// Spreads a cube's units over channels, then along the row, then over images.
void spread_units(const Job& job, const ResizeBlueprint& blueprint, const Config& config,
                  std::int64_t plane_size, Params& p) {
  const std::int64_t units = blueprint.planes * plane_size;
  const bool flat = config.run_blocks > 1;
  const std::int64_t pixel_blocks = flat || config.planar ? 1 : ceil_div(job.channels, config.lanes);
  const std::int64_t wanted =
      config.copies || config.staged || config.bulk ? units : slice_bytes / (config.lanes * job.element_size);
  const std::int64_t slice_blocks = even_part(pixel_blocks, std::clamp<std::int64_t>(wanted, 1, units));
  const std::int64_t row_runs =
      flat ? job.written_row() / config.run_blocks : ceil_div(job.columns.written_extent(), config.pixels);
  const std::int64_t row_units = ceil_div(row_runs, config.runs);
  const std::int64_t across = units / slice_blocks;
  std::int64_t span = even_part(row_units, across);
  // Whole planes, so that each starts on a line of the cache wherever its row does.
  if (span < row_units || config.exchange)
    span = std::min(round_up(span, ceil_div(plane_size, slice_blocks)), across);
  const std::int64_t image_blocks = ceil_div(job.problem.images(), config.planar ? config.lanes : 1);

  p.slices = Divisor::of(ceil_div(pixel_blocks, slice_blocks));
  p.tiles = Divisor::of(ceil_div(row_units, span));
  p.slice_blocks = Divisor::of(slice_blocks);
  p.span = Divisor::of(span);
  p.depth = static_cast<int>(std::min(across / span, image_blocks));
  p.row_runs = static_cast<int>(row_runs);
}

/// Gives a cube as many written pixels as its units can load the window of, and then images.
std::optional<Refusal> spread_pool(const Job& job, const ResizeBlueprint& blueprint, const Config& config,
                                   std::int64_t units, Params& p) {
  const std::int64_t lanes = config.lanes;
  const bool whole = pool_slice(job, blueprint) == job.channels;
  const std::int64_t slice =
      whole ? job.channels : even_part(job.channels / lanes, pool_slice(job, blueprint) / lanes) * lanes;
  const std::int64_t capacity = units * unit_values(config);
  // A window of whole pixels may start in the middle of a load.
  const std::int64_t overlap = lanes - std::gcd(lanes, slice);
  const bool all_fits = p.source_width * slice <= capacity;
  const std::int64_t spare_pixels = floor_div(capacity - overlap, slice) - p.column_taps;
  if (!all_fits && spare_pixels < 0) {
    return over_limit(p.column_taps * slice + overlap, "elements of a row in the pool", capacity);
  }
  const auto [step, offset, denominator] = job.columns.first();
  const std::int64_t fitting =
      all_fits || step == 0 ? p.written_width : spare_pixels * denominator / step + 1;
  const std::int64_t span = even_part(p.written_width, std::min(fitting, max_pool_span));
  const std::int64_t window =
      std::min<std::int64_t>(ceil_div((span - 1) * step, denominator) + p.column_taps, p.source_width);
  const std::int64_t chunks =
      whole ? ceil_div(std::min(window * slice + overlap, job.source_row()), lanes) : slice / lanes;
  const std::int64_t pieces = whole ? 1 : window;
  const std::int64_t image_units = ceil_div(pieces * chunks, config.runs);

  p.slices = Divisor::of(ceil_div(job.channels, slice));
  p.tiles = Divisor::of(ceil_div(p.written_width, span));
  p.slice_blocks = Divisor::of(slice / config.pool_lanes);
  p.span = Divisor::of(span);
  p.depth = static_cast<int>(std::min<std::int64_t>(units / image_units, p.images));
  p.pool = {static_cast<int>(job.channels), static_cast<int>(slice), Divisor::of(image_units),
            Divisor::of(chunks), static_cast<int>(pieces - 1)};
  return {};
}

std::int64_t pool_bytes(const Config& config, const Params& p) {
  // The last taps of a load of weights may lie past the window.
  const std::int64_t elements = std::int64_t{p.depth} * p.pool.units.value * unit_values(config) +
                                std::int64_t{config.pixel_weights - 1} * p.pool.pitch;
  return ceil_div(elements, kernel::pool_group) * kernel::pool_group_words(config.pool_lanes) * 4;
}

kernel::Burst plan_bursts(std::int64_t bytes, std::int64_t cubes, const Hardware& hardware, const Params& p) {
  if (bytes == 0) return {Divisor::of(1)};
  const std::int64_t input_bytes = p.images * p.source_image_bytes;
  const std::int64_t phase_cubes = ceil_div(cubes, ceil_div(input_bytes, bytes));
  const auto phase_bytes = static_cast<std::int64_t>(static_cast<double>(input_bytes) / cubes * phase_cubes);
  const std::int64_t askers = std::min(phase_cubes, hardware.multiprocessors);
  const std::int64_t share = round_up(ceil_div(std::min(phase_bytes, 2 * bytes), askers), 128);
  return {Divisor::of(phase_cubes), static_cast<int>(askers), static_cast<int>(share),
          phase_bytes / 128 * 128};
}

/// Finds the blocks whose weights no edge touches. At a periodic ratio they are all the same.
void size_column_table(const Job& job, const Config& config, Params& p) {
  const Axis& columns = job.columns;
  const std::int64_t groups = ceil_div(columns.written_extent(), config.pixels);
  std::int64_t first = groups - 1;
  std::int64_t end = groups;
  if (config.periodic) {
    const std::int64_t advance = block_advance(config);
    const std::int64_t start = columns.first().at(0);
    const std::int64_t left = std::max(ceil_div(columns.taps(), config.pixels), ceil_div(-start, advance));
    const std::int64_t right =
        std::min(floor_div(columns.written_extent() - columns.taps(), config.pixels),
                 floor_div(columns.source_extent() - config.window - start, advance) + 1);
    if (left < right) std::tie(first, end) = std::pair(left, right);
  }
  p.regular_first = static_cast<int>(first);
  p.regular_end = static_cast<int>(end);
  p.column_entries = static_cast<int>(groups - (end - first - 1));
}

/// Sets out `rows` by `width` elements of a tensor's image in shared memory, and returns their bytes.
std::int64_t mirror(const Job& job, std::int64_t rows, std::int64_t width, std::int64_t tensor_row,
                    std::int64_t tensor_image_bytes, kernel::Stage& stage) {
  const bool whole = width >= tensor_row;
  const std::int64_t tensor_row_bytes = tensor_row * job.element_size;
  const std::int64_t piece_bytes = whole ? rows * tensor_row_bytes : width * job.element_size;
  // Chunks overhang a piece by up to 15 bytes on each side, and two units must not write the same byte.
  const auto stride = [](std::int64_t bytes, std::int64_t like) {
    return round_up(bytes + 30, 16) + like % 16;
  };
  const std::int64_t row_bytes = whole ? tensor_row_bytes : stride(piece_bytes, tensor_row_bytes);
  const std::int64_t image_bytes = stride(rows * row_bytes, tensor_image_bytes);
  if (image_bytes < std::int64_t{1} << 30) {
    stage = {Divisor::of(ceil_div(piece_bytes + 15, 16)),
             Divisor::of(whole ? 1 : rows),
             whole,
             static_cast<int>(std::min(width, tensor_row)),
             static_cast<device::u32>(row_bytes),
             static_cast<device::u32>(image_bytes)};
  }
  return image_bytes;
}

/// Sets out the window in shared memory, and returns its bytes.
std::int64_t size_stage(const Job& job, const Config& config, Params& p) {
  const std::int64_t tile_runs = std::int64_t{p.span.value} * config.runs;
  const std::int64_t pixels = config.run_blocks > 1
                                  ? ceil_div(tile_runs * config.run_blocks, job.channels) + 1
                                  : tile_runs * config.pixels;
  // The last block's window is whole, even where that block reads less of it.
  const std::int64_t block_window = config.schedule == kernel::loop ? p.column_taps : config.window;
  const Staircase& first = job.columns.first();
  const std::int64_t window =
      ceil_div((pixels - config.pixels) * first.step, first.denominator) + block_window;
  const std::int64_t width = window * job.channels + 32;
  const std::int64_t rows = std::min(job.rows.window(p.rows), job.rows.source_extent());
  const std::int64_t images = std::min<std::int64_t>(p.depth * (config.planar ? config.lanes : 1), p.images);
  return images * mirror(job, rows, width, job.source_row(), p.source_image_bytes, p.stage);
}

std::int64_t size_outbox(const Job& job, const Config& config, Params& p) {
  const std::int64_t run = config.run_blocks > 1 ? config.run_blocks : config.pixels * job.channels;
  const std::int64_t width = run * p.span.value * config.runs;
  return p.depth * mirror(job, p.rows, width, job.written_row(), p.written_image_bytes, p.outbox);
}

/// The last step of every layout. Bursts are planned only for a count of cubes that the device accepts.
OrRefusal<Geometry> fit_cubes(const ResizeBlueprint& blueprint, const Hardware& hardware,
                              const Config& config, Params p, std::int64_t cubes, std::int64_t units,
                              std::int64_t shared_bytes) {
  const OrRefusal<LaunchShape> shape = fit_launch(hardware, cubes, units, shared_bytes);
  if (const auto* refusal = std::get_if<Refusal>(&shape)) return *refusal;
  p.burst = plan_bursts(blueprint.burst_mib << 20, cubes, hardware, p);
  return Geometry{config, p, std::get<LaunchShape>(shape)};
}

OrRefusal<Geometry> lay_out_flat(const ResizeBlueprint& blueprint, const Hardware& hardware,
                                 const Config& config, Params p) {
  p.flat = {Divisor::of(p.written_row), Divisor::of(p.written_rows),
            p.images * p.written_rows * p.written_row};
  p.rows = 1;
  p.prefetch = std::min(p.prefetch, 1);
  const std::int64_t units = blueprint.planes * hardware.plane_size;
  const std::int64_t cubes = ceil_div(p.flat.elements, units * unit_values(config));
  return fit_cubes(blueprint, hardware, config, p, cubes, units, 0);
}

}  // namespace

OrRefusal<Geometry> lay_out(const Job& job, const ResizeBlueprint& blueprint, const Hardware& hardware,
                            Alignment alignment) {
  const OrRefusal<Config> shaped = shape_unit(job, blueprint, alignment);
  if (const auto* refusal = std::get_if<Refusal>(&shaped)) return *refusal;
  const auto& config = std::get<Config>(shaped);

  Params p{.source_image_bytes = job.source_image() * job.element_size,
           .written_image_bytes = job.written_image() * job.element_size,
           .images = static_cast<int>(job.problem.images()),
           .source_rows = static_cast<int>(job.rows.source_extent()),
           .written_rows = static_cast<int>(job.rows.written_extent()),
           .source_width = static_cast<int>(job.columns.source_extent()),
           .written_width = static_cast<int>(job.columns.written_extent()),
           .source_row = static_cast<int>(job.source_row()),
           .written_row = static_cast<int>(job.written_row()),
           .rows = static_cast<int>(cube_rows(job, blueprint, config)),
           .prefetch = static_cast<int>(blueprint.prefetch),
           .column_first = line_of(job.columns.first(), config.fine),
           .column_end = line_of(job.columns.end(), config.fine),
           .row_first = line_of(job.rows.first(), config.fine),
           .row_end = line_of(job.rows.end(), config.fine),
           .row_tap = line_of(job.forward_rows().first(), config.fine),
           .column_taps = static_cast<int>(std::min(job.columns.window(1), job.columns.source_extent())),
           .row_taps = static_cast<int>(job.rows.window(1))};
  if (config.schedule == kernel::flat) return lay_out_flat(blueprint, hardware, config, p);
  p.row_blocks = Divisor::of(ceil_div(p.written_rows, p.rows));
  const bool pooled = config.pool_lanes > 0;
  std::int64_t units = blueprint.planes * hardware.plane_size;
  if (!pooled) {
    spread_units(job, blueprint, config, hardware.plane_size, p);
  } else if (units <= hardware.max_units) {
    if (const std::optional<Refusal> refusal = spread_pool(job, blueprint, config, units, p)) return *refusal;
    units = round_up(p.depth * p.pool.units.value, hardware.plane_size);
  } else {
    return std::get<Refusal>(fit_launch(hardware, 1, units, 0));
  }
  const std::int64_t cubes = std::int64_t{p.slices.value} * p.tiles.value * p.row_blocks.value *
                             ceil_div(p.images, std::int64_t{p.depth} * (config.planar ? config.lanes : 1));
  if (config.bulk && p.slices.value > 1) return Refusal{"bulk=true needs a cube that takes whole pixels"};
  size_column_table(job, config, p);

  const std::int64_t entries = !walks(config)   ? 0
                               : job.backward() ? std::min(job.rows.window(p.rows), job.rows.source_extent())
                                                : p.rows;
  const std::int64_t table_bytes = entries * kernel::row_entry_words(config.row_taps) * 4;
  const std::int64_t stage_bytes = config.staged ? size_stage(job, config, p) : 0;
  const std::int64_t exchange_bytes = pooled            ? pool_bytes(config, p)
                                      : config.exchange ? units * unit_values(config) * job.element_size
                                                        : 0;
  p.exchange_start = static_cast<device::u32>(table_bytes);
  p.stage.start = static_cast<device::u32>(table_bytes + exchange_bytes);
  std::int64_t shared_bytes = table_bytes + exchange_bytes + stage_bytes;
  if (config.bulk) {
    const std::int64_t outbox_bytes = size_outbox(job, config, p);
    p.outbox.start = static_cast<device::u32>(round_up(shared_bytes, 16));
    shared_bytes = round_up(shared_bytes, 16) + outbox_bytes;
  }
  return fit_cubes(blueprint, hardware, config, p, cubes, units, shared_bytes);
}

}  // namespace tilesweep::resize
