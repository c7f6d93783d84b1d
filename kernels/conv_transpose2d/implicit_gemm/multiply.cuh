// Adds one staged step to a unit's sums. The input goes through registers, so that each cell can read any
// pixel of the patch, or its zeros where the cell's tap falls outside the image.
#pragma once

#include "tilesweep/kernels/conv_transpose2d/implicit_gemm/tile.cuh"

namespace tilesweep::device::conv::gemm {

/// Where one cell finds its pixels in the patch.
struct Reader {
  /// The byte offset of its pixel at horizontal shift 0, and its column, which is far off if its row is
  /// outside.
  int offset, x;

  TS_DEVICE static int slot_bytes() { return config.channels_last ? config.patch_pitch : element_size(); }

  TS_DEVICE int at(const GemmParams& p, int shift_index) const {
    const int shift = config.first_shift + shift_index;
    const bool inside = static_cast<u32>(x + shift) < static_cast<u32>(p.shape.w.in);
    return inside ? offset + shift * slot_bytes() : (config.slots - config.zero_slots) * slot_bytes();
  }
};

/// For each tile of 16 cells a unit has readers for its own two, and for the one that it names to ldmatrix.
constexpr int readers_per_tile = 3;

TS_DEVICE void place_readers(const GemmParams& p, const Tile& tile, int row_shift, Reader* readers) {
  const int start = patch_start(p, tile, row_shift);
  TS_UNROLL
  for (int i = 0; i < config.row_tiles * readers_per_tile; ++i) {
    const int kind = i % readers_per_tile;
    const int row = kind < 2 ? lane() / 4 + 8 * kind : lane() & (config.channels_last ? 15 : 8);
    const int index = tile.first_cell + first_row(i / readers_per_tile) + row;
    const Cell cell = cell_at(p, index);
    const int y = cell.y + row_shift;
    const bool inside = index < p.cells && static_cast<u32>(y) < static_cast<u32>(p.shape.h.in);
    const u32 slot = cell.image * p.image_slots.value + y * p.shape.w.in + cell.x - start;
    readers[i] = {static_cast<int>(slot * Reader::slot_bytes()), inside ? cell.x : -(1 << 30)};
  }
}

/// The operand of one instruction: 16 cells by two units of depth, the first of which is `depth`.
TS_DEVICE void load_cells(const GemmParams& p, const u8* patch, const Reader* readers, int shift, int depth,
                          u32* a) {
  const int per_unit = depth_unit / element_size();
  if (config.channels_last) {
    load_fragment(false, patch + readers[2].at(p, shift) + (depth + lane() / 16) * depth_unit, a);
  } else if (config.aligned_cells && config.first_shift + shift == 0) {
    const int channel = (depth + lane() / 16) * per_unit + lane() % 8;
    load_fragment(true, patch + readers[2].at(p, shift) + channel * config.patch_pitch, a);
  } else {
    TS_UNROLL
    for (int i = 0; i < 4; ++i) {
      const u8* pixel = patch + readers[i % 2].at(p, shift) + (depth + i / 2) * per_unit * config.patch_pitch;
      const auto address = [&](int channel) {
        return pixel + (channel * config.patch_pitch + 2 * skew_of(p, channel));
      };
      const int channel = lane() % 4 * (per_unit / 4);
      load_words(element_size(), address(channel), a + i);
      if (element_size() == 2) a[i] |= u32{*reinterpret_cast<const u16*>(address(channel + 1))} << 16;
    }
  }
}

TS_DEVICE void multiply_block(const u32* a, const u8* weights, int offset, float* sums) {
  if (config.instruction == by_wgmma) {
    wgmma(config.dtype, config.block, a, weights, offset, sums);
  } else {
    mma(config.dtype, config.block, a, weights + offset, sums);
  }
}

/// Leaves the last batch of wgmma in flight.
TS_DEVICE void multiply_on_tensor_cores(const GemmParams& p, const u8* weights, const u8* patch,
                                        const Reader* readers, float* sums) {
  const int part_bytes = config.block * config.depth_bytes;
  const int depths = config.depth_bytes / (2 * depth_unit);
  // Operands for this many instructions' depth are loaded while the batch before them is multiplied.
  // Where steps overlap, batches must come in pairs, so that two sets of registers can take turns.
  const int batch =
      clamped(4 / (config.row_tiles * config.parts), 1, config.overlapped ? depths / 2 : depths);
  TS_UNROLL
  for (int turn = 0; turn < config.shifts; ++turn) {
    const int shift = (config.lead_shift + turn) % config.shifts;
    if (!is_live(shift)) continue;
    const int shift_offset = pairs_before(shift) * config.parts * part_bytes;
    TS_UNROLL
    for (int first = 0; first < depths; first += batch) {
      u32 high[4 * config.row_tiles][4];
      u32 low[4 * config.row_tiles][4];
      TS_UNROLL
      for (int i = 0; i < batch * config.row_tiles; ++i) {
        load_cells(p, patch, readers + i % config.row_tiles * readers_per_tile, shift,
                   2 * (first + i / config.row_tiles), high[i]);
        TS_UNROLL
        for (int k = 0; k < 4 && config.parts == 2; ++k) {
          low[i][k] = low_part(high[i][k]);
          high[i][k] = high_part(high[i][k]);
        }
      }
      if (config.instruction == by_wgmma) open_wgmma();
      TS_UNROLL
      for (int i = 0; i < batch * config.row_tiles; ++i) {
        int b = shift_offset + (first + i / config.row_tiles) * 2 * depth_unit * config.block;
        TS_UNROLL
        for (int block = 0; block < config.blocks; ++block) {
          if (!is_live(shift, block)) continue;
          float* own = sums + i % config.row_tiles * row_sums() + block * config.block / 2;
          if (config.parts == 2) {
            multiply_block(low[i], weights, b, own);
            multiply_block(high[i], weights, b + part_bytes, own);
          }
          multiply_block(high[i], weights, b, own);
          b += config.parts * part_bytes;
        }
      }
      if (config.instruction == by_wgmma) {
        close_wgmma();
        await_wgmma<1>();
      }
    }
  }
}

TS_DEVICE void load_depth_unit(const u8* first, bool contiguous, float* values) {
  u32 words[4];
  if (contiguous) load_vector<4>(first, words);
  TS_UNROLL
  for (int k = 0; k < depth_unit / element_size(); ++k) {
    values[k] = contiguous ? decode(config.dtype, element_bits(config.dtype, words, k))
                           : load_element(config.dtype, first + k * config.patch_pitch, 0);
  }
}

/// The same sums in the same registers, by f32 multiply-adds.
TS_DEVICE void multiply_by_fma(const GemmParams& p, const u8* weights, const u8* patch, const Reader* readers,
                               float* sums) {
  const int per_unit = depth_unit / element_size();
  TS_KEEP_LOOP
  for (int depth = 0; depth < config.depth_bytes / depth_unit; ++depth) {
    const u8* b = weights + (depth * config.block + lane() % 4 * 2) * depth_unit;
    const u8* a = patch + depth * (config.channels_last ? depth_unit : per_unit * config.patch_pitch);
    TS_UNROLL
    for (int shift = 0; shift < config.shifts; ++shift) {
      if (!is_live(shift)) continue;
      float cells[2 * config.row_tiles][8];
      TS_UNROLL
      for (int r = 0; r < 2 * config.row_tiles; ++r) {
        load_depth_unit(a + readers[r / 2 * readers_per_tile + r % 2].at(p, shift), config.channels_last,
                        cells[r]);
      }
      TS_UNROLL
      for (int block = 0; block < config.blocks; ++block) {
        if (!is_live(shift, block)) continue;
        TS_UNROLL
        for (int j = 0; j < config.block / 4; ++j) {
          float column[8];
          load_depth_unit(b + (j / 2 * 8 + j % 2) * depth_unit, true, column);
          TS_UNROLL
          for (int i = 0; i < per_unit * 2 * config.row_tiles; ++i) {
            const int k = i / (2 * config.row_tiles);
            const int r = i % (2 * config.row_tiles);
            sums[r / 2 * row_sums() + block * config.block / 2 + j / 2 * 4 + r % 2 * 2 + j % 2] +=
                cells[r][k] * column[k];
          }
        }
        b += config.block * config.depth_bytes;
      }
    }
  }
}

}  // namespace tilesweep::device::conv::gemm
